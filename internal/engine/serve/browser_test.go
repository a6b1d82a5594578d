package serve_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/tools/build"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
)

const visitor = "Zoë"

// TestABrowserPlays is one long story, over HTTPS, since building and starting the client take most of its time.
func TestABrowserPlays(t *testing.T) {
	if testing.Short() {
		t.Skip("this test builds the browser client")
	}
	path := findChromium(t)
	options := sandbox(t)
	options.Web.Folder = t.TempDir()
	if err := build.Web(t.Context(), build.BuiltIn(), options.Web.Folder, "test"); err != nil {
		t.Fatal(err)
	}
	options.Console, options.Reports = "127.0.0.1:0", t.TempDir()
	options.Server.Plugins = []string{"../../../examples/plugins/blaster"}
	trusting := secure(t, &options)
	r, tab := start(t, options), openChromium(t, path)
	defer func() {
		if t.Failed() {
			var stats server.Stats
			_ = r.Do(t.Context(), func(s *server.Server) error { stats = s.Stats(); return nil }) // the test has failed already
			t.Logf("the page says %q, and the server has %+v", tab.text("document.body.innerText"), stats)
		}
	}()
	for _, chapter := range []struct {
		name string
		play func(*rig, chromium)
	}{
		{"a page from another origin is refused", func(r *rig, tab chromium) { foreignPage(r, tab, trusting) }},
		{"a bad link is named, and Enter tries again", badLinks},
		{"a setting is kept beside one that is unknown", settingsAreKept},
		{"a finger and a gamepad walk and jump", touchAndGamepad},
		{"the server's plugin runs in the tab, and its shot hits", blasterPlays},
		{"a hidden tab lets go of its keys, and joins again if it was dropped", hiddenTab},
		{"each tab keeps its pawn, through reloads, a new name and the end of the browser", tabsKeepTheirPawns},
		{"a tap on Chat raises the keyboard and sends, and a cancelled touch stops the pawn", chatByTouch},
		{"at any zoom the canvas has the display's pixels", zoomIsSharp},
		{"a slow client that is kicked is told, and stays out, twenty times", twentyKicks},
		{"the bug key takes a note, and its bundle verifies on this processor", reportBug},
		{"a lost WebGL context is explained", lostContext},
		{"the console shows the player and their report as text, and acts only with its secret", hostsConsole},
	} {
		t.Log(chapter.name)
		chapter.play(r, tab)
	}
}

func complains(r *rig, tab chromium, words string) {
	r.t.Helper()
	var problem string
	r.until("the page to complain", func() bool {
		problem = tab.text(`document.querySelector("#problem:not([hidden])")?.innerText ?? ""`)
		return problem != ""
	})
	if !strings.Contains(problem, words) {
		r.t.Fatalf("the page says %q, want %q", problem, words)
	}
}

func enter(tab chromium) {
	tab.do(chromedp.Click("#join"), chromedp.WaitNotVisible("#cover"))
}

// foreignPage goes through a proxy that rewrites the Host header, so the page's origin is not the server's.
func foreignPage(r *rig, tab chromium, trusting *http.Client) {
	behind, err := url.Parse(r.page())
	if err != nil {
		r.t.Fatal(err)
	}
	proxy := httptest.NewServer(&httputil.ReverseProxy{Transport: trusting.Transport, Rewrite: func(p *httputil.ProxyRequest) { p.SetURL(behind) }})
	defer proxy.Close()
	tab.open(proxy.URL + "/#" + r.Invite.Token.String())
	tab.do(chromedp.SendKeys("#name", "Stranger"), chromedp.Click("#join"))
	complains(r, tab, "may not take players from this page's address")
	if r.pawn("Stranger").id != 0 {
		r.t.Error("the stranger got in")
	}
}

func badLinks(r *rig, tab chromium) {
	tab.open(r.page())
	complains(r, tab, "link is incomplete")
	tab.open(r.page() + "#" + transport.NewToken().String())
	tab.do(chromedp.SendKeys("#name", visitor), chromedp.Click("#join"))
	complains(r, tab, "token is wrong")
	tab.do(chromedp.KeyEvent("\r"), chromedp.WaitVisible("#name"))
}

func settingsAreKept(r *rig, tab chromium) {
	tab.text(`localStorage.setItem("orrery.settings", "[window]\nsparkle = true\nui_scale = 2"), ""`)
	tab.open(r.Link)
	enter(tab) // the name is remembered
	walk(r, tab, "KeyD", +1)
	tab.tap("KeyH")
	r.until("the setting", func() bool {
		stored := tab.text(`localStorage.getItem("orrery.settings")`)
		return strings.Contains(stored, "show_help = false") && strings.Contains(stored, "ui_scale = 2")
	})
}

func touchAndGamepad(r *rig, tab chromium) {
	pushes := func(what string, x int8) { r.until(what, func() bool { return r.pawn(visitor).Held.X == x }) }
	jumps := func(what string, press func()) {
		r.until("the ground", func() bool { return r.pawn(visitor).Grounded })
		press()
		r.until(what, func() bool { return !r.pawn(visitor).Grounded })
	}
	tab.touch(input.DispatchTouchEventTypeTouchStart, 0.25, 0.6)
	tab.touch(input.DispatchTouchEventTypeTouchMove, 0.02, 0.6)
	pushes("the touch stick", -rules.Full)
	tab.touch(input.DispatchTouchEventTypeTouchEnd, 0, 0)
	pushes("the finger to lift", 0)
	jumps("the first button", func() { tab.touch(input.DispatchTouchEventTypeTouchStart, 0.93, 0.8) })
	tab.touch(input.DispatchTouchEventTypeTouchEnd, 0, 0)

	// Ebitengine polls this for its gamepads.
	tab.text(`globalThis.pad = { id: "Test pad", index: 0, connected: true, mapping: "standard", axes: [1, 0, 0, 0],
		buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) }; navigator.getGamepads = () => [pad]; ""`)
	pushes("the gamepad's stick", rules.Full)
	tab.text(`pad.axes[0] = 0.1, ""`)
	pushes("the dead zone", 0)
	jumps("the gamepad's A", func() { tab.text(`pad.buttons[0] = { pressed: true, value: 1 }, ""`) })
	tab.text(`navigator.getGamepads = () => [], ""`)
}

// blasterPlays has the visitor shoot with the gamepad, which aims the way that its stick was last pushed.
func blasterPlays(r *rig, tab chromium) {
	r.join("Target", r.overQUIC())
	defer r.leave()
	r.must(r.Do(r.t.Context(), func(s *server.Server) error {
		shooter, target := s.Visitors()[0].Pawn, s.Visitors()[1].Pawn
		return errors.Join(
			shooter.Teleport(shooter.In(), frames.State{Pose: frames.Pose{Position: frames.Local{4, 4000.9}}}),
			target.Teleport(shooter.In(), frames.State{Pose: frames.Pose{Position: frames.Local{8, 4000.9}}}))
	}))
	teleports := func(s *server.Server) uint8 { return s.Visitors()[1].Pawn.Teleports }
	before := ask(r, teleports)
	tab.text(`pad.buttons[0] = { pressed: false, value: 0 }; pad.buttons[7] = { pressed: true, value: 1 }; navigator.getGamepads = () => [pad]; ""`)
	r.until("the target to respawn", func() bool { return ask(r, teleports) != before })
	tab.text(`navigator.getGamepads = () => [], ""`)
}

func hiddenTab(r *rig, tab chromium) {
	r.until("the other player to go", func() bool { return r.clients() == 1 })
	pawn := r.pawn(visitor).id
	tab.text(`{ const send = WebSocket.prototype.send; WebSocket.prototype.send = function (data) { globalThis.socket = this; send.call(this, data); } } ""`)
	tab.key("KeyA", input.DispatchKeyEventTypeKeyDown)
	r.until("the held key", func() bool { return r.pawn(visitor).Held.X < 0 })
	show := hide(r, tab)
	r.until("the key to be let go", func() bool { return r.pawn(visitor).Held.X == 0 })
	if got := r.clients(); got != 1 {
		r.t.Fatalf("the server has %d clients while the tab is hidden", got)
	}
	show()
	tab.key("KeyA", input.DispatchKeyEventTypeKeyUp)
	walk(r, tab, "KeyD", +1)

	show = hide(r, tab)
	// The server would drop it for its silence in two minutes. It does so at once for a datagram that is no input.
	tab.text(`socket.send(new Uint8Array([0, 255])), ""`)
	r.until("an empty server", func() bool { return r.clients() == 0 })
	show()
	walk(r, tab, "KeyA", -1)
	if got := r.pawn(visitor).id; got != pawn {
		r.t.Errorf("the browser had pawn %d, and now has %d", pawn, got)
	}
}

func reportBug(r *rig, tab chromium) {
	downloads := tab.downloads()
	tab.tap("F8")
	r.until("the note's field", func() bool { return tab.text("document.activeElement.id") == "typing" })
	tab.must(chromedp.Call(tab.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "ゆれ", SelectionStart: 2, SelectionEnd: 2}))
	tab.draw()
	tab.must(chromedp.Call(tab.ctx, input.InsertText, input.InsertTextParams{Text: "揺れ"}))
	tab.text(`addEventListener("copy", (event) => { event.clipboardData.setData("text/plain", " pasted!"); event.preventDefault(); }), ""`)
	tab.press(input.DispatchKeyEventParams{Key: "c", Code: "KeyC", Commands: []string{"copy"}})
	tab.press(input.DispatchKeyEventParams{Key: "v", Code: "KeyV", Commands: []string{"paste"}})
	tab.draw()
	tab.press(input.DispatchKeyEventParams{Key: "Backspace", Code: "Backspace"})
	tab.draw()
	tab.press(input.DispatchKeyEventParams{Key: "Enter", Code: "Enter"})
	var files []string
	r.until("the download", func() bool {
		files, _ = filepath.Glob(filepath.Join(downloads, "orrery-bug-*.zip")) // the pattern is sound
		if len(files) == 0 {
			return false
		}
		// Chromium holds the name with an empty file, until it moves the whole one there.
		info, err := os.Stat(files[0])
		return err == nil && info.Size() > 0
	})
	recording, err := replay.Open(files[0])
	if err != nil {
		r.t.Fatal(err)
	}
	defer recording.Close()
	if note := recording.Bundle.Note; note != "揺れ pasted" {
		r.t.Errorf("the note is %q", note)
	}
	if ticks, err := replay.Verify(r.t.Context(), recording, r.game, physics.Builtin{}); err != nil || ticks == 0 {
		r.t.Errorf("verified %d ticks: %v", ticks, err)
	}
	// The download may come before the upload is through, and the next chapter ends the client.
	r.until("the host to have the report", func() bool {
		_, status := r.call("", "api/status", "")
		return strings.Contains(status, "揺れ pasted")
	})
}

// walk holds a key until the server has the pawn a metre further that way.
func walk(r *rig, tab chromium, key string, direction float64) {
	r.t.Helper()
	from := r.pawn(visitor).x
	r.until("the pawn to walk by "+key, func() bool {
		// Again and again, as a held key repeats: a client that is still loading forgets it.
		tab.key(key, input.DispatchKeyEventTypeKeyDown)
		now := r.pawn(visitor)
		return float64(now.Held.X)*direction > 0 && (now.x-from)*direction > 1
	})
	tab.key(key, input.DispatchKeyEventTypeKeyUp)
	r.until("the pawn to stop", func() bool { return r.pawn(visitor).Held.X == 0 })
}

// hide returns once the tab has been hidden for two seconds of the server's ticks.
func hide(r *rig, tab chromium) (show func()) {
	r.t.Helper()
	show = tab.hide()
	r.until("the tab to be hidden", func() bool { return tab.text("document.visibilityState") == "hidden" })
	r.letTimePass(2)
	return show
}

// letTimePass waits for some seconds of the server's ticks.
func (r *rig) letTimePass(seconds float64) {
	r.t.Helper()
	gameTime := func(s *server.Server) float64 { return s.Due(s.Ticks()).Seconds() }
	since := ask(r, gameTime)
	r.until("time to pass", func() bool { return ask(r, gameTime) > since+seconds })
}
