package replica

import (
	"cmp"
	"slices"
)

// Source gives a Sender the state of the entities that have been touched.
type Source interface {
	// AppendCoarse appends an entity's present state, as Coarse.AppendWords
	// does. If the client is not ready for it, it says so, and is asked again later.
	AppendCoarse(dst []uint64, id ID) (words []uint64, ready bool)
}

// Sender writes one client's snapshots. The zero value is ready to use.
type Sender struct {
	sequence uint32
	settled  uint32 // every snapshot up to this one is known to be read, or given up for lost
	sent     [remembered]snapshot
	entities roll
	queue    queue
	passed   []queued // taken from the queue for this snapshot, and not sent
	// now is when the last entity that went out was due. So it runs as fast as there is room,
	// and each entity's share of that is in proportion to its worth.
	now   float64
	words []uint64

	exactSent int
	fetched   uint64 // of no use, but to keep the compiler from dropping the reads of takeDue
}

// Add notes that the client has been sent an entity's spawn.
func (s *Sender) Add(id ID) { s.entities.add(id) }

// Has reports whether an entity has been added.
func (s *Sender) Has(id ID) bool { return s.entities.find(id) != nil }

// Remove drops an entity that the client no longer knows.
func (s *Sender) Remove(id ID) { s.entities.remove(id) }

// Touch notes that an entity has changed, and does nothing if it has not been
// added. Its state then goes out until the client has it. Worth is above zero,
// and adds up for every snapshot that the update waits, so nothing starves.
func (s *Sender) Touch(id ID, worth float64) {
	const longestWait = 1e6 // keeps the shortest from being lost in the rounding of now
	t, wait := s.entities.find(id), float32(longestWait)
	if worth > 1/longestWait {
		wait = float32(1 / worth)
	}
	switch {
	case t == nil:
	case !t.stale:
		t.wait = wait
		s.enqueue(id, t, s.now+float64(wait))
	case wait < 0.75*t.wait: // a smaller gain is not worth a second entry
		due := t.due - float64(t.wait-wait)
		t.wait = wait
		s.enqueue(id, t, due)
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
	s.sent[s.sequence%remembered].reset(s.sequence, &s.sent[(s.sequence-1)%remembered])
	w := bitWriter{dst, 8 * len(dst)}
	w.write(uint64(s.sequence), 32)
	room := 8*limit - 1 // the last bit ends the list
	s.exactSent = 0
	for i, record := range exact {
		share := room * 3 / 4
		if i == 0 {
			share = room
		}
		record.Exact = true
		if !s.write(&w, share, record) {
			break
		}
		s.exactSent++
	}
	s.writeStale(&w, room, source)
	w.flag(false)
	return w.buffer
}

// writeStale passes over a few records that do not fit, so that a large one cannot stop the rest.
func (s *Sender) writeStale(w *bitWriter, limit int, source Source) {
	const maxMisses = 3
	s.passed = s.passed[:0]
	var room [16]queued
	for misses := 0; len(s.queue) > 0 && misses < maxMisses; {
		for _, next := range s.takeDue(room[:0]) {
			switch {
			case !s.stands(next):
			case misses == maxMisses:
				s.passed = append(s.passed, next)
			default:
				words, ready := source.AppendCoarse(s.words[:0], next.id)
				s.words = words
				if ready && s.write(w, limit, Record{ID: next.id, Words: words}) {
					s.now = max(s.now, next.due)
				} else if s.passed = append(s.passed, next); ready {
					misses++
				}
			}
		}
	}
	for _, entry := range s.passed {
		s.queue.push(entry)
	}
	if len(s.queue) == 0 {
		s.now = 0
	}
}

// takeDue fills a list from the queue. It reads a little of each entity's base: with many clients
// those have long left the cache, and a short loop waits for them all at once.
func (s *Sender) takeDue(due []queued) []queued {
	for len(s.queue) > 0 && len(due) < cap(due) {
		due = append(due, s.queue.pop())
	}
	for _, next := range due {
		if t := s.entities.find(next.id); t != nil {
			if base, _ := s.baseOf(t); len(base) > 0 {
				s.fetched += base[0] + base[len(base)/2] + base[len(base)-1]
			}
		}
	}
	return due
}

// baseOf returns the newest record of an entity that the client is known to have, and how many snapshots ago that went. Zero is none.
func (s *Sender) baseOf(t *tracked) (words []uint64, age uint32) {
	age = s.sequence - t.base
	if t.base == 0 || age >= remembered {
		return nil, 0
	}
	return s.sent[t.base%remembered].at(t.baseAt), age
}

// ExactSent returns how many of the exact records fitted in the last snapshot.
func (s *Sender) ExactSent() int { return s.exactSent }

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
		for _, record := range s.sent[s.settled%remembered].places {
			switch t := s.entities.find(record.id); {
			case t == nil:
			case read:
				t.base, t.baseAt = s.settled, record.span
			case t.sentIn == s.settled && !t.stale:
				s.enqueue(record.id, t, s.now+float64(t.wait))
			}
		}
	}
}

func (s *Sender) enqueue(id ID, t *tracked, due float64) {
	t.stale, t.due = true, due
	// Void entries go as they come to the top, unless there is never room to get that far.
	if len(s.queue) > 2*s.entities.count+64 {
		s.queue = slices.DeleteFunc(s.queue, func(entry queued) bool { return !s.stands(entry) })
		slices.SortFunc(s.queue, func(a, b queued) int { return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.id, b.id)) })
		s.queue = slices.Compact(s.queue)
	}
	s.queue.push(queued{due, id})
}

func (s *Sender) stands(entry queued) bool {
	t := s.entities.find(entry.id)
	return t != nil && t.stale && t.due == entry.due
}

// write adds a record, unless the snapshot would then pass room bits.
func (s *Sender) write(w *bitWriter, room int, record Record) bool {
	current, t := &s.sent[s.sequence%remembered], s.entities.add(record.ID)
	if len(record.Words) > maxWords || len(current.places) == maxRecords {
		return false
	}
	base, age := s.baseOf(t)
	if t.baseAt.exact != record.Exact {
		base, age = nil, 0
	}
	start := w.length
	w.flag(true)
	w.number(uint64(record.ID))
	w.flag(record.Exact)
	w.write(uint64(age), ageBits)
	changed := !slices.Equal(base, record.Words)
	w.flag(changed)
	if changed {
		w.number(zigzag(uint64(len(record.Words) - len(base))))
		w.differences(record.Words, base)
	}
	if w.length > room {
		w.truncate(start)
		return false
	}
	current.add(record)
	t.stale, t.sentIn = false, s.sequence
	return true
}
