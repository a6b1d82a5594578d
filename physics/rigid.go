package physics

import (
	"cmp"
	"math"
	"slices"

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
	inTree      bool // false once removed
	flies       bool // it has a flight, and is not active
	load        load
	listed      int32 // one more than its index in scene.active, or zero

	// path bounds the body through the step under way, and between steps where
	// it stands.
	path geom.Box

	position geom.Vec // of the centre of mass, as is velocity
	rot      geom.Rot
	// move and turn are its motion in the step under way: first as foreseen,
	// then as solved. They are zero between steps.
	move                geom.Vec
	turn                float64
	invMass, invInertia float64
	*form               // twins share one

	// near is, while it moves, those whose fat boxes overlap its own and some that did. It owns the contacts
	// with the first few, which are in order of keys.
	near     []*body
	owned    int
	impulses []Impulse // as in Memory
	sensed   []Overlap // overlaps with a sensor on either side, in order
	joints   []*joint  // by key

	velocity     geom.Vec
	angle, spin  float64
	force        geom.Vec // for the next step
	torque       float64
	gravityScale float64
	// The origin's place and velocity are the state. Those of the centre of mass
	// always follow from them, so that a state that is put back gives the same bits.
	origin, originVelocity geom.Vec

	fat geom.Box // its box in the tree, which holds path and its ground with room to move
	id  BodyID
}

// newBody shares the build of a twin, if it is given one. Neither changes that in place.
func newBody(def BodyDef, id BodyID, twin *body) *body {
	b := &body{key: def.Key, kind: def.Kind, neverSleeps: def.NeverSleeps, id: id}
	b.asleep = def.Kind == Dynamic && def.Asleep && !def.NeverSleeps
	if b.asleep {
		def.State = State{Position: def.Position, Angle: def.Angle}
	}
	if !def.Weightless {
		b.gravityScale = cmp.Or(def.GravityScale, 1)
	}
	if twin != nil {
		b.form = twin.form
		b.invMass = twin.invMass
		b.invInertia = twin.invInertia
	} else {
		def.Shapes = slices.Clone(def.Shapes)
		for i, shape := range def.Shapes {
			def.Shapes[i] = shape.clone()
		}
		b.build(def)
	}
	b.setState(def.State)
	return b
}

// isTwin reports whether the body is one piece, and built as a definition asks. Large worlds are mostly a few such.
func (b *body) isTwin(def *BodyDef) bool {
	if b == nil || len(b.pieces) != 1 || len(def.Shapes) != 1 || len(b.def.Shapes) != 1 {
		return false
	}
	own, shape := &b.def.Shapes[0], &def.Shapes[0]
	return b.kind == def.Kind && b.def.Mass == def.Mass && b.def.Inertia == def.Inertia && b.def.FixedRotation == def.FixedRotation && b.def.Centre == def.Centre &&
		b.damping == def.LinearDamping && b.spinDamping == def.AngularDamping &&
		own.Geometry == shape.Geometry && own.Geometry != Chain && own.Radius == shape.Radius && own.Density == shape.Density &&
		b.pieces[0].surface == newSurface(shape) && slices.Equal(own.Points, shape.Points)
}

// build works out the body's form and mass.
func (b *body) build(def BodyDef) {
	b.form = newForm(def)
	if def.Kind == Dynamic {
		b.invMass, b.invInertia = 1/b.mass.Mass, 1/b.mass.Inertia
	}
}

func (b *body) state() State {
	return State{Position: b.origin.Array(), Angle: b.angle, Velocity: b.originVelocity.Array(), Spin: b.spin}
}

func (b *body) setState(state State) {
	b.origin = geom.From(state.Position)
	b.angle = state.Angle
	b.rot = geom.NewRot(state.Angle)
	b.originVelocity, b.spin = geom.From(state.Velocity), state.Spin
	b.findCentre()
}

func (b *body) findCentre() {
	arm := b.rot.Apply(b.centre)
	b.position, b.velocity = b.origin.Add(arm), b.originVelocity.AddScaled(arm.Left(), b.spin)
}

// setVelocity sets that of the centre of mass, and the spin.
func (b *body) setVelocity(velocity geom.Vec, spin float64) {
	// Adding zero turns -0 into 0, which a contact that never pushed may or may not have done.
	b.originVelocity, b.spin = velocity.AddScaled(b.rot.Apply(b.centre).Left(), -spin).Add(geom.Vec{}), spin+0
	b.findCentre()
}

// travel ends a step: the body moves and turns about its centre, and takes a new velocity.
func (b *body) travel(velocity geom.Vec, spin float64) {
	arm := b.rot.Apply(b.centre)
	if b.turn != 0 {
		b.angle += b.turn
		b.rot = geom.NewRot(b.angle)
	}
	b.origin = b.origin.Add(b.move.Add(arm.Sub(b.rot.Apply(b.centre))).Add(geom.Vec{}))
	b.move = geom.Vec{}
	b.turn = 0
	b.force = geom.Vec{}
	b.torque = 0
	b.setVelocity(velocity, spin)
}

// motion returns the body as the solver takes it up.
func (b *body) motion() motion {
	if b.kind == Static {
		return motion{}
	}
	return motion{velocity: b.velocity, spin: b.spin, invMass: b.invMass, invInertia: b.invInertia}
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

// within cuts a box about the body's centre down to the body's reach.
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
	if p := &b.plain; p.category != 0 {
		// The same in half the time, since it is even about its centre.
		cos := math.Abs(b.rot.Cos)
		sin := math.Abs(b.rot.Sin)
		way := b.move.Scale(0.5)
		half := geom.Vec{
			X: min(p.half.Dot(geom.Vec{X: cos, Y: sin})+p.radius+swing, b.reach) + math.Abs(way.X) + touchDistance/2,
			Y: min(p.half.Dot(geom.Vec{X: sin, Y: cos})+p.radius+swing, b.reach) + math.Abs(way.Y) + touchDistance/2,
		}
		b.path.Low, b.path.High = b.position.Add(way.Sub(half)), b.position.Add(way.Add(half))
		return
	}
	b.path = b.within(b.bounds.Turn(b.rot).Grow(swing)).Sweep(b.move).Grow(touchDistance / 2).Move(b.position)
}

// rotAt returns the rotation a fraction of the way through the step.
func (b *body) rotAt(fraction float64) geom.Rot { return b.rotAfter(float64(b.turn * fraction)) }

func (b *body) rotAfter(turn float64) geom.Rot {
	if turn == 0 {
		return b.rot
	}
	return geom.NewRot(b.angle + turn)
}

// local converts a point of the scene to the coordinates of the body's form.
func (b *body) local(point geom.Vec) geom.Vec { return b.rot.Undo(point.Sub(b.position)) }
