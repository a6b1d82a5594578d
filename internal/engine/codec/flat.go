package codec

import (
	"math"
	"reflect"
	"unsafe"
)

// Inputs and components are written and read many times in a tick, and most are only numbers and flags.
// Those have a short cut past reflection, with the same result: a list of where each number lies.

// maxLeaves keeps that list short. The parts of a larger value have their own.
const maxLeaves = 64

// leaf is one number or flag of a value.
type leaf struct {
	offset uintptr
	kind   reflect.Kind // one with a size in its name, or Bool
}

// sized gives the kinds of int and uint as this machine has them.
func sized(t reflect.Type) reflect.Kind {
	switch wide := t.Size() == 8; {
	case t.Kind() == reflect.Int && wide:
		return reflect.Int64
	case t.Kind() == reflect.Int:
		return reflect.Int32
	case (t.Kind() == reflect.Uint || t.Kind() == reflect.Uintptr) && wide:
		return reflect.Uint64
	case t.Kind() == reflect.Uint || t.Kind() == reflect.Uintptr:
		return reflect.Uint32
	}
	return t.Kind()
}

// flatten returns the leaves of a node whose inner nodes have theirs, or nil if it needs reflection.
func flatten(n *node, t reflect.Type) (leaves []leaf) {
	add := func(inner *node, offset uintptr) bool {
		for _, l := range inner.leaves {
			leaves = append(leaves, leaf{offset + l.offset, l.kind})
		}
		return inner.leaves != nil && len(leaves) <= maxLeaves
	}
	if n.boxed || n.convert {
		return nil
	}
	switch n.form {
	case Bool, Int, Uint, Float:
		return []leaf{{0, sized(t)}}
	case Array:
		for i := range n.length {
			if i >= t.Len() || !add(&n.inner[0], uintptr(i)*t.Elem().Size()) {
				return nil
			}
		}
	case Struct:
		for i := range n.inner {
			if inner := &n.inner[i]; inner.skip || !add(inner, t.Field(inner.field).Offset) {
				return nil
			}
		}
	default:
	}
	return leaves
}

func (s *stream) writeLeaves(leaves []leaf, value unsafe.Pointer) {
	for _, l := range leaves {
		var number uint64
		switch at := unsafe.Add(value, l.offset); l.kind {
		case reflect.Bool, reflect.Uint8:
			number = uint64(*(*uint8)(at))
		case reflect.Uint16:
			number = uint64(*(*uint16)(at))
		case reflect.Uint32:
			number = uint64(*(*uint32)(at))
		case reflect.Uint64:
			number = *(*uint64)(at)
		case reflect.Int8:
			number = zigzag(int64(*(*int8)(at)))
		case reflect.Int16:
			number = zigzag(int64(*(*int16)(at)))
		case reflect.Int32:
			number = zigzag(int64(*(*int32)(at)))
		case reflect.Int64:
			number = zigzag(*(*int64)(at))
		case reflect.Float32:
			number = s.floatOrder(math.Float64bits(float64(*(*float32)(at))))
		default:
			number = s.floatOrder(math.Float64bits(*(*float64)(at)))
		}
		s.put(number)
	}
}

// readLeaves reports whether every number was there and fitted. If not, the stream is as it was, for reflection to find the fault.
func (s *stream) readLeaves(leaves []leaf, value unsafe.Pointer) bool {
	bytes, words, bad := s.bytes, s.words, s.bad
	for _, l := range leaves {
		number := s.take()
		if s.bad || !s.setLeaf(l.kind, unsafe.Add(value, l.offset), number) {
			s.bytes, s.words = bytes, words
			s.bad = bad
			return false
		}
	}
	return true
}

func (s *stream) setLeaf(kind reflect.Kind, at unsafe.Pointer, number uint64) (fits bool) {
	switch kind {
	case reflect.Bool:
		return number <= 1 && store[uint8](at, number)
	case reflect.Uint8:
		return store[uint8](at, number)
	case reflect.Uint16:
		return store[uint16](at, number)
	case reflect.Uint32:
		return store[uint32](at, number)
	case reflect.Uint64:
		return store[uint64](at, number)
	case reflect.Int8:
		return store[int8](at, signed(number))
	case reflect.Int16:
		return store[int16](at, signed(number))
	case reflect.Int32:
		return store[int32](at, signed(number))
	case reflect.Int64:
		return store[int64](at, signed(number))
	case reflect.Float32:
		fraction := math.Float64frombits(s.floatOrder(number))
		return isFinite(fraction) && store[float32](at, fraction)
	default:
		fraction := math.Float64frombits(s.floatOrder(number))
		return isFinite(fraction) && store[float64](at, fraction)
	}
}

type anyNumber interface {
	uint8 | uint16 | uint32 | uint64 | int8 | int16 | int32 | int64 | float32 | float64
}

// store puts a number in a place of type T, if that holds it exactly.
func store[T, From anyNumber](at unsafe.Pointer, number From) (fits bool) {
	fits = From(T(number)) == number
	if fits {
		*(*T)(at) = T(number)
	}
	return fits
}
