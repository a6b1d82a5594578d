package codec

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// MisfitError is a value that its place cannot hold. It matches ErrMalformed.
type MisfitError struct {
	Path  string // as in "Bag[2].Count", with today's names; empty for the whole value
	Value string
	Type  reflect.Type
}

func (e *MisfitError) Error() string {
	place := cmp.Or(e.Path, "it")
	if e.Value == "NaN" || strings.HasSuffix(e.Value, "Inf") {
		return fmt.Sprintf("%s is %s, which is not a finite number", place, e.Value)
	}
	return fmt.Sprintf("%s holds %s, which does not fit its type, %s", place, e.Value, e.Type)
}

// Unwrap returns ErrMalformed.
func (e *MisfitError) Unwrap() error { return ErrMalformed }

// refuse stops reading at a value that does not fit, unless the reader is lenient or has already stopped.
func (s *stream) refuse(value string, t reflect.Type) {
	if !s.lenient && !s.bad {
		s.bad = true
		s.misfit = &MisfitError{Value: value, Type: t}
	}
}

// within puts one more step at the front of a misfit's path, on the way out from it.
func (s *stream) within(step string) {
	if s.misfit != nil {
		s.misfit.Path = step + s.misfit.Path
	}
}

func (s *stream) err() error {
	if s.misfit == nil {
		return ErrMalformed
	}
	s.misfit.Path = strings.TrimPrefix(s.misfit.Path, ".")
	return s.misfit
}

// couldHold finds a false count before anything is allocated for it, since each element takes some input.
func (s *stream) couldHold(count uint64) bool { return count <= uint64(len(s.bytes)+len(s.words)) }

// read fills v, or passes over a value if v is the zero Value.
func (s *stream) read(n *node, v reflect.Value) {
	if n.skip {
		v = reflect.Value{}
	}
	if n.leaves != nil && v.CanAddr() && s.readLeaves(n.leaves, unsafe.Pointer(v.UnsafeAddr())) {
		return
	}
	if n.boxed && v.IsValid() {
		v = renew(v)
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
	case Map:
		s.readMap(n, v)
	case Struct:
		s.readStruct(n, v)
	default:
		s.readNumber(n, v)
	}
}

// renew points a pointer at a new zero value, and returns that.
func renew(pointer reflect.Value) reflect.Value {
	pointer.Set(reflect.New(pointer.Type().Elem()))
	return pointer.Elem()
}

func (s *stream) readNumber(n *node, v reflect.Value) {
	number := s.take()
	if !v.IsValid() {
		return
	}
	var fits bool
	if n.convert {
		fits = s.convertNumber(n.form, v, number)
	} else {
		fits = s.setNumber(n.form, v, number)
	}
	if !fits {
		s.refuse(s.numberText(n.form, number), v.Type())
	}
}

func (s *stream) readStruct(n *node, v reflect.Value) {
	for i := range n.inner {
		inner := &n.inner[i]
		var field reflect.Value
		if v.IsValid() && !inner.skip {
			field = v.Field(inner.field)
		}
		s.read(inner, field)
		if !s.bad {
			continue
		}
		if field.IsValid() {
			s.within("." + v.Type().Field(inner.field).Name)
		}
		return
	}
}

func (s *stream) readOption(n *node, v reflect.Value) {
	present := s.take() != 0
	if !present {
		if v.IsValid() {
			v.SetZero()
		}
		return
	}
	if v.IsValid() && !n.convert {
		v = renew(v)
	}
	s.read(&n.inner[0], v)
}

func (s *stream) readRun(n *node, v reflect.Value) {
	count := uint64(n.length)
	if n.form == List {
		count = s.take()
	}
	if !s.couldHold(count) {
		s.bad = true
		return
	}
	if n.form == List && v.Kind() == reflect.Array {
		v.SetZero()
		if int(count) > v.Len() {
			s.refuse(fmt.Sprint(count, " elements"), v.Type())
		}
	}
	growing := v.Kind() == reflect.Slice
	if growing {
		v.SetZero()
		v.Grow(min(int(count), 1+1<<16/int(max(v.Type().Elem().Size(), 1))))
	}
	first := 0
	if leaves := n.inner[0].leaves; growing && leaves != nil {
		elements, size := v.UnsafePointer(), v.Type().Elem().Size()
		for room := min(int(count), v.Cap()); first < room && s.readLeaves(leaves, unsafe.Add(elements, uintptr(first)*size)); {
			first++
		}
		v.SetLen(first)
	}
	for i := first; i < int(count) && !s.bad; i++ {
		if growing {
			v.Grow(1)
			v.SetLen(i + 1)
		}
		var elem reflect.Value
		if v.IsValid() && i < v.Len() {
			elem = v.Index(i)
		}
		s.read(&n.inner[0], elem)
		if s.bad {
			s.within(fmt.Sprintf("[%d]", i))
		}
	}
}
