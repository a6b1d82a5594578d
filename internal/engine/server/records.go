package server

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
)

// exactRecords makes the list of members, and then their records: the player's own, then those longest unsent.
func (s *snapshotter) exactRecords(p *player) {
	list := p.memberWords[:0]
	p.order = append(p.order[:0], nil)
	p.exact = p.exact[:0]
	for i := range p.members {
		m := &p.members[i]
		list = append(list, uint64(m.word()))
		if !m.rough {
			p.order, p.exact = append(p.order, m), append(p.exact, m.ID)
		}
	}
	for _, id := range p.missing {
		list = append(list, uint64(wire.NewMember(id, world.Missing)))
	}
	p.memberWords = list
	p.records = append(p.records[:0], replica.Record{ID: wire.MembersRecord, Words: p.memberWords})
	urgency := func(m *member) uint64 {
		if m.role == world.Own && m.ID.Block() < 0 || m.ID == p.Pawn {
			return 0
		}
		return 1 + m.sentAt
	}
	waiting := p.order[1:]
	slices.SortStableFunc(waiting, func(a, b *member) int { return cmp.Compare(urgency(a), urgency(b)) })
	p.order = p.order[:1]
	for _, m := range waiting {
		if s.canWait(p, m) {
			continue
		}
		record, ready := p.tailor(s.exactRecord(m.Entity), m.ID)
		switch {
		case !ready:
		case fits(record, largestExact):
			p.records, p.order = append(p.records, replica.Record{ID: replica.ID(m.ID), Words: record}), append(p.order, m)
		case p.streamRoom(transport.Spawns):
			p.stream(wire.Item{Exact: &wire.Exact{Tick: s.tick, Exact: world.Exact{ID: m.ID, Words: record}}})
			m.sentAt = s.tick
		}
	}
}

// canWait reports whether a member's record would tell a client whose prediction holds nothing that it could see:
// the member still sleeps, or is out of view and nobody steers it.
func (s *snapshotter) canWait(p *player, m *member) bool {
	if p.diverged || m.sentAt == 0 || s.tick-m.sentAt >= longestSilence || m.role == world.Own || m.role == world.Written {
		return false
	}
	if m.Body.Asleep() {
		return m.slept && (m.Published == nil || m.Published.ChangedAt <= m.sentAt)
	}
	at := s.changes.lastChange(m.Entity)
	if at == nil || m.Steerer() != 0 {
		return false
	}
	rest, _ := p.weigh(at)
	return uint64(rest)*world.SnapshotInterval >= s.tick-m.sentAt
}

// fits reports whether a record takes at most some bytes, with nothing to take its difference from.
func fits(words []uint64, limit int) bool {
	return len(words)*9 <= limit || len(words) <= largestWords && wire.PackedSize(words) <= limit
}

func packedSize(records []replica.Record) (bytes int) {
	for _, record := range records {
		bytes += wire.PackedSize(record.Words)
	}
	return bytes
}

// viewer is the replica.Source of the player whose snapshot is being written.
type viewer struct {
	server *snapshotter
	player *player
}

// AppendCoarse gives every player the same words where it can, which a Sender allows.
func (v viewer) AppendCoarse(_ []uint64, id replica.ID) ([]uint64, bool) {
	s, p := v.server, v.player
	e := s.World.Entity(world.ID(id))
	// The sender asks only for what has been spawned.
	if e == nil || p.spawnsRead < p.spawnsSent && !p.has(e.ID) || slices.Contains(p.exact, e.ID) {
		return nil, false
	}
	record := e.Published
	if record == nil {
		record = &world.Published{Words: e.AppendCoarse(nil), Frame: s.World.FrameID(e.In()), Plain: mayRound(e)}
	}
	if !p.has(record.Frame) {
		return nil, false
	}
	if record.Common {
		s.follow(p, e)
		return record.Words, true
	}
	words, ready := p.tailor(record.Words, e.ID)
	switch {
	case !ready:
		return nil, false
	case record.Plain && fits(words, largestCoarse):
		s.follow(p, e)
		return words, true
	case !p.streamRoom(transport.Spawns):
		return nil, false
	}
	s.follow(p, e)
	update := e.Update(world.Nothing)
	update.Sections = world.SectionsOf(words)
	p.stream(wire.Item{Update: &update})
	return nil, true // an empty record tells the sender that it has gone
}
