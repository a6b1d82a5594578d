package frames_test

import (
	"slices"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

func field(radius float64) physics.Shape {
	shape := physics.NewCircle(vec{}, radius)
	shape.Sensor = true
	return shape
}

// sensed runs the world, and returns whether each event was an entry. The frames' contacts must say the same.
func (b *bench) sensed(ticks int) (entered []bool) {
	b.t.Helper()
	var began []bool
	for range ticks {
		b.run(1)
		for _, event := range b.AppendSensed(nil) {
			entered = append(entered, event.Entered)
		}
		for _, f := range b.AppendFrames(nil) {
			for _, contact := range f.AppendContacts(nil) {
				if contact.Sensor {
					began = append(began, contact.Began)
				}
			}
		}
	}
	if !slices.Equal(began, entered) {
		b.t.Errorf("the contacts say %v, and the events %v", began, entered)
	}
	return entered
}

func (b *bench) wantSensed(what string, ticks int, want ...bool) {
	b.t.Helper()
	if got := b.sensed(ticks); !slices.Equal(got, want) {
		b.t.Errorf("%s: the events are %v, want %v", what, got, want)
	}
}

func TestABodyStaysInASensorWhileBothCrossAFrame(t *testing.T) {
	for _, behind := range []float64{0, 3} {
		for _, speed := range []float64{10, 400} {
			b := newBench(t, frames.Options{})
			b.frame(b.Root(), frames.FrameDef{Pose: at(0, 0, 1), Bounds: frames.Bounds{Radius: 20}})
			b.body(b.Root(), physics.Dynamic, physics.State{Position: vec{-30, 1}, Velocity: vec{speed, 0}}, box(0.6, 0.6), field(4))
			b.ball(b.Root(), vec{-30 - behind, -1}, vec{speed, 0})
			b.wantSensed("through the frame", int(60/speed/dt), true)
			if len(b.crossings) != 4 {
				t.Errorf("there were %d crossings", len(b.crossings))
			}
		}
	}
}

func TestASensorFeelsASleeperInAPassingFrame(t *testing.T) {
	b := newBench(t, frames.Options{})
	tram := b.frame(b.Root(), frames.FrameDef{Script: frames.State{Pose: at(-20, 0, 0), Velocity: vec{10, 0}}.After, Bounds: frames.Bounds{Radius: 5}})
	b.spawn(tram, physics.BodyDef{Mass: 1, Asleep: true, Shapes: []physics.Shape{box(1, 1)}})
	b.body(b.Root(), physics.Static, physics.State{}, field(1))
	b.wantSensed("on the way there", 110)
	b.wantSensed("at the sensor", 10, true)
	b.wantSensed("beyond it", 60, false)
}

func TestEveryEntryHasItsExit(t *testing.T) {
	b := newBench(t, frames.Options{})
	ball := b.ball(b.Root(), vec{}, vec{})
	b.run(60)
	far := physics.NewCircle(vec{50, 0}, 1)
	gate := b.body(b.Root(), physics.Static, physics.State{}, far, field(1))
	b.wantSensed("a sensor is put on a sleeper", 3, true)
	b.check(gate.RemoveShape(0))
	b.wantSensed("another shape goes", 3)
	if got, want := ball.AppendOverlaps(nil), []physics.Overlap{{Other: gate.Key()}}; !slices.Equal(got, want) {
		t.Errorf("it is in %v, want %v", got, want)
	}
	b.check(gate.SetState(frames.State{Pose: at(9, 0, 0)}))
	b.wantSensed("the sensor is moved away", 3, false)
	b.check(ball.SetState(frames.State{Pose: at(9, 0, 0)}))
	b.wantSensed("the ball is put there", 3, true)
	b.check(gate.RemoveShape(0))
	b.wantSensed("the sensor goes", 3, false)
	b.check(gate.AddShape(field(2)))
	b.wantSensed("it comes back", 3, true)
	ball.Despawn()
	b.wantSensed("the ball goes", 3, false)
}

func TestATeleportBringsWhatIsTiedOnAndCutsWhatIsFixed(t *testing.T) {
	b := newBench(t, frames.Options{})
	room := b.frame(b.Root(), frames.FrameDef{Pose: at(500, 0, 0), Bounds: frames.Bounds{Radius: 50}})
	ship := b.ship(b.Root(), "ship", 4, physics.State{})
	rider, towed := b.ball(ship.Carried(), vec{-2, 0}, vec{}), b.ball(b.Root(), vec{-10, 0}, vec{})
	post := b.body(b.Root(), physics.Static, physics.State{Position: vec{-10, 5}})
	tow := b.join(physics.Rope, rider, towed, physics.JointDef{Length: 8})
	mooring := b.join(physics.Rod, post, towed, physics.JointDef{Length: 5})
	along, cut, err := ship.Teleport(room, frames.State{Pose: at(0, 0, 1.5707963267948966), Velocity: vec{1, 0}})
	b.check(err)
	if !slices.Equal(along, []*frames.Body{towed}) || len(cut) != 1 || !mooring.Gone() || tow.Gone() {
		t.Fatalf("%d came along, and %v were cut", len(along), cut)
	}
	b.run(60)
	near(t, "the ship", seen(ship).Point(), 501, 0, 1e-6)
	near(t, "what its rider tows", seen(towed).Point(), 501, -10, 1e-6)

	// A ship cannot follow a rider who stays aboard.
	tether := b.join(physics.Rod, ship, rider, physics.JointDef{Length: 2})
	_, _, err = rider.Teleport(ship.Carried(), frames.State{Pose: at(1, 0, 0)})
	b.check(err)
	if b.run(1); !tether.Gone() {
		t.Error("the tether is still there")
	}
	near(t, "the rider", seen(rider).Point(), 501+dt, 1, 1e-6)
}

func TestARunawayIsPutBackAndAllElseGoesOn(t *testing.T) {
	spoilers := map[string]func(*frames.Body) error{
		"a speed":    func(body *frames.Body) error { return body.SetState(frames.State{Velocity: vec{1e35, 0}}) },
		"a place":    func(body *frames.Body) error { return body.SetState(frames.State{Pose: at(1e39, 0, 0)}) },
		"an impulse": func(body *frames.Body) error { return body.ApplyImpulse(vec{}, 1e30) },
		"a force":    func(body *frames.Body) error { return body.ApplyForce(vec{1e40, 0}, 0) },
		"a field":    func(body *frames.Body) error { return body.Frame().SetGravity(physics.Gravity{Uniform: vec{1e40, 0}}) },
	}
	for name, spoil := range spoilers {
		b := newBench(t, frames.Options{})
		room := b.frame(b.Root(), frames.FrameDef{Bounds: frames.Bounds{Radius: 20}})
		victim, other := b.ball(room, vec{3, 4}, vec{}), b.ball(b.Root(), vec{100, 0}, vec{6, 0})
		b.run(1)
		b.check(spoil(victim))
		b.run(9)
		if runaways := b.TakeRunaways(nil); len(runaways) == 0 || runaways[0].Body != victim {
			t.Errorf("%s: the runaways are %v", name, runaways)
		}
		near(t, name+": its place", victim.State().Point(), 3, 4, 0)
		near(t, name+": the other's", other.State().Point(), 101, 0, 1e-9)
	}
}

func TestABodyLeavesAFrameWhoseRimIsImpossiblyFast(t *testing.T) {
	b := newBench(t, frames.Options{})
	wheel := b.frame(b.Root(), frames.FrameDef{Script: frames.State{Spin: 1e12}.After, Bounds: frames.Bounds{Radius: 1e4}})
	ball := b.ball(wheel, vec{2e4, 0}, vec{})
	b.run(2)
	if runaways := b.TakeRunaways(nil); ball.Frame() != b.Root() || len(runaways) != 1 || ball.State().Velocity != (vec{}) {
		t.Errorf("it is at depth %d with %v m/s, after %d runaways", ball.Frame().Depth(), ball.State().Velocity, len(runaways))
	}
}
