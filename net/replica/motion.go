package replica

import (
	"math/bits"
	"slices"
)

// Most records in a snapshot are coarse, and differ from their base only in their motion, by little. So where the two are
// as long, those six words of the tail are written apart, in a code that is short for small numbers.
const (
	motionWord  = 2 // the first, within a Coarse's words: the position and the angle, and then their rates
	motionWords = 6
)

// motionAt returns where the record's motion is, or -1 if it is not written apart. For a record that
// does not end in a Coarse these are some other words, which does no harm.
func (r *Record) motionAt(base []uint64) int {
	if r.Exact || len(base) < CoarseWords || len(r.Words) != len(base) {
		return -1
	}
	return len(base) - CoarseWords + motionWord
}

// lead returns the steps by which a body that is under way has likely moved along an axis since a base of some age.
// It goes by the mean of the two velocities, at the usual 20 snapshots a second. The two sides need only agree on it.
func lead(before, now uint64, age uint32) uint64 {
	const (
		rate    = 20
		slowest = 1 << velocityBits / 8 // below this a velocity is mostly trembling
	)
	sum := int64(before + now)
	if -2*slowest < sum && sum < 2*slowest {
		return 0
	}
	return uint64(sum << (positionBits - velocityBits) * int64(age) / (2 * rate))
}

// motion writes a record whose motion is at an index.
func (w *bitWriter) motion(words, base []uint64, at int, age uint32) {
	end := at + motionWords
	plain := slices.Equal(words[:at], base[:at]) && slices.Equal(words[end:], base[end:])
	w.flag(!plain)
	if !plain {
		w.differences(words[:at], base[:at])
		w.differences(words[end:], base[end:])
	}
	now, before := (*[motionWords]uint64)(words[at:]), (*[motionWords]uint64)(base[at:])
	for i := range now {
		difference := now[i] - before[i]
		if i < 2 {
			difference -= lead(before[3+i], now[3+i], age)
		}
		w.small(zigzag(difference))
	}
}

// addMotion undoes bitWriter.motion, in place of the base. It reports whether all changes were within that.
func (r *bitReader) addMotion(words []uint64, at int, age uint32) bool {
	if r.flag() {
		within := r.addDifferences(words[:at]) && r.addDifferences(words[at+motionWords:])
		if !within {
			return false
		}
	}
	now := (*[motionWords]uint64)(words[at:])
	before := *now
	for i := range now {
		now[i] += unzigzag(r.small())
	}
	for i := range 2 {
		now[i] += lead(before[3+i], now[3+i], age)
	}
	return true
}

// small writes how many bits a number has, as a count, and then those below its top one.
func (w *bitWriter) small(value uint64) {
	length := bits.Len64(value)
	code, size := countCode(uint64(length) + 1)
	below := max(length-1, 0)
	if size+below > maxWrite {
		w.write(code, size)
		w.writeLong(value, below)
		return
	}
	w.write(code|value<<size, size+below)
}

func (r *bitReader) small() uint64 {
	length := min(r.count()-1, 64)
	if length == 0 {
		return 0
	}
	return 1<<(length-1) | r.read(length-1)
}
