package server

import (
	"math"
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/systems/ecs"
)

// snapshotRing is how many ticks of changes lie between two of a client's snapshots.
const snapshotRing = wire.SnapshotInterval

// changes is the coarse state of each entity, encoded once for all clients.
type changes struct {
	published map[game.ID]*published
	recent    [snapshotRing][]change
	live      []change // the newest of each entity in recent
	crossed   []*game.Entity
	words     []uint64
}

type published struct {
	words     []uint64
	frame     game.ID
	changedAt uint64
	index     int // in that tick's list
}

// change says where an entity changed. Its frame is nil once there is a later one.
type change struct {
	id     replica.ID
	frame  *frames.Frame
	point  frames.Local
	weight float64
}

func (s *Server) watchChanges() {
	s.changes.published = map[game.ID]*published{}
	for batch := range ecs.Query1(s.World.Entities) {
		for _, e := range batch.A {
			if e.Body == nil {
				s.landmarks = append(s.landmarks, e)
			}
		}
	}
	s.World.Frames.OnCrossed(func(c frames.Crossing) {
		if e := s.World.Of(c.Body); e != nil {
			s.changes.crossed = append(s.changes.crossed, e)
		}
	})
}

func (s *Server) noteChanges() {
	c := &s.changes
	clear(c.recent[s.tick%snapshotRing])
	c.recent[s.tick%snapshotRing] = c.recent[s.tick%snapshotRing][:0]
	s.World.EachMoved(s.noteChange)
	for _, e := range c.crossed {
		s.noteChange(e)
	}
	c.crossed = nil
	// A ship at rest may still be moving its doors.
	for batch := range ecs.Query2(s.World.Entities, s.World.Ships) {
		for _, e := range batch.A {
			s.noteChange(e)
		}
	}
	c.gather()
}

func (c *changes) gather() {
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

func (s *Server) noteChange(e *game.Entity) {
	c := &s.changes
	if e.In() == nil {
		return
	}
	record := c.published[e.ID]
	if record == nil {
		record = &published{}
		c.published[e.ID] = record
	}
	if c.words = s.appendCoarse(c.words[:0], e); slices.Equal(c.words, record.words) {
		return
	}
	record.words, record.frame = append(record.words[:0], c.words...), s.World.FrameID(e.In())
	if record.changedAt != 0 && s.tick-record.changedAt < snapshotRing {
		c.recent[record.changedAt%snapshotRing][record.index].frame = nil
	}
	weight, list := 12.0, &c.recent[s.tick%snapshotRing]
	if e.Kind == game.KindProp {
		weight = 1
	}
	record.changedAt, record.index = s.tick, len(*list)
	*list = append(*list, change{replica.ID(e.ID), e.In(), e.Body.State().Point(), weight})
}

func (s *Server) appendCoarse(dst []uint64, e *game.Entity) []uint64 {
	coarse := replica.Coarse{Frame: replica.ID(s.World.FrameID(e.In())), Reach: e.Reach(), Extra: s.World.Extra(e), Teleports: e.Teleports}
	if !e.Scripted() {
		coarse.State = e.Body.State()
	}
	return coarse.AppendWords(dst)
}

// touch tells a player's sender what has changed since its last snapshot, and
// how much each change matters to that player.
func (c *changes) touch(p *player) {
	const nearby = 15 // m within which distance hardly matters
	eyes := p.eyes()
	eye := eyes[len(eyes)-1]
	var (
		frame *frames.Frame
		from  frames.Local
	)
	for i := range c.live {
		change := &c.live[i]
		if change.frame != frame {
			if change.frame.Gone() {
				continue
			}
			frame, from = change.frame, frames.ConvertPoint(eye.Body.State().Point(), eye.In(), change.frame)
		}
		// Written out, since arrays of two go through memory and this loop is the server's hottest.
		x, y := from[0]-change.point[0], from[1]-change.point[1]
		p.sender.Touch(change.id, change.weight/(nearby+math.Sqrt(float64(x*x)+float64(y*y))))
	}
}
