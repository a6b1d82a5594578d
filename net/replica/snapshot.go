package replica

import "math/bits"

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
}

func (s *snapshot) reset(sequence uint32) {
	clear(s.records)
	s.sequence, s.records = sequence, s.records[:0]
}

// indexBits returns how many it takes to name one of the records.
func (s *snapshot) indexBits() int { return bits.Len(uint(max(len(s.records), 1) - 1)) }
