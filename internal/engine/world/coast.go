package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/net/replica"
)

// A body in free flight follows from one record, on both sides, and costs nothing until something touches it.

const (
	// coastAfter is the ticks for which a velocity must have held. It keeps a body that is only between two bumps from flapping.
	coastAfter = 2 * SnapshotInterval
	// coastTolerance is the metres by which a body, or its rim, may stray from its record: less than a snapshot's rounding.
	coastTolerance = 1e-4
	// coastWords is how many follow a coarse record's own, for one that coasts: a tick, and an unrounded velocity and spin.
	coastWords = 4
)

// Coast is a server's knowledge of whether a body is in free flight.
type Coast struct {
	from      frames.State // as of the tick
	tick      uint64
	in        *frames.Frame
	teleports uint8
	holds     bool // the record that clients have says so
}

// Coasts reports whether a server's entity was in free flight at its last look.
func (e *Entity) Coasts() bool { return e.Published != nil && e.Published.Coast.holds }

// KeepsCoasting looks at a published entity's motion, at most once in a tick. It reports whether that still follows from its record.
func (e *Entity) KeepsCoasting() bool {
	c := &e.Published.Coast
	if !e.Movable() || e.NextSpawn != 0 {
		c.holds = false
		return false
	}
	tick := e.World.Step.Tick
	now := e.Body.State()
	moves := now.Velocity != (mgl64.Vec2{}) || now.Spin != 0
	if !moves || c.in != e.In() || c.teleports != e.Teleports || now.Velocity != c.from.Velocity || now.Spin != c.from.Spin {
		*c = Coast{from: now, tick: tick, in: e.In(), teleports: e.Teleports}
		return false
	}
	held := c.holds
	expected := c.from.After(e.World.Time(tick - c.tick))
	strayed := fmath.Len(now.From(expected.Pose))+math.Abs(fmath.Wrap(now.Angle-expected.Angle))*e.Reach > coastTolerance
	if strayed { // by rounding, if it flies, and then it goes on from a new record
		*c = Coast{from: now, tick: tick, in: e.In(), teleports: e.Teleports, holds: held && e.Body.Flies()}
		return false
	}
	c.holds = held || tick-c.tick >= coastAfter
	return held
}

func (c *Coast) appendWords(dst []uint64) []uint64 {
	return append(dst, c.tick, math.Float64bits(c.from.Velocity[0]), math.Float64bits(c.from.Velocity[1]), math.Float64bits(c.from.Spin))
}

// coastOn brings an update, which has been read with the pose that its body began to coast from, to its own tick.
func (u *Update) coastOn(words []uint64, delta float64) error {
	u.State.Velocity = mgl64.Vec2{math.Float64frombits(words[1]), math.Float64frombits(words[2])}
	u.State.Spin = math.Float64frombits(words[3])
	const fastest = 1e30
	if words[0] > u.Tick || !(fmath.Len(u.State.Velocity)+math.Abs(u.State.Spin) < fastest) {
		return replica.ErrBadRecord
	}
	u.State, u.Coasts = u.State.After(float64(u.Tick-words[0])*delta), true
	return nil
}
