package server

import (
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
	recent    [snapshotRing][]*published
	crossed   []*game.Entity
	words     []uint64
}

type published struct {
	entity    *game.Entity
	words     []uint64
	changedAt uint64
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
}

func (s *Server) noteChange(e *game.Entity) {
	c := &s.changes
	if e.In() == nil {
		return
	}
	record := c.published[e.ID]
	if record == nil {
		record = &published{entity: e}
		c.published[e.ID] = record
	}
	if c.words = s.appendCoarse(c.words[:0], e); slices.Equal(c.words, record.words) {
		return
	}
	record.words = append(record.words[:0], c.words...)
	if record.changedAt != s.tick {
		record.changedAt = s.tick
		c.recent[s.tick%snapshotRing] = append(c.recent[s.tick%snapshotRing], record)
	}
}

func (s *Server) appendCoarse(dst []uint64, e *game.Entity) []uint64 {
	coarse := replica.Coarse{Frame: replica.ID(s.World.FrameID(e.In())), Reach: e.Reach(), Extra: s.World.Extra(e), Teleports: e.Teleports}
	if !e.Scripted() {
		coarse.State = e.Body.State()
	}
	return coarse.AppendWords(dst)
}

// touch tells a player's sender what has changed since its last snapshot.
func (c *changes) touch(p *player) {
	for slot, records := range c.recent {
		for _, record := range records {
			if record.changedAt%snapshotRing != uint64(slot) {
				continue // it changed again, and is in a later list
			}
			if _, sent := p.known[record.entity.ID]; sent {
				p.sender.Touch(replica.ID(record.entity.ID))
			}
		}
	}
}
