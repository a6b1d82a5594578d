package world

import (
	"reflect"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/prediction"
	"github.com/orrery/orrery/systems/ecs"
)

// ID names an entity on the server and all its clients. It is also the key of
// the entity's body, and the name of its frame. Zero is none, and the root.
type ID uint32

// Entity is one thing in the world. There may be very many, so its small fields stand together.
type Entity struct {
	World  *World
	Kind   *Kind
	Body   *frames.Body  // may be nil
	Frame  *frames.Frame // its own; may be nil
	Script frames.Script // nil unless its motion follows from the time alone
	Reach  float64       // the radius about its origin that holds it, m

	Published *Published // the server's; nil until it has changed
	Replica   *Replica   // a client's

	ID        ID
	Driver    ID // the entity whose player steers it, or zero
	NextSpawn ID // of what it spawns by prediction; zero unless a player has controlled it
	// Barred is the frame whose edge the server's policy last kept it from crossing, or zero.
	Barred ID
	// Simulated says that the rules move it here: always on the server, and on a
	// client while it is predicted. Otherwise its body is a static stand-in.
	Simulated bool
	// Teleports counts, modulo 256, the moves that must not be drawn as motion.
	Teleports        uint8
	sampledTeleports uint8        // as of the end of a server's Track
	bodyKind         physics.Kind // while it is simulated
	gone             bool
	lent             bool // it is among the world's loans
	marked           bool // and counts as written to
	hasPast          bool // casts look for it in its Track

	Handle ecs.ID
	Data   reflect.Value // a pointer to what it was built from
	Name   string

	Input  []uint64           // its spare capacity holds that of the tick before
	Joints []physics.JointDef // those of which it is body B, by their keys among its own

	// Track is where the server has had it lately.
	Track   prediction.Track
	movedAt uint64 // the last tick in which it moved, if hasPast

	born uint64 // the tick of its spawn here

	// Each of these is nil for most entities.
	structure *structure
	rebuilt   *rebuilt
	driving   *driving
	resting   *resting
}

// resting is where an entity is that has neither a body nor a frame.
type resting struct {
	in    *frames.Frame
	state frames.State // unless it has a script
}

// Published is an entity's coarse record, encoded once for all clients.
type Published struct {
	SeenAt    uint64   // the last tick in which Words were compared with the entity
	ChangedAt uint64   // and in which they differed
	Words     []uint64 // replaced and never changed, since clients' senders keep them
	Index     int      // in that tick's list of changes
	Frame     ID
	Plain     bool // its pose may be rounded
	Common    bool // every client is sent the words as they are
	Suffices  bool // a client can predict it from them, but for the rounding
	Point     frames.Local
	Footing   Footing
	Coast     Coast
}

// Footing is where and when a server last loaded a frame's blobs around an entity.
type Footing struct {
	Source *Source
	Point  frames.Local
	Tick   uint64
}

// Gone reports whether the entity has been removed.
func (e *Entity) Gone() bool { return e.gone }

// Visible reports whether the entity is in the picture. On a server every one is.
func (e *Entity) Visible() bool { return e.Replica == nil || e.Replica.Shown }

// In returns the frame that the entity is in, or nil once it is gone.
func (e *Entity) In() *frames.Frame {
	switch {
	case e.gone:
		return nil
	case e.Body != nil:
		return e.Body.Frame()
	case e.Frame != nil && !e.Frame.Gone():
		return e.Frame.Parent()
	case e.resting != nil && !e.resting.in.Gone():
		return e.resting.in
	}
	return nil
}

// State returns the entity's pose and velocity in its frame's own coordinates.
func (e *Entity) State() frames.State {
	switch {
	case e.In() == nil:
		return frames.State{}
	case e.Body != nil:
		return e.Body.State()
	case e.Frame != nil:
		return e.Frame.State()
	case e.Script != nil:
		return e.Script(e.World.Time(e.World.Step.Tick))
	}
	return e.resting.state
}

// Movable reports whether the entity has a body that the rules, and no script, can move.
func (e *Entity) Movable() bool {
	return e.Body != nil && e.Script == nil && e.bodyKind != physics.Static
}

// Loose reports whether the entity is one of those of which there may be very
// many: a body that carries no frame, and that no player has controlled.
func (e *Entity) Loose() bool { return e.Body != nil && e.Frame == nil && e.NextSpawn == 0 }

// Steerer returns the id of the player's entity whose input moves this one, or zero.
func (e *Entity) Steerer() ID {
	if e.NextSpawn != 0 {
		return e.ID
	}
	return e.Driver
}

// Teleport sets a body down somewhere, in a move that is not drawn as motion. What is tied to it comes along, or is cut off.
func (e *Entity) Teleport(in *frames.Frame, state frames.State) error {
	if e.Body == nil || e.Script != nil {
		return e.World.Guard.refuse(e, "Entity.Teleport", "it has no body, or follows a script")
	}
	if !e.Simulated {
		return nil
	}
	w := e.World
	defer w.as(engine)()
	along, cut, err := e.Body.Teleport(in, state)
	if err != nil {
		return err
	}
	for _, def := range cut {
		w.unjoin(def.Key)
	}
	e.noteTeleport()
	for _, body := range along {
		if other := w.Of(body.Key()); other != nil {
			other.noteTeleport()
		}
	}
	return nil
}

func (e *Entity) noteTeleport() {
	e.Teleports++
	e.World.Touch(e)
	e.World.Side.Teleported(e)
}

// SetSimulated says whether a client's rules move an entity.
func (e *Entity) SetSimulated(simulated bool) error {
	defer e.World.as(engine)()
	e.Simulated = simulated
	if e.Body == nil {
		return nil
	}
	if !simulated {
		e.driving = nil
		e.seatJoints()
	}
	return e.Body.SetKind(e.presentKind())
}

// Place puts the body of an entity that a client does not simulate where the server has it.
func (e *Entity) Place(in *frames.Frame, state frames.State) error {
	defer e.World.as(engine)()
	return e.Body.Put(in, state)
}

func (e *Entity) presentKind() physics.Kind {
	switch {
	case e.Script != nil:
		return physics.Kinematic
	case !e.Simulated:
		return physics.Static
	}
	return e.bodyKind
}

// Player is someone in the game.
type Player struct {
	World *World
	Name  string
	Pawn  ID // the entity that their input goes to, or zero

	// Delay is the ticks by which the player's picture lags, for all but the entities that they predict.
	Delay float64
	// Age is the same for what follows a script, which is drawn with what they predict.
	Age      float64
	Predicts func(*Entity) bool
}

// Whereabouts is a place that outlasts its world, since it names its frame.
type Whereabouts struct {
	Frame string
	State frames.State
}

// Entity returns what the player controls, or nil.
func (p *Player) Entity() *Entity { return p.World.Entity(p.Pawn) }
