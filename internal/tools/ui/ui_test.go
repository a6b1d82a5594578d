package ui

import (
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/systems"
)

func TestFormats(t *testing.T) {
	for got, want := range map[string]string{
		Distance(-0.2): "0 m", Distance(999.6): "1.00 km", Distance(100400): "100 km", Distance(1.496e11): "1.00 AU", Distance(9.461e15): "1.00 ly",
		Speed(4.96): "5.0 m/s", Speed(1100): "1.10 km/s", Sentence("é is lost"): "É is lost.",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWrapLosesNothingAndFits(t *testing.T) {
	k := NewKit(&Input{})
	k.Begin(800, 600, 1)
	text := "a few words, then " + strings.Repeat("Жw", 60) + " and\nthe rest"
	for _, width := range []float64{20, 100, 333} {
		lines := k.Wrap(Body(Ink), text, width)
		if got, want := strings.Join(strings.Fields(strings.Join(lines, "")), ""), strings.Join(strings.Fields(text), ""); got != want {
			t.Errorf("width %v: got %q", width, got)
		}
		for _, line := range lines {
			if k.TextWidth(Body(Ink), line) > width+0.01 {
				t.Errorf("%q is wider than %v", line, width)
			}
		}
	}
}

func TestEachFaultShowsOnItsOwnGraph(t *testing.T) {
	const ms = time.Millisecond
	for fault, apply := range map[string]func(*journal.Gauges, *time.Duration){
		"latency":      func(g *journal.Gauges, _ *time.Duration) { g.RoundTrip += 100 * ms },
		"loss":         func(g *journal.Gauges, _ *time.Duration) { g.Loss = 0.5 },
		"server stall": func(g *journal.Gauges, _ *time.Duration) { g.ServerTick = 200 * ms },
		"client stall": func(_ *journal.Gauges, now *time.Duration) { *now += 200 * ms },
	} {
		var n NetGraph
		for frame, now := 0, time.Second; frame < 300; frame, now = frame+1, now+16*ms {
			g := journal.Gauges{RoundTrip: 5 * ms, ServerTick: ms}
			if frame == 100 {
				apply(&g, &now)
			}
			n.Observe(now, g)
		}
		for name, s := range map[string]*Series{"latency": &n.RoundTrip, "loss": &n.Loss, "server stall": &n.ServerTick, "client stall": &n.FrameTime} {
			if shows := s.Peak() >= 50; shows != (name == fault) {
				t.Errorf("with one drawn frame of %s, the graph of %s peaks at %v", fault, name, s.Peak())
			}
		}
	}
}

func TestSeriesForgetsAfterTenSeconds(t *testing.T) {
	var s Series
	s.Add(0, 9)
	if s.Add(9900*time.Millisecond, 1); s.Peak() != 9 {
		t.Error("the spike went early")
	}
	if s.Add(10*time.Second, 1); s.Peak() != 1 {
		t.Error("the spike stayed")
	}
}

// clickDown clicks at each height of a panel in turn, until done.
func clickDown(k *Kit, x float64, draw func(), done func() bool) {
	for y := 0.0; y < 600 && !done(); y += 4 {
		k.Input.Cursor, k.Input.Click = render.Point{x, y}, true
		k.Begin(800, 600, 1)
		draw()
	}
}

func TestNetGraphChangesTheLink(t *testing.T) {
	clock := func() time.Duration { return 0 }
	near, _ := transport.Pair(clock)
	k, n, link := NewKit(&Input{}), NetGraph{Open: true}, transport.NewLink(near, clock, transport.Conditions{}, 1)
	clickDown(k, 760, func() { n.Draw(k, link, time.Second/60) }, func() bool { return link.Conditions().RTT != 0 })
	if got := link.Conditions(); got.RTT != 300*time.Millisecond || got.Loss != 0.1 {
		t.Errorf("the last preset gave %v", got)
	}
}

func TestSystemsHaveSwitchesAndStagesDoNot(t *testing.T) {
	k, s, set := NewKit(&Input{}), Systems{Open: true}, map[string]bool{}
	list := []systems.Info{{Name: "on", Enabled: true}, {Name: "off"}, {Name: "stage", Phase: systems.DrawnFrame, Enabled: true}}
	clickDown(k, 600, func() { s.Draw(k, list, false, func(name string, on bool) { set[name] = on }) }, func() bool { return false })
	if len(set) != 2 || set["on"] || !set["off"] {
		t.Errorf("got %v", set)
	}
}

func TestSticksHaveADeadZoneAndReachFull(t *testing.T) {
	in := Input{Keymap: Keymap{"left": {Pad: PadLeft}, "right": {Pad: PadRight}}}
	for stick, want := range map[float64]float64{0.2: 0, -1: -1, 0.625: 0.5} {
		var state PadState
		state.AddSticks(stick, 0, 0, 0)
		if in.SetPad(state); in.Axis("left", "right") != want {
			t.Errorf("a stick at %v gave %v", stick, in.Axis("left", "right"))
		}
	}
}

func TestPadsFollowTheStandardLayout(t *testing.T) {
	for pad, button := range map[Pad]ebiten.StandardGamepadButton{
		PadA: ebiten.StandardGamepadButtonRightBottom, PadY: ebiten.StandardGamepadButtonRightTop, PadRT: ebiten.StandardGamepadButtonFrontBottomRight,
		PadStart: ebiten.StandardGamepadButtonCenterRight, PadUp: ebiten.StandardGamepadButtonLeftTop, PadRight: ebiten.StandardGamepadButtonLeftRight,
	} {
		if ebiten.StandardGamepadButton(pad-PadA) != button {
			t.Errorf("%v is not button %d", pad, button)
		}
	}
}

func TestAModifierWithoutASideCanBePressed(t *testing.T) {
	in := Input{Keymap: Keymap{"dash": {Keys: []ebiten.Key{ebiten.KeyShift}}}}
	for key, want := range map[ebiten.Key]bool{ebiten.KeyShiftLeft: true, ebiten.KeyShiftRight: true, ebiten.KeyAltLeft: false} {
		if in.Struck = []ebiten.Key{key}; in.Pressed("dash") != want {
			t.Errorf("%v: pressed is %v", key, !want)
		}
	}
}

func TestShortcutsAndLabelsFollowTheLayout(t *testing.T) {
	dvorak := map[ebiten.Key]string{ebiten.KeyPeriod: "V", ebiten.KeyV: "K", ebiten.KeyEqual: "]", ebiten.KeyBracketRight: "="}
	russian := map[ebiten.Key]string{ebiten.KeyV: "М"}
	for _, c := range []struct {
		layout map[ebiten.Key]string
		key    ebiten.Key
		pastes bool
		label  string
	}{
		{dvorak, ebiten.KeyPeriod, true, "V"}, {dvorak, ebiten.KeyV, false, "K"}, {dvorak, ebiten.KeyEqual, false, "]"},
		{dvorak, ebiten.KeyBracketRight, false, "+"}, {russian, ebiten.KeyV, true, "М"},
	} {
		in := Input{printed: c.layout, Down: []ebiten.Key{ebiten.KeyControl}, Struck: []ebiten.Key{c.key}}
		if in.Shortcut(ebiten.KeyV) != c.pastes || in.KeyLabel(c.key) != c.label {
			t.Errorf("%v is labelled %q, and pastes: %v", c.key, in.KeyLabel(c.key), in.Shortcut(ebiten.KeyV))
		}
	}
}

func TestTwoThumbsWalkAndJumpAndTwoFingersZoom(t *testing.T) {
	k := NewKit(&Input{Keymap: Keymap{"left": {Pad: PadLeft}, "right": {Pad: PadRight}}, Touch: Touch{Shown: true, Playing: true, Buttons: []string{"jump"}}})
	in := k.Input
	frame := func(fingers ...finger) {
		k.Begin(800, 600, 1)
		in.Forget()
		k.settle(fingers, PadState{}, time.Second/60)
	}
	frame(finger{id: 1, at: render.Point{100, 500}})
	frame(finger{id: 1, at: render.Point{170, 500}}, finger{id: 2, at: k.controls.centres[0]})
	if in.Axis("left", "right") != 1 || !in.Pressed("jump") {
		t.Errorf("the stick is at %v, and the jump is %v", in.Axis("left", "right"), in.Pressed("jump"))
	}
	if frame(finger{id: 2, at: k.controls.centres[0]}); in.Axis("left", "right") != 0 || in.Pressed("jump") || !in.Held("jump") || in.Click {
		t.Error("a held button must be pressed once, and a lifted stick must let go")
	}
	frame(finger{id: 3, at: render.Point{400, 200}}, finger{id: 4, at: render.Point{499, 200}})
	if frame(finger{id: 3, at: render.Point{350, 200}}, finger{id: 4, at: render.Point{549, 200}}); in.Wheel != 3 {
		t.Errorf("spreading two fingers to twice as far gave %v notches", in.Wheel)
	}
	if frame(); in.Click {
		t.Error("a pinch ended in a click")
	}
}
