package frames_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

func TestBallsMeetAcrossEveryKindOfEdge(t *testing.T) {
	moving := func(x, y, angle float64, velocity vec, spin float64) frames.FrameDef {
		return frames.FrameDef{Script: frames.State{Pose: at(x, y, angle), Velocity: velocity, Spin: spin}.After, Bounds: frames.Bounds{Radius: 3}}
	}
	homes := map[string]func(*bench) *frames.Frame{
		"root":    func(b *bench) *frames.Frame { return b.Root() },
		"turned":  func(b *bench) *frames.Frame { return b.frame(b.Root(), moving(1, 2, 2, vec{}, 0)) },
		"passing": func(b *bench) *frames.Frame { return b.frame(b.Root(), moving(-3, 0, 1, vec{40, -7}, 0)) },
		"three deep": func(b *bench) *frames.Frame {
			return b.frame(b.frame(b.frame(b.Root(), moving(90, 0, 1, vec{1, 0}, 0)), frames.FrameDef{}), moving(0, 7, -3, vec{0, 2}, 0))
		},
	}
	for leftName, left := range homes {
		for rightName, right := range homes {
			for _, speed := range []float64{4, 400, 4000} {
				b := newBench(t, frames.Options{})
				b.pin()
				ball := func(in *frames.Frame, mass, x, speed float64) *frames.Body {
					shape := physics.NewCircle(vec{}, 0.5)
					shape.Restitution = 1
					body := b.spawn(in, physics.BodyDef{Mass: mass, Shapes: []physics.Shape{shape}})
					b.check(body.SetState(frames.Convert(frames.State{Pose: at(x, 0, 0), Velocity: vec{speed, 0}}, b.Root(), in)))
					return body
				}
				light, heavy := ball(left(b), 1, -1-speed/7, speed), ball(right(b), 3, 0, 0)
				var impacts []frames.Impact
				for range 30 {
					b.run(1)
					impacts = b.AppendImpacts(impacts)
				}
				name := fmt.Sprintf("%s into %s at %g m/s: ", leftName, rightName, speed)
				near(t, name+"the light one's velocity", seen(light).Velocity, -speed/2, 0, speed*1e-6)
				near(t, name+"the heavy one's velocity", seen(heavy).Velocity, speed/2, 0, speed*1e-6)
				if len(impacts) != 1 || math.Abs(impacts[0].Impulse/speed-1.5) > 1e-3 {
					t.Errorf("%simpacts %+v", name, impacts)
				}
			}
		}
	}
}

func TestALongShipMeetsOneThatIsParkedInAHangar(t *testing.T) {
	b := newBench(t, frames.Options{})
	hangar := b.ship(b.Root(), "hangar", 20, physics.State{}).Carried()
	hull := func(in *frames.Frame, length, x, speed float64) *frames.Body {
		ship := b.spawn(in, physics.BodyDef{Mass: 500 * length, State: physics.State{Position: vec{x, 0}, Velocity: vec{speed, 0}}, Shapes: []physics.Shape{
			physics.NewBox(vec{-length / 2, -2}, vec{length / 2, -1.9}), physics.NewBox(vec{-length / 2, 1.9}, vec{length / 2, 2}),
		}})
		inside, err := ship.Carry(frames.FrameDef{Bounds: frames.Bounds{HalfSize: vec{length / 2, 2}}, Gravity: down})
		b.check(err)
		b.crate(inside, 80, vec{length/2 - 0.6, -1.4})
		return ship
	}
	parked, long := hull(hangar, 8, -14, 0), hull(b.Root(), 20, -35, 3)
	for range 400 {
		if b.run(1); seen(parked).From(seen(long).Pose)[0] < 13.99 {
			t.Fatalf("their centres are %v apart", seen(parked).From(seen(long).Pose))
		}
	}
	near(t, "the long ship's velocity", seen(long).Velocity, 3*20/28.0, 0, 0.01)
	near(t, "the parked ship's velocity", seen(parked).Velocity, 3*20/28.0, 0, 0.01)
}

func TestAStackStandsAndSleepsThroughAFloorHatch(t *testing.T) {
	b := newBench(t, frames.Options{})
	b.check(b.Root().SetGravity(down))
	ground, ship := b.ground(b.Root()), b.lander(b.Root(), physics.State{Position: vec{0, 2}})
	slab := b.spawn(b.Root(), physics.BodyDef{Mass: 5, State: physics.State{Position: vec{-0.6, 0.1}}, Shapes: []physics.Shape{box(1, 0.2)}})
	onSlab, onGround := b.crate(ship.Carried(), 100, vec{-0.6, -1}), b.crate(ship.Carried(), 100, vec{0.7, 0})
	began := map[physics.Key]int{}
	for range 240 {
		b.run(1)
		for _, touch := range ship.Carried().AppendContacts(nil) {
			if began[touch.A+touch.B]++; !touch.Began {
				t.Errorf("tick %d: %+v", b.ticks, touch)
			}
		}
	}
	near(t, "the crate on the slab", seen(onSlab).Point(), -0.6, 0.7, 0.01)
	near(t, "the crate on the ground", seen(onGround).Point(), 0.7, 0.5, 0.01)
	if slab.Frame() != b.Root() || onSlab.Frame() != ship.Carried() || !slab.Asleep() || !onSlab.Asleep() || !onGround.Asleep() || !ship.Asleep() {
		t.Errorf("asleep: %v %v %v %v", slab.Asleep(), onSlab.Asleep(), onGround.Asleep(), ship.Asleep())
	}
	if began[ground.Key()+onGround.Key()] != 1 || began[slab.Key()+onSlab.Key()] != 1 {
		t.Errorf("touches began %v", began)
	}
	slab.Despawn()
	b.run(60)
	near(t, "the crate without its slab", seen(onSlab).Point(), -0.6, 0.5, 0.01)
}

func TestARiderThatIsStruckFromOutsideDoesNotPushItsShip(t *testing.T) {
	b := newBench(t, frames.Options{})
	ship := b.ship(b.Root(), "ship", 4, physics.State{})
	rider := b.ball(ship.Carried(), vec{-3.9, 0}, vec{})
	pole := b.spawn(b.Root(), physics.BodyDef{Mass: 10, State: physics.State{Position: vec{-25, 0}, Velocity: vec{300, 0}}, Shapes: []physics.Shape{physics.NewCapsule(vec{-12, 0}, vec{12, 0}, 0.2)}})
	b.run(60)
	near(t, "the rider", rider.State().Point(), 3.75, 0, 0.05)
	near(t, "the pole", pole.State().Point(), 3.5-12.2, 0, 0.1)
	near(t, "the ship's velocity", ship.State().Velocity, 0, 0, 1e-5)
}

func TestAFrameIsSolidWhereverItIs(t *testing.T) {
	orbit := func(s float64) frames.State {
		sin, cos := math.Sincos(s / 200)
		return frames.State{Pose: at(6000*sin, 6000*cos, 0), Velocity: vec{30 * cos, -30 * sin}}
	}
	for name, c := range map[string]struct {
		planet, moon float64 // the radii of their bounds
		script       frames.Script
	}{
		"beyond its parent's reach": {3750, 125, nil}, "under a frame without bounds": {0, 125, nil},
		"on an orbit": {3750, 125, orbit}, "without bounds of its own": {3750, 0, nil},
	} {
		b := newBench(t, frames.Options{})
		planet := b.frame(b.Root(), frames.FrameDef{Bounds: frames.Bounds{Radius: c.planet}})
		moon := b.frame(planet, frames.FrameDef{Pose: at(0, 6000, 0), Script: c.script, Bounds: frames.Bounds{Radius: c.moon}, Gravity: physics.Gravity{Surface: 1.6, Radius: 100}})
		b.body(moon, physics.Static, physics.State{}, physics.NewCircle(vec{}, 100))
		ball := b.ball(b.Root(), vec{0, 6140}, vec{moon.State().Velocity[0], -20})
		b.run(300)
		distance := fmath.Len(frames.ConvertPoint(ball.State().Point(), ball.Frame(), moon))
		if math.Abs(distance-100.25) > 0.01 || (ball.Frame() == moon) != (c.moon > 0) {
			t.Errorf("%s: the ball is %g m from the moon's centre, at depth %d", name, distance, ball.Frame().Depth())
		}
		if hit, _ := b.Root().RaycastAcross(frames.Local{-500, 6000}, frames.Local{500, 6000}, physics.All); hit.Body == nil {
			t.Errorf("%s: a ray goes through", name)
		}
	}
}

func TestAMovingFramesWallStrikesASleeperOutsideIt(t *testing.T) {
	b := newBench(t, frames.Options{})
	ball := b.ball(b.Root(), vec{30, 10}, vec{})
	lift := b.frame(b.Root(), frames.FrameDef{Script: frames.State{Velocity: vec{10, 0}}.After, Bounds: frames.Bounds{Radius: 2}})
	b.body(lift, physics.Static, physics.State{}, box(1, 30))
	b.run(240)
	near(t, "the ball", ball.State().Point(), 40.75, 10, 0.03)
}

func TestTheSmallerOfTwoOverlappingFramesHasTheBody(t *testing.T) {
	b := newBench(t, frames.Options{})
	large := b.frame(b.Root(), frames.FrameDef{Bounds: frames.Bounds{Radius: 100}})
	small := b.frame(b.Root(), frames.FrameDef{Pose: at(50, 0, 0), Bounds: frames.Bounds{Radius: 5}})
	ball := b.ball(large, vec{40, 0}, vec{10, 0})
	if b.run(60); ball.Frame() != small {
		t.Error("the ball has not entered the small frame")
	}
	if b.run(60); ball.Frame() != large || len(b.crossings) != 3 {
		t.Errorf("the ball is at depth %d after %d crossings", ball.Frame().Depth(), len(b.crossings))
	}
}

func TestFreeFlightIsStraightFromOutside(t *testing.T) {
	turning := func(b *bench, in *frames.Frame) *frames.Frame {
		return b.frame(in, frames.FrameDef{Script: frames.State{Spin: 0.5}.After})
	}
	thrusting := func(b *bench) *frames.Frame {
		ship := b.spawn(b.Root(), physics.BodyDef{Key: 1, Mass: 1, Inertia: 1, Centre: vec{1, 2}})
		inside, err := ship.Carry(frames.FrameDef{})
		b.check(err)
		return inside
	}
	for name, build := range map[string]func(*bench) *frames.Frame{
		"turning":   func(b *bench) *frames.Frame { return turning(b, b.Root()) },
		"thrusting": thrusting,
		"both":      func(b *bench) *frames.Frame { return turning(b, thrusting(b)) },
	} {
		for _, velocity := range []vec{{}, {0.3, -0.2}} {
			b := newBench(t, frames.Options{})
			in := build(b)
			body := b.spawn(in, physics.BodyDef{Mass: 3, Shapes: []physics.Shape{box(1, 1)}})
			b.check(body.SetState(frames.Convert(frames.State{Pose: at(20, 0, 0), Velocity: velocity}, b.Root(), in)))
			body.FeelFictitious(true)
			for tick := range 3600 {
				if ship := b.Body(1); ship != nil {
					b.check(ship.ApplyForce(vec{math.Cos(float64(tick) * dt), 0.01}, 0.002))
					b.check(ship.ApplyImpulse(vec{0, 0.02 * math.Cos(float64(tick)*dt)}, 0))
				}
				b.run(1)
			}
			near(t, name+": the body after a minute", seen(body).Point(), 20+60*velocity[0], 60*velocity[1], 1e-3)
		}
	}
}
