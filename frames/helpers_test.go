package frames_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

const dt = 1.0 / 60

type vec = mgl64.Vec2

// bench is a world on a manual clock that counts its crossings.
type bench struct {
	*frames.World
	t         testing.TB
	ticks     int
	crossings []frames.Crossing
}

func newBench(t testing.TB, options frames.Options) *bench {
	b := &bench{World: frames.NewWorld(options), t: t}
	b.OnCrossed(func(c frames.Crossing) { b.crossings = append(b.crossings, c) })
	return b
}

func (b *bench) run(ticks int) {
	for range ticks {
		b.ticks++
		b.Step(float64(b.ticks)*dt, dt)
		b.Cross()
	}
}

func (b *bench) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) frame(in *frames.Frame, def frames.FrameDef) *frames.Frame {
	b.t.Helper()
	frame, err := in.NewFrame(def)
	b.check(err)
	return frame
}

func (b *bench) body(in *frames.Frame, kind physics.Kind, state physics.State, shapes ...physics.Shape) *frames.Body {
	b.t.Helper()
	body, err := in.Spawn(physics.BodyDef{Kind: kind, Mass: 10, State: state, Shapes: shapes})
	b.check(err)
	return body
}

func (b *bench) ball(in *frames.Frame, position, velocity vec) *frames.Body {
	return b.body(in, physics.Dynamic, physics.State{Position: position, Velocity: velocity}, physics.NewCircle(vec{}, 0.25))
}

// ship is a heavy room, open on the left, whose inside is 2×half wide and half high.
func (b *bench) ship(in *frames.Frame, name string, half float64, state physics.State) *frames.Body {
	b.t.Helper()
	body, err := in.Spawn(physics.BodyDef{Mass: 1e9, State: state, Shapes: []physics.Shape{
		rough(physics.NewBox(vec{-half, -half/2 - 0.5}, vec{half, -half / 2})),
		physics.NewBox(vec{half, -half / 2}, vec{half + 0.5, half / 2}),
	}})
	b.check(err)
	_, err = body.Carry(frames.FrameDef{Name: name, Bounds: frames.Bounds{HalfSize: vec{half, half / 2}}})
	b.check(err)
	return body
}

func rough(shape physics.Shape) physics.Shape {
	shape.Friction = 0.8
	return shape
}

func near[V ~[2]float64](t testing.TB, what string, got V, x, y, within float64) {
	t.Helper()
	if !(math.Hypot(got[0]-x, got[1]-y) <= within) {
		t.Errorf("%s is %v, want (%v, %v) within %v", what, got, x, y, within)
	}
}

func at(x, y, angle float64) frames.Pose {
	return frames.Pose{Position: frames.Local{x, y}, Angle: angle}
}

var down = physics.Gravity{Uniform: vec{0, -10}}

func box(width, height float64) physics.Shape {
	return rough(physics.NewBox(vec{-width / 2, -height / 2}, vec{width / 2, height / 2}))
}

func (b *bench) spawn(in *frames.Frame, def physics.BodyDef) *frames.Body {
	b.t.Helper()
	body, err := in.Spawn(def)
	b.check(err)
	return body
}

func (b *bench) crate(in *frames.Frame, mass float64, position vec) *frames.Body {
	return b.spawn(in, physics.BodyDef{Mass: mass, State: physics.State{Position: position}, Shapes: []physics.Shape{box(1, 1)}})
}

// ground is level, with its top at zero.
func (b *bench) ground(in *frames.Frame) *frames.Body {
	return b.body(in, physics.Static, physics.State{Position: vec{0, -5}}, box(200, 10))
}

// lander is 12 m by 4 m, with a hatch 3 m wide in its floor. Its frame ends half way through that.
func (b *bench) lander(in *frames.Frame, state physics.State) *frames.Body {
	ship := b.spawn(in, physics.BodyDef{Mass: 5000, State: state, Shapes: []physics.Shape{
		rough(physics.NewBox(vec{-6, -2}, vec{-1.5, -1})), rough(physics.NewBox(vec{1.5, -2}, vec{6, -1})),
		physics.NewBox(vec{-6, -1}, vec{-5, 2}), physics.NewBox(vec{5, -1}, vec{6, 2}),
	}})
	_, err := ship.Carry(frames.FrameDef{Name: "lander", Bounds: frames.Bounds{HalfSize: vec{5, 1.8}}, Gravity: physics.Gravity{Uniform: vec{0, -9}}})
	b.check(err)
	return ship
}

func (b *bench) join(kind physics.JointKind, a, z *frames.Body, def physics.JointDef) *frames.Joint {
	b.t.Helper()
	def.Kind, def.A, def.B = kind, a.Key(), z.Key()
	joint, err := b.Join(def)
	b.check(err)
	return joint
}

// seen returns a body's state in the root.
func seen(body *frames.Body) frames.State {
	return frames.Convert(body.State(), body.Frame(), body.Frame().World().Root())
}

// pin keeps every body in the frame that it has.
func (b *bench) pin() { b.SetPolicy(func(frames.Crossing) frames.Verdict { return frames.Veto }) }
