package plugin

import (
	"image/color"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Kind is a plugin's own kind of entity: a disc or a box. It travels with each entity, so
// that a client without the plugin draws it and collides with it too.
type Kind struct {
	Name        string     // it gets the plugin's prefix
	Radius      float64    // m, of a disc
	Size        [2]float64 // m, of a box, if there is no radius
	Mass        float64    // kg; with none, it is fixed
	Friction    float64
	Restitution float64 // 0 to 1
	Weightless  bool
	Color       color.RGBA // the zero value draws nothing
}

// Create spawns an entity of the plugin's own kind, on the server. It is saved with
// the world, and goes when the plugin is unloaded.
func (c *Context) Create(kind Kind, at Motion) (ecs.ID, error) { return c.CreateBy(0, kind, at) }

// CreateBy is Create from a predicted system, on behalf of a player's entity. The new one appears on that player's
// screen in the same tick, becomes the server's without a jump, and goes if the server disagrees.
func (c *Context) CreateBy(pawn ecs.ID, kind Kind, at Motion) (ecs.ID, error) {
	r := c.ask(putValue(abi.Put(abi.Put(c.begin(abi.Create), pawn), at), codec.Of[Kind](), kind))
	if err := takeError(&r); err != nil {
		return 0, err
	}
	return abi.Take[ecs.ID](&r), nil
}
