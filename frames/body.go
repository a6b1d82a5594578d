package frames

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// Body is a rigid body in exactly one frame. It stays the same value as it
// crosses from frame to frame.
type Body struct {
	// What each step reads of a moving body comes first, in few lines of the cache.
	frame   *Frame // nil once it is gone
	zone    *zone
	key     physics.Key
	reach   float64 // that of its build
	carried *Frame
	movedIn uint64 // the last step in which it did
	id      physics.BodyID

	kind                  physics.Kind
	unchecked, fictitious bool
	pushed                bool // it is a member of its cluster
	placed                bool // it is listed for sensors to look at
	flies                 bool

	sim physics.State // in its zone
	*history

	slot  int // in zone.bodies
	build *build
}

// history is what a body has only once something has happened to it. Most of a large world only lies where it was put,
// and shares one that is empty. So a body calls own before it writes to this.
type history struct {
	start  physics.State // in its zone, as the step numbered movedIn began
	force  mgl64.Vec2    // for the next step
	torque float64
	vetoed *Frame

	memory *physics.Memory // as a step began; nil until it has moved or been met
	// The last step in which it had its memory filled, was watched, and was solved by a cluster.
	rememberedIn, watchedIn, solvedIn uint64
	cluster                           uint64 // the number of the last one to take it

	spanned        []physics.Impulse // the memory of its joints that no scene has
	joints, broken []*Joint
	overlaps       []physics.Overlap // with a sensor on either side, in order
	reshaped       int               // counts changes of shape
	feltFrom       *State            // of its centre of mass, as a step began
	last           *State            // once it is gone
}

var noHistory history

// own returns the body's history, which no other shares.
func (b *Body) own() *history {
	if b.history == &noHistory {
		b.history = &history{}
	}
	return b.history
}

// dropForces and dropVeto never write to the shared history, which worlds on other goroutines read.
func (b *Body) dropForces() {
	if b.history != &noHistory {
		b.force, b.torque = mgl64.Vec2{}, 0
	}
}

func (b *Body) dropVeto() {
	if b.vetoed != nil {
		b.vetoed = nil
	}
}

// Spawn adds a body. Its position is frame-local. Its key must be unique in
// the world, and a zero key is given a free one.
func (f *Frame) Spawn(def physics.BodyDef) (*Body, error) {
	if err := f.ask(Membership, "Frame.Spawn"); err != nil {
		return nil, err
	}
	w := f.world
	if def.Key == 0 {
		def.Key = w.freeKey()
	}
	if w.bodies.Get(def.Key) != nil {
		return nil, fmt.Errorf("frame %q: body key %d is in use", f.name, def.Key)
	}
	build := w.buildOf(def)
	b, pose := &Body{key: def.Key, kind: def.Kind, build: build, reach: build.reach, history: &noHistory}, Pose{Position: Local(def.Position)}
	z := f.zoneAt(pose, b.reach)
	def.Position = z.toSim(pose)
	id, err := z.scene.Add(def)
	if err != nil {
		return nil, fmt.Errorf("frame %q: %w", f.name, err)
	}
	b.enter(z, id)
	w.bodies.Set(def.Key, b)
	b.recheck()
	return b, nil
}

// Key returns the body's key.
func (b *Body) Key() physics.Key { return b.key }

// Kind returns what moves the body.
func (b *Body) Kind() physics.Kind { return b.kind }

// Frame returns the frame that the body is in, or nil once it is gone.
func (b *Body) Frame() *Frame { return b.frame }

// Carried returns the frame that moves with the body, or nil.
func (b *Body) Carried() *Frame { return b.carried }

// Asleep reports whether a dynamic body has come to rest.
func (b *Body) Asleep() bool { return b.scene().Asleep(b.id) }

// State returns the body's pose and velocity in its frame's own coordinates.
// A body that is gone keeps its last.
func (b *Body) State() State {
	if b.frame == nil {
		return *b.last
	}
	return b.zone.fromSimState(b.sim)
}

// SetState moves the body within its frame, and wakes it.
func (b *Body) SetState(state State) error {
	b.scene()
	if b.runsAway(state.Plain()) {
		return nil
	}
	to := b.frame.zoneAt(state.Pose, b.reach)
	return b.put(to, to.toSimState(state))
}

// SimState returns the body's pose and velocity in [Sim] coordinates.
func (b *Body) SimState() physics.State {
	state := b.sim
	if b.frame != nil && b.zone.origin != b.frame.origin {
		state.Position = mgl64.Vec2(b.frame.toSim(b.State().Pose))
	}
	return state
}

// SetSimState moves the body within its frame, and wakes it.
func (b *Body) SetSimState(state physics.State) error {
	b.scene()
	if b.runsAway(state) {
		return nil
	}
	var to *zone
	to, state.Position = b.locate(state.Position)
	return b.put(to, state)
}

func (b *Body) put(to *zone, state physics.State) error {
	if b.kind == physics.Static {
		if err := b.ask(Placement, "Body.SetState"); err != nil {
			return err
		}
	}
	if math.Abs(state.Position[0]-b.sim.Position[0])+math.Abs(state.Position[1]-b.sim.Position[1]) > margin {
		b.recheck()
	}
	return b.setSim(to, state)
}

func (b *Body) setSim(in *zone, state physics.State) error {
	if in != b.zone {
		return b.transfer(in, state)
	}
	if err := in.scene.SetState(b.id, state); err != nil {
		return err
	}
	b.refresh()
	return nil
}

// Placed returns where its frame's current base puts the body.
func (b *Body) Placed() Placed { return b.frame.placeSim(Sim(b.SimState().Position)) }

// SetKind changes what moves the body. It forgets its contacts.
func (b *Body) SetKind(kind physics.Kind) error {
	if kind == b.kind {
		return nil
	}
	def := b.Def()
	def.Kind = kind
	return b.replace(def, "Body.SetKind")
}

// Redefine gives the body another kind, damping and so on. It keeps its key, its state, its structure
// and its joints, and forgets its contacts.
func (b *Body) Redefine(def physics.BodyDef) error {
	def = def.With(b.Structure())
	if err := b.replace(def, "Body.Redefine"); err != nil {
		return err
	}
	def.Key, def.Kind = 0, 0
	def.State, def.Asleep = physics.State{}, false
	b.build = &build{BodyDef: def, outline: b.build.outline}
	return nil
}

// replace takes the body out of its scene, and puts it back under another definition.
func (b *Body) replace(def physics.BodyDef, call string) error {
	scene := b.scene()
	if err := b.ask(Nature, call); err != nil {
		return err
	}
	def.Key, def.State = b.key, b.sim
	b.eachJoint((*Joint).unseat)
	scene.Remove(b.id)
	id, err := scene.Add(def)
	if err != nil {
		def = b.def(b.sim)
		id, _ = scene.Add(def) // it was there a moment ago
	}
	b.id, b.kind = id, def.Kind
	b.dropForces()
	b.eachJoint((*Joint).seat)
	b.refresh()
	return err
}

// Despawn removes the body. If it carries a frame, the riders move to the
// enclosing one. A body that is gone already is left so.
func (b *Body) Despawn() { b.remove((*Frame).Dissolve) }

// Withdraw removes the body with all that it carries, as when it leaves a
// client's interest.
func (b *Body) Withdraw() { b.remove((*Frame).Withdraw) }

func (b *Body) remove(removeCarried func(*Frame)) {
	if b.frame != nil && b.ask(Membership, "Body.Despawn") != nil {
		return
	}
	if b.carried != nil {
		removeCarried(b.carried)
	}
	if b.frame != nil {
		for _, j := range b.AppendJoints(nil) {
			j.Remove()
		}
		b.renumberOverlaps(func(int) (int, bool) { return 0, false })
		b.frame.world.bodies.Delete(b.key)
		b.own().last = new(b.State())
		b.leave()
	}
}

// transfer moves the body to another zone, with its joints and the frame that it carries.
func (b *Body) transfer(to *zone, state physics.State) error {
	from := b.frame
	id, err := to.scene.Add(b.def(state))
	if err != nil {
		return fmt.Errorf("frame %q: %w", to.frame.name, err)
	}
	b.eachJoint((*Joint).unseat)
	b.leave()
	b.enter(to, id)
	if b.carried != nil && to.frame != from {
		b.carried.attach(to.frame, b.State())
	}
	b.eachJoint((*Joint).seat)
	return nil
}

func (b *Body) eachJoint(visit func(*Joint)) {
	for _, j := range b.joints {
		visit(j)
	}
}

func (b *Body) enter(z *zone, id physics.BodyID) {
	b.frame = z.frame
	b.zone = z
	b.id = id
	b.slot = len(z.bodies)
	b.movedIn = 0
	b.dropVeto()
	z.bodies = append(z.bodies, b)
	b.dropForces()
	if b.fictitious {
		z.frame.felt = append(z.frame.felt, b)
	}
	z.file(b)
	b.fileSensor(true)
	b.refresh()
}

func (b *Body) leave() {
	z := b.zone
	b.fileSensor(false)
	z.scene.Remove(b.id)
	z.stirred = true
	last := len(z.bodies) - 1
	z.bodies[b.slot] = z.bodies[last]
	z.bodies[b.slot].slot = b.slot
	z.bodies[last], z.bodies = nil, z.bodies[:last]
	if b.fictitious {
		z.frame.felt = without(z.frame.felt, b)
	}
	z.frame.release()
	b.frame, b.zone = nil, nil
}

// refresh reads back what the scene holds.
func (b *Body) refresh() {
	b.sim, b.zone.stirred = b.zone.scene.State(b.id), true
	b.flies = false
	b.spread()
	b.resense()
}

// spread tells the frames around and within the body where it is.
func (b *Body) spread() {
	if b.frame.parent != nil {
		b.frame.cover(b.cover())
	}
	if b.carried != nil {
		b.carried.move(b.State())
	}
}

func (b *Body) scene() physics.Scene {
	if b.frame == nil {
		panic(fmt.Sprintf("frames: body %d is used after it has gone", b.key))
	}
	return b.zone.scene
}

func (b *Body) hasMoved() bool { return b.movedIn == b.frame.world.steps && b.movedIn != 0 }

// startSim returns the body's state as the last step began, in its zone.
func (b *Body) startSim() physics.State {
	if b.hasMoved() {
		return b.start
	}
	return b.sim
}

func (b *Body) startState() State { return b.zone.fromSimState(b.startSim()) }

// path returns the body's way through the last step.
func (b *Body) path() probe {
	return probe{b.startState().Pose, b.State().Pose, b.reach + margin, true}
}

// travel returns the farthest that a point of the body went in the last step, in metres.
func (b *Body) travel() float64 {
	if !b.hasMoved() {
		return 0
	}
	turn := math.Abs(b.sim.Angle - b.start.Angle)
	if turn > 2 {
		turn = 2
	}
	return fmath.Distance(&b.sim.Position, &b.start.Position) + float64(turn*b.reach)
}
