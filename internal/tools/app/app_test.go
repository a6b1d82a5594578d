//go:build unported

package app

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// rig steps a headless app by hand.
type rig struct {
	*App
	t     *testing.T
	fps   time.Duration
	saved []string
}

func newRig(t *testing.T, name string, tools ...Tool) *rig {
	t.Helper()
	world, err := scenario.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, fps: 30}
	r.App, err = newApp(t.Context(), Options{
		Session: session.Options{Scenario: world, Settings: settings.Default()}, Headless: true, Tools: tools, Join: JoinByInvite,
		Store: r,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.disconnect)
	r.start()
	r.frames(45)
	return r
}

func (r *rig) Update(changes ...string) error {
	r.saved = append(r.saved, changes...)
	return nil
}

func (r *rig) Replace(s settings.Settings) error {
	r.saved = s.Changes(settings.Default())
	return nil
}

func (r *rig) frames(count int) {
	r.t.Helper()
	for range count {
		if r.Elapsed = time.Second / r.fps; r.Session != nil {
			r.Session.Advance(r.Elapsed)
		}
		r.Kit.Begin(800, 600, 1)
		if err := r.update(); err != nil {
			r.t.Fatal(err)
		}
		r.paint(nil)
	}
}

func (r *rig) tap(keys ...ebiten.Key) {
	for _, key := range keys {
		r.Input.Struck = []ebiten.Key{key}
		r.frames(3)
	}
}

func (r *rig) push(pads ...ui.Pad) {
	for _, pad := range pads {
		var state ui.PadState
		state[pad] = 1
		r.Input.SetPad(state)
		r.frames(1)
		r.Input.SetPad(ui.PadState{})
		r.frames(2)
	}
}

func (r *rig) x() float64 { return r.Client.Stage.Pawn.State.Point()[0] }

func TestATapCountsOnceAtAnyFrameRate(t *testing.T) {
	r := newRig(t, "tour")
	for _, r.fps = range []time.Duration{12, 60, 400} {
		for range 3 {
			jumps, x := r.Client.Stage.Pawn.Extra.Pawn().Input.Jumps, r.x()
			r.Input.Struck = []ebiten.Key{ebiten.KeySpace, ebiten.KeyD}
			r.frames(int(r.fps)/12 + 3)
			if got := r.Client.Stage.Pawn.Extra.Pawn().Input.Jumps; got != jumps+1 {
				t.Errorf("%d fps: one tap counted %d times", r.fps, got-jumps)
			}
			if r.x() <= x {
				t.Errorf("%d fps: a tap to the right did nothing", r.fps)
			}
		}
	}
}

func TestLatchKeepsATapUntilAStepRuns(t *testing.T) {
	var p player
	p.latch(client.Controls{Roll: 1}, 5)
	if got := p.latch(client.Controls{}, 5); got.Roll != 1 {
		t.Error("the tap was lost before any step")
	}
	if got := p.latch(client.Controls{}, 6); got.Roll != 0 {
		t.Error("the tap outlasted its step")
	}
}

func TestRebindingTakesAKeyFromItsOldAction(t *testing.T) {
	r := newRig(t, "tour")
	const down, enter, back = ebiten.KeyArrowDown, ebiten.KeyEnter, ebiten.KeyEscape
	r.tap(back, down, down, enter, down, down, enter, ebiten.KeyD, back, back)
	if want := []string{"keys.right=ArrowRight", "keys.left=D"}; !slices.Equal(r.saved, want) || r.screen != nil {
		t.Fatalf("saved %q, want %q and the menu closed", r.saved, want)
	}
	x := r.x()
	r.Input.Down = []ebiten.Key{ebiten.KeyD}
	if r.frames(15); r.x() > x-1 {
		t.Errorf("D moved the pawn by %v m", r.x()-x)
	}
}

func TestGamepadWorksTheMenuAndThePawn(t *testing.T) {
	r := newRig(t, "tour")
	x := r.x()
	r.push(ui.PadStart, ui.PadDown, ui.PadA, ui.PadUp, ui.PadUp, ui.PadUp, ui.PadA, ui.PadRight, ui.PadB, ui.PadB, ui.PadB)
	if r.Client.Settings().Prediction.Hold || len(r.saved) != 1 || r.screen != nil || math.Abs(r.x()-x) > 1e-3 {
		t.Fatalf("saved %q, and the pawn moved %v m", r.saved, r.x()-x)
	}
	if r.push(ui.PadRight); r.x() < x+0.01 {
		t.Error("the pad does not walk")
	}
}

func TestABadInviteKeepsTheGame(t *testing.T) {
	r := newRig(t, "tour")
	m, before := &menu{page: joinPage}, r.Session
	r.Kit.Paste = func() (string, error) { return "not an\ninvite", nil }
	r.Open(m.draw)
	r.frames(2)
	r.Input.Down = []ebiten.Key{ebiten.KeyControl}
	if r.tap(ebiten.KeyV, ebiten.KeyEnter); m.invite.Text != "not an invite" || m.invite.Problem == "" || r.Session != before {
		t.Errorf("got %+v", m.invite)
	}
	r.Kit.Paste = func() (string, error) { return "", errors.New("no clipboard") }
	if r.tap(ebiten.KeyV); m.invite.Problem != "No clipboard." {
		t.Errorf("got %+v", m.invite)
	}
}

func TestALostConnectionIsNamedAndCanBeRetried(t *testing.T) {
	r := newRig(t, "tour")
	r.Session.Server.Do(func(s *server.Server) { s.Close("the plug was pulled") })
	r.Session.Advance(time.Second / 60)
	r.options.Headless = false // so that the failure waits for the player
	if r.frames(4); r.Failure() == nil || !strings.Contains(r.Failure().Error(), "plug") {
		t.Fatalf("the failure is %v", r.Failure())
	}
	r.Input.Struck = []ebiten.Key{ebiten.KeyEnter}
	r.Kit.Begin(800, 600, 1)
	r.options.Headless = true
	r.paint(nil)
	if r.frames(30); r.Failure() != nil || r.Client.Loading() {
		t.Errorf("after the retry, the failure is %v", r.Failure())
	}
}

func TestEachOverlayFitsTheSmallestScreenOrGivesWay(t *testing.T) {
	r := newRig(t, "tour")
	for _, key := range []ebiten.Key{ebiten.KeyF3, ebiten.KeyF4} {
		if r.tap(key); len(r.hud.opened) != 1 || r.Kit.Cramped(ui.Right) || r.Kit.Cramped(ui.Left) {
			t.Errorf("after %v, %v are open and something scrolls", key, r.hud.opened)
		}
	}
	if r.tap(ebiten.KeyB); r.Client.Settings().Arrival.Enabled || len(r.saved) != 0 {
		t.Error("the budget's key must switch it off, for this run only")
	}
}

func TestToolsHearOfAPanic(t *testing.T) {
	var heard string
	armed := false
	r := newRig(t, "tour", Tool{
		Panels: func(*App) {
			if armed {
				panic("boom")
			}
		},
		Panicked: func(_ *App, cause string, _ []byte) { heard = cause },
	})
	defer func() {
		if recover() == nil || heard != "boom" {
			t.Errorf("the tool heard %q, and the panic must go on", heard)
		}
	}()
	armed = true
	r.frames(1)
}

func TestPointersStandOnTheEdge(t *testing.T) {
	at, inward := toEdge(render.Rect{X: 100, W: 200, H: 100}, [2]float64{200, 50}, [2]float64{200 + 4e9, 50 - 1e9})
	if at.Sub([2]float64{300, 25}).Len() > 1e-9 || inward[0] >= 0 {
		t.Errorf("got %v, facing %v", at, inward)
	}
}
