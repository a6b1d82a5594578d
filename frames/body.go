package frames

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// Body is a rigid body in exactly one frame. It stays the same value as it
// crosses from frame to frame.
type Body struct {
	frame   *Frame // nil once it is gone
	id      physics.BodyID
	slot    int // in frame.bodies
	def     physics.BodyDef
	sim     physics.State
	carried *Frame
	last    State // once it is gone
	reach   float64

	before     mgl64.Vec2 // scene position at the start of the step numbered movedIn
	movedIn    uint64
	vetoed     *Frame
	fictitious bool
}

// Spawn adds a body. Its position is frame-local. Its key must be unique in
// the world, and a zero key is given a free one.
func (f *Frame) Spawn(def physics.BodyDef) (*Body, error) {
	w := f.world
	if def.Key == 0 {
		def.Key = w.freeKey()
	}
	if w.bodies[def.Key] != nil {
		return nil, fmt.Errorf("frame %q: body key %d is in use", f.name, def.Key)
	}
	def.Position = mgl64.Vec2(f.ToSim(Local(def.Position)))
	def.Shapes = slices.Clone(def.Shapes)
	id, err := f.liveScene().Add(def)
	if err != nil {
		return nil, fmt.Errorf("frame %q: %w", f.name, err)
	}
	b := &Body{def: def, reach: reachOf(def.Shapes)}
	b.def.Asleep = false
	b.enter(f, id)
	w.bodies[def.Key] = b
	if def.Kind != physics.Static {
		w.unchecked = append(w.unchecked, b)
	}
	return b, nil
}

// Key returns the body's key.
func (b *Body) Key() physics.Key { return b.def.Key }

// Kind returns what moves the body.
func (b *Body) Kind() physics.Kind { return b.def.Kind }

// Frame returns the frame that the body is in, or nil once it is gone.
func (b *Body) Frame() *Frame { return b.frame }

// Carried returns the frame that moves with the body, or nil.
func (b *Body) Carried() *Frame { return b.carried }

// AppendShapes appends the body's colliders. Their points are not to be changed.
func (b *Body) AppendShapes(dst []physics.Shape) []physics.Shape { return append(dst, b.def.Shapes...) }

// Reach returns the radius about the body's origin that holds its shapes, in metres.
func (b *Body) Reach() float64 { return b.reach }

func reachOf(shapes []physics.Shape) (radius float64) {
	for _, shape := range shapes {
		for _, point := range shape.Points {
			radius = max(radius, fmath.Len(point)+shape.Radius)
		}
	}
	return radius
}

// Asleep reports whether a dynamic body has come to rest.
func (b *Body) Asleep() bool { return b.scene().Asleep(b.id) }

// State returns the body's pose and velocity in its frame's own coordinates.
// A body that is gone keeps its last.
func (b *Body) State() State {
	if b.frame == nil {
		return b.last
	}
	pose := b.frame.fromSim(Sim(b.sim.Position))
	pose.Angle = b.sim.Angle
	return State{pose, b.sim.Velocity, b.sim.Spin}
}

// SetState moves the body within its frame, and wakes it.
func (b *Body) SetState(state State) error { return b.SetSimState(b.frame.toSimState(state)) }

// SimState returns the body's pose and velocity in its scene's coordinates.
func (b *Body) SimState() physics.State { return b.sim }

// SetSimState moves the body within its scene, and wakes it.
func (b *Body) SetSimState(state physics.State) error {
	if err := b.scene().SetState(b.id, state); err != nil {
		return err
	}
	b.refresh()
	return nil
}

// Placed returns where its frame's current base puts the body.
func (b *Body) Placed() Placed { return b.frame.placeSim(Sim(b.sim.Position)) }

// SetKind changes what moves the body. It forgets its contacts.
func (b *Body) SetKind(kind physics.Kind) error {
	if kind == b.def.Kind {
		return nil
	}
	scene, def := b.scene(), b.def
	def.State = b.sim
	scene.Remove(b.id)
	def.Kind = kind
	id, err := scene.Add(def)
	if err != nil {
		def.Kind = b.def.Kind
		id, _ = scene.Add(def) // it was there a moment ago
	}
	b.id, b.def.Kind = id, def.Kind
	b.refresh()
	return err
}

// SetShape replaces one of the body's colliders, and its copy in the frame
// that the body carries.
func (b *Body) SetShape(index int, shape physics.Shape) error {
	if err := b.scene().SetShape(b.id, index, shape); err != nil {
		return err
	}
	b.def.Shapes[index], b.frame.stirred = shape, true
	b.reach = reachOf(b.def.Shapes)
	if b.carried != nil && !b.carried.deck {
		b.carried.stirred = true
		return b.carried.scene.SetShape(b.carried.interior, index, shape)
	}
	return nil
}

// Despawn removes the body. If it carries a frame, the riders move to the
// enclosing one. A body that is gone already is left so.
func (b *Body) Despawn() { b.remove((*Frame).Dissolve) }

// Withdraw removes the body with all that it carries, as when it leaves a
// client's interest.
func (b *Body) Withdraw() { b.remove((*Frame).Withdraw) }

func (b *Body) remove(removeCarried func(*Frame)) {
	if b.carried != nil {
		removeCarried(b.carried)
	}
	if b.frame != nil {
		delete(b.frame.world.bodies, b.def.Key)
		b.last = b.State()
		b.leave()
	}
}

func (b *Body) enter(f *Frame, id physics.BodyID) {
	b.frame, b.id, b.slot, b.movedIn, b.vetoed = f, id, len(f.bodies), 0, nil
	f.bodies, f.stirred = append(f.bodies, b), true
	if b.fictitious {
		f.felt = append(f.felt, b)
	}
	b.sim = f.scene.State(id)
}

func (b *Body) leave() {
	f := b.frame
	f.scene.Remove(b.id)
	f.stirred = true
	last := len(f.bodies) - 1
	f.bodies[b.slot] = f.bodies[last]
	f.bodies[b.slot].slot = b.slot
	f.bodies[last], f.bodies = nil, f.bodies[:last]
	if b.fictitious {
		f.felt = without(f.felt, b)
	}
	b.frame = nil
}

// refresh reads back what the scene holds.
func (b *Body) refresh() {
	b.sim, b.frame.stirred = b.frame.scene.State(b.id), true
	b.moveCarried()
}

func (b *Body) scene() physics.Scene {
	if b.frame == nil {
		panic(fmt.Sprintf("frames: body %d is used after it has gone", b.def.Key))
	}
	return b.frame.scene
}

func (f *Frame) toSimState(state State) physics.State {
	return physics.State{Position: mgl64.Vec2(f.toSim(state.Pose)), Angle: state.Angle, Velocity: state.Velocity, Spin: state.Spin}
}
