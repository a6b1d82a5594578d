package server

import (
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
)

// tailoring is what makes a record one client's own: it lacks what they may not see, and what they have already.
type tailoring struct {
	shown     map[world.ID]world.Secrets // none, for an entity that is not listed
	concealed map[world.ID]bool          // in their interest, and not to be seen
	bulk      wire.BulkSender
	visible   []uint64 // reused memory, as is the next
	tailored  []uint64
}

// appendSections appends an entity's sections as a client is sent them. It fails if a patch is due and the stream is full.
func (p *player) appendSections(dst []uint64, id world.ID, sections []uint64) ([]uint64, bool) {
	if game := p.World.Game; game.HasSecrets() {
		p.visible = game.AppendShown(p.visible[:0], sections, p.shown[id])
		sections = p.visible
	}
	return p.bulk.Shrink(dst, id, sections, p.World.Step.Tick, func(patch *wire.Patch) bool {
		room := p.streamRoom(transport.Spawns)
		if room {
			p.stream(wire.Item{Patch: patch})
		}
		return room
	})
}

// tailor does the same to a snapshot's record, which it leaves as it is.
func (p *player) tailor(record []uint64, id world.ID) (_ []uint64, ready bool) {
	sections := world.SectionsOf(record)
	if len(sections) == 0 || !p.World.Game.HasSecrets() && !wire.HasBulk(sections) {
		return record, true
	}
	p.tailored = world.Rewrite(p.tailored[:0], record, func(dst, sections []uint64) []uint64 {
		dst, ready = p.appendSections(dst, id, sections)
		return dst
	})
	return slices.Clone(p.tailored), ready
}

// spawnRecord returns the record with which a client is given an entity.
func (p *player) spawnRecord(e *world.Entity) world.Record {
	record := e.Record(world.AtSpawn)
	if game := p.World.Game; game.HasSecrets() {
		p.setShown(e)
		record.Sections = game.AppendShown(nil, record.Sections, p.shown[e.ID])
	}
	p.bulk.Spawned(e.ID, record.Sections)
	return record
}

// setShown asks the game which of an entity's secrets a player may see, and reports whether that has changed.
func (p *player) setShown(e *world.Entity) (changed bool) {
	shown := p.Shown(e)
	changed = shown != p.shown[e.ID]
	if changed {
		p.shown[e.ID] = shown
	}
	return changed
}

// reviewSight comes before each of a client's snapshots. Those are written on other goroutines, where the game is not asked.
func (s *streamer) reviewSight(p *player) {
	s.World.EachWithSecrets(func(e *world.Entity) {
		if p.known.Has(e.ID) && p.setShown(e) {
			p.sender.Touch(replica.ID(e.ID), 1)
		}
	})
	for _, id := range slices.Sorted(maps.Keys(p.concealed)) {
		e := s.World.Entity(id)
		if e == nil || !p.isNear(e) {
			delete(p.concealed, id)
		} else if p.Sees(e) {
			delete(p.concealed, id)
			p.unsent = append(p.unsent, e)
		}
	}
	for _, kind := range s.World.Game.Kinds {
		if kind.Audience == nil {
			continue
		}
		for e := range kind.Entities(s.World, false) {
			if !p.Sees(e) {
				s.conceal(p, e)
			}
		}
	}
}

// conceal takes an entity from a client, after all that rides in it.
func (s *streamer) conceal(p *player, e *world.Entity) {
	if e.Frame != nil {
		for _, body := range e.Frame.AppendBodies(nil) {
			if rider := s.World.Of(body.Key()); rider != nil {
				s.conceal(p, rider)
			}
		}
		for _, fixture := range s.landmarks {
			if fixture.In() == e.Frame {
				s.conceal(p, fixture)
			}
		}
	}
	if p.known.Has(e.ID) {
		p.forget(e.ID, 0)
		p.concealed[e.ID] = true
	}
}
