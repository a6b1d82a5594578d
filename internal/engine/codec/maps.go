package codec

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// canBeKey reports whether two values of a type are equal exactly when their bytes are.
// That rules out fractions, for NaN and the two zeros, and pointers.
func canBeKey(t reflect.Type) bool {
	switch formOf(t) {
	case Bool, Int, Uint, Bytes:
		return true
	case Array:
		return canBeKey(t.Elem())
	case Struct:
		for field := range t.Fields() {
			if field.Tag.Get("sim") == "-" || !canBeKey(field.Type) {
				return false
			}
		}
		return true
	default:
		return false
	}
}

// SortedKeys returns a map's keys in the order in which they are written.
func SortedKeys(m reflect.Value) []reflect.Value {
	keys := m.MapKeys()
	slices.SortFunc(keys, compareKeys)
	return keys
}

func compareKeys(a, b reflect.Value) int {
	order := 0
	switch formOf(a.Type()) {
	case Bool:
		order = cmp.Compare(flagNumber(a.Bool()), flagNumber(b.Bool()))
	case Int:
		order = cmp.Compare(a.Int(), b.Int())
	case Uint:
		order = cmp.Compare(a.Uint(), b.Uint())
	case Bytes:
		order = cmp.Compare(a.String(), b.String())
	case Array:
		for i := 0; i < a.Len() && order == 0; i++ {
			order = compareKeys(a.Index(i), b.Index(i))
		}
	case Struct:
		for i := 0; i < a.NumField() && order == 0; i++ {
			order = compareKeys(a.Field(i), b.Field(i))
		}
	default:
	}
	return order
}

// writeMap tells a nil map, which is 0, from an empty one, which is 1: a rule can write only to the second.
func (s *stream) writeMap(n *node, v reflect.Value) {
	if v.IsNil() {
		s.put(0)
		return
	}
	s.put(uint64(v.Len()) + 1)
	for _, key := range SortedKeys(v) {
		s.write(&n.inner[1], key)
		s.write(&n.inner[0], v.MapIndex(key))
	}
}

// readMap makes a new map, since the old one may be shared with a copy of the value.
func (s *stream) readMap(n *node, v reflect.Value) {
	count := s.take()
	if v.IsValid() {
		v.SetZero()
	}
	if count == 0 {
		return
	}
	count--
	if !s.couldHold(count) {
		s.bad = true
		return
	}
	var key, elem reflect.Value
	if v.IsValid() {
		v.Set(reflect.MakeMap(v.Type()))
		key = reflect.New(v.Type().Key()).Elem()
		elem = reflect.New(v.Type().Elem()).Elem()
	}
	for range count {
		s.read(&n.inner[1], key)
		if s.bad {
			s.within("[key]")
			return
		}
		s.read(&n.inner[0], elem)
		if v.IsValid() {
			s.addEntry(v, key, elem)
		}
		if s.bad {
			return
		}
	}
}

// addEntry moves a key and its element into a map, and leaves both zero for the next entry.
func (s *stream) addEntry(m, key, elem reflect.Value) {
	if m.MapIndex(key).IsValid() {
		s.refuse("a second entry", m.Type())
	}
	if s.bad {
		s.within(fmt.Sprintf("[%#v]", key))
		return
	}
	m.SetMapIndex(key, elem)
	key.SetZero()
	elem.SetZero()
}
