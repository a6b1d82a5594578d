package replica

import (
	"math/bits"
	"slices"
)

// A snapshot is its sequence number and then its records, each after a set bit. A record is:
//
//   - the age of the snapshot with its base: a clear bit if that is as for the record before, or else a set bit and the age;
//   - its index in that snapshot or, with an age of zero, its id and whether it is exact;
//   - by how many words it is longer than its base;
//   - after a set bit each, the words that differ: how many to pass over, and the difference. A clear bit ends them.
//     The motion of a coarse record is written apart.

// snapshot is the records that one datagram carried.
type snapshot struct {
	sequence uint32
	records  []Record
	words    []uint64 // the memory of those records that do not share theirs
}

// reset makes room for as much as another snapshot held.
func (s *snapshot) reset(sequence uint32, like *snapshot) {
	clear(s.records)
	s.sequence, s.records = sequence, roomFor(s.records, len(like.records))
	s.words = roomFor(s.words, len(like.words))
}

// keep returns a copy of some words, which lasts until the next reset.
func (s *snapshot) keep(words []uint64) []uint64 {
	s.words = append(s.words, words...)
	return slices.Clip(s.words[len(s.words)-len(words):])
}

// roomFor empties a list, and gives it room at once for about so many. Growing item by item
// would leave garbage several times the size, when a crowd has just joined.
func roomFor[T any](list []T, count int) []T {
	if cap(list) < count {
		return make([]T, 0, count+count/2)
	}
	return list[:0]
}

// indexBits returns how many it takes to name one of the records.
func (s *snapshot) indexBits() int { return bits.Len(uint(max(len(s.records), 1) - 1)) }
