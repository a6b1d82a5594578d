package codec

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"reflect"
	"slices"
)

// stream is what has been written, or what is left to read. After a fault it reads zeros.
type stream struct {
	bytes                []byte
	words                []uint64
	inWords, finite, bad bool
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

func (s *stream) putFlag(set bool) {
	if set {
		s.put(1)
	} else {
		s.put(0)
	}
}

func (s *stream) putBytes(data []byte) {
	s.put(uint64(len(data)))
	if !s.inWords {
		s.makeRoom(len(data))
		s.bytes = append(s.bytes, data...)
		return
	}
	for len(data) > 0 {
		var word [8]byte
		data = data[copy(word[:], data):]
		s.put(binary.LittleEndian.Uint64(word[:]))
	}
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
	switch n.form {
	case Bool:
		s.putFlag(v.Bool())
	case Int:
		s.put(uint64(v.Int()<<1 ^ v.Int()>>63))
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
	case Struct:
		for i := range n.inner {
			s.write(&n.inner[i], v.Field(n.inner[i].field))
		}
	}
}

// read fills v, or passes over a value if v is the zero Value.
func (s *stream) read(n *node, v reflect.Value) {
	if n.skip {
		v = reflect.Value{}
	}
	switch n.form {
	case Bytes:
		data := s.takeBytes()
		if v.Kind() == reflect.String {
			v.SetString(string(data))
		} else if v.IsValid() {
			v.SetBytes(data)
		}
	case Option:
		s.readOption(n, v)
	case Array, List:
		s.readRun(n, v)
	case Struct:
		for i := range n.inner {
			var field reflect.Value
			if v.IsValid() && !n.inner[i].skip {
				field = v.Field(n.inner[i].field)
			}
			s.read(&n.inner[i], field)
		}
	default:
		number := s.take()
		if v.IsValid() && !s.set(n.form, v, number) {
			s.bad = true
		}
	}
}

func (s *stream) set(form Form, v reflect.Value, number uint64) (fits bool) {
	switch form {
	case Bool:
		v.SetBool(number != 0)
		return number <= 1
	case Int:
		signed := int64(number>>1) ^ -int64(number&1)
		v.SetInt(signed)
		return v.Int() == signed
	case Uint:
		v.SetUint(number)
		return v.Uint() == number
	default:
		v.SetFloat(math.Float64frombits(s.floatOrder(number)))
		return !s.finite || math.Abs(v.Float()) <= math.MaxFloat64
	}
}

func (s *stream) readOption(n *node, v reflect.Value) {
	present := s.take() != 0
	if v.IsValid() {
		v.SetZero()
	}
	if !present {
		return
	}
	if v.IsValid() {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	s.read(&n.inner[0], v)
}

func (s *stream) readRun(n *node, v reflect.Value) {
	count := uint64(n.length)
	if n.form == List {
		count = s.take()
	}
	// Each element takes some input, so a false count is found before anything is allocated for it.
	if count > uint64(len(s.bytes)+len(s.words)) {
		s.bad = true
		return
	}
	growing := v.Kind() == reflect.Slice
	if growing {
		v.SetZero()
		v.Grow(min(int(count), 1+1<<16/int(max(v.Type().Elem().Size(), 1))))
	}
	for i := 0; i < int(count) && !s.bad; i++ {
		if growing {
			v.Grow(1)
			v.SetLen(i + 1)
		}
		var elem reflect.Value
		if v.IsValid() && i < v.Len() {
			elem = v.Index(i)
		}
		s.read(&n.inner[0], elem)
	}
}
