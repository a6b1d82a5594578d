package replica

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/internal/table"
)

// Source gives a Sender the state of the entities that have been touched.
type Source interface {
	// AppendCoarse appends an entity's present state, as Coarse.AppendWords does. If the client is not ready for it,
	// it says so, and is asked again later. The Sender passes no dst, and keeps what it gets. So a Source
	// may give many Senders the same words, and must never change them.
	AppendCoarse(dst []uint64, id ID) (words []uint64, ready bool)
}

// tracked is what a Sender knows of one entity.
type tracked struct {
	due    float64 // by Sender.now, if it is stale
	wait   float32 // from going stale to being due
	sentIn uint32
	// The newest acknowledged snapshot that held a coarse record of it, and an exact one, and where in those.
	base   [2]uint32
	baseAt [2]uint16
	stale  bool // the client lacks its newest state, and none is on the way
}

// form returns the record's index in the pairs of a tracked.
func (r *Record) form() int {
	if r.Exact {
		return 1
	}
	return 0
}

// Sender writes one client's snapshots. The zero value is ready to use.
type Sender struct {
	sequence uint32
	settled  uint32 // every snapshot up to this one is known to be read, or given up for lost
	sent     [remembered]snapshot
	entities table.Table[ID, tracked]
	queue    queue
	passed   []queued // taken from the queue for this snapshot, and not sent
	// now is when the last entity that went out was due. So it runs as fast as there is room,
	// and each entity's share of that is in proportion to its worth.
	now float64

	exactSent int
	fetched   uint64 // of no use, but to keep the compiler from dropping the reads of fetchBases
	last      place  // of the base of the record that was written last
	wasFull   bool   // the last snapshot left out something for want of room
	usualBits int    // that a coarse record has lately taken
}

// Add notes that the client has been sent an entity's spawn.
func (s *Sender) Add(id ID) { s.track(id) }

func (s *Sender) track(id ID) *tracked {
	t := s.entities.Put(id)
	if t.wait == 0 {
		t.wait = 1
	}
	return t
}

// Has reports whether an entity has been added.
func (s *Sender) Has(id ID) bool { return s.entities.Has(id) }

// Remove drops an entity that the client no longer knows.
func (s *Sender) Remove(id ID) { s.entities.Delete(id) }

// Touch notes that an entity has changed, and does nothing if it has not been
// added. Its state then goes out until the client has it. Worth is above zero,
// and adds up for every snapshot that the update waits, so nothing starves.
func (s *Sender) Touch(id ID, worth float64) {
	const longestWait = 1e6 // keeps the shortest from being lost in the rounding of now
	t, wait := s.entities.Find(id), float32(longestWait)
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
	w := newBitWriter(dst, limit)
	w.write(uint64(s.sequence), 32)
	room := 8*limit - 2 // the last bits end the list
	s.exactSent, s.last = 0, place{}
	for i, record := range exact {
		share := room * 3 / 4
		if i == 0 {
			share = room
		}
		record.Exact, record.Words = true, s.sent[s.sequence%remembered].keep(record.Words)
		if !s.write(&w, share, record) {
			break
		}
		s.exactSent++
	}
	s.writeStale(&w, room, source)
	w.write(0, 2)
	return w.bytes()
}

// writeStale passes over a few records that do not fit, so that a large one cannot stop the rest.
// It takes as many at a time as are likely to fit, since they take fewer bits in the order of their bases than in that of priority.
func (s *Sender) writeStale(w *bitWriter, limit int, source Source) {
	const maxMisses = 3
	s.passed = s.passed[:0]
	var room [maxBatch]queued
	misses, written, start := 0, 0, w.length
	for len(s.queue) > 0 && misses < maxMisses {
		count := min(1+(limit-w.length)/(s.usualBits+s.usualBits/4+1), maxBatch)
		if count < 1 || written == 0 && (s.wasFull || s.usualBits == 0) {
			count = 1 // so the most urgent always goes, however wrong the guess
		}
		for _, next := range s.takeDue(room[:0:count]) {
			switch {
			case !s.stands(next):
			case misses == maxMisses:
				s.passed = append(s.passed, next)
			default:
				words, ready := source.AppendCoarse(nil, next.id)
				if ready && s.write(w, limit, Record{ID: next.id, Words: words}) {
					s.now = max(s.now, next.due)
					written++
					continue
				}
				s.passed = append(s.passed, next)
				if ready {
					misses++
				}
			}
		}
		if written > 0 {
			s.usualBits = (w.length - start) / written
		}
	}
	s.wasFull = misses > 0
	for _, entry := range s.passed {
		s.queue.push(entry)
	}
	if len(s.queue) == 0 {
		s.now = 0
	}
}

// maxBatch is the most entities that are taken from the queue at a time.
const maxBatch = 128

// takeDue fills a list from the queue, in the order of the entities' bases.
func (s *Sender) takeDue(due []queued) []queued {
	var taken [maxBatch]queued
	var room [maxBatch]uint64
	order := room[:min(cap(due), len(s.queue))]
	for i := range order {
		taken[i] = s.queue.pop()
	}
	for i := range order {
		order[i] = uint64(i)
		if t := s.entities.Find(taken[i].id); t != nil {
			order[i] += s.placeOf(taken[i].id, t, 0).rank() * maxBatch
		}
	}
	slices.Sort(order)
	for _, key := range order {
		due = append(due, taken[key%maxBatch])
	}
	s.fetchBases(order)
	return due
}

// fetchBases reads a little of the bases that takeDue has ordered. With many clients those
// have long left the cache, and a short loop waits for them all at once.
func (s *Sender) fetchBases(order []uint64) {
	var sum uint64
	for _, key := range order {
		from := placeAt(key / maxBatch)
		records := s.sent[(s.sequence-from.age)%remembered].records
		if from.age == 0 || from.index >= uint64(len(records)) {
			continue
		}
		if base := records[from.index].Words; len(base) > 0 {
			sum += base[0] + base[len(base)/2] + base[len(base)-1]
		}
	}
	s.fetched = sum
}

// ageOf returns how many snapshots ago one went, or zero if it is none or is forgotten.
func (s *Sender) ageOf(sequence uint32) uint32 {
	if age := s.sequence - sequence; sequence != 0 && age < remembered {
		return age
	}
	return 0
}

// Sequence returns the number of the last snapshot.
func (s *Sender) Sequence() uint32 { return s.sequence }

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
		read := ack.Has(s.settled)
		for i, record := range s.sent[s.settled%remembered].records {
			switch t := s.entities.Find(record.ID); {
			case t == nil:
			case read:
				t.base[record.form()], t.baseAt[record.form()] = s.settled, uint16(i)
			case t.sentIn == s.settled && !t.stale:
				s.enqueue(record.ID, t, s.now+float64(t.wait))
			}
		}
	}
}

func (s *Sender) enqueue(id ID, t *tracked, due float64) {
	t.stale, t.due = true, due
	// Void entries go as they come to the top, unless there is never room to get that far.
	if len(s.queue) > 2*s.entities.Len()+64 {
		s.queue = slices.DeleteFunc(s.queue, func(entry queued) bool { return !s.stands(entry) })
		slices.SortFunc(s.queue, func(a, b queued) int { return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.id, b.id)) })
		s.queue = slices.Compact(s.queue)
	}
	s.queue.push(queued{due, id})
}

func (s *Sender) stands(entry queued) bool {
	t := s.entities.Find(entry.id)
	return t != nil && t.stale && t.due == entry.due
}

// write adds a record, unless the snapshot would then pass room bits.
func (s *Sender) write(w *bitWriter, room int, record Record) bool {
	current, t := &s.sent[s.sequence%remembered], s.track(record.ID)
	if len(record.Words) > maxWords || len(current.records) == maxRecords {
		return false
	}
	before := *w
	from := s.placeOf(record.ID, t, record.form())
	base := s.writeBase(w, &record, from)
	w.record(record.Words, base, from.age, record.Exact)
	if w.length > room {
		*w = before
		return false
	}
	current.records = append(current.records, record)
	t.stale, t.sentIn = false, s.sequence
	s.last = from
	return true
}

// placeOf returns where the base of an entity's record of one form is.
func (s *Sender) placeOf(id ID, t *tracked, form int) place {
	if age := s.ageOf(t.base[form]); age != 0 {
		return place{age, uint64(t.baseAt[form])}
	}
	return place{0, uint64(id)}
}

// writeBase says what a record builds on, and returns that.
func (s *Sender) writeBase(w *bitWriter, record *Record, from place) []uint64 {
	const longestGap = 255 // beyond which an id is shorter
	old := &s.sent[(s.sequence-from.age)%remembered]
	follows := from.age == s.last.age && from.index > s.last.index && from.index-s.last.index <= longestGap
	w.flag(follows)
	if follows {
		w.write(countCode(from.index - s.last.index))
	} else {
		w.flag(true)
		w.write(uint64(from.age), ageBits)
		if from.age == 0 {
			w.number(from.index)
		} else {
			w.write(from.index, old.indexBits())
		}
	}
	if from.age != 0 {
		return old.records[from.index].Words
	}
	alike := old.alike(record.Exact)
	serves := len(alike) == len(record.Words)
	w.flag(record.Exact)
	w.flag(serves)
	if !serves {
		return nil
	}
	return alike
}
