package server

import (
	"cmp"
	"math"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
)

// ring is how many ticks of changes lie between two of a client's snapshots.
const ring = world.SnapshotInterval

// changes lists the entities whose coarse records, encoded once for all clients, have lately changed.
type changes struct {
	recent [ring][]change
	live   []change // the newest of each entity in recent
	words  []uint64
}

// change says where an entity changed. Its frame is nil once there is a later one.
type change struct {
	id     replica.ID
	frame  *frames.Frame
	point  frames.Local
	weight float64
}

func (s *Server) noteChanges() {
	c, w := &s.changes, s.World
	clear(c.recent[s.tick%ring])
	c.recent[s.tick%ring] = c.recent[s.tick%ring][:0]
	w.EachMoved(func(e *world.Entity) {
		w.Sample(e)
		s.noteChange(e)
	})
	for _, e := range w.Touched {
		w.Sample(e)
		s.noteChange(e)
	}
	w.Touched = nil
	w.KeepPast()
	// Rules write components through pointers, so only a look shows whether one has changed.
	for _, component := range w.Game.Components {
		if component.Sharing >= world.Interpolated {
			for e := range component.Holders(w, false) {
				s.noteChange(e)
			}
		}
	}
	clear(c.live)
	c.live = c.live[:0]
	for _, list := range c.recent {
		for _, change := range list {
			if change.frame != nil {
				c.live = append(c.live, change)
			}
		}
	}
}

func (s *Server) noteChange(e *world.Entity) {
	c := &s.changes
	if e.Published == nil {
		e.Published = &world.Published{}
	}
	record := e.Published
	if e.In() == nil || record.SeenAt == s.tick {
		return
	}
	record.SeenAt, c.words = s.tick, e.AppendCoarse(c.words[:0])
	if slices.Equal(c.words, record.Words) {
		return
	}
	record.Words, record.Frame = append(record.Words[:0], c.words...), s.World.FrameID(e.In())
	if record.ChangedAt != 0 && s.tick-record.ChangedAt < ring {
		c.recent[record.ChangedAt%ring][record.Index].frame = nil
	}
	weight, list := 12.0, &c.recent[s.tick%ring]
	if e.Loose() {
		weight = 1
	}
	// The faster a thing, the sooner it is drawn far from where it is.
	state := e.State()
	weight *= 1 + min(fmath.Len(state.Velocity)/5, 10)
	record.ChangedAt, record.Index = s.tick, len(*list)
	*list = append(*list, change{replica.ID(e.ID), e.In(), state.Point(), weight})
}

// touch tells a player's sender what has changed since its last snapshot, and
// how much each change matters to that player.
func (c *changes) touch(p *player) {
	const nearby = 15 // m within which distance hardly matters
	var (
		eye   = cmp.Or(p.World.Entity(p.watching), p.Entity())
		frame *frames.Frame
		from  frames.Local
	)
	for i := range c.live {
		change := &c.live[i]
		if change.frame != frame && eye != nil && !change.frame.Gone() {
			frame, from = change.frame, frames.ConvertPoint(eye.State().Point(), eye.In(), change.frame)
		}
		// Written out, since arrays of two go through memory and this loop is the server's hottest.
		x, y := from[0]-change.point[0], from[1]-change.point[1]
		p.sender.Touch(change.id, change.weight/(nearby+math.Sqrt(float64(x*x)+float64(y*y))))
	}
}
