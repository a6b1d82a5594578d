package world

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
)

// Kind is a kind of entity.
type Kind struct {
	Declaration
	Build func(e *Entity) Parts
}

// Entities yields the kind's entities: all, or those that the rules move on this side.
func (k *Kind) Entities(w *World, simulated bool) iter.Seq[*Entity] {
	return w.visit(w.kinds[k.Index], simulated)
}

// Preset is something that can be spawned by its name alone.
type Preset struct {
	Name string
	Kind *Kind
	Data func() reflect.Value
}

// Parts is what an entity is made of. Package sim describes the fields.
type Parts struct {
	Name     string
	Body     *physics.BodyDef
	Frame    *frames.FrameDef
	Script   frames.Script
	Reach    float64
	Inertial bool
}

// reach returns the radius about an entity's origin that holds its parts, in metres.
func (p Parts) reach() (radius float64) {
	switch {
	case p.Reach != 0:
		return p.Reach
	case p.Body != nil:
		for _, shape := range p.Body.Shapes {
			for _, point := range shape.Points {
				radius = max(radius, fmath.Len(point)+shape.Radius)
			}
		}
	case p.Frame != nil:
		radius = p.Frame.Bounds.Reach()
	}
	return radius
}

// Birth is where and how an entity starts.
type Birth struct {
	In     *frames.Frame // nil is the root
	State  frames.State
	Asleep bool

	Predicted bool // a client simulates it from the start
}

// What a player's entity spawns by prediction has an id that both sides can work
// out: the top bit, the number of the entity's block, and a count within that.
const (
	firstBlock ID = 1 << 31
	blockSize  ID = 1 << 18
	// Blocks is how many entities players can control at once.
	Blocks = int(firstBlock/blockSize) - 1
)

// BlockStart returns the first id of a block.
func BlockStart(block int) ID { return firstBlock + ID(block)*blockSize }

// Block returns the block that an id is in, or -1 if the server chose it.
func (id ID) Block() int {
	if id < firstBlock {
		return -1
	}
	return int((id - firstBlock) / blockSize)
}

// Create spawns an entity under the next free id. Only a server does.
func (w *World) Create(kind *Kind, data reflect.Value, birth Birth) (*Entity, error) {
	if w.Client || w.lastID+1 == firstBlock {
		return nil, fmt.Errorf("cannot spawn a %s: only the server spawns, up to %d times; a predicted rule calls SpawnBy", kind, firstBlock-1)
	}
	w.lastID++
	return w.create(w.lastID, kind, data, birth, nil)
}

// CreateBy spawns an entity under the next id of a player's entity, on the server and by prediction.
func (w *World) CreateBy(by *Entity, kind *Kind, data reflect.Value, birth Birth) (*Entity, error) {
	id := by.NextSpawn
	if id == 0 {
		return w.Create(kind, data, birth)
	}
	if !by.Simulated {
		return nil, fmt.Errorf("cannot spawn a %s: entity %d is not predicted here", kind, by.ID)
	}
	by.NextSpawn = BlockStart(id.Block()) + (id+1)%blockSize
	w.Side.Spawning(id)
	birth.Predicted = true
	return w.create(id, kind, data, birth, by)
}

func (w *World) create(id ID, kind *Kind, data reflect.Value, birth Birth, by *Entity) (*Entity, error) {
	if err := Prepare(data); err != nil {
		return nil, fmt.Errorf("cannot spawn a %s: %w", kind, err)
	}
	e, err := w.Spawn(id, kind, data, birth)
	if err != nil {
		return nil, err
	}
	w.Side.Spawned(e, by)
	return e, nil
}

// Spawn adds an entity, from data that has been prepared.
func (w *World) Spawn(id ID, kind *Kind, data reflect.Value, birth Birth) (*Entity, error) {
	birth.In = cmp.Or(birth.In, w.Frames.Root())
	if id == 0 || w.byID.Get(id) != nil || birth.In.Gone() {
		return nil, fmt.Errorf("cannot spawn a %s: the id %d is in use, or its frame has gone", kind, id)
	}
	defer w.as(engine)()
	e := &Entity{World: w, ID: id, Kind: kind, Data: data, Simulated: !w.Client || birth.Predicted, born: w.Step.Tick}
	var (
		parts Parts
		err   error
	)
	w.ECS.CreateNow(func(handle ecs.ID) {
		e.Handle = handle
		w.entities.Set(handle, e)
		w.kinds[kind.Index].Set(handle, struct{}{})
		parts = kind.Build(e)
		err = w.assemble(e, parts, birth)
	})
	if err != nil {
		e.gone = true
		w.ECS.Destroy(e.Handle)
		return nil, fmt.Errorf("cannot spawn the %s %q: %w", kind.Name, e.Name, err)
	}
	w.byID.Set(id, e)
	if e.Body != nil && e.Script != nil {
		at, _ := slices.BinarySearchFunc(w.scripted, e, ByID)
		w.scripted = slices.Insert(w.scripted, at, e)
	}
	if e.Frame != nil {
		w.owners[e.Frame] = e
		w.Events.FrameCreated.Emit(systems.FrameCreated{Frame: systems.FrameID(id), Parent: systems.FrameID(w.FrameID(birth.In))})
	}
	return e, nil
}

func (w *World) assemble(e *Entity, parts Parts, birth Birth) (err error) {
	e.Name, e.Script = parts.Name, parts.Script
	e.Reach = parts.reach()
	if parts.Body == nil && e.World.Client {
		e.Simulated = false
	}
	if e.Script != nil {
		birth.State = e.Script(w.Time(w.Step.Tick))
	}
	if parts.Body != nil {
		if err := w.addBody(e, *parts.Body, birth); err != nil {
			return err
		}
		e.Body.FeelFictitious(parts.Inertial)
	}
	if parts.Frame == nil {
		if parts.Body == nil {
			e.resting = &resting{birth.In, frames.State{Pose: birth.State.Pose}}
		}
		return nil
	}
	def := *parts.Frame
	def.Name = cmp.Or(e.Name, e.Kind.Name)
	def.Pose = birth.State.Pose
	def.Script = e.Script
	if e.Body == nil {
		e.Frame, err = birth.In.NewFrame(def)
		return err
	}
	e.Frame, err = e.Body.Carry(def)
	if err != nil {
		e.Body.Despawn()
	}
	return err
}

// bodyDef settles the mass of a body that a kind has built.
func (e *Entity) bodyDef(def physics.BodyDef) physics.BodyDef {
	if e.Script != nil { // which turns it about its origin
		def.Mass, def.Centre = max(def.Mass, 1), mgl64.Vec2{}
	}
	if def.Mass > 0 && def.Inertia == 0 && !def.FixedRotation && len(def.Shapes) > 1 {
		// Or it would depend on how the shapes stood when the body last crossed, or began to be predicted.
		def.Inertia = def.Moment()
	}
	return def
}

func (w *World) addBody(e *Entity, def physics.BodyDef, birth Birth) (err error) {
	def = e.bodyDef(def)
	e.bodyKind = def.Kind
	def.Key, def.Kind = physics.Key(e.ID), e.presentKind()
	def.State = physics.State{Position: mgl64.Vec2(birth.State.Point()), Angle: birth.State.Angle}
	if def.Kind != physics.Static {
		def.Velocity = birth.State.Velocity
		def.Spin = birth.State.Spin
		def.Asleep = birth.Asleep
	}
	e.Body, err = birth.In.Spawn(def)
	if err != nil {
		return err
	}
	if birth.State.Fine != (mgl64.Vec2{}) && !birth.Asleep { // the definition holds one float64 a coordinate
		err = e.Body.SetState(frames.State{Pose: birth.State.Pose, Velocity: def.Velocity, Spin: def.Spin})
	}
	if err != nil {
		e.Body.Despawn()
	}
	return err
}

// DespawnLater despawns an entity in this tick's PostTick, or the next one's. A client does so only
// with what it predicts, and leaves whatever has a frame to the server.
func (w *World) DespawnLater(e *Entity) {
	if !w.Client || e.Simulated && e.Frame == nil {
		w.despawning = append(w.despawning, e)
	}
}

func (w *World) despawnPending() {
	despawning := w.despawning
	w.despawning = nil // a handler of FrameReleasing may despawn more
	for _, e := range despawning {
		if !e.gone {
			w.Side.Despawn(e)
		}
	}
}

// Despawn removes an entity. Whatever rides in it moves to the enclosing frame.
func (w *World) Despawn(e *Entity) { w.remove(e, (*frames.Frame).Dissolve) }

// Withdraw removes an entity, and the bodies and frames of whatever rides in
// it. Each rider is then still to be withdrawn itself.
func (w *World) Withdraw(e *Entity) { w.remove(e, (*frames.Frame).Withdraw) }

func (w *World) remove(e *Entity, removeFrame func(*frames.Frame)) {
	if e.gone {
		return
	}
	defer w.as(engine)()
	w.Ground.unpatch(e)
	if e.Body != nil && e.In() != nil {
		w.unjoinOthers(e)
	}
	if e.Frame != nil {
		removeFrame(e.Frame)
		delete(w.owners, e.Frame)
	}
	if e.Body != nil {
		e.Body.Despawn()
	}
	if e.Body != nil && e.Script != nil {
		w.scripted = slices.DeleteFunc(w.scripted, func(other *Entity) bool { return other == e })
	}
	e.gone = true
	w.byID.Delete(e.ID)
	for _, c := range w.added {
		c.own.forget(e.Handle)
	}
	w.ECS.Destroy(e.Handle)
}

// ErrServerOnly is what a client gets for doing the server's work.
var ErrServerOnly = errors.New("only the server does that")
