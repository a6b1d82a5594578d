package frames_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

func TestDespawningAShipLeavesItsRiders(t *testing.T) {
	b := newBench(t, frames.Options{})
	ship := b.ship(b.Root(), "ship", 40, physics.State{Position: vec{1000, 0}, Angle: math.Pi / 2, Velocity: vec{100, 0}, Spin: 0.5})
	shuttle := b.ship(ship.Carried(), "shuttle", 4, physics.State{Position: vec{10, 0}, Velocity: vec{2, 0}})
	pawn := b.ball(shuttle.Carried(), vec{1, 0}, vec{})
	room := b.frame(ship.Carried(), frames.FrameDef{Pose: at(-20, 0, 0)})
	ship.Despawn()
	if shuttle.Frame() != b.Root() || pawn.Frame() != shuttle.Carried() || room.Parent() != b.Root() || ship.Frame() != nil {
		t.Fatal("the riders are not where they should be")
	}
	near(t, "the shuttle", shuttle.State().Point(), 1000, 10, 1e-9)
	near(t, "its velocity", shuttle.State().Velocity, 95, 2, 1e-9)
	near(t, "its angle and spin", vec{shuttle.State().Angle, shuttle.State().Spin}, math.Pi/2, 0.5, 1e-12)
	near(t, "the pawn", pawn.State().Point(), 1, 0, 0)
	b.run(60)
	near(t, "the room a second later", room.State().Point(), 1110, -20, 1e-9)
}

func TestWithdrawingAShipTakesItsRiders(t *testing.T) {
	b := newBench(t, frames.Options{})
	var log []string
	b.OnCreated(func(f *frames.Frame) {
		b.ball(f, vec{}, vec{})
		log = append(log, "+"+f.Name())
	})
	cancel := b.OnReleasing(func(f *frames.Frame) {
		if len(f.AppendAtPoint(nil, frames.Local{}, physics.All)) == 1 {
			log = append(log, "-"+f.Name())
		}
	})
	ship := b.ship(b.Root(), "ship", 40, physics.State{})
	shuttle := b.ship(ship.Carried(), "shuttle", 4, physics.State{Position: vec{20, 0}})
	inside := shuttle.Carried()
	ship.Withdraw()
	cancel()
	b.frame(b.Root(), frames.FrameDef{Name: "last"}).Withdraw()
	if want := []string{"+ship", "+shuttle", "-ship", "-shuttle", "+last"}; !slices.Equal(log, want) {
		t.Errorf("events %v, want %v", log, want)
	}
	if !inside.Gone() || b.Body(shuttle.Key()) != nil || len(b.Root().AppendBodies(nil)) != 0 || len(b.AppendFrames(nil)) != 1 {
		t.Error("something stayed behind")
	}
}

func TestFramesNestToTheLimit(t *testing.T) {
	b := newBench(t, frames.Options{})
	deepest := b.Root()
	for range frames.MaxDepth {
		deepest = b.frame(deepest, frames.FrameDef{})
	}
	if _, err := deepest.NewFrame(frames.FrameDef{}); !errors.Is(err, frames.ErrTooDeep) {
		t.Errorf("one deeper: %v", err)
	}
	if err := b.frame(b.Root(), frames.FrameDef{}).MoveTo(deepest); !errors.Is(err, frames.ErrTooDeep) {
		t.Errorf("moved one deeper: %v", err)
	}
}

func TestBadFramesAreRefused(t *testing.T) {
	b := newBench(t, frames.Options{})
	for name, def := range map[string]frames.FrameDef{
		"pose":    {Pose: at(math.NaN(), 0, 0)},
		"bounds":  {Bounds: frames.Bounds{Radius: -1}},
		"gravity": {Gravity: physics.Gravity{Uniform: vec{0, math.Inf(1)}}},
	} {
		if _, err := b.Root().NewFrame(def); err == nil || len(b.AppendFrames(nil)) != 1 {
			t.Errorf("a bad %s was taken", name)
		}
	}
}

func TestScenesArePooledAndComeBackClean(t *testing.T) {
	b := newBench(t, frames.Options{})
	var used []*frames.Frame
	for range 12 {
		used = append(used, b.frame(b.Root(), frames.FrameDef{Gravity: physics.Gravity{Uniform: vec{0, -9}}}))
		b.ball(used[len(used)-1], vec{}, vec{})
	}
	for _, frame := range used {
		frame.Withdraw()
	}
	fresh := b.frame(b.Root(), frames.FrameDef{})
	if b.PooledScenes() != 7 || len(fresh.AppendAtPoint(nil, frames.Local{}, physics.All)) != 0 {
		t.Errorf("%d scenes are pooled, or one kept a body", b.PooledScenes())
	}
	body := b.ball(fresh, vec{}, vec{})
	b.run(10)
	near(t, "a body in a reused scene", body.State().Point(), 0, 0, 0)
	if b.DrainPool(); b.PooledScenes() != 0 {
		t.Error("the pool did not drain")
	}
}

func TestFictitiousForcesAreOptIn(t *testing.T) {
	b := newBench(t, frames.Options{})
	wheel := b.frame(b.Root(), frames.FrameDef{Script: func(s float64) frames.State {
		return frames.State{Pose: at(1.5*s*s, 0, 0.5*s), Velocity: vec{3 * s, 0}, Spin: 0.5}
	}})
	plain, free := b.ball(wheel, vec{-10, 0}, vec{}), b.ball(wheel, vec{10, 0}, vec{})
	free.FeelFictitious(true)
	b.run(120)
	near(t, "the wheel's acceleration", wheel.Acceleration(), 3, 0, 1e-9)
	near(t, "the plain body", plain.State().Point(), -10, 0, 0)
	// Seen from the root, a free body keeps to a straight line.
	near(t, "the free body", frames.ConvertPoint(free.State().Point(), wheel, b.Root()), 10, 10, 0.15)
}

func BenchmarkIdleFrames(b *testing.B) {
	for name, count := range map[string]int{"0": 0, "1000": 1000} {
		b.Run(name, func(b *testing.B) {
			w := newBench(b, frames.Options{})
			for i := range count {
				w.ball(w.ship(w.Root(), "idle", 4, physics.State{Position: vec{float64(i%32) * 20, 100 + float64(i/32)*20}}).Carried(), vec{}, vec{})
			}
			w.ball(w.Root(), vec{}, vec{1, 0})
			w.run(120)
			for b.Loop() {
				w.run(1)
			}
		})
	}
}
