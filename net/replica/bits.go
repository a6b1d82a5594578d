package replica

import (
	"encoding/binary"
	"math/bits"
)

// bitWriter appends bits to a buffer, from the lowest of each byte.
type bitWriter struct {
	buffer []byte
	length int // bits, those that were in the buffer before included
}

func (w *bitWriter) write(value uint64, count int) {
	value &= 1<<uint(count) - 1
	if used := uint(w.length) % 8; used != 0 {
		w.buffer[len(w.buffer)-1] |= byte(value << used)
		value >>= 8 - used
	}
	w.length += count
	w.buffer = binary.LittleEndian.AppendUint64(w.buffer, value)[:uint(w.length+7)/8]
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
	if below <= 56-7 {
		w.write(1|uint64(below)<<1|value<<7, 7+below)
		return
	}
	w.write(1|uint64(below)<<1, 7)
	w.write(value, below)
}

// differences writes the number of each word's difference from a base. It is most of a snapshot, so it gathers short ones.
func (w *bitWriter) differences(words, base []uint64) {
	const most = 56 // bits in one write
	gathered, count := uint64(0), 0
	for i, word := range words {
		value := zigzag(word - wordAt(base, i))
		code, size := uint64(0), 1
		if below := bits.Len64(value) - 1; below >= 0 {
			code, size = 1|uint64(below)<<1|(value^1<<below)<<7, 7+below
		}
		if count+size > most {
			w.write(gathered, count)
			gathered, count = 0, 0
		}
		if size > most {
			w.number(value)
		} else {
			gathered, count = gathered|code<<count, count+size
		}
	}
	w.write(gathered, count)
}

func (w *bitWriter) truncate(length int) {
	w.buffer, w.length = w.buffer[:(length+7)/8], length
	if used := length % 8; used != 0 {
		w.buffer[len(w.buffer)-1] &= 1<<used - 1
	}
}

// bitReader undoes bitWriter. Past the end it reads zeros, and sets short.
type bitReader struct {
	buffer []byte
	at     int
	short  bool
}

func (r *bitReader) read(count int) (value uint64) {
	if r.at+count > 8*len(r.buffer) {
		r.short = true
		return 0
	}
	if rest := r.buffer[r.at/8:]; len(rest) >= 8 && count <= 56 {
		value = binary.LittleEndian.Uint64(rest) >> (r.at % 8) & (1<<count - 1)
		r.at += count
		return value
	}
	for done := 0; done < count; {
		used := r.at % 8
		taken := min(8-used, count-done)
		value |= uint64(r.buffer[r.at/8]>>used) & (1<<taken - 1) << done
		done, r.at = done+taken, r.at+taken
	}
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

// zigzag maps small differences of either sign to small numbers.
func zigzag(difference uint64) uint64 { return difference<<1 ^ uint64(int64(difference)>>63) }

func unzigzag(number uint64) uint64 { return number>>1 ^ -(number & 1) }
