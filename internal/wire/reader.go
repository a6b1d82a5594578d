package wire

import (
	"encoding/binary"
	"errors"
	"math"
)

// maxTick is 500 years at 60 ticks a second, and still exact as a float64 with a fraction.
const maxTick = 1 << 40

var errMalformed = errors.New("the message is cut short or out of range")

// reader takes values off the front of a message. After a fault it gives zeros.
type reader struct {
	data []byte
	bad  bool
}

func (r *reader) upTo(most uint64) uint64 {
	value, size := binary.Uvarint(r.data)
	if size <= 0 || value > most || r.bad {
		r.bad = true
		return 0
	}
	r.data = r.data[size:]
	return value
}

func (r *reader) uint32() uint32 { return uint32(r.upTo(math.MaxUint32)) }

func (r *reader) signed() int64 {
	zigzag := r.upTo(math.MaxUint64)
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// bytes returns a slice of the message, not a copy.
func (r *reader) bytes(most int) []byte {
	size := int(r.upTo(uint64(most)))
	if size > len(r.data) {
		r.bad = true
		return nil
	}
	taken := r.data[:size]
	r.data = r.data[size:]
	return taken
}

func (r *reader) err() error {
	if r.bad {
		return errMalformed
	}
	return nil
}

func appendNumbers(dst []byte, values ...uint64) []byte {
	for _, value := range values {
		dst = binary.AppendUvarint(dst, value)
	}
	return dst
}

func appendBytes[T string | []byte](dst []byte, data T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(data))), data...)
}
