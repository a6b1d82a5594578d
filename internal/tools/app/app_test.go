package app

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/sim"
)

// rig steps a headless app by hand.
type rig struct {
	*App
	t     *testing.T
	fps   time.Duration
	saved []string
}

func newRig(t *testing.T, tools ...Tool) *rig {
	t.Helper()
	game := walkingGame()
	scenario, err := game.Rules.Scenario("")
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, fps: 30}
	r.App, err = newApp(t.Context(), Options{
		Game: game, Session: session.Options{Scenario: scenario, Settings: settings.Default()}, Headless: true, Tools: tools, Join: JoinByInvite,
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
		r.paintHeadless()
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

func (r *rig) x() float64 { return r.pawn().State().Point()[0] }

func (r *rig) pawn() *sim.Entity { return (*sim.Entity)(opaque.Hide(r.Client.Pawn())) }

func TestATapCountsOnceAtAnyFrameRate(t *testing.T) {
	r := newRig(t)
	for _, r.fps = range []time.Duration{12, 60, 400} {
		for range 3 {
			jumps, x := *jumpCounts.Get(r.pawn()), r.x()
			r.Input.Struck = []ebiten.Key{ebiten.KeySpace, ebiten.KeyD}
			r.frames(int(r.fps)/12 + 3)
			if got := *jumpCounts.Get(r.pawn()); got != jumps+1 {
				t.Errorf("%d fps: one tap counted %d times", r.fps, got-jumps)
			}
			if r.x() <= x {
				t.Errorf("%d fps: a tap to the right did nothing", r.fps)
			}
		}
	}
}

func TestRebindingTakesAKeyFromItsOldAction(t *testing.T) {
	r := newRig(t)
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
	r := newRig(t)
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
	r := newRig(t)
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
	r := newRig(t)
	r.Session.Server.Do(func(s *server.Server) { s.Close("the plug was pulled") })
	r.Session.Advance(time.Second / 60)
	r.options.Headless = false // so that the failure waits for the player
	if r.frames(4); r.Failure() == nil || !strings.Contains(r.Failure().Error(), "plug") {
		t.Fatalf("the failure is %v", r.Failure())
	}
	r.Input.Struck = []ebiten.Key{ebiten.KeyEnter}
	r.Kit.Begin(800, 600, 1)
	r.options.Headless = true
	r.paintHeadless()
	if r.frames(30); r.Failure() != nil || r.Client.Loading() {
		t.Errorf("after the retry, the failure is %v", r.Failure())
	}
}

func TestEachOverlayFitsTheSmallestScreenOrGivesWay(t *testing.T) {
	r := newRig(t)
	for _, key := range []ebiten.Key{ebiten.KeyF3, ebiten.KeyF4, ebiten.KeyF5} {
		r.tap(key)
		if r.frames(4); len(r.hud.opened) > 1 && r.Kit.Cramped(ui.Right) || r.Kit.Cramped(ui.Left) {
			t.Errorf("after %v, %v are open and something scrolls", key, r.hud.opened)
		}
	}
	if !r.hud.systems.Open || r.hud.net.Open {
		t.Errorf("%v are open, and the oldest should have given way", r.hud.opened)
	}
	if r.tap(ebiten.KeyB); r.Client.Settings().Arrival.Enabled || len(r.saved) != 0 {
		t.Error("the budget's key must switch it off, for this run only")
	}
}

func TestToolsHearOfAPanic(t *testing.T) {
	var heard string
	armed := false
	r := newRig(t, Tool{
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

func TestAPlayersSettingsComeFirstAndCanBeReset(t *testing.T) {
	r := newRig(t)
	const down, up, enter = ebiten.KeyArrowDown, ebiten.KeyArrowUp, ebiten.KeyEnter
	if r.tap(ebiten.KeyEscape, down, enter, down, down, ebiten.KeyArrowRight); !slices.Equal(r.saved, []string{"window.ui_scale=1.25"}) {
		t.Fatalf("the third row saved %q", r.saved)
	}
	if r.tap(up, up, up, up, enter); len(r.saved) != 0 || r.settings.Window.UIScale != 1 {
		t.Errorf("after a reset %q is saved, and the scale is %v", r.saved, r.settings.Window.UIScale)
	}
}

func TestAModifierCanBeBoundToAPress(t *testing.T) {
	r := newRig(t)
	for name, key := range map[string]ebiten.Key{"Shift": ebiten.KeyShiftRight, "Control": ebiten.KeyControlLeft, "Alt": ebiten.KeyAltLeft} {
		before := *jumpCounts.Get(r.pawn())
		if err := r.Set("keys.jump=" + name); err != nil {
			t.Fatal(err)
		}
		if r.tap(key); *jumpCounts.Get(r.pawn()) != before+1 {
			t.Errorf("%s does not jump", name)
		}
	}
}

func TestARunWithoutASnapshotFails(t *testing.T) {
	silent := func(_ context.Context, clock transport.Clock) (transport.Conn, string, error) {
		near, _ := transport.Pair(clock)
		return near, "", nil
	}
	_, err := Run(t.Context(), Options{
		Game: walkingGame(), Session: session.Options{Dial: silent, Settings: settings.Default()}, Headless: true, Limit: 200 * time.Millisecond,
	})
	if err == nil || !strings.Contains(err.Error(), "no snapshot in 200ms") {
		t.Errorf("got %v", err)
	}
}
