package codec

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"
)

// stream is what has been written, or what is left to read. After a fault it reads zeros.
type stream struct {
	rules
	bytes   []byte
	words   []uint64
	inWords bool
	bad     bool
	misfit  *MisfitError // the fault, if it is one
}

func (s *stream) put(number uint64) {
	if s.inWords {
		s.words = append(s.words, number)
	} else {
		s.makeRoom(binary.MaxVarintLen64)
		s.bytes = binary.AppendUvarint(s.bytes, number)
	}
}

// makeRoom doubles a large buffer. Append would add a quarter, and so leave five times its size as garbage.
func (s *stream) makeRoom(size int) {
	if len(s.bytes) > 1024 && cap(s.bytes)-len(s.bytes) < size {
		s.bytes = slices.Grow(s.bytes, len(s.bytes)+size)
	}
}

func (s *stream) take() (number uint64) {
	if s.inWords && len(s.words) > 0 {
		number, s.words = s.words[0], s.words[1:]
		return number
	}
	number, size := binary.Uvarint(s.bytes)
	if size <= 0 {
		s.bad = true
		return 0
	}
	s.bytes = s.bytes[size:]
	return number
}

// floatOrder puts the zeros of a round number at the top, where a varint drops them.
func (s *stream) floatOrder(number uint64) uint64 {
	if s.inWords {
		return number
	}
	return bits.ReverseBytes64(number)
}

func (s *stream) putFlag(set bool) { s.put(flagNumber(set)) }

func (s *stream) putBytes(data []byte) {
	s.put(uint64(len(data)))
	if !s.inWords {
		s.makeRoom(len(data))
		s.bytes = append(s.bytes, data...)
		return
	}
	words := slices.Grow(s.words, (len(data)+7)/8)
	for ; len(data) >= 8; data = data[8:] {
		words = append(words, binary.LittleEndian.Uint64(data))
	}
	if len(data) > 0 {
		var last [8]byte
		copy(last[:], data)
		words = append(words, binary.LittleEndian.Uint64(last[:]))
	}
	s.words = words
}

func (s *stream) takeBytes() (data []byte) {
	size := s.take()
	switch {
	case size > uint64(len(s.bytes)+8*len(s.words)):
		s.bad = true
		return nil
	case size == 0:
		return nil
	case !s.inWords:
		data, s.bytes = bytes.Clone(s.bytes[:size]), s.bytes[size:]
		return data
	}
	for uint64(len(data)) < size {
		data = binary.LittleEndian.AppendUint64(data, s.take())
	}
	return data[:size]
}

func (s *stream) write(n *node, v reflect.Value) {
	if n.leaves != nil && v.CanAddr() {
		s.writeLeaves(n.leaves, unsafe.Pointer(v.UnsafeAddr()))
		return
	}
	switch n.form {
	case Bool:
		s.putFlag(v.Bool())
	case Int:
		s.put(zigzag(v.Int()))
	case Uint:
		s.put(v.Uint())
	case Float:
		s.put(s.floatOrder(math.Float64bits(v.Float())))
	case Bytes:
		if v.Kind() == reflect.String {
			s.putBytes([]byte(v.String()))
		} else {
			s.putBytes(v.Bytes())
		}
	case Option:
		s.putFlag(!v.IsNil())
		if !v.IsNil() {
			s.write(&n.inner[0], v.Elem())
		}
	case Array, List:
		if n.form == List {
			s.put(uint64(v.Len()))
		}
		for i := range v.Len() {
			s.write(&n.inner[0], v.Index(i))
		}
	case Map:
		s.writeMap(n, v)
	case Struct:
		for i := range n.inner {
			s.write(&n.inner[i], v.Field(n.inner[i].field))
		}
	}
}
