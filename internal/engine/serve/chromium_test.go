package serve_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// chromium is one tab of a headless browser.
type chromium struct {
	t   *testing.T
	ctx context.Context
}

func findChromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatal("this test needs chromium on PATH, and CI may not skip it")
	}
	t.Skip("this test needs chromium on PATH")
	return ""
}

// openChromium leaves out chromedp's usual flags, which keep a hidden tab running as if it were shown.
func openChromium(t *testing.T, path string) chromium {
	t.Helper()
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.Headless, chromedp.NoFirstRun, chromedp.NoDefaultBrowserCheck,
		chromedp.WindowSize(560, 480), // small, since WebGL is drawn in software
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	}
	for _, flag := range []string{
		"enable-unsafe-swiftshader", "disable-background-networking", "disable-component-update", "disable-sync",
		"disable-dev-shm-usage", "no-proxy-server", "allow-insecure-localhost",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if _, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: instrument}); err != nil {
		t.Fatal(err)
	}
	return chromium{t, ctx}
}

func (c chromium) do(steps ...chromedp.Action[chromedp.Void]) {
	c.t.Helper()
	if err := chromedp.Do(c.ctx, steps...); err != nil {
		c.t.Fatal(err)
	}
}

func (c chromium) text(expression string) string {
	c.t.Helper()
	text, err := chromedp.Run(c.ctx, chromedp.Evaluate[string](expression))
	if err != nil {
		c.t.Fatal(err)
	}
	return text
}

func (c chromium) key(code string, event input.DispatchKeyEventType) {
	c.t.Helper()
	if _, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: event, Code: code}); err != nil {
		c.t.Fatal(err)
	}
}

// hide opens another tab over this one, and returns the function that comes back.
func (c chromium) hide() (show func()) {
	c.t.Helper()
	if _, err := chromedp.CallBrowser(c.ctx, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"}); err != nil {
		c.t.Fatal(err)
	}
	return func() {
		c.t.Helper()
		if _, err := chromedp.Call(c.ctx, page.BringToFront, cdp.Empty{}); err != nil {
			c.t.Fatal(err)
		}
	}
}

// tap presses a key, and waits until the page has drawn with it down.
func (c chromium) tap(code string) {
	c.t.Helper()
	c.key(code, input.DispatchKeyEventTypeKeyDown)
	c.draw()
	c.key(code, input.DispatchKeyEventTypeKeyUp)
}

// downloads returns the folder that the browser saves files in from now on.
func (c chromium) downloads() string {
	c.t.Helper()
	to := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: c.t.TempDir()}
	if _, err := chromedp.CallBrowser(c.ctx, browser.SetDownloadBehavior, to); err != nil {
		c.t.Fatal(err)
	}
	return to.DownloadPath
}

// another opens a second tab, in a window of its own so that both are shown.
func (c chromium) another() chromium {
	c.t.Helper()
	opened, err := chromedp.CallBrowser(c.ctx, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", NewWindow: new(true)})
	if err != nil {
		c.t.Fatal(err)
	}
	ctx, cancel := chromedp.NewContext(c.ctx, chromedp.WithTargetID(opened.TargetID))
	c.t.Cleanup(cancel)
	return chromium{c.t, ctx}
}

// open goes by a blank page, since only a new document is waited for.
func (c chromium) open(link string) {
	c.t.Helper()
	c.do(chromedp.Navigate("about:blank"), chromedp.Navigate(link))
}

// press sends a key as a keyboard does, and reports whether the page kept the browser from acting on it.
func (c chromium) press(key input.DispatchKeyEventParams) (swallowed bool) {
	c.t.Helper()
	c.text(`addEventListener("keydown", (event) => (globalThis.lastKey = event), { capture: true, once: true }), ""`)
	key.Type = input.DispatchKeyEventTypeKeyDown
	c.must(chromedp.Call(c.ctx, input.DispatchKeyEvent, key))
	c.must(chromedp.Call(c.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Key: key.Key, Code: key.Code}))
	return c.text(`String(globalThis.lastKey?.defaultPrevented)`) == "true"
}

// touch moves one finger, at shares of the window's width and height.
func (c chromium) touch(event input.DispatchTouchEventType, x, y float64) {
	c.t.Helper()
	var width, height float64
	_, err := fmt.Sscan(c.text("`${innerWidth} ${innerHeight}`"), &width, &height)
	params := input.DispatchTouchEventParams{Type: event, TouchPoints: []*input.TouchPoint{{X: x * width, Y: y * height}}}
	if event == input.DispatchTouchEventTypeTouchEnd || event == input.DispatchTouchEventTypeTouchCancel {
		params.TouchPoints = []*input.TouchPoint{}
	}
	c.must(cdp.Empty{}, err)
	c.must(chromedp.Call(c.ctx, input.DispatchTouchEvent, params))
	c.draw()
}

func (c chromium) must(_ cdp.Empty, err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// await returns the text that a promise gives.
func (c chromium) await(promise string) string {
	c.t.Helper()
	text, err := chromedp.Run(c.ctx, chromedp.Evaluate[string](promise, chromedp.EvalAwaitPromise))
	if err != nil {
		c.t.Fatal(err)
	}
	return text
}

// draw waits for two drawn frames.
func (c chromium) draw() {
	c.t.Helper()
	c.await(`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(""))))`)
}

// instrument runs before each page's own scripts. It lets a test hold the client's drawn frames back, and see where it takes text.
const instrument = `{
	const request = requestAnimationFrame;
	globalThis.heldFrames = null;
	globalThis.requestAnimationFrame = (draw) => request((time) => (heldFrames ? heldFrames.push(draw) : draw(time)));
	let page;
	Object.defineProperty(globalThis, "orrery", { get: () => page, set(offered) {
		page = { ...offered, adoptCanvas(ratio) {
			const canvas = offered.adoptCanvas(ratio);
			return { ...canvas, setKeyboardSpots: (spots) => canvas.setKeyboardSpots(globalThis.keyboardSpots = spots) };
		} };
	} });
}`

// holdFrames lets no frame be drawn, while the page still takes its events.
func (c chromium) holdFrames() (release func()) {
	c.t.Helper()
	c.text(`heldFrames = [], ""`)
	return func() { c.text(`heldFrames.forEach((draw) => requestAnimationFrame(draw)), heldFrames = null, ""`) }
}
