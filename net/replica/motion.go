package replica

import (
	"math/bits"
	"slices"
)

// Most records in a snapshot are coarse, and differ from their base only in their motion, by little. So where the two are
// as long, those six words of the tail are written apart, in a code that is short for likely numbers.
const (
	motionWord  = 2 // the first, within a Coarse's words: the position and the angle, and then their rates
	motionWords = 2 * axes
	axes        = 3
	turning     = 2 // the axis of the angle

	// usualRateBits is what a change of velocity takes, of about 1 m/s, when a body walks or is knocked.
	usualRateBits = 9
	// farMiss is how many zeros say that a number's length follows in full.
	farMiss = 10
)

// motionIn returns where a coarse record's motion is, or -1 if the record is too short for one. For a record that
// does not end in a Coarse these are some other words, which does no harm.
func motionIn(words []uint64) int {
	if len(words) < CoarseWords {
		return -1
	}
	return len(words) - CoarseWords + motionWord
}

// onlyMoved reports whether two coarse records are the same but for their motion.
func onlyMoved(words, base []uint64) bool {
	at := motionIn(base)
	return at >= 0 && len(words) == len(base) && slices.Equal(words[:at], base[:at]) && slices.Equal(words[at+motionWords:], base[at+motionWords:])
}

// lead returns the steps by which a body that is under way has likely moved along an axis since a base of some age, in which
// it had another rate. It goes by the mean of the two, at the usual 20 snapshots a second. The two sides need only agree on it.
func lead(words []uint64, axis int, before uint64, age uint32) uint64 {
	const (
		snapshots = 20
		slowest   = 32 // steps, below which a rate is mostly trembling
	)
	at := motionIn(words)
	sum := int64(before + words[at+axes+axis])
	if -2*slowest < sum && sum < 2*slowest {
		return 0
	}
	finer := uint64(positionBits - velocityBits)
	if axis == turning {
		finer = positionBits - spinBits + words[at-1]>>8
	}
	return uint64(sum << finer * int64(age) / (2 * snapshots))
}

// motion writes how a record's motion differs from that of a base of the same length.
func (w *bitWriter) motion(words, base []uint64, age uint32) {
	at := motionIn(words)
	now, before := (*[motionWords]uint64)(words[at:]), (*[motionWords]uint64)(base[at:])
	for axis := range axes {
		rate := zigzag(now[axes+axis] - before[axes+axis])
		place := zigzag(now[axis] - before[axis] - lead(words, axis, before[axes+axis], age))
		w.flag(rate != 0)
		if rate != 0 {
			w.near(rate, usualRateBits)
		} else {
			w.flag(place != 0)
		}
		if rate != 0 || place != 0 {
			w.near(place, placeBits(rate, age))
		}
	}
}

// placeBits returns how many bits a place is likely to be off by, after some snapshots in which its rate has changed by so much.
func placeBits(rate uint64, age uint32) int {
	const steady = 3 // as from rounding alone
	if rate == 0 {
		return steady
	}
	return max(bits.Len64(rate)+bits.Len32(age)-2, 1)
}

// addMotion undoes bitWriter.motion, in place of the base.
func (r *bitReader) addMotion(words []uint64, age uint32) {
	now := (*[motionWords]uint64)(words[motionIn(words):])
	for axis := range axes {
		before := now[axes+axis]
		var rate uint64
		changes := r.flag()
		if changes {
			rate = r.near(usualRateBits)
			now[axes+axis] += unzigzag(rate)
		}
		if changes || r.flag() {
			now[axis] += unzigzag(r.near(placeBits(rate, age)))
		}
		now[axis] += lead(words, axis, before, age)
	}
}

// near writes a number that is likely to have about so many bits. By how many it misses that is in a Rice code:
// a zero for each two, a one, and whether there is one more. Then come its bits below the top one.
func (w *bitWriter) near(value uint64, likely int) {
	length := bits.Len64(value)
	miss := zigzag(uint64(length - likely))
	below := max(length-1, 0)
	if miss/2 >= farMiss {
		w.write(uint64(length)<<farMiss, farMiss+7)
		w.writeLong(value, below)
		return
	}
	code, size := (1|miss%2<<1)<<(miss/2), int(miss/2)+2
	if size+below > maxWrite {
		w.write(code, size)
		w.writeLong(value, below)
		return
	}
	w.write(code|value<<size, size+below)
}

func (r *bitReader) near(likely int) uint64 {
	next := r.peek()
	zeros := bits.TrailingZeros64(next | 1<<farMiss)
	var length int
	if zeros == farMiss {
		length = int(next >> farMiss & (1<<7 - 1))
		r.skip(farMiss + 7)
	} else {
		length = likely + int(unzigzag(uint64(2*zeros)+next>>(zeros+1)&1))
		r.skip(zeros + 2)
	}
	if length <= 0 {
		return 0
	}
	below := min(length, 64) - 1
	return 1<<below | r.read(below)
}
