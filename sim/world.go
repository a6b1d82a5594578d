package sim

import (
	"iter"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

// World is a game's state on the server, or on one client. It belongs to the goroutine that runs its rules.
type World opaque.Of[world.World]

func (w *World) open() *world.World   { return opaque.Open((*opaque.Of[world.World])(w)) }
func hideWorld(w *world.World) *World { return (*World)(opaque.Hide(w)) }

// Tick returns the number of the tick that is running, or ran last.
func (w *World) Tick() uint64 { return w.open().Step.Tick }

// Delta returns the seconds that a tick takes.
func (w *World) Delta() float64 { return w.open().Step.Delta }

// Time returns the game time, in seconds, at which a tick ends.
func (w *World) Time(tick uint64) float64 { return w.open().Time(tick) }

// Server reports whether this is the server's world.
func (w *World) Server() bool { return !w.open().Client }

// Physics returns the engine that steps its scenes.
func (w *World) Physics() physics.Engine { return w.open().Engine }

// Root returns the space around all frames.
func (w *World) Root() *frames.Frame { return w.open().Frames.Root() }

// FrameNamed returns the frame of the oldest entity with a name, or nil. The root's name is empty.
func (w *World) FrameNamed(name string) *frames.Frame { return w.open().FrameNamed(name) }

// Entity returns the entity with an id, or nil.
func (w *World) Entity(id ID) *Entity { return hide(w.open().Entity(world.ID(id))) }

// Owner returns the entity whose frame this is, or nil for the root.
func (w *World) Owner(frame *frames.Frame) *Entity { return hide(w.open().Owner(frame)) }

// Of returns the entity whose body has a key, or nil for a blob's.
func (w *World) Of(key physics.Key) *Entity { return hide(w.open().Of(key)) }

// Players yields those who are connected, in order of joining.
func (w *World) Players() iter.Seq[*Player] {
	return func(yield func(*Player) bool) {
		for _, p := range w.open().Players {
			if !yield(hidePlayer(p)) {
				return
			}
		}
	}
}

// Self returns a client's own player, and nil on the server.
func (w *World) Self() *Player {
	if w.Server() {
		return nil
	}
	return hidePlayer(&w.open().Scene.Self)
}

// Resumed reports whether the server's world goes on from a saved one. The scenario and [Game.OnStart] run in either case,
// for what they set up beside entities and globals, which the saved ones then replace.
func (w *World) Resumed() bool { return w.open().Resumed }

// Restart has the server begin the world again when the tick ends. Entities, globals, timers and locals go,
// the scenario and [Game.OnStart] run again, and each player joins anew. A client does nothing.
func (w *World) Restart() { w.open().Restarting = w.Server() }

// Sight is how far around a player the server sends things, in metres.
type Sight struct {
	Entities float64 // 300 at first
	Carriers float64 // bodies that carry a frame; 2,000 at first
	Blobs    float64 // 200 at first
}

// SetSight says how far players see. Entities without a body are sent from any distance.
func (w *World) SetSight(sight Sight) { w.open().Sight = world.Sight(sight) }

// Player is someone in the game.
type Player opaque.Of[world.Player]

func (p *Player) open() *world.Player    { return opaque.Open((*opaque.Of[world.Player])(p)) }
func hidePlayer(p *world.Player) *Player { return (*Player)(opaque.Hide(p)) }

// Name returns the player's name, which no other has.
func (p *Player) Name() string { return p.open().Name }

// World returns the world that the player is in.
func (p *Player) World() *World { return hideWorld(p.open().World) }

// Entity returns what the player controls, or nil.
func (p *Player) Entity() *Entity { return hide(p.open().Entity()) }

// Before returns where the player was when they saved the scenario's file, and so started this world.
// It is false if they did not, or if no frame has that name any more.
func (p *Player) Before() (Place, bool) {
	before := p.open().World.Before
	if before == nil {
		return Place{}, false
	}
	in := p.World().FrameNamed(before.Frame)
	return Place{In: in, State: before.State}, in != nil
}

// Control gives the player an entity with a body, on the server. Their input goes to it,
// they see what is around it, and their client predicts it.
func (p *Player) Control(e *Entity) error { return p.open().World.Side.Control(p.open(), e.open()) }
