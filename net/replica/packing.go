package replica

import (
	"errors"
	"fmt"
)

// record writes how some words differ from a base of some age:
//
//   - if the base has a motion, whether anything else differs, and unless nothing does:
//   - by how many words they are longer than the base;
//   - after a set bit each, the words that differ: how many to pass over, and the difference. A clear bit ends them.
//
// Where both have a motion in the same place, the words before it and those after it are two such lists, and it comes last.
func (w *bitWriter) record(words, base []uint64, age uint32, exact bool) {
	at := motionOfBase(base, age, exact)
	if at >= 0 {
		plain := onlyMoved(words, base)
		w.flag(!plain)
		if plain {
			w.motion(words, base, age)
			return
		}
	}
	w.number(zigzag(uint64(len(words) - len(base))))
	if at < 0 || len(words) != len(base) {
		w.differences(words, base)
		return
	}
	w.differences(words[:at], base[:at])
	w.differences(words[at+motionWords:], base[at+motionWords:])
	w.motion(words, base, age)
}

// motionOfBase is motionIn, but -1 for a base that is exact or is another entity's.
func motionOfBase(base []uint64, age uint32, exact bool) int {
	if exact || age == 0 {
		return -1
	}
	return motionIn(base)
}

var errBeyond = errors.New("a change is beyond the last word")

// appendRecord undoes bitWriter.record.
func (r *bitReader) appendRecord(dst, base []uint64, age uint32, exact bool) ([]uint64, error) {
	at, start := motionOfBase(base, age, exact), len(dst)
	if at >= 0 && !r.flag() {
		dst = append(dst, base...)
		r.addMotion(dst[start:], age)
		return dst, nil
	}
	length := uint64(len(base)) + unzigzag(r.number())
	if length > maxWords {
		return dst, fmt.Errorf("it has over %d words", maxWords)
	}
	dst = append(dst, make([]uint64, length)...)
	words := dst[start:]
	copy(words, base)
	if at < 0 || len(words) != len(base) {
		if !r.addDifferences(words) {
			return dst, errBeyond
		}
		return dst, nil
	}
	if !r.addDifferences(words[:at]) || !r.addDifferences(words[at+motionWords:]) {
		return dst, errBeyond
	}
	r.addMotion(words, age)
	return dst, nil
}
