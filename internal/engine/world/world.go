package world

import (
	"cmp"
	"fmt"
	"iter"
	"log/slog"
	"reflect"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
)

// Side is the server or the client around a World. It hears of what the rules do that must travel.
type Side interface {
	// Spawning comes before a predicted spawn takes an id, and Spawned after any spawn by the rules.
	Spawning(id ID)
	Spawned(e, by *Entity)
	Despawn(e *Entity)
	Teleported(e *Entity)
	Control(p *Player, e *Entity) error
	// Send takes a message, for the server or else for one player or, if that is nil, for all.
	Send(m *Message, to *Player, data []byte) error
	Fire(effect *Declaration, e *Entity, data []byte)
	GlobalSet(global *Declaration)
	// BeforeSystem comes before each system that is not a plugin's, and Commanded after a plugin's command.
	BeforeSystem()
	Commanded(Command)
}

// Options sets up a World.
type Options struct {
	Game      *Game
	Side      Side
	Client    bool           // it draws, and simulates only what it is told to
	Engine    physics.Engine // nil is the built-in solver
	Settings  settings.Settings
	Stopwatch Stopwatch
	Log       *slog.Logger // nil is silent
}

// Sight is how far around a player the server sends things, in metres.
type Sight struct{ Entities, Carriers, Blobs float64 }

// World is a game's state on one side.
type World struct {
	Game      *Game
	Side      Side
	Client    bool
	Engine    physics.Engine
	Frames    *frames.World
	ECS       *ecs.World
	Registry  *systems.Registry
	Scheduler systems.Scheduler
	Events    systems.Events // they fire once, and never in a replay
	Policy    frames.Policy  // the plugins' last word on crossings, or nil
	// OnPluginMessage takes each of the plugins' messages. On a client it is from nil.
	OnPluginMessage func(from *Player, message *PluginMessage)
	// Attach returns what plugins keep inside themselves of entities that are lifted out, and Reattach hands that back.
	Attach   func(entities []*Entity) []Attachment
	Reattach func([]Attachment)

	Ground *Ground
	Past   *Past
	Saves  *Saves
	Guard  *Guard
	Tracer *Tracer

	Step    systems.Step // the tick that is running, or ran last
	Seed    int64
	Sight   Sight
	Players []*Player
	// Before is where the one player was when this world took the place of an earlier version of its scenario.
	Before *Whereabouts
	// Resumed says that it goes on from a saved one, and Restarting that a rule has asked for a new start.
	Resumed, Restarting bool
	Mistakes            []Mistake // each once, in the order found
	// Trace, if set, is told what each of the game's rules does.
	Trace *Trace

	Globals []reflect.Value // pointers, as are the next
	Locals  []reflect.Value
	Sources []Source // the server's, in a fixed order

	// Predicted is what a client simulates, and Scene what it draws.
	Predicted []*Entity
	Scene     Scene

	// Touched lists a server's entities that may have changed without moving. The server empties it.
	Touched []*Entity

	byID       table.Table[ID, *Entity]
	owners     map[*frames.Frame]*Entity
	lastID     ID
	entities   *ecs.Component[*Entity]
	columns    []column
	kinds      []typed[struct{}] // an empty component for each, to find its entities by
	scripted   []*Entity         // those with a body
	despawning []*Entity
	log        *slog.Logger
	actor      actor
	running    string // the name of the system or the handler that is, or empty
	rule       int    // the index of the game's rule that is running, plus one

	changes
	views         views
	board         *Board                            // may be nil
	overridden    map[*frames.Frame]physics.Gravity // what the rules had, where a plugin has set another
	recollections []recollection
	rebuilding    *Entity

	added    []*Component // by age
	sections []*Section   // the game's, and then those

	exact     replica.Exact
	memory    memory
	inputRoom [MaxInputWords]uint64
	visiting  []*Entity
	visited   *Entity // the one that the innermost loop of a rule is at
	frameList []*frames.Frame
	bodyList  []*frames.Body

	quietUntil map[ID]uint64 // the tick before which the log does not name a runaway again
}

// New returns an empty world, or what is wrong with the game's declarations.
func New(options Options) (*World, error) {
	g, tuning := options.Game, options.Settings.Frames
	if err := g.Seal(); err != nil {
		return nil, err
	}
	w := &World{
		Game: g, Side: options.Side, Client: options.Client, Engine: options.Engine, ECS: ecs.NewWorld(),
		Sight:  Sight{Entities: 300, Carriers: 2000, Blobs: 200},
		owners: map[*frames.Frame]*Entity{},
	}
	w.log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	w.overridden = map[*frames.Frame]physics.Gravity{}
	w.isWatched = map[watchKey]bool{}
	w.Ground = &Ground{world: w, blobs: map[BlobKey]*Blob{}, patches: newPatches()}
	w.Past = &Past{world: w, shapes: map[*Entity][]pastShapes{}}
	w.Saves = &Saves{w}
	w.Guard = &Guard{w}
	w.Tracer = &Tracer{w}
	if w.Engine == nil {
		w.Engine = physics.Builtin{}
	}
	w.Frames = frames.NewWorld(frames.Options{
		Engine: w.Engine, Renders: w.Client, PoolSize: cmp.Or(tuning.PoolSize, -1),
		ShiftThreshold: tuning.OriginShiftThreshold, ShiftStep: tuning.OriginShiftStep,
	})
	flush := func(systems.Phase) {
		w.Trace.outdate()
		w.ECS.Flush()
	}
	w.Registry = systems.NewRegistry(systems.Options{Stopwatch: options.Stopwatch, PhaseEnd: flush})
	w.Registry.OnReplayPhaseEnd(flush)
	w.SetRate(options.Settings.Tick.Rate)
	w.Frames.SetPolicy(w.judgeCrossing)
	w.Frames.SetGuard(w.Guard.guard)
	w.forwardEvents()
	return w, w.register()
}

func (w *World) register() error {
	w.entities = ecs.Register[*Entity](w.ECS, "orrery:entity")
	w.listSections()
	for _, c := range w.Game.Components {
		name := w.Game.Name + ":" + c.Name
		if _, taken := w.ECS.Layout(name); taken || w.Game.FindView(c.Name) != nil {
			return fmt.Errorf("the %s has the name of one of the engine's, or of a view", c)
		}
		w.columns = append(w.columns, c.register(w, name))
	}
	for _, kind := range w.Game.Kinds {
		w.kinds = append(w.kinds, typed[struct{}]{ecs.Register[struct{}](w.ECS, w.Game.Name+":kind."+kind.Name)})
	}
	w.zeroValues()
	return nil
}

// SetRate sets the ticks a second.
func (w *World) SetRate(rate int) {
	w.Step.Delta = 1 / float64(rate)
	w.Registry.SetDelta(w.Step.Delta)
}

// Time returns the game time, in seconds, at which a tick ends.
func (w *World) Time(tick uint64) float64 { return float64(float64(tick) * w.Step.Delta) }

// Entity returns the entity with an id, or nil.
func (w *World) Entity(id ID) *Entity { return w.byID.Get(id) }

// Len returns how many entities there are.
func (w *World) Len() int { return w.byID.Len() }

// All yields every entity, in the order of ids.
func (w *World) All() iter.Seq[*Entity] { return w.visit(typed[*Entity]{w.entities}, false) }

// Of returns the entity whose body has a key, or nil for a blob's.
func (w *World) Of(key physics.Key) *Entity {
	if key > physics.Key(^ID(0)) {
		return nil
	}
	return w.byID.Get(ID(key))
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
	if e := w.byID.Get(id); e != nil && e.Frame != nil && !e.Frame.Gone() {
		return e.Frame
	}
	return nil
}

// FrameNamed returns the first frame that was given a name, or nil. The root's is empty.
func (w *World) FrameNamed(name string) *frames.Frame {
	if name == "" {
		return w.Frames.Root()
	}
	var first *Entity
	for _, owner := range w.owners {
		if owner.Name == name && owner.In() != nil && (first == nil || owner.ID < first.ID) {
			first = owner
		}
	}
	if first == nil {
		return nil
	}
	return first.Frame
}

// PlayerOf returns the player who controls an entity, or nil.
func (w *World) PlayerOf(e *Entity) *Player {
	for _, p := range w.Players {
		if e != nil && p.Pawn == e.ID {
			return p
		}
	}
	return nil
}

// Touch has a server look at an entity for changes, though it may not have moved.
func (w *World) Touch(e *Entity) {
	if !w.Client {
		w.Touched = append(w.Touched, e)
	}
}

func (w *World) forwardEvents() {
	id := func(frame *frames.Frame) systems.FrameID { return systems.FrameID(w.FrameID(frame)) }
	w.Frames.OnReleasing(func(frame *frames.Frame) {
		w.Events.FrameReleasing.Emit(systems.FrameReleasing{Frame: id(frame)})
	})
	w.Frames.OnShifted(func(shift frames.Shift) {
		w.Events.FrameShifted.Emit(systems.FrameShifted{Frame: id(shift.Frame), Origin: shift.Frame.Origin()})
	})
	w.Frames.OnCrossed(func(c frames.Crossing) {
		e := w.Of(c.Body.Key())
		if e == nil {
			return
		}
		w.Touch(e)
		if !w.Step.Replaying {
			w.Events.Crossed.Emit(systems.Crossed{Entity: e.Handle, From: id(c.From), To: id(c.To)})
		}
	})
}

// must is for calls that fail only on values that were checked when they came in.
func must(err error) {
	if err != nil {
		panic(fmt.Errorf("world: %w", err))
	}
}
