package frames_test

import (
	"math"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

func TestTheOriginFollowsWhatMoves(t *testing.T) {
	b := newBench(t, frames.Options{})
	var shifts []frames.Shift
	b.OnShifted(func(s frames.Shift) { shifts = append(shifts, s) })
	ship := b.ship(b.Root(), "ship", 4, physics.State{Velocity: vec{600, 0}})
	for tick := 1; tick <= 240; tick++ {
		b.run(1)
		b.Recentre()
		near(t, "the ship's frame", ship.Carried().State().Point(), 10*float64(tick), 0, 1e-9)
		if len(shifts) != tick/205 {
			t.Fatalf("%d shifts at %d m", len(shifts), 10*tick)
		}
	}
	near(t, "the shift", shifts[0].Delta, 2048, 0, 0)
	near(t, "the ship in its scene", ship.SimState().Position, 352, 0, 1e-9)
}

func TestAStackStaysAtRestThroughAShift(t *testing.T) {
	b := newBench(t, frames.Options{})
	planet := b.frame(b.Root(), frames.FrameDef{Gravity: physics.Gravity{Surface: 9, Radius: 205e3}})
	b.body(planet, physics.Static, physics.State{Position: vec{0, 205e3}}, rough(physics.NewBox(vec{-5, -1}, vec{5, 0})))
	var stack []*frames.Body
	for i := range 5 {
		stack = append(stack, b.body(planet, physics.Dynamic, physics.State{Position: vec{0, 205000.5 + float64(i)}}, rough(physics.NewBox(vec{-0.5, -0.5}, vec{0.5, 0.5}))))
	}
	b.run(300)
	before := stack[4].State().Point()
	planet.SetOrigin(frames.Local{1024, 204800})
	b.run(60)
	near(t, "the top crate", stack[4].State().Point(), before[0], before[1], 1e-10)
	if !stack[4].Asleep() {
		t.Error("the shift woke the stack")
	}
	// Gravity still points at the planet's centre.
	b.check(stack[4].SetState(frames.State{Pose: at(205e3, 0, 0)}))
	b.run(1)
	near(t, "a dropped crate's velocity", stack[4].State().Velocity, -9*dt, 0, 1e-6)
}

func TestInteriorCopiesFollowTheirSourceAndPushNothing(t *testing.T) {
	b := newBench(t, frames.Options{})
	ship := b.ship(b.Root(), "ship", 10, physics.State{})
	inside := ship.Carried()
	ball := b.ball(inside, vec{5, 0}, vec{20, 0})
	b.run(60)
	near(t, "a ball thrown at the wall", ball.State().Point(), 9.75, 0, 0.03)
	near(t, "the ship's velocity", ship.State().Velocity, 0, 0, 0)

	hit, _ := inside.Raycast(frames.Sim{0, 2}, frames.Sim{20, 2}, physics.All)
	if hit.Body != ship || !hit.Copy || hit.Shape != 1 {
		t.Errorf("a hit on the wall gives %+v", hit)
	}
	if hit, _ = inside.Raycast(frames.Sim{}, frames.Sim{20, 0}, physics.All); hit.Body != ball || hit.Copy {
		t.Errorf("a hit on the ball gives %+v", hit)
	}
	b.check(ship.SetShape(1, physics.NewBox(vec{10, 4}, vec{10.5, 5})))
	for _, frame := range []*frames.Frame{inside, b.Root()} {
		if _, blocked := frame.Raycast(frames.Sim{0, 2}, frames.Sim{20, 2}, physics.All); blocked {
			t.Errorf("the open door still blocks in %s", frame.Name())
		}
	}
}

func TestARayGoesOutOfOneShipAndIntoAnother(t *testing.T) {
	b := newBench(t, frames.Options{})
	one := b.ship(b.Root(), "one", 10, physics.State{Position: vec{1000, 0}})
	two := b.ship(b.Root(), "two", 10, physics.State{Position: vec{950, 0}, Angle: math.Pi})
	target := b.ball(two.Carried(), vec{3, 0}, vec{})
	hit, ok := one.Carried().RaycastAcross(frames.Local{}, frames.Local{-100, 0}, physics.All)
	if !ok || hit.Body != target {
		t.Fatalf("the ray hit %+v", hit)
	}
	near(t, "the point", hit.Point, -52.75, 0, 1e-9)
	near(t, "the normal", hit.Normal, 1, 0, 1e-9)

	b.check(one.SetShape(1, physics.NewBox(vec{-10, -5}, vec{-9.5, 5})))
	if hit, _ = one.Carried().RaycastAcross(frames.Local{}, frames.Local{-100, 0}, physics.All); hit.Body != one {
		t.Errorf("with the door shut the ray hit %+v", hit)
	}
}

func TestAServerIsAlwaysAtItsSimulationPose(t *testing.T) {
	b := newBench(t, frames.Options{})
	frame := b.frame(b.Root(), frames.FrameDef{Pose: at(5, 5, 1)})
	frame.SetOrigin(frames.Local{1024, 0})
	frame.SetRenderBase(frames.Base{Angle: 1})
	frame.BeginSimulation()
	frame.EndSimulation(false)
	if b.Renders() || !frame.AtSimulationPose() || b.Root().AtSimulationPose() || frame.Moves() != 0 {
		t.Errorf("its stance is %v after %d moves", frame.Stance(), frame.Moves())
	}
	near(t, "a placed point", frame.Base().Place(frames.Local{1030, 2}), 6, 2, 0)
}
