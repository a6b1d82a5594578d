package physics

import (
	"math"

	"github.com/orrery/orrery/physics/internal/geom"
)

// body is a body of the built-in engine.
type body struct {
	key         Key
	kind        Kind
	asleep      bool
	neverSleeps bool
	nearIsStale bool
	quietSteps  uint16
	inTree      bool  // false once removed
	listed      int32 // one more than its index in scene.active, or zero

	// path bounds the body through the step under way, and between steps where
	// it stands. fat is its box in the tree, which holds path with room to move.
	path, fat geom.Box

	position geom.Vec
	angle    float64
	rot      geom.Rot
	velocity geom.Vec
	spin     float64

	// move and turn are its motion in the step under way: first as foreseen,
	// then as solved. They are zero between steps.
	move geom.Vec
	turn float64

	invMass, invInertia float64
	form

	near     []*body     // while it moves: those whose fat boxes overlap its own, by key
	impulses []Impulse   // as in Memory
	sensed   []shapePair // overlaps with a sensor on either side, in order
	id       BodyID
}

func newBody(def BodyDef, id BodyID) *body {
	b := &body{key: def.Key, kind: def.Kind, neverSleeps: def.NeverSleeps, form: newForm(def.Shapes), id: id}
	if def.Kind == Dynamic {
		b.invMass, b.invInertia = 1/def.Mass, 1/def.Moment()
		if b.asleep = def.Asleep && !def.NeverSleeps; b.asleep {
			def.State = State{Position: def.Position, Angle: def.Angle}
		}
	}
	b.setState(def.State)
	return b
}

func (b *body) state() State {
	return State{Position: b.position.Array(), Angle: b.angle, Velocity: b.velocity.Array(), Spin: b.spin}
}

func (b *body) setState(state State) {
	b.position, b.angle, b.rot = geom.From(state.Position), state.Angle, geom.NewRot(state.Angle)
	b.velocity, b.spin = geom.From(state.Velocity), state.Spin
}

// moves reports whether a step has work to do for the body.
func (b *body) moves() bool {
	if b.kind == Dynamic {
		return !b.asleep
	}
	return b.kind == Kinematic && (b.velocity != geom.Vec{} || b.spin != 0)
}

// owns reports whether the contacts between two bodies are kept in b's impulses.
func (b *body) owns(other *body) bool {
	return b.kind == Dynamic && (other.kind != Dynamic || b.key < other.key)
}

// within cuts a box about the body's origin down to the body's reach.
func (b *body) within(box geom.Box) geom.Box {
	return geom.Box{
		Low:  geom.Vec{X: max(box.Low.X, -b.reach), Y: max(box.Low.Y, -b.reach)},
		High: geom.Vec{X: min(box.High.X, b.reach), Y: min(box.High.Y, b.reach)},
	}
}

// trace sets path from the pose and the motion. Two paths overlap wherever
// their bodies come within touching distance.
func (b *body) trace() {
	swing := float64(math.Abs(b.turn) * b.reach)
	b.path = b.within(b.bounds.Turn(b.rot).Grow(swing)).Sweep(b.move).Grow(touchDistance / 2).Move(b.position)
}

// rotAt returns the rotation a fraction of the way through the step.
func (b *body) rotAt(fraction float64) geom.Rot {
	if b.turn == 0 || fraction == 0 {
		return b.rot
	}
	return geom.NewRot(b.angle + float64(b.turn*fraction))
}

// local converts a point of the scene to the body's coordinates.
func (b *body) local(point geom.Vec) geom.Vec { return b.rot.Undo(point.Sub(b.position)) }
