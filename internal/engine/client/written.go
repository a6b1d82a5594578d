package client

import (
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
)

// A predicted rule may write to an entity that the client does not simulate, such as a chest. The client then keeps that
// entity's predicted sections with the rest of its prediction, and asks the server to list it, until the two agree.

// write is what is kept of such an entity.
type write struct {
	before []uint64 // its predicted sections before the first write
	last   uint64   // the tick of the last
}

// keepWrites takes in what this tick's rules wrote. Past the limit, a write is left to the server.
func (p *predictor) keepWrites() {
	p.World.Guard.EachWritten(func(e *world.Entity, before []uint64) {
		if !e.Simulated && !p.keepWrite(e, before) {
			p.loadOrWarn(e, before)
		}
	})
}

func (p *predictor) keepWrite(e *world.Entity, before []uint64) (kept bool) {
	writes := p.writes
	if writes[e.ID] == nil {
		if len(writes) >= wire.MaxWritten || e.Replica == nil || !e.Replica.Shown {
			return false
		}
		writes[e.ID] = &write{before: slices.Clone(before)}
	}
	writes[e.ID].last = p.World.Step.Tick
	e.Replica.Written = true
	p.poser.activate(e)
	return true
}

func (p *predictor) loadOrWarn(e *world.Entity, sections []uint64) {
	if err := e.Load(sections, world.Rewound); err != nil {
		p.log.Warn("cannot put an entity's state back", "entity", e.ID, "cause", err)
	}
}

// written returns the entities that have been written to, in the order of their ids.
func (p *predictor) written() (list []*world.Entity) {
	for _, id := range slices.Sorted(maps.Keys(p.writes)) {
		if e := p.present(id); e != nil && e.In() != nil {
			list = append(list, e)
		}
	}
	return list
}

// release leaves an entity to the server's word again.
func (p *predictor) release(id world.ID) error {
	delete(p.writes, id)
	if e := p.present(id); e != nil && !e.Simulated {
		return p.store.placeStandIn(e)
	}
	return nil
}

// restoreWrites puts what has been written to back as it was at the end of a tick.
func (p *predictor) restoreWrites(to *journal.Rewind) {
	p.keepWrites() // a plugin's, from between two ticks
	for _, id := range slices.Sorted(maps.Keys(p.writes)) {
		if words := find(to.Records, id); words == nil || (world.Exact{Words: words}).Moves() {
			if err := p.release(id); err != nil {
				p.log.Warn("cannot put an entity's state back", "entity", id, "cause", err)
			}
		}
	}
	for _, record := range to.Records {
		if e := p.shown(record.ID); e != nil && !record.Moves() && p.keepWrite(e, record.Sections()) {
			p.writes[e.ID].last = to.Tick
			p.loadOrWarn(e, record.Sections())
		}
	}
}

// releaseAgreed lets go of what the server has confirmed, and the rules have not written to since.
func (k *checker) releaseAgreed(s *snapshot) {
	for _, m := range s.members {
		kept := k.predictor.writes[m.ID()]
		if m.Role() == world.Written && kept != nil && kept.last <= s.tick && s.records[m.ID()] != nil {
			k.emit(journal.Event{Release: new(m.ID())})
		}
	}
}
