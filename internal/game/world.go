package game

import (
	"cmp"
	"fmt"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

// Options sets up a World.
type Options struct {
	Engine physics.Engine // nil is the built-in solver
	Frames settings.Frames
	Rate   int  // ticks a second
	Client bool // it draws, and simulates only what it is told to
}

// World is the game's state on one side.
type World struct {
	Frames *frames.World
	ECS    *ecs.World
	Delta  float64 // seconds a tick

	Entities *ecs.Component[*Entity]
	Poses    *ecs.Component[Pose]
	Pawns    *ecs.Component[Pawn]
	Ships    *ecs.Component[Ship]
	Places   *ecs.Component[Place]

	// Events fire once, and never in a replay.
	Events systems.Events
	Jumped systems.Event[*Entity]

	// Policy, if set, has the last word on the crossings that the rules allow.
	Policy frames.Policy
	// Witness is never nil.
	Witness Witness

	client    bool
	replaying bool
	creep     float64
	lastID    ID
	byID      map[ID]*Entity
	owners    map[*frames.Frame]*Entity
	hulls     map[string]*Hull
	grounds   map[GroundKey]*chunk

	frameList []*frames.Frame
	bodyList  []*frames.Body
	contacts  []physics.Contact
}

// Place marks an entity that has a frame of its own.
type Place struct {
	Frame   uint64
	Gravity plugin.Gravity // as its scenario gives it
}

// NewWorld returns an empty world.
func NewWorld(options Options) *World {
	if options.Engine == nil {
		options.Engine = physics.Builtin{}
	}
	w := &World{
		Frames: frames.NewWorld(frames.Options{
			Engine:         options.Engine,
			Renders:        options.Client,
			PoolSize:       cmp.Or(options.Frames.PoolSize, -1),
			ShiftThreshold: options.Frames.OriginShiftThreshold,
			ShiftStep:      options.Frames.OriginShiftStep,
		}),
		ECS:     ecs.NewWorld(),
		Delta:   1 / float64(options.Rate),
		creep:   measureCreep(options.Engine),
		Witness: noWitness{},
		client:  options.Client,
		byID:    map[ID]*Entity{},
		owners:  map[*frames.Frame]*Entity{},
		hulls:   map[string]*Hull{},
		grounds: map[GroundKey]*chunk{},
	}
	w.Entities = ecs.Register[*Entity](w.ECS, "orrery:entity")
	w.Poses = ecs.Register[Pose](w.ECS, "orrery:pose")
	w.Pawns = ecs.Register[Pawn](w.ECS, "orrery:pawn")
	w.Ships = ecs.Register[Ship](w.ECS, "orrery:ship")
	w.Places = ecs.Register[Place](w.ECS, "orrery:place")
	w.Frames.SetPolicy(w.judgeCrossing)
	w.forwardEvents()
	return w
}

// Entity returns the entity with an id, or nil.
func (w *World) Entity(id ID) *Entity { return w.byID[id] }

// Len returns how many entities there are.
func (w *World) Len() int { return len(w.byID) }

// Of returns the entity whose body this is, or nil for ground.
func (w *World) Of(body *frames.Body) *Entity {
	if body.Key() > physics.Key(^ID(0)) {
		return nil
	}
	return w.byID[ID(body.Key())]
}

// Owner returns the entity whose frame this is, or nil for the root.
func (w *World) Owner(frame *frames.Frame) *Entity { return w.owners[frame] }

// FrameID returns the id of a frame's entity, and zero for the root.
func (w *World) FrameID(frame *frames.Frame) ID {
	if owner := w.owners[frame]; owner != nil {
		return owner.ID
	}
	return 0
}

// Frame returns the frame with an id, or nil.
func (w *World) Frame(id ID) *frames.Frame {
	if id == 0 {
		return w.Frames.Root()
	}
	if e := w.byID[id]; e != nil {
		return e.Frame
	}
	return nil
}

// FrameNamed returns the frame with a scenario's name, or nil. The root's is empty.
func (w *World) FrameNamed(name string) *frames.Frame {
	if name == "" {
		return w.Frames.Root()
	}
	for frame := range w.owners {
		if frame.Name() == name {
			return frame
		}
	}
	return nil
}

// Time returns the game time, in seconds, at which a tick ends.
func (w *World) Time(tick uint64) float64 { return float64(float64(tick) * w.Delta) }

func (w *World) forwardEvents() {
	id := func(frame *frames.Frame) systems.FrameID { return systems.FrameID(w.FrameID(frame)) }
	w.Frames.OnReleasing(func(frame *frames.Frame) {
		w.Events.FrameReleasing.Emit(systems.FrameReleasing{Frame: id(frame)})
	})
	w.Frames.OnShifted(func(shift frames.Shift) {
		w.Events.FrameShifted.Emit(systems.FrameShifted{Frame: id(shift.Frame), Origin: shift.Frame.Origin()})
	})
	w.Frames.OnCrossed(func(c frames.Crossing) {
		if e := w.Of(c.Body); e != nil && !w.replaying {
			w.Events.Crossed.Emit(systems.Crossed{Entity: e.Handle, From: id(c.From), To: id(c.To)})
		}
	})
}

// must is for calls that fail only on values that are not finite, which the
// rules cannot make from finite ones.
func must(err error) {
	if err != nil {
		panic(fmt.Errorf("game: %w", err))
	}
}
