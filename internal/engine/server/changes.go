package server

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
)

// ring is how many ticks of changes lie between two of a client's snapshots.
const ring = world.SnapshotInterval

// changes lists the entities whose coarse records, encoded once for all clients, have lately changed.
type changes struct {
	*shared

	recent [ring][]change
	// The newest of each entity in recent, by whether it has only just begun to change.
	begun, ongoing    []change
	coasting, coasted []change // what moves and yet does not change: in this tick, and in the last
	words             []uint64
}

// change says where an entity changed. Its frame is nil once there is a later one.
type change struct {
	id        replica.ID
	frame     *frames.Frame
	point     frames.Local
	velocity  mgl64.Vec2
	reach     float64
	placeless bool // it has no body, and may be shown from anywhere
	weight    float64
	began     uint64 // the first tick since it last stood still from one snapshot to the next
}

func (c *changes) noteChanges() {
	w := c.World
	clear(c.recent[c.tick%ring])
	c.recent[c.tick%ring] = c.recent[c.tick%ring][:0]
	c.coasting, c.coasted = c.coasted[:0], c.coasting
	w.EachMoved(func(e *world.Entity) {
		w.Past.Sample(e)
		if e.Published != nil && e.KeepsCoasting() {
			c.coasting = append(c.coasting, change{id: replica.ID(e.ID), frame: e.In(), point: e.State().Point(), reach: e.Reach})
			return
		}
		c.noteChange(e)
	})
	for _, was := range c.coasted { // one that has fallen asleep is in no list of what moved
		if e := w.Entity(world.ID(was.id)); e != nil && e.In() != nil && e.Coasts() && e.Body.Asleep() {
			w.Touch(e)
		}
	}
	for _, e := range w.Touched {
		w.Past.Sample(e)
		if e.Coasts() && e.In() != nil { // it may have been put elsewhere since the step
			e.KeepsCoasting()
		}
		c.noteChange(e)
	}
	w.Touched = nil
	w.Past.KeepPast()
	// Rules write components through pointers, so only a look shows whether one has changed.
	for _, component := range w.Game.Components {
		if component.Sharing >= world.Interpolated {
			for e := range component.Holders(w, false) {
				c.noteChange(e)
			}
		}
	}
	c.begun, c.ongoing = c.begun[:0], c.ongoing[:0]
	for _, list := range c.recent {
		for _, change := range list {
			switch {
			case change.frame == nil:
			case c.tick-change.began < ring:
				c.begun = append(c.begun, change)
			default:
				c.ongoing = append(c.ongoing, change)
			}
		}
	}
}

// mayRound reports whether an entity's pose can go in a snapshot. Predictions collide with what is fixed, so that must not be rounded.
func mayRound(e *world.Entity) bool { return e.Body == nil || e.Script != nil || e.Movable() }

func (c *changes) noteChange(e *world.Entity) {
	if e.Published == nil {
		e.Published = &world.Published{}
		e.Published.Words = e.Published.Room[:0]
	}
	record := e.Published
	if e.In() == nil || record.SeenAt == c.tick {
		return
	}
	record.SeenAt, c.words = c.tick, e.AppendCoarse(c.words[:0])
	if slices.Equal(c.words, record.Words) {
		return
	}
	record.Words = append(record.Words[:0], c.words...)
	record.Frame, record.Plain = c.World.FrameID(e.In()), mayRound(e)
	began := c.tick
	if last := c.lastChange(e); last != nil {
		began, last.frame = last.began, nil
	}
	weight, list := 12.0, &c.recent[c.tick%ring]
	if e.Loose() {
		weight = 1
	}
	// The faster a thing, the sooner it is drawn far from where it is.
	state := e.State()
	weight *= 1 + min(fmath.Len(state.Velocity)/5, 10)
	record.ChangedAt, record.Index = c.tick, len(*list)
	*list = append(*list, change{replica.ID(e.ID), e.In(), state.Point(), state.Velocity, e.Reach, e.Body == nil, weight, began})
}

// lastChange returns an entity's newest, or nil if it has none since the last snapshots.
func (c *changes) lastChange(e *world.Entity) *change {
	if record := e.Published; record != nil && record.ChangedAt != 0 && c.tick-record.ChangedAt < ring {
		return &c.recent[record.ChangedAt%ring][record.Index]
	}
	return nil
}

// eachNear visits what has lately changed in a frame, in a square about a point. That passes over all that sleeps there.
func (c *changes) eachNear(frame *frames.Frame, centre frames.Local, half float64, visit func(world.ID)) {
	for _, list := range [...][]change{c.begun, c.ongoing, c.coasting} {
		for i := range list {
			if at := &list[i]; at.frame == frame && math.Abs(at.point[0]-centre[0]) < half+at.reach && math.Abs(at.point[1]-centre[1]) < half+at.reach {
				visit(world.ID(at.id))
			}
		}
	}
}
