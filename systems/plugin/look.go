package plugin

import (
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// SharedID names an entity on the server and on every client, as an ecs.ID does not. Zero is none.
// It is the one to put in a message or a shared component.
type SharedID uint32

// Entity describes an entity.
type Entity struct {
	ID        SharedID
	Simulated bool   // the rules move it on this side: always on the server, and on a client while it is predicted
	Kind      string // the game's, such as "pawn", or a plugin's, such as "Blaster:grenade"
	Name      string
}

// Inspect describes an entity. The result is zero if there is none.
func (c *Context) Inspect(entity ecs.ID) Entity {
	r := c.askAll(abi.Put(c.begin(abi.Inspect), entity))
	return Entity{abi.Take[SharedID](&r), r.Bool(), r.Text(), r.Text()}
}

// Find returns this side's entity with a shared id, or zero.
func (c *Context) Find(id SharedID) ecs.ID {
	r := c.ask(abi.Put(c.begin(abi.Find), id))
	return abi.Take[ecs.ID](&r)
}

// Player is someone in the game.
type Player struct {
	Name string // no other player has it
	Pawn ecs.ID // what they control; zero if there is none, or it is out of this client's sight
	Self bool   // they play on this client
}

// Players returns those who are connected, in order of joining.
func (c *Context) Players() (players []Player) {
	for r := c.askAll(c.begin(abi.Players)); r.Len() > 0; {
		players = append(players, Player{r.Text(), abi.Take[ecs.ID](&r), r.Bool()})
	}
	return players
}

// Struck is where a cast met something, in the frame of the entity that cast.
type Struck struct {
	Entity        ecs.ID // zero for ground
	Point, Normal [2]float64
}

// Cast finds the first solid shape between two points of the frame that an entity is in, looking into every frame.
// Everything stands where the entity's player saw it on giving this tick's input, as far back as the game
// compensates for lag, or 400 ms if it does not. The entity itself is passed over.
func (c *Context) Cast(by ecs.ID, from, to [2]float64) (Struck, bool) {
	r := c.ask(abi.Put(abi.Put(abi.Put(c.begin(abi.Cast), by), from), to))
	found := r.Bool()
	return abi.Take[Struck](&r), found
}

// Hit says that two bodies met at over 1 m/s.
type Hit struct {
	A, B    ecs.ID // zero for ground
	Frame   systems.FrameID
	Point   [2]float64
	Normal  [2]float64 // from A to B
	Speed   float64    // m/s of closing
	Impulse float64    // N s
}

// Hits returns those of this tick, for a system that runs after "orrery:physics". A client has those of what it predicts.
func (c *Context) Hits() (hits []Hit) {
	for r := c.askAll(c.begin(abi.Hits)); r.Len() > 0; {
		hits = append(hits, abi.Take[Hit](&r))
	}
	return hits
}

// Convert returns a motion as it is seen from another frame, and whether this side has both frames.
func (c *Context) Convert(motion Motion, to systems.FrameID) (Motion, bool) {
	r := c.ask(abi.Put(abi.Put(c.begin(abi.Convert), motion), to))
	found := r.Bool()
	return abi.Take[Motion](&r), found
}
