package serve_test

import (
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/game/rules"
)

// These are chapters of TestABrowserPlays.

// secretFor asks a page's storage for a secret, as its Join does, without the cost of starting a client.
func secretFor(tab chromium, name string) string {
	return tab.await(fmt.Sprintf(`import("./storage.js").then((storage) => storage.takeSecret(%q))`, name))
}

func tabsKeepTheirPawns(r *rig, tab chromium) {
	pawn, own := r.pawn(visitor).id, tab.text("orrery.secret")
	const control = 2
	if !tab.press(input.DispatchKeyEventParams{Key: "F5", Code: "F5"}) || tab.press(input.DispatchKeyEventParams{Key: "r", Code: "KeyR", Modifiers: control}) {
		r.t.Error("F5 must be the game's, and Ctrl+R the browser's")
	}
	// A link without its token gives the page's storage, and loads no client.
	second := tab.another()
	second.open(r.page())
	other := secretFor(second, visitor)
	if other == own {
		r.t.Fatal("a second tab has the first one's secret")
	}

	tab.text(`localStorage.removeItem("orrery.settings"), ""`) // with their large text, this small window has no room for Chat
	tab.do(chromedp.Reload())
	second.do(chromedp.Reload())
	if secretFor(second, visitor) != other {
		r.t.Error("both tabs were reloaded, and the second has another secret")
	}
	second.await(`import("./storage.js").then((storage) => (storage.rename("Zed"), ""))`)
	second.do(chromedp.Reload())
	if secretFor(second, "Zed") != other {
		r.t.Error("a new name and a reload changed the secret")
	}

	// A duplicate begins with a copy of its tab's own storage.
	third := tab.another()
	third.open(r.page())
	third.text(`sessionStorage.setItem("orrery.secret", "` + other + `"), sessionStorage.setItem("orrery.name", "Zed"), ""`)
	third.do(chromedp.Reload())
	if got := secretFor(third, "Zed"); got == other || got == own {
		r.t.Error("a duplicate has the secret of an open tab")
	}
	third.do(chromedp.Navigate("about:blank"))

	// A browser that is ended stores nothing more, and its tabs' own storage goes with it.
	second.text(`sessionStorage.clear(), Storage.prototype.setItem = Storage.prototype.removeItem = () => {}, ""`)
	second.do(chromedp.Reload())
	if secretFor(second, "Zed") != other {
		r.t.Error("after the end of the browser, the name has another secret")
	}
	second.do(chromedp.Navigate("about:blank"))

	tab.must(chromedp.Call(tab.ctx, page.BringToFront, cdp.Empty{}))
	enter(tab)
	walk(r, tab, "KeyA", -1)
	if got := r.pawn(visitor).id; got != pawn {
		r.t.Errorf("the first tab had pawn %d, and has %d", pawn, got)
	}
}

func (r *rig) said(text string) bool {
	_, status := r.call("", "api/status", "")
	return strings.Contains(status, `["text","`+text+`"]`)
}

func chatByTouch(r *rig, tab chromium) {
	tab.touch(input.DispatchTouchEventTypeTouchStart, 0.25, 0.6)
	tab.touch(input.DispatchTouchEventTypeTouchMove, 0.02, 0.6)
	r.until("the touch stick", func() bool { return r.pawn(visitor).Held.X == -rules.Full })
	tab.touch(input.DispatchTouchEventTypeTouchCancel, 0, 0)
	r.until("the cancelled touch to stop the pawn", func() bool { return r.pawn(visitor).Held.X == 0 })

	r.until("the Chat button", func() bool { return tab.text("String(globalThis.keyboardSpots?.length)") == "1" })
	// WebKit raises the keyboard only for a focus that comes during the tap.
	tab.text(`addEventListener("touchend", () => (globalThis.focusAtEnd = document.activeElement.id), { once: true }); ""`)
	tab.tapSpot(0, 0)
	if got := tab.text("focusAtEnd"); got != "typing" {
		r.t.Errorf("as the tap on Chat ended, the focus was on %q", got)
	}
	r.until("the chat's field", func() bool { return tab.text("String(keyboardSpots.length)") == "2" })
	tab.must(chromedp.Call(tab.ctx, input.InsertText, input.InsertTextParams{Text: "by "}))
	tab.draw()
	// A phone's keyboard is still composing the last word as the finger comes down on Send, which is under the field.
	tab.must(chromedp.Call(tab.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "thumb", SelectionStart: 5, SelectionEnd: 5}))
	tab.draw()
	tab.tapSpot(1, 1)
	r.until("the line", func() bool { return r.said("by thumb") })
	r.until("the keyboard to go", func() bool { return tab.text("document.activeElement.tagName") == "CANVAS" })
}

// tapSpot taps, between two drawn frames, a place where the game takes text, or so many rows under that.
func (c chromium) tapSpot(index int, rowsDown float64) {
	c.t.Helper()
	var left, top, right, bottom float64
	_, err := fmt.Sscan(c.text(fmt.Sprintf(`keyboardSpots[%d].map((edge) => edge / devicePixelRatio).join(" ")`, index)), &left, &top, &right, &bottom)
	c.must(cdp.Empty{}, err)
	at := &input.TouchPoint{X: left + (right-left)/4, Y: top + (bottom-top)*(0.5+rowsDown)}
	release := c.holdFrames()
	c.must(chromedp.Call(c.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchStart, TouchPoints: []*input.TouchPoint{at}}))
	c.must(chromedp.Call(c.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}}))
	release()
}

func zoomIsSharp(r *rig, tab chromium) {
	// The last is small, so that the next chapter's drawn frames cost little.
	for _, c := range []struct {
		width, height int64
		ratio         float64
		want          string
	}{{333, 301, 1.5, "500 452"}, {320, 240, 1, "320 240"}} {
		tab.must(chromedp.Call(tab.ctx, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: c.width, Height: c.height, DeviceScaleFactor: c.ratio}))
		r.until("a canvas of "+c.want, func() bool {
			return tab.text("(({ width, height }) => `${width} ${height}`)(document.querySelector('canvas'))") == c.want
		})
	}
}

// twentyKicks holds the client's drawn frames back during each kick, and now and then for so long that it takes itself for hidden.
func twentyKicks(r *rig, tab chromium) {
	connections := func() (numbers []int) {
		for _, v := range ask(r, (*server.Server).Visitors) {
			numbers = append(numbers, v.Number)
		}
		return numbers
	}
	told := func() bool {
		return strings.Contains(strings.ToLower(tab.text("disconnected.textContent")), wire.Kicked)
	}
	number := connections()[0]
	for kick := range 20 {
		release := tab.holdFrames()
		r.act("kick", fmt.Sprintf(`{"player":%d}`, number))
		if kick%10 == 0 {
			r.letTimePass(1.1)
		}
		release()
		r.until("the player to be told", func() bool { return told() || r.clients() > 0 })
		if r.clients() > 0 {
			r.t.Fatalf("after kick %d the player is back, untold", kick+1)
		}
		tab.tap("Enter") // Try again
		r.until("the player to choose to come back", func() bool { return r.clients() == 1 })
		number++
		if connections()[0] != number {
			r.t.Fatalf("after kick %d the client tried to join by itself", kick+1)
		}
	}
	tab.must(chromedp.Call(tab.ctx, emulation.ClearDeviceMetricsOverride, cdp.Empty{}))
}

func lostContext(r *rig, tab chromium) {
	tab.text(`document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext(), ""`)
	r.until("the tab to leave", func() bool { return r.clients() == 0 })
	tab.do(chromedp.WaitVisible("#problem"))
	complains(r, tab, "WebGL context lost")
}
