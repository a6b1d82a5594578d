package replica

import (
	"math/bits"
	"slices"
)

// A snapshot is its sequence number and then its records, which two clear bits end. A record is:
//
//   - the place of its base: a set bit and how far that follows the place of the record before, or else a clear bit, a set one, the age and the index;
//   - with an age of zero, whether it is exact, and whether the record before stands in for a base;
//   - and then its words, as bitWriter.record has them.

// snapshot is the records that one datagram carried.
type snapshot struct {
	sequence uint32
	records  []Record
	words    []uint64 // the memory of those records that do not share theirs
}

// place is where a record's base is: at an index in the snapshot of some age. With an age of zero it has none, and the index is its id.
type place struct {
	age   uint32
	index uint64
}

// rank orders places by age and then by index, with those that have no base last.
func (p place) rank() uint64 { return uint64((p.age-1)%remembered)<<32 | p.index }

// placeAt undoes rank.
func placeAt(rank uint64) place { return place{uint32(rank>>32+1) % remembered, uint64(uint32(rank))} }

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

// alike returns the words of the last record, if that is of one form. Things that wake together are mostly of a kind, and near each other.
func (s *snapshot) alike(exact bool) []uint64 {
	if last := len(s.records) - 1; last >= 0 && s.records[last].Exact == exact {
		return s.records[last].Words
	}
	return nil
}

// indexBits returns how many it takes to name one of the records.
func (s *snapshot) indexBits() int { return bits.Len(uint(max(len(s.records), 1) - 1)) }
