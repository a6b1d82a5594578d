package client

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/prediction"
)

// The server says nothing of a body that coasts, so a client moves its stand-in along by itself. Otherwise
// that would stay behind, for a predicted body to run into.

// coasting is the stand-ins that do.
type coasting struct {
	entities []*world.Entity
	listed   map[*world.Entity]bool
	placedAt uint64
}

// travels reports whether a thing goes on to other places from a sample. One that only spins stays within its reach.
func travels(sample prediction.Sample) bool {
	return sample.Coasts && sample.Velocity != (mgl64.Vec2{})
}

// coastTick is the tick that coasting stand-ins are placed at. It moves on as often as snapshots would come.
func (c *Client) coastTick() uint64 {
	return c.World.Step.Tick - c.World.Step.Tick%world.SnapshotInterval
}

// placeAfter puts a stand-in where its last sample leads.
func (c *Client) placeAfter(e *world.Entity, last prediction.Sample) {
	pose := last.Pose
	if travels(last) {
		pose = last.After(c.World.Time(max(c.coastTick(), last.Tick) - last.Tick)).Pose
		if !c.coasting.listed[e] {
			c.coasting.listed[e] = true
			c.coasting.entities = append(c.coasting.entities, e)
		}
	}
	c.put(e, last.Frame, frames.State{Pose: pose})
}

// moveCoasting runs before each tick that is not a replay.
func (c *Client) moveCoasting() {
	if c.coasting.placedAt == c.coastTick() {
		return
	}
	c.coasting.placedAt = c.coastTick()
	c.coasting.entities = slices.DeleteFunc(c.coasting.entities, func(e *world.Entity) bool {
		last, _ := e.Track.Last()
		if e.In() == nil || e.Simulated || !travels(last) || last.Frame.Gone() {
			delete(c.coasting.listed, e)
			return true
		}
		c.placeAfter(e, last)
		c.World.Sample(e)
		return false
	})
}
