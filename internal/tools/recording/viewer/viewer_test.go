package viewer

import (
	"fmt"
	"iter"
	"slices"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/lab"
	"github.com/orrery/orrery/render"
)

// watch runs a script of input against the real loop, at 20 drawn frames a second. Its frame function waits for one.
func watch(t *testing.T, extension string, at *time.Duration, script func(v *Viewer, a *app.App, frame func(...ebiten.Key))) {
	r, err := replay.Open(fmt.Sprintf("../../../engine/replay/testdata/format%d-tour%s", replay.Version, extension))
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	v := New(r, at, "")
	var resume func() (struct{}, bool)
	hands := app.Tool{Update: func(a *app.App) {
		if resume == nil {
			resume, _ = iter.Pull(func(yield func(struct{}) bool) {
				script(v, a, func(keys ...ebiten.Key) {
					a.Input.Struck = keys
					yield(struct{}{})
				})
			})
		}
		if _, more := resume(); !more {
			a.Quit()
		}
	}}
	_, err = app.Run(t.Context(), app.Options{
		Game:    &display.Game{Rules: opaque.Open((*opaque.Of[world.Game])(rules.Game)), Zoom: 40},
		Session: session.Options{Settings: settings.Default()}, Headless: true, FPS: 20, Drive: v.Drive,
		Tools: []app.Tool{hands, v.Tool(), lab.Tool(func(*app.App) lab.Time { return v })},
	})
	if err != nil {
		t.Error(err)
	}
}

func TestKeysAndMouse(t *testing.T) {
	start := 7 * time.Second
	watch(t, ".orec", &start, func(v *Viewer, a *app.App, frame func(...ebiten.Key)) {
		want := func(what string, seconds float64) {
			if at := v.player.At().Seconds(); at < seconds-0.03 || at > seconds+0.03 {
				t.Errorf("after %s it is at %v, not %v", what, at, seconds)
			}
		}
		frame()
		want("opening", 7)
		frame(ebiten.KeyPeriod)
		want("a step", 7.05)
		frame(ebiten.KeyComma)
		frame(ebiten.KeyComma)
		want("two steps back", 6.95)
		frame(ebiten.KeyArrowLeft)
		want("a skip back", 1.95)
		frame(ebiten.KeyArrowUp)
		frame(ebiten.KeyArrowUp)
		frame(ebiten.KeySpace)
		frame()
		frame(ebiten.KeySpace)
		want("two frames at four times", 2.35)

		crossed := slices.IndexFunc(v.recording.Frames, func(f journal.Measures) bool { return f.Crossings > 0 })
		for range v.marks {
			if v.player.Index() < crossed {
				frame(ebiten.KeyBracketRight)
			}
		}
		if v.player.Index() != crossed || a.Client.Stats().Crossings != 1 {
			t.Errorf("the marks lead to frame %d, and the crossing is at %d", v.player.Index(), crossed)
		}

		frame(ebiten.KeyF2)
		frame(ebiten.KeyEnd)
		frame(ebiten.KeyArrowLeft)
		frame(ebiten.KeyN)
		want("the lab's step", v.recording.End().Seconds()-5+1.0/60)

		screen := a.Kit.Screen()
		a.Input.Cursor, a.Input.Click, a.Input.Drag = render.Point{screen.W * 0.8, screen.H - 62}, true, true
		frame()
		a.Input.Drag = false
		frame()
		if at := v.player.At().Seconds(); at < 7.8 || at > 8.3 {
			t.Errorf("a click four fifths along the timeline leads to %v", at)
		}
	})
}

func TestABundleOpensBeforeItsMoment(t *testing.T) {
	watch(t, ".zip", nil, func(v *Viewer, _ *app.App, frame func(...ebiten.Key)) {
		moment := v.recording.Bundle.Moment()
		if frame(); !v.paused || v.player.At() < moment-leadIn-time.Second || v.player.At() > moment-time.Second {
			t.Errorf("it opens at %v, and the moment is %v", v.player.At(), moment)
		}
	})
}
