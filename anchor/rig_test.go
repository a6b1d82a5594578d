package anchor_test

import (
	"math"
	"testing"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

func at(x, y float64) frames.Pose { return frames.Pose{Position: frames.Local{x, y}} }

func newRig(settings anchor.Settings) (*anchor.Rig, *frames.Frame) {
	world := frames.NewWorld(frames.Options{Renders: true})
	return anchor.New(world, settings), world.Root()
}

func child(t *testing.T, parent *frames.Frame, def frames.FrameDef) *frames.Frame {
	t.Helper()
	f, err := parent.NewFrame(def)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestExplicitAnchorOverridesContent(t *testing.T) {
	rig, root := newRig(anchor.Settings{})
	ship := child(t, root, frames.FrameDef{})
	content, explicit := anchor.Anchor{Frame: ship, Pose: at(1, 2)}, anchor.Anchor{Frame: root, Pose: at(3, 4)}
	for _, step := range []struct {
		name string
		do   func()
		want anchor.Anchor
	}{
		{"explicit", func() { rig.SetExplicit(explicit) }, explicit},
		{"both", func() { rig.SetContent(content) }, explicit},
		{"cleared", func() { rig.SetExplicit(anchor.Anchor{}) }, content},
		{"gone", ship.Withdraw, anchor.Anchor{Frame: root}},
	} {
		step.do()
		if got := rig.Anchor(); got != step.want {
			t.Errorf("%s: the anchor is %v, want %v", step.name, got, step.want)
		}
	}
}

// ferry is a ship at (1000, 0), turned a quarter, seen from (1000, 4) outside.
// Its point (10, 0) is (1000, 10) outside, so 6 m above the anchor.
func ferry(t *testing.T) (rig *anchor.Rig, ship *frames.Frame, check func(when string)) {
	rig, root := newRig(anchor.Settings{})
	ship = child(t, root, frames.FrameDef{Pose: frames.Pose{Position: frames.Local{1000, 0}, Angle: math.Pi / 2}})
	rig.SetContent(anchor.Anchor{Frame: root, Pose: at(1000, 4)})
	return rig, ship, func(when string) {
		t.Helper()
		if got := ship.Base().Place(frames.Local{10, 0}); fmath.Len(fmath.Sub(got, frames.Placed{0, 6})) > 1e-12 {
			t.Errorf("%s, the point is placed at %v, want (0, 6)", when, got)
		}
	}
}

func TestPosingLeavesAHeldFrameAlone(t *testing.T) {
	rig, ship, check := ferry(t)
	ship.BeginSimulation()
	ship.EndSimulation(true)
	rig.Pose(64)
	if ship.Base() != (frames.Base{}) || ship.Moves() != 1 {
		t.Errorf("the held frame has base %v after %d moves", ship.Base(), ship.Moves())
	}
	ship.Release()
	check("after the release")
}

func TestRenderPosesHoldThroughAnOriginShift(t *testing.T) {
	rig, ship, check := ferry(t)
	rig.Pose(64)
	check("at first")
	ship.SetOrigin(frames.Local{1024, 0})
	ship.Parent().SetOrigin(frames.Local{-2048, 1024})
	check("after the shift")
}

func TestDrawingEndsAfterAPanic(t *testing.T) {
	rig, ship, check := ferry(t)
	rig.Pose(64)
	defer func() {
		if during := recover(); during != frames.Drawing || ship.Stance() != frames.Render {
			t.Errorf("the stance was %v while drawing, and %v after", during, ship.Stance())
		}
		check("after the panic")
	}()
	rig.Draw(func() { panic(ship.Stance()) })
}

func TestUnplaceUndoesExact(t *testing.T) {
	rig, ship, _ := ferry(t)
	rig.Look(64)
	if got := rig.Placement(ship).Unplace(frames.Placed{0, 6}); fmath.Len(got.From(at(10, 0))) > 1e-12 {
		t.Errorf("got %v, want (10, 0)", got)
	}
}

func TestModeNames(t *testing.T) {
	for i, name := range []string{"float32", "float64", "origin", "shifted"} {
		if mode, err := anchor.ParseMode(name); err != nil || mode != anchor.Modes()[i] {
			t.Errorf("%s is %v, %v", name, mode, err)
		}
	}
	if _, err := anchor.ParseMode("double"); err == nil {
		t.Error("an unknown mode was accepted")
	}
}

func TestMisusePanics(t *testing.T) {
	rig, _ := newRig(anchor.Settings{})
	_, stranger := newRig(anchor.Settings{})
	for name, misuse := range map[string]func(){
		"zero zoom":     func() { rig.Look(0) },
		"NaN zoom":      func() { rig.Look(math.NaN()) },
		"negative step": func() { newRig(anchor.Settings{Step: -1}) },
		"another world": func() { rig.Placement(stranger) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if _, ok := recover().(string); !ok {
					t.Error("no panic that names the rule")
				}
			}()
			misuse()
		})
	}
}
