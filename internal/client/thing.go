package client

import (
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/prediction"
	"github.com/orrery/orrery/systems"
)

// thing is an admitted entity, with all that decides where it is drawn.
type thing struct {
	stage.Thing
	costume stage.Costume
	active  bool // in Client.active

	track  prediction.Track
	extras []timedExtra // those that playback has not reached
	latest replica.Coarse

	predicted bool
	guessed   bool
	tickIn    *frames.Frame // where the last two ticks left it, while it is predicted
	previous  frames.State
	current   frames.State
	fade      prediction.Fade
	switched  bool // between predicted and not, since it was last drawn
}

type timedExtra struct {
	tick  uint64
	extra game.Extra
}

// update takes the server's word on an entity, be it admitted or still waiting.
func (c *Client) update(id game.ID, tick uint64, state replica.Coarse) {
	t := c.things[id]
	if t == nil {
		if waiting := c.queue.Value(entityKey(id)); waiting != nil && tick > waiting.Tick {
			waiting.Tick, waiting.State = tick, state
			c.queue.Move(entityKey(id), entityKey(game.ID(state.Frame)), state.Point())
		}
		return
	}
	if last, _ := t.track.Last(); tick <= last.Tick || t.Body == nil || !c.require(game.ID(state.Frame)) {
		return
	}
	frame := c.World.Frame(game.ID(state.Frame))
	if frame == nil {
		return
	}
	if state.Frame != t.latest.Frame {
		c.noteCrossing(t, state)
	}
	t.track.Add(prediction.Sample{Tick: tick, Frame: frame, State: state.State, Teleport: state.Teleports != t.latest.Teleports})
	if state.Extra != t.latest.Extra {
		t.extras = append(t.extras, timedExtra{tick, state.Extra})
	}
	t.latest = state
	if !t.predicted {
		c.placeStandIn(t)
	}
	c.activate(t)
}

// noteCrossing counts from the server's word, which no replay can repeat or undo.
func (c *Client) noteCrossing(t *thing, state replica.Coarse) {
	if t.ID == c.Welcome.Pawn || t.Kind == game.KindShip && game.Extra(state.Extra).Ship().Pilot == c.Welcome.Pawn {
		c.counters.crossings++
	}
	if !t.predicted {
		c.World.Events.Crossed.Emit(systems.Crossed{Entity: t.Handle, From: systems.FrameID(t.latest.Frame), To: systems.FrameID(state.Frame)})
	}
}

// placeStandIn puts the static body of something that is not predicted where the server last had it.
func (c *Client) placeStandIn(t *thing) {
	c.World.SetExtra(t.Entity, t.latest.Extra)
	t.Teleports = t.latest.Teleports
	if last, _ := t.track.Last(); !t.Scripted() && !last.Frame.Gone() {
		if err := t.Body.Put(last.Frame, frames.State{Pose: last.Pose}); err != nil {
			// Two ships' updates can come in either order, and for a moment say that each is in the other.
			c.log.Debug("cannot place an entity", "entity", t.ID, "cause", err)
		}
		c.World.RecordPose(t.Entity)
	}
}

func (c *Client) activate(t *thing) {
	c.touchLedger(t)
	if !t.active {
		t.active, c.active = true, append(c.active, t)
	}
}

// hide takes an entity off the stage at once, and leaves its teardown to the budget.
func (c *Client) hide(t *thing) {
	delete(c.things, t.ID)
	c.Stage.Remove(&t.Thing)
	if t.costume != nil {
		t.costume.Remove()
	}
	if t.predicted {
		c.stopPredicting(t)
		c.predicted = slices.DeleteFunc(c.predicted, func(other *thing) bool { return other == t })
	}
	c.remove(entityKey(t.ID), arrivalKind(t.Kind), func() { c.tearDown(t.Entity) })
}

// tearDown removes an entity from the world. Riders that the server has also
// taken away go with it, and any others step out into the enclosing frame.
func (c *Client) tearDown(e *game.Entity) {
	delete(c.origins, e.Frame)
	stays := false
	if e.Frame != nil && !e.Frame.Gone() {
		for _, frame := range c.World.Frames.AppendFrames(nil) {
			if e.Frame.Contains(frame) {
				stays = c.activateRiders(frame) || stays
			}
		}
	}
	if stays {
		c.World.Despawn(e)
	} else {
		c.World.Withdraw(e)
	}
}

func (c *Client) activateRiders(frame *frames.Frame) (found bool) {
	for _, body := range frame.AppendBodies(nil) {
		if e := c.World.Of(body); e != nil && c.things[e.ID] != nil {
			c.activate(c.things[e.ID])
			found = true
		}
	}
	return found
}
