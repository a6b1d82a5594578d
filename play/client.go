package play

import (
	"reflect"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

// Client is one player's side of a running game.
type Client opaque.Of[display.Display]

// World returns the client's world. Draw its entities where sim.Entity.Drawn says.
func (c *Client) World() *sim.World { return (*sim.World)(opaque.Hide(c.open().World)) }

// Focus returns the player's entity, or that of a player whom they watch. It is nil until that has arrived.
func (c *Client) Focus() *sim.Entity { return (*sim.Entity)(opaque.Hide(c.open().Focus())) }

// Notables returns all the entities that [Canvas.Loose] does not, in order of arrival: those of players,
// those with a frame, and those without a body. The slice is not to be changed.
func (c *Client) Notables() []*sim.Entity { return hideAll(c.open().World.Scene.Notables()) }

// Age returns the seconds since an entity came into the picture, to fade it in by.
func (c *Client) Age(e *sim.Entity) float64 {
	return (c.open().World.Scene.Now - replicaOf(e).Arrived).Seconds()
}

// Teleports changes each time that an entity is set down somewhere else. A camera should then cut.
func (c *Client) Teleports(e *sim.Entity) uint8 {
	return opaque.Open((*opaque.Of[world.Entity])(e)).Teleports
}

// Awaited returns how many entities and blobs are still to come in.
func (c *Client) Awaited() int { return c.open().Awaited }

// Seconds returns the game time that is being drawn.
func (c *Client) Seconds() float64 { return c.open().World.Scene.Seconds }

// Delta returns the seconds of animation since the last drawn frame. It slows and stops with the game.
func (c *Client) Delta() float64 { return c.open().Delta }

// Elapsed returns the real seconds since the last drawn frame.
func (c *Client) Elapsed() float64 { return c.open().Elapsed }

// Held reports whether an action's key is down, or was tapped since the last drawn frame.
func (c *Client) Held(action string) bool { return c.open().Kit.Input.Held(action) }

// Pressed reports whether an action's key went down since the last drawn frame.
func (c *Client) Pressed(action string) bool { return c.open().Kit.Input.Pressed(action) }

// Axis returns how far one action outweighs its opposite, from -1 to 1.
func (c *Client) Axis(negative, positive string) float64 {
	return c.open().Kit.Input.Axis(negative, positive)
}

// Pointer returns the place in a frame that the mouse was over in the last picture.
func (c *Client) Pointer(in *frames.Frame) frames.Local {
	d := c.open()
	if d.Canvas.View.Camera().Zoom == 0 {
		return frames.Local{}
	}
	return d.Canvas.View.ToLocal(in, d.Kit.Input.Cursor).Point()
}

// Aim returns the place in a frame that the player points at, with whatever they play with. That is under the
// mouse, or under a finger on the world, which also holds the actions that have Click. With a gamepad it is reach
// metres from the focus, the way that the right stick was last pushed; until then, the way that the player last moved.
//
// Call it in each drawn frame in which the player can aim. Meanwhile the right stick zooms only while it is pressed in.
func (c *Client) Aim(in *frames.Frame, reach float64) frames.Local { return c.open().Aim(in, reach) }

// Camera returns the camera of the last picture.
func (c *Client) Camera() Camera { return Camera(c.open().Camera) }

// ZoomTo eases the player's zoom to some px/m.
func (c *Client) ZoomTo(zoom float64) { c.open().Zoom.To(zoom) }

// Notify shows a message for a few seconds.
func (c *Client) Notify(text string) { c.open().Toasts.Add(text, false) }

// Atlas returns the atlas that Game.Load was given.
func (c *Client) Atlas() *render.Atlas { return c.open().Atlas }

// Scenery returns this world's retained meshes, which are drawn on every canvas.
func (c *Client) Scenery() *render.Scenery { return c.open().Scenery }

// Picture is something that takes too long to build in a drawn frame, such as a mesh for the [Client.Scenery].
// Its methods run on the client's goroutine.
type Picture interface {
	// Attach does a short slice of hanging it in a frame: the entity's own, or the one that the blob
	// is in. It is called, under the arrival budget, until it is done.
	Attach(*frames.Frame) (done bool)
	// Remove takes it down, however far Attach got.
	Remove()
}

// Bake has workers build a picture for each entity of a kind as it arrives. Call it in Game.Start.
func Bake[D any](c *Client, kind *sim.Kind[D], bake func(data *D) Picture) {
	c.open().Bakers[&opaque.Open((*opaque.Of[world.Kind])(kind)).Declaration] = func(_ world.Cell, data reflect.Value) world.Picture {
		return bake(data.Interface().(*D))
	}
}

// BakeBlobs is [Bake] for blobs.
func BakeBlobs[V any](c *Client, blobs *sim.Blobs[V], bake func(cell sim.Cell, value *V) Picture) {
	c.open().Bakers[&opaque.Open((*opaque.Of[world.Layer])(blobs)).Declaration] = func(cell world.Cell, value reflect.Value) world.Picture {
		return bake(cell, value.Interface().(*V))
	}
}
