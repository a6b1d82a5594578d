package play

import (
	"reflect"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sound"
)

// staleFiring is how long ago an effect may have fired and still be played. A seek in a replay passes older ones.
const staleFiring = time.Second

// Play plays a sound once, from no place: for a button, or a fanfare.
// Call this and the other ways to play from Game.Update, or from Game.HUD.
func (c *Client) Play(s sound.Sound) { c.open().Play(display.Request{Sound: s}) }

// PlayOn plays a sound once, from wherever an entity is drawn. The listener is at the camera. A nil entity is silent.
func (c *Client) PlayOn(e *sim.Entity, s sound.Sound) {
	if e != nil {
		c.open().Play(display.Request{Sound: s, On: opaque.Open((*opaque.Of[world.Entity])(e))})
	}
}

// PlayAt plays a sound once, from a place in a frame. It keeps the loudness and the direction that it starts with.
func (c *Client) PlayAt(in *frames.Frame, at frames.Pose, s sound.Sound) {
	if in != nil {
		c.open().Play(display.Request{Sound: s, In: in, At: at})
	}
}

// Loop repeats a sound from no place, such as music, for as long as it is called in each drawn frame.
func (c *Client) Loop(s sound.Sound) { c.open().Play(display.Request{Sound: s, Loop: true}) }

// LoopOn repeats a sound on an entity for as long as it is called in each drawn frame, and fades it out when it is not.
// The volume and the pitch may differ each time, and glide. It is silent while the game is paused.
func (c *Client) LoopOn(e *sim.Entity, s sound.Sound) {
	if e != nil {
		c.open().Play(display.Request{Sound: s, Loop: true, On: opaque.Open((*opaque.Of[world.Entity])(e))})
	}
}

// PlayEffect plays a sound for each new firing of an effect, chosen by its value. Call it in each drawn frame.
// A firing is heard once, however often its tick is replayed, and without delay where its entity is predicted.
// It comes from the entity, or from where that was if it has gone.
func PlayEffect[T any](c *Client, effect *sim.Effect[T], choose func(value T) sound.Sound) { //nolint:revive // play.Effect would read as a type
	d, declared := c.open(), opaque.Open((*opaque.Of[world.Declaration])(effect))
	for _, firing := range d.UnheardFirings() {
		if firing.Effect != declared || d.World.Scene.Now-firing.At > staleFiring {
			continue
		}
		value, _ := reflect.TypeAssert[*T](firing.Value)
		request := display.Request{Sound: choose(*value), In: firing.In, At: firing.Pose}
		if e := d.World.Entity(firing.Entity); display.IsDrawn(e) {
			request.On = e
		}
		d.Play(request)
	}
}

// Muffle dulls the sounds from every frame but the one that the focus is in, by an amount from 0, as at first, to 1.
// A ship's own sounds are not muffled for those aboard. It lasts until the next call, or the next world.
func (c *Client) Muffle(amount float64) { c.open().Sounds.Muffle = amount }
