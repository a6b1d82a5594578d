package client

import (
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/prediction"
	"github.com/orrery/orrery/systems"
)

// reconcile goes back to the server's state, and replays the ticks since.
func (c *Client) reconcile(step systems.Step) {
	server := c.pending
	if server == nil || server.Tick >= step.Tick {
		return
	}
	c.pending = nil
	if step.Tick-server.Tick >= prediction.HistoryTicks {
		return
	}
	server.Bodies = slices.DeleteFunc(server.Bodies, func(exact replica.Exact) bool {
		return c.things[game.ID(exact.Body)] == nil || exact.Frame != 0 && c.things[game.ID(exact.Frame)] == nil
	})
	if !c.canPredict(server.Bodies) {
		c.stopPredictingAll()
		return
	}
	before := c.positions()
	if err := c.rewind(server); err != nil {
		c.log.Warn("cannot go back to the server's state", "cause", err)
		c.stopPredictingAll()
		return
	}
	for tick := server.Tick + 1; tick < step.Tick; tick++ {
		c.Registry.Replay(tick)
	}
	c.counters.replays++
	c.hideCorrections(before)
}

// canPredict is false while the pawn, or anything that it stands on, has not
// arrived. Until then it is drawn as the server has it, and does not fall.
func (c *Client) canPredict(bodies []replica.Exact) bool {
	if len(bodies) == 0 || game.ID(bodies[0].Body) != c.Welcome.Pawn {
		return false
	}
	return !slices.ContainsFunc(bodies[0].Impulses, func(i physics.Impulse) bool { return c.World.Frames.Body(i.Other) == nil })
}

func (c *Client) rewind(server *truth) error {
	old := c.predicted
	c.predicted = nil
	for _, exact := range server.Bodies {
		c.predicted = append(c.predicted, c.things[game.ID(exact.Body)])
	}
	for _, t := range old {
		if !slices.Contains(c.predicted, t) {
			c.stopPredicting(t)
		}
	}
	memories := map[*frames.Frame][]physics.Memory{}
	for i, t := range c.predicted {
		exact := &server.Bodies[i]
		frame := c.World.Frame(game.ID(exact.Frame))
		c.origins[frame] = exact.Origin
		c.hold.Begin(frame, exact.Origin)
		if err := c.startPredicting(t, frame, exact); err != nil {
			return err
		}
		if !t.Scripted() {
			memories[frame] = append(memories[frame], exact.Memory)
		}
	}
	// Last, since moving bodies and doors about wakes whatever they touch.
	for frame, list := range memories {
		if err := frame.Recall(list); err != nil {
			return err
		}
	}
	c.World.Frames.Seek(c.World.Time(server.Tick))
	return nil
}

func (c *Client) startPredicting(t *thing, frame *frames.Frame, exact *replica.Exact) error {
	t.switched = t.switched || !t.predicted
	t.predicted, t.guessed, t.Teleports = true, exact.Guessed, exact.Teleports
	t.tickIn, t.current, t.Barred = frame, exact.Local(), game.ID(exact.Barred)
	c.activate(t)
	c.World.SetExtra(t.Entity, exact.Extra)
	if err := t.SetSimulated(true); err != nil {
		return err
	}
	if t.In() != frame {
		return t.Body.Put(frame, t.current)
	}
	if t.Scripted() {
		return t.Body.SetSimState(exact.State)
	}
	return nil
}

func (c *Client) stopPredicting(t *thing) {
	t.predicted, t.switched = false, true
	if err := t.SetSimulated(false); err != nil {
		c.log.Warn("cannot stop predicting an entity", "entity", t.ID, "cause", err)
	}
	c.placeStandIn(t)
}

func (c *Client) stopPredictingAll() {
	for _, t := range c.predicted {
		c.stopPredicting(t)
	}
	c.predicted = nil
	c.history.Clear()
}

// resync drops all that was predicted, to start again from the next snapshot.
func (c *Client) resync() {
	c.counters.resyncs++
	c.stopPredictingAll()
	c.inputs.Clear() // after a lapse, the same ticks come round again
	c.pending = nil
}

// position is where a predicted thing was before a correction.
type position struct {
	thing     *thing
	frame     *frames.Frame
	pose      frames.Pose
	teleports uint8
}

func (c *Client) positions() (list []position) {
	for _, t := range c.predicted {
		list = append(list, position{t, t.tickIn, t.current.Pose, t.Teleports})
	}
	return list
}

func (c *Client) hideCorrections(before []position) {
	for _, was := range before {
		switch t := was.thing; {
		case !t.predicted:
		case t.Teleports != was.teleports || was.frame.Gone():
			t.fade = prediction.Fade{}
		default:
			t.fade.Cross(was.frame, t.tickIn)
			t.fade.Add(frames.Convert(frames.State{Pose: was.pose}, was.frame, t.tickIn).Pose, t.current.Pose)
		}
	}
}
