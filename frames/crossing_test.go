package frames_test

import (
	"errors"
	"math"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

func TestWobblingInADoorwayCrossesOnce(t *testing.T) {
	b := newBench(t, frames.Options{})
	ship := b.ship(b.Root(), "ship", 10, physics.State{})
	pawn := b.ball(b.Root(), vec{-10.01, 0}, vec{})
	for tick := range 600 {
		b.check(pawn.SetState(frames.State{Pose: at(-10+0.01*math.Sin(float64(tick)), 0, 0)}))
		b.run(1)
	}
	if len(b.crossings) != 1 || pawn.Frame() != ship.Carried() {
		t.Errorf("%d crossings, ending in %s", len(b.crossings), pawn.Frame().Name())
	}
}

func TestAFastBodyStopsAtTheFarWallOfAHangar(t *testing.T) {
	hangars := map[string]func(*bench) *frames.Frame{
		"carried": func(b *bench) *frames.Frame { return b.ship(b.Root(), "hangar", 10, physics.State{}).Carried() },
		"with walls only inside": func(b *bench) *frames.Frame {
			hangar := b.frame(b.Root(), frames.FrameDef{Bounds: frames.Bounds{HalfSize: vec{10, 5}}})
			b.body(hangar, physics.Static, physics.State{}, physics.NewBox(vec{10, -5}, vec{10.5, 5}))
			return hangar
		},
	}
	for name, build := range hangars {
		for _, start := range []float64{-71, -95, -108} {
			t.Run(name, func(t *testing.T) {
				b := newBench(t, frames.Options{})
				hangar, body := build(b), b.ball(b.Root(), vec{start, 0}, vec{3000, 0})
				b.run(30)
				if len(b.crossings) != 1 || body.Frame() != hangar {
					t.Fatalf("%d crossings, ending in %q", len(b.crossings), body.Frame().Name())
				}
				near(t, "its place", body.State().Point(), 9.75, 0, 0.03)
				near(t, "its velocity", body.State().Velocity, 0, 0, 0.05)
			})
		}
	}
}

func TestPassingThroughInOneTickIsSeen(t *testing.T) {
	b := newBench(t, frames.Options{})
	gate := b.frame(b.Root(), frames.FrameDef{Pose: at(8, 0, 1), Bounds: frames.Bounds{Radius: 1}})
	body := b.ball(b.Root(), vec{}, vec{1000, 0})
	b.run(2)
	if len(b.crossings) != 2 || b.crossings[0].To != gate || b.crossings[1].From != gate {
		t.Fatalf("crossings: %v", b.crossings)
	}
	near(t, "its place", body.State().Point(), 2000*dt, 0, 1e-9)
}

func TestABodyGoesToTheDeepestFrameThatHoldsIt(t *testing.T) {
	b := newBench(t, frames.Options{})
	outer := b.frame(b.Root(), frames.FrameDef{Pose: at(100, 0, math.Pi/2), Bounds: frames.Bounds{Radius: 50}})
	inner := b.frame(outer, frames.FrameDef{Pose: at(10, 0, 0), Bounds: frames.Bounds{Radius: 5}})
	body := b.ball(b.Root(), vec{100, 11}, vec{0, 0.6})
	b.run(1)
	if body.Frame() != inner {
		t.Fatalf("it is at depth %d", body.Frame().Depth())
	}
	near(t, "its place", body.State().Point(), 1.01, 0, 1e-9)
	near(t, "its velocity", body.State().Velocity, 0.6, 0, 1e-9)
}

func TestAMovingFrameTakesInASleepingBody(t *testing.T) {
	b := newBench(t, frames.Options{})
	body := b.ball(b.Root(), vec{100, 0}, vec{})
	scoop := b.frame(b.Root(), frames.FrameDef{Script: frames.State{Velocity: vec{20, 0}}.After, Bounds: frames.Bounds{Radius: 10}})
	if b.run(240); !body.Asleep() {
		t.Fatal("the body is not asleep")
	}
	if b.run(40); body.Frame() != scoop {
		t.Fatal("the frame passed over it")
	}
	near(t, "its velocity", body.State().Velocity, -20, 0, 1e-9)
}

func TestPolicies(t *testing.T) {
	for verdict, want := range map[frames.Verdict]struct{ asked, crossed int }{frames.Allow: {1, 1}, frames.Veto: {1, 0}, frames.Defer: {120, 0}} {
		b := newBench(t, frames.Options{})
		room := b.frame(b.Root(), frames.FrameDef{Bounds: frames.Bounds{Radius: 5}})
		body, asked := b.ball(b.Root(), vec{}, vec{}), 0
		b.SetPolicy(func(frames.Crossing) frames.Verdict { asked++; return verdict })
		b.run(120)
		if asked != want.asked || len(b.crossings) != want.crossed {
			t.Errorf("verdict %d: asked %d times and crossed %d, want %v", verdict, asked, len(b.crossings), want)
		}
		b.SetPolicy(nil)
		if b.run(1); (body.Frame() == room) == (verdict == frames.Veto) {
			t.Errorf("verdict %d: with the policy gone it is at depth %d", verdict, body.Frame().Depth())
		}
		// A veto lapses once the body has turned back.
		for _, x := range []float64{20, 0} {
			b.check(body.SetState(frames.State{Pose: at(x, 0, 0)}))
			b.run(1)
		}
		if body.Frame() != room {
			t.Errorf("verdict %d: it cannot come in again", verdict)
		}
	}
}

func TestAFrameCrossesWithAllThatItHolds(t *testing.T) {
	b := newBench(t, frames.Options{})
	ship := b.ship(b.Root(), "ship", 40, physics.State{})
	shuttle := b.ship(b.Root(), "shuttle", 4, physics.State{Position: vec{-50, 0}, Velocity: vec{30, 0}})
	pawn := b.ball(shuttle.Carried(), vec{1, 0}, vec{})
	b.run(90)
	if shuttle.Frame() != ship.Carried() || pawn.Frame() != shuttle.Carried() || pawn.Frame().Depth() != 2 || ship.Frame() != b.Root() {
		t.Fatalf("the shuttle is in %s, and the ship in %s", shuttle.Frame().Name(), ship.Frame().Name())
	}
	near(t, "the pawn in the root", frames.ConvertPoint(pawn.State().Point(), pawn.Frame(), b.Root()), -4, 0, 1e-9)
}

func TestAFrameCannotEnterItself(t *testing.T) {
	b := newBench(t, frames.Options{})
	ship := b.ship(b.Root(), "ship", 40, physics.State{})
	shuttle := b.ship(ship.Carried(), "shuttle", 4, physics.State{})
	for _, to := range []*frames.Frame{ship.Carried(), shuttle.Carried()} {
		if err := ship.Carried().MoveTo(to); !errors.Is(err, frames.ErrInsideItself) {
			t.Errorf("into %s: %v", to.Name(), err)
		}
	}
	if ship.Frame() != b.Root() || shuttle.Carried().Parent() != ship.Carried() || len(b.AppendFrames(nil)) != 3 {
		t.Error("the tree has changed")
	}
}
