package replica

import (
	"cmp"
	"slices"
)

// Source is what a Sender asks about the entities that have been touched.
type Source interface {
	// Priority says how much an entity's update is worth. It adds up while the
	// update waits, so nothing starves. Zero holds the update back.
	Priority(id ID) float64
	// AppendCoarse appends the entity's present state, as Coarse.AppendWords does.
	AppendCoarse(dst []uint64, id ID) []uint64
}

// Sender writes one client's snapshots. The zero value is ready to use.
type Sender struct {
	sequence uint32
	settled  uint32 // every snapshot up to this one is known to be read, or given up for lost
	sent     [remembered]snapshot
	entities map[ID]*tracked
	waiting  []*tracked
	words    []uint64
}

type tracked struct {
	id        ID
	base      uint32 // the newest acknowledged snapshot that held it
	baseIndex int
	sentIn    uint32
	priority  float64
	stale     bool // the client lacks its newest state, and none is on the way
	listed    bool // in waiting
}

// Touch notes that an entity has changed. Its state then goes out until the client has it.
func (s *Sender) Touch(id ID) { s.markStale(s.track(id)) }

// Forget drops an entity that the client no longer knows.
func (s *Sender) Forget(id ID) {
	if t := s.entities[id]; t != nil {
		t.stale = false
		delete(s.entities, id)
	}
}

// Append appends a snapshot, and keeps dst within limit bytes. The exact
// records go first, in order, as far as they fit in three quarters of the room;
// then come the touched entities by priority.
func (s *Sender) Append(dst []byte, limit int, exact []Record, source Source) []byte {
	s.sequence++
	if s.sequence > remembered {
		s.settle(s.sequence-remembered, Ack{})
	}
	s.sent[s.sequence%remembered].reset(s.sequence)
	w := bitWriter{dst, 8 * len(dst)}
	w.write(uint64(s.sequence), 32)
	room := 8*limit - 1 // the last bit ends the list
	for i, record := range exact {
		share := room * 3 / 4
		if i == 0 {
			share = room
		}
		if record.Exact = true; !s.write(&w, share, record) {
			break
		}
	}
	for _, t := range s.rank(source) {
		if t.priority == 0 {
			break
		}
		s.words = source.AppendCoarse(s.words[:0], t.id)
		if !s.write(&w, room, Record{ID: t.id, Words: s.words}) {
			break
		}
	}
	w.flag(false)
	return w.buffer
}

// Ack takes a client's acknowledgement. What it shows to be lost is sent again.
func (s *Sender) Ack(ack Ack) {
	if ack.Latest <= s.sequence {
		s.settle(ack.Latest, ack)
	}
}

func (s *Sender) settle(upTo uint32, ack Ack) {
	for s.settled < upTo {
		s.settled++
		read := s.settled == ack.Latest || s.settled < ack.Latest && ack.Before>>(ack.Latest-1-s.settled)&1 != 0
		for i, record := range s.sent[s.settled%remembered].records {
			switch t := s.entities[record.ID]; {
			case t == nil:
			case read:
				t.base, t.baseIndex = s.settled, i
			case t.sentIn == s.settled:
				s.markStale(t)
			}
		}
	}
}

func (s *Sender) track(id ID) *tracked {
	t := s.entities[id]
	if t == nil {
		if s.entities == nil {
			s.entities = map[ID]*tracked{}
		}
		t = &tracked{id: id}
		s.entities[id] = t
	}
	return t
}

func (s *Sender) markStale(t *tracked) {
	if t.stale = true; !t.listed {
		t.listed, s.waiting = true, append(s.waiting, t)
	}
}

// rank returns the stale entities, the most urgent first.
func (s *Sender) rank(source Source) []*tracked {
	s.waiting = slices.DeleteFunc(s.waiting, func(t *tracked) bool {
		t.listed = t.stale
		return !t.stale
	})
	for _, t := range s.waiting {
		if worth := source.Priority(t.id); worth > 0 {
			t.priority += worth
		} else {
			t.priority = 0
		}
	}
	slices.SortFunc(s.waiting, func(a, b *tracked) int {
		if a.priority != b.priority {
			return cmp.Compare(b.priority, a.priority)
		}
		return cmp.Compare(a.id, b.id)
	})
	return s.waiting
}

// write adds a record, unless the snapshot would then pass room bits.
func (s *Sender) write(w *bitWriter, room int, record Record) bool {
	current, t := &s.sent[s.sequence%remembered], s.track(record.ID)
	if len(record.Words) > maxWords || len(current.records) == maxRecords {
		return false
	}
	var base []uint64
	age := s.sequence - t.base
	if t.base == 0 || age >= remembered {
		age = 0
	} else if old := s.sent[t.base%remembered].records[t.baseIndex]; old.Exact == record.Exact {
		base = old.Words
	} else {
		age = 0
	}
	start := w.length
	w.flag(true)
	w.number(uint64(record.ID))
	w.flag(record.Exact)
	w.write(uint64(age), ageBits)
	changed := !slices.Equal(base, record.Words)
	if w.flag(changed); changed {
		w.number(zigzag(uint64(len(record.Words) - len(base))))
		for i, word := range record.Words {
			w.number(zigzag(word - wordAt(base, i)))
		}
	}
	if w.length > room {
		w.truncate(start)
		return false
	}
	current.add(record)
	t.stale, t.sentIn, t.priority = false, s.sequence, 0
	return true
}
