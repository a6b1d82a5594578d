package plugin

import (
	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Action is something that a player can do. They can give it other keys, in the menu or with the setting keys.PLUGIN_NAME.
type Action struct {
	Name  string   // lower-case letters, digits and '_'
	Help  string   // for the panel of keys
	Keys  []string // as in the settings, such as "R" or "Space"
	Pad   string   // a gamepad's button, such as "RB"
	Click bool     // the left mouse button does it too
}

// Button reads one of the plugin's actions. It is sent, repeated and recorded with the game's own input.
type Button struct {
	context *Context
	name    string
}

// AddAction adds an action. Add it on both sides. All plugins together have at most 16.
func (c *Context) AddAction(action Action) (Button, error) {
	r := c.ask(putValue(c.begin(abi.AddAction), codec.Of[Action](), action))
	return Button{c, action.Name}, takeError(&r)
}

// Held reports whether the player who controls an entity holds the button in this tick.
func (b Button) Held(pawn ecs.ID) bool {
	held, _, _ := b.context.input(pawn, b.name)
	return held
}

// Pressed is true for exactly one tick after a press, even if the packet that first carried it is late or lost.
func (b Button) Pressed(pawn ecs.ID) bool {
	_, pressed, _ := b.context.input(pawn, b.name)
	return pressed
}

// Aim returns the way from a player's entity to what they point at, in metres along the axes of the entity's frame, as
// things stand before the tick's physics. It is zero unless some plugin has an action.
func (c *Context) Aim(pawn ecs.ID) [2]float64 {
	_, _, aim := c.input(pawn, "")
	return aim
}

func (c *Context) input(pawn ecs.ID, action string) (held, pressed bool, aim [2]float64) {
	r := c.ask(abi.PutString(abi.Put(c.begin(abi.Input), pawn), action))
	return r.Bool(), r.Bool(), abi.Take[[2]float64](&r)
}
