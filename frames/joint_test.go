package frames_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

func TestJoinedBodiesCrossTogether(t *testing.T) {
	b := newBench(t, frames.Options{})
	room := b.frame(b.Root(), frames.FrameDef{Pose: at(20.01, 0, 1), Bounds: frames.Bounds{Radius: 5}})
	light := b.ball(b.Root(), vec{4, 0}, vec{10, 0})
	heavy := b.spawn(b.Root(), physics.BodyDef{Mass: 20, State: physics.State{Velocity: vec{10, 0}}, Shapes: []physics.Shape{box(1, 1)}})
	rod := b.join(physics.Rod, heavy, light, physics.JointDef{Length: 4})
	for range 180 {
		b.run(1)
		if x := seen(heavy).Point()[0]; light.Frame() != heavy.Frame() || (heavy.Frame() == room) != (x > 15.01 && x < 25.26) {
			t.Fatalf("at %g m they are at depths %d and %d", x, heavy.Frame().Depth(), light.Frame().Depth())
		}
	}
	near(t, "the rod", vec{rod.State().Position, rod.State().Speed}, 4, 0, 1e-6)
	if heavy.Despawn(); !rod.Gone() || len(light.AppendJoints(nil)) != 0 {
		t.Error("the joint outlives its body")
	}
}

func TestATetheredPawnLeavesItsShipAndPullsIt(t *testing.T) {
	b := newBench(t, frames.Options{})
	ship := b.spawn(b.Root(), physics.BodyDef{Mass: 90, Inertia: 1000})
	inside, err := ship.Carry(frames.FrameDef{Bounds: frames.Bounds{Radius: 3}})
	b.check(err)
	pawn := b.ball(inside, vec{1, 0}, vec{5, 0})
	tether := b.join(physics.Rope, ship, pawn, physics.JointDef{Length: 8})
	b.run(180)
	near(t, "the ship's velocity", ship.State().Velocity, 0.5, 0, 1e-3)
	near(t, "the pawn from the ship", seen(pawn).From(ship.State().Pose), 8, 0, 0.05)
	winch := tether.Def()
	winch.MotorSpeed, winch.MotorForce = -2, 500
	b.check(tether.Set(winch))
	if b.run(180); pawn.Frame() != inside {
		t.Errorf("the winch has left the pawn at %v", pawn.State().Point())
	}
}

func TestARopeThatSpansAnEdgeBearsItsLoadUntilItBreaks(t *testing.T) {
	b := newBench(t, frames.Options{})
	b.check(b.Root().SetGravity(down))
	cab := b.frame(b.Root(), frames.FrameDef{Pose: at(0, 10, 2), Bounds: frames.Bounds{Radius: 1}})
	load := b.crate(b.Root(), 20, vec{0, 4})
	rope := b.join(physics.Rope, b.body(cab, physics.Static, physics.State{}), load, physics.JointDef{Length: 6, BreakForce: 1000})
	b.run(120)
	near(t, "the load", load.State().Point(), 0, 4, 0.01)
	near(t, "the rope's force", rope.State().Force, 0, 200, 1)
	var before physics.Memory
	load.Remember(&before)
	b.check(load.ApplyForce(vec{0, -2000}, 0))
	if b.run(1); !slices.Equal(b.AppendBroken(nil), []*frames.Joint{rope}) || !rope.State().Broken {
		t.Fatal("the rope holds")
	}
	b.check(b.Root().Recall([]physics.Memory{before}))
	b.run(60)
	near(t, "the load, put back to before the break", load.State().Point(), 0, 4, 0.01)
}

func TestPushesAndShapesActAboutTheCentreOfMass(t *testing.T) {
	b := newBench(t, frames.Options{})
	tile := func(x float64) physics.Shape {
		shape := physics.NewBox(vec{x, -0.5}, vec{x + 1, 0.5})
		shape.Density = 6
		return shape
	}
	ship := b.spawn(b.Root(), physics.BodyDef{Shapes: []physics.Shape{tile(-5), tile(2)}})
	inside, err := ship.Carry(frames.FrameDef{Bounds: frames.Bounds{Radius: 5}})
	b.check(err)
	b.check(errors.Join(ship.AddShape(tile(3)), ship.RemoveShape(0)))
	if hit, _ := inside.Raycast(frames.Sim{-9, 0}, frames.Sim{9, 0}, physics.All); hit.Point[0] != 2 || ship.Reach() > 4.1 {
		t.Errorf("the copy's first wall is at %v, and the reach %g", hit.Point, ship.Reach())
	}
	b.check(ship.ApplyImpulseAt(vec{0, 12}, vec{4, 0})) // 12 kg, 5 kg m², 1 m from the centre
	near(t, "the centre's velocity", ship.State().VelocityAt(frames.Local{3, 0}), 0, 1, 1e-12)
	near(t, "the spin of the body and its frame", vec{ship.State().Spin, inside.State().Spin}, 2.4, 2.4, 1e-12)
}

func TestShapesAreCastAndFoundAcrossFrames(t *testing.T) {
	b := newBench(t, frames.Options{})
	one := b.ship(b.Root(), "one", 10, physics.State{Position: vec{1000, 0}})
	two := b.ship(b.Root(), "two", 10, physics.State{Position: vec{950, 0}, Angle: math.Pi})
	target, disc := b.ball(two.Carried(), vec{3, 0}, vec{}), physics.NewCircle(vec{}, 1)
	hit, _, err := one.Carried().CastShape(disc, frames.Pose{}, vec{-100, 0}, physics.All)
	if b.check(err); hit.Body != target {
		t.Fatalf("the disc hit %+v", hit)
	}
	near(t, "the point", hit.Point, -52.75, 0, 2e-3)
	near(t, "the fraction and the normal", vec{hit.Fraction, hit.Normal[0]}, 0.5175, 1, 1e-4)
	found, err := one.Carried().AppendOverlapping(nil, box(2, 12), at(-53, 0, 0), physics.All)
	if b.check(err); !slices.Equal(found, []*frames.Body{target, two}) {
		t.Errorf("a box overlaps %d bodies", len(found))
	}
}

func TestAFreePlaceIsTheNearestAndIsAboveGround(t *testing.T) {
	b := newBench(t, frames.Options{})
	b.body(b.Root(), physics.Static, physics.State{}, physics.Shape{Geometry: physics.Chain, Points: []vec{{60, 0}, {50, 0}, {-50, 0}, {-60, 0}}})
	ship := b.lander(b.Root(), physics.State{Position: vec{0, 2}})
	pawn := []physics.Shape{physics.NewCircle(vec{}, 0.3)}
	place, err := b.Root().FreePlace(pawn, at(3.5, 0.1, 0), 10)
	b.check(err)
	near(t, "the place", place.Point(), 3.5, 1.3, 0.01)
	b.crate(ship.Carried(), 1, vec{3.5, -0.5})
	place, _ = b.Root().FreePlace(pawn, at(3.4, 1.5, 0), 10)
	near(t, "the place beside a rider", place.Point(), 2.7, 1.5, 0.01)
	if _, err = b.Root().FreePlace(pawn, at(3.5, 0.4, 0), 0.5); !errors.Is(err, frames.ErrNoRoom) {
		t.Errorf("with no room: %v", err)
	}
}
