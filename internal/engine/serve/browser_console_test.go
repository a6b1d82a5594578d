package serve_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/wire"
)

// hostsConsole is the last chapter of TestABrowserPlays, since it stops the server.
func hostsConsole(r *rig, console chromium) {
	const markup = "<img src=x>"
	r.secret = ""
	guest, neighbour := r.join(markup, r.overQUIC()), r.join("Neighbour", r.overQUIC())
	guest.Say("<b>hello</b>")
	holds := func(what, condition string) {
		r.t.Helper()
		r.until(what, func() bool { return console.text("String("+condition+")") == "true" })
	}
	shows := func(selector, words string) {
		r.t.Helper()
		holds(selector+" to show "+words, fmt.Sprintf("document.querySelector(%q).innerText.includes(%q)", selector, words))
	}
	page, _, _ := strings.Cut(r.Console, "#")
	console.open(page + "#" + r.Invite.Token.String())
	shows("#trouble", "needs the console's secret")

	console.must(chromedp.Call(console.ctx, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 360, Height: 700, DeviceScaleFactor: 1}))
	console.open(r.Console)
	for selector, words := range map[string]string{"#players": markup, "#log": "<b>hello</b>", "#reports": "揺れ pasted", "#systems": "orrery:", "#facts": "2 players"} {
		shows(selector, words)
	}
	shows("#reports", fmt.Sprint(time.Now().Year()))
	if got := console.text(`String(document.querySelectorAll("#players img, #log img, #log b").length)`); got != "0" {
		r.t.Errorf("players' text made %s elements", got)
	}
	const tooWide = `[...document.querySelectorAll("html, .scroll, section")].filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.innerText.slice(0, 20)).join()`
	if got := console.text(tooWide); got != "" {
		r.t.Errorf("on a phone these scroll sideways: %s", got)
	}
	holds("the screenshot", `document.querySelector("#reports img").naturalWidth > 0`)
	console.text(`document.querySelector("#reports .picture").click(), ""`)
	holds("the picture to be enlarged", `enlarged.open && enlarged.querySelector("img").naturalWidth > 0`)
	console.text(`enlarged.click(), ""`)

	holds("the map to show ground", `new Set(new Uint32Array(map.getContext("2d").getImageData(0, 0, map.width, map.height).data.buffer)).has(0xff739e00)`)
	const crowdOnMap = `import("./map.js").then(({ drawMap }) => {
		const pen = map.getContext("2d"), places = new Set();
		pen.fillText = (text, x, y) => text.startsWith("Player") && places.add(x + " " + y);
		drawMap(map, { follow: 1, marks: Array.from({ length: 20 }, (_, i) => ({ player: i + 1, name: "Player " + i, at: [0, 0] })) }, 40);
		delete pen.fillText;
		return String(places.size);
	})`
	if got := console.await(crowdOnMap); got != "20" {
		r.t.Errorf("of 20 players on one spot, the map names %s", got)
	}

	number := ask(r, (*server.Server).Visitors)[0].Number
	r.act("link", fmt.Sprintf(`{"player":%d,"text":"rtt = 20ms"}`, number))
	holds("the box to show what another console set", `document.querySelector(".conditions").value === "rtt=20ms"`)
	console.do(chromedp.SendKeys("#players tr:first-child .conditions", "loss=1%"), chromedp.Click("#players tr:first-child .link button"))
	r.until("the button to set the link", func() bool { return ask(r, (*server.Server).Visitors)[0].Link.Loss == 0.01 })

	console.do(chromedp.SendKeys("#message", "Back in five\r"))
	r.until("the host's message", func() bool { return slices.Contains(guest.TakeChat(), wire.Chat{Text: "Back in five"}) })

	// A slow double click: the second comes once the page knows that the player has gone.
	click := console.clickerOn("#players tr:first-child .kick")
	click()
	shows("#facts", "1 player")
	click()
	r.until("the kick", func() bool { return guest.Err() != nil })
	r.letTimePass(0.3)
	r.must(neighbour.Err())

	r.stop()
	console.do(chromedp.SendKeys("#message", "Anyone?\r"))
	shows("#notice", "does not answer")
	shows("#trouble", "does not answer")
	holds("the message to be kept, and the trouble in view", `message.value === "Anyone?" && scrollY > 0 && trouble.getBoundingClientRect().top >= 0`)
}

// clickerOn returns a function that clicks where an element now is.
func (c chromium) clickerOn(selector string) (click func()) {
	c.t.Helper()
	var x, y float64
	const middle = `{ const target = document.querySelector(%q); target.scrollIntoView({ block: "center" });
		const { x, y, width, height } = target.getBoundingClientRect(); [x + width / 2, y + height / 2].join(" ") }`
	_, err := fmt.Sscan(c.text(fmt.Sprintf(middle, selector)), &x, &y)
	c.must(cdp.Empty{}, err)
	return func() {
		for _, event := range []input.DispatchMouseEventType{input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased} {
			c.must(chromedp.Call(c.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: event, X: x, Y: y, Button: input.MouseButtonLeft, ClickCount: 1}))
		}
	}
}
