package replica

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// maxWrite is the most bits in one write.
const maxWrite = 56

// bitWriter writes bits to a buffer, from the lowest of each byte. It stores a whole word each time, so the buffer is longer than they are.
type bitWriter struct {
	buffer  []byte
	length  int    // bits, those that were in the buffer before included
	partial uint64 // those of the last byte, if that is not full
}

// newBitWriter appends to dst. Past some bytes in all it only counts.
func newBitWriter(dst []byte, limit int) bitWriter {
	size := max(limit, len(dst)) + 16
	return bitWriter{buffer: slices.Grow(dst, size-len(dst))[:size], length: 8 * len(dst)}
}

func (w *bitWriter) bytes() []byte { return w.buffer[:(w.length+7)/8] }

func (w *bitWriter) write(value uint64, count int) {
	at, used := uint(w.length)/8, uint(w.length)%8
	word := w.partial | value&(1<<(count&63)-1)<<used
	if at+8 <= uint(len(w.buffer)) {
		binary.LittleEndian.PutUint64(w.buffer[at:], word)
	}
	w.length += count
	w.partial = word >> ((used + uint(count)) & 56)
}

// writeLong is write for up to 64 bits.
func (w *bitWriter) writeLong(value uint64, count int) {
	w.write(value, count/2)
	w.write(value>>(count/2), count-count/2)
}

// countCode returns the code of a count of at least one: a zero for each of its bits below the top one, a one, and those bits.
func countCode(count uint64) (code uint64, size int) {
	below := bits.Len64(count) - 1
	return 1<<below | (count^1<<below)<<(1+below), 1 + 2*below
}

func (w *bitWriter) flag(set bool) {
	if set {
		w.write(1, 1)
	} else {
		w.write(0, 1)
	}
}

// number writes zero as one bit, and any other as its length and then its bits below the top one.
func (w *bitWriter) number(value uint64) {
	if value == 0 {
		w.write(0, 1)
		return
	}
	below := bits.Len64(value) - 1
	if below <= maxWrite-7 {
		w.write(1|uint64(below)<<1|value<<7, 7+below)
		return
	}
	w.write(1|uint64(below)<<1, 7)
	w.writeLong(value, below)
}

// A difference begins with four bits: how many it has below its top one, or else one of these.
const (
	longDifference = 14 // six more bits say how many
	highDifference = 15 // the same, for the upper half of one whose lower half is zero, as between two impulses
)

// differences writes the words that differ from a base.
func (w *bitWriter) differences(words, base []uint64) {
	next := 0
	for i, word := range words {
		difference := word - wordAt(base, i)
		if difference == 0 {
			continue
		}
		code, size := countCode(uint64(i - next + 1))
		code, size = code<<1|1, size+1
		next = i + 1

		form := uint64(longDifference)
		if uint32(difference) == 0 {
			form, difference = highDifference, uint64(int64(difference)>>32)
		}
		value := zigzag(difference)
		below := bits.Len64(value) - 1
		if form == longDifference && below < longDifference {
			w.write(code|uint64(below)<<size|value<<(size+4), size+4+below)
		} else {
			w.write(code|form<<size|uint64(below)<<(size+4), size+10)
			w.writeLong(value, below)
		}
	}
	w.write(0, 1)
}

// bitReader undoes bitWriter. Past the end it reads zeros, and sets short.
type bitReader struct {
	buffer []byte
	at     int
	short  bool
}

// peek returns at least the next maxWrite bits.
func (r *bitReader) peek() uint64 {
	rest := r.buffer[uint(r.at)/8:]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		return binary.LittleEndian.Uint64(padded[:]) >> (uint(r.at) % 8)
	}
	return binary.LittleEndian.Uint64(rest) >> (uint(r.at) % 8)
}

func (r *bitReader) skip(count int) {
	r.at += count
	if end := 8 * len(r.buffer); r.at > end {
		r.at, r.short = end, true
	}
}

func (r *bitReader) read(count int) uint64 {
	if count > maxWrite {
		low := r.read(32)
		return low | r.read(count-32)<<32
	}
	value := r.peek() & (1<<(count&63) - 1)
	r.skip(count)
	return value
}

func (r *bitReader) flag() bool { return r.read(1) != 0 }

func (r *bitReader) number() uint64 {
	if !r.flag() {
		return 0
	}
	below := int(r.read(6))
	return 1<<below | r.read(below)
}

// count undoes countCode. Past the end it gives one that is over any limit.
func (r *bitReader) count() int {
	const longest = 10 // bits below the top one
	next := r.peek()
	below := bits.TrailingZeros64(next | 1<<longest)
	r.skip(1 + 2*below)
	return 1<<below | int(next>>(1+below))&(1<<below-1)
}

// addDifferences undoes bitWriter.differences, in place of the base. It reports whether they were all within it.
func (r *bitReader) addDifferences(words []uint64) bool {
	for next := 0; r.flag(); next++ {
		next += r.count() - 1
		if next >= len(words) {
			return false
		}
		form := r.read(4)
		below := int(form)
		if form >= longDifference {
			below = int(r.read(6))
		}
		difference := unzigzag(1<<below | r.read(below))
		if form == highDifference {
			difference <<= 32
		}
		words[next] += difference
	}
	return true
}

// zigzag maps small differences of either sign to small numbers.
func zigzag(difference uint64) uint64 { return difference<<1 ^ uint64(int64(difference)>>63) }

func unzigzag(number uint64) uint64 { return number>>1 ^ -(number & 1) }
