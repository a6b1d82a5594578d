package serve_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/orrery/orrery/internal/replay"
	"github.com/orrery/orrery/internal/server"
	"github.com/orrery/orrery/internal/tools/web"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
)

const visitor = "Zoë"

// TestABrowserPlays is one long story, since building and starting the client take most of its time.
func TestABrowserPlays(t *testing.T) {
	if testing.Short() {
		t.Skip("this test builds the browser client")
	}
	path := findChromium(t)
	options := sandbox(t)
	options.Web.Folder = t.TempDir()
	if err := web.Build(t.Context(), options.Web.Folder, "test"); err != nil {
		t.Fatal(err)
	}
	r, tab := start(t, options), openChromium(t, path)
	complains := func(words string) {
		t.Helper()
		var problem string
		r.until("the page to complain", func() bool {
			problem = tab.text(`document.querySelector("#problem:not([hidden])")?.innerText ?? ""`)
			return problem != ""
		})
		if !strings.Contains(problem, words) {
			t.Fatalf("the page says %q, want %q", problem, words)
		}
	}
	// Only a new document is waited for, so each link is opened from a blank page.
	open := func(link string) { tab.do(chromedp.Navigate("about:blank"), chromedp.Navigate(link)) }

	open(r.page())
	complains("link is incomplete")
	open(r.page() + "#" + transport.NewToken().String())
	tab.do(chromedp.SendKeys("#name", visitor), chromedp.Click("#join"))
	complains("token is wrong")

	open(r.Link)
	tab.do(chromedp.Click("#join")) // the name is remembered
	r.until("the browser's pawn", func() bool { return r.pawn(visitor).id != 0 })
	pawn := r.pawn(visitor).id
	tab.do(chromedp.WaitNotVisible("#cover"))
	walk(r, tab, "KeyD", +1)

	t.Log("a setting is kept")
	tab.tap("KeyH")
	r.until("the setting", func() bool {
		return strings.Contains(tab.text(`localStorage.getItem("orrery.settings") ?? ""`), "show_help = false")
	})

	t.Log("a hidden tab lets go of its keys, and plays on when it is shown")
	tab.key("KeyA", input.DispatchKeyEventTypeKeyDown)
	r.until("the held key", func() bool { return r.pawn(visitor).input.X < 0 })
	show := hide(r, tab)
	r.until("the key to be let go", func() bool { return r.pawn(visitor).input.X == 0 })
	if got := r.clients(); got != 1 {
		t.Fatalf("the server has %d clients while the tab is hidden", got)
	}
	show()
	tab.key("KeyA", input.DispatchKeyEventTypeKeyUp)
	walk(r, tab, "KeyD", +1)

	t.Log("a tab that was dropped while hidden joins again, and has its pawn back")
	show = hide(r, tab)
	// Joining under the name of a silent player ends that player's connection.
	if usurper := r.join(visitor, r.overQUIC()); usurper.Welcome.Pawn != pawn {
		t.Fatalf("the hidden tab was not silent: the newcomer is %s", usurper.Welcome.Name)
	}
	r.leave()
	r.until("an empty server", func() bool { return r.clients() == 0 })
	show()
	walk(r, tab, "KeyA", -1)
	if got := r.pawn(visitor).id; got != pawn {
		t.Errorf("the browser had pawn %d, and now has %d", pawn, got)
	}

	t.Log("the bug key downloads a bundle, whose every tick this processor repeats")
	reportBug(r, tab)
}

func reportBug(r *rig, tab chromium) {
	downloads := tab.downloads()
	tab.tap("F8")
	var files []string
	r.until("the download", func() bool {
		tab.tap("Enter")
		files, _ = filepath.Glob(filepath.Join(downloads, "orrery-bug-*.zip")) // the pattern is sound
		return len(files) > 0
	})
	recording, err := replay.Open(files[0])
	if err != nil {
		r.t.Fatal(err)
	}
	defer recording.Close()
	if ticks, err := replay.Verify(r.t.Context(), recording, physics.Builtin{}); err != nil || ticks == 0 {
		r.t.Errorf("verified %d ticks: %v", ticks, err)
	}
}

// walk holds a key until the server has the pawn a metre further that way.
func walk(r *rig, tab chromium, key string, direction float64) {
	r.t.Helper()
	from := r.pawn(visitor).x
	r.until("the pawn to walk by "+key, func() bool {
		// Again and again, as a held key repeats: a client that is still loading forgets it.
		tab.key(key, input.DispatchKeyEventTypeKeyDown)
		now := r.pawn(visitor)
		return float64(now.input.X)*direction > 0 && (now.x-from)*direction > 1
	})
	tab.key(key, input.DispatchKeyEventTypeKeyUp)
	r.until("the pawn to stop", func() bool { return r.pawn(visitor).input.X == 0 })
}

// hide returns once the tab has been hidden for two seconds of the server's ticks.
func hide(r *rig, tab chromium) (show func()) {
	r.t.Helper()
	show = tab.hide()
	r.until("the tab to be hidden", func() bool { return tab.text("document.visibilityState") == "hidden" })
	gameTime := func(s *server.Server) time.Duration { return s.Due(s.Ticks()) }
	since := ask(r, gameTime)
	r.until("time to pass", func() bool { return ask(r, gameTime) > since+2*time.Second })
	return show
}
