//go:build chipmunk && cgo

package chipmunk

// #include "glue.h"
import "C"

import (
	"cmp"
	"runtime"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

func notes(list *C.Notes) []C.Note { return unsafe.Slice(list.items, list.count) }

// takeContacts turns what Chipmunk said of segments into events between shapes.
func (s *scene) takeContacts() {
	defer runtime.KeepAlive(s)
	s.events = s.events[:0]
	// Beginnings go first, so that a touch that passes from one segment to the next never ends.
	for _, began := range [2]bool{true, false} {
		for _, note := range notes(&s.c.contacts) {
			if bool(note.began) != began {
				continue
			}
			contact := physics.Contact{
				A: physics.Key(note.a), B: physics.Key(note.b),
				ShapeA: int(note.shapeA), ShapeB: int(note.shapeB), Sensor: bool(note.sensor),
			}
			count := s.touching[contact]
			switch {
			case began:
				s.touching[contact] = count + 1
			case count > 1:
				s.touching[contact] = count - 1
			default:
				delete(s.touching, contact)
			}
			if contact.Began = began; began && count == 0 || !began && count == 1 {
				s.events = append(s.events, contact)
			}
		}
	}
	s.c.contacts.count = 0
}

func (s *scene) AppendContacts(dst []physics.Contact) []physics.Contact {
	slices.SortStableFunc(s.events, func(a, b physics.Contact) int {
		return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B), a.ShapeA-b.ShapeA, a.ShapeB-b.ShapeB)
	})
	return append(dst, s.events...)
}

// appendFound appends the keys from the last query, in order and once each.
func (s *scene) appendFound(dst []physics.Key) []physics.Key {
	defer runtime.KeepAlive(s)
	start := len(dst)
	for _, note := range notes(&s.c.found) {
		if key := physics.Key(note.a); s.keys[key] {
			dst = append(dst, key)
		}
	}
	slices.Sort(dst[start:])
	return dst[:start+len(slices.Compact(dst[start:]))]
}

func (s *scene) AppendMoving(dst []physics.Key) []physics.Key {
	C.orreryFindMoving(s.c)
	return s.appendFound(dst)
}

func bounds(low, high mgl64.Vec2) C.cpBB {
	return C.cpBB{l: C.cpFloat(low[0]), b: C.cpFloat(low[1]), r: C.cpFloat(high[0]), t: C.cpFloat(high[1])}
}

func (s *scene) AppendAtPoint(dst []physics.Key, point mgl64.Vec2, mask physics.Category) []physics.Key {
	if !valid(point) {
		return dst
	}
	C.orreryFind(s.c, bounds(point, point), true, C.uint32_t(mask))
	return s.appendFound(dst)
}

func (s *scene) AppendInBox(dst []physics.Key, low, high mgl64.Vec2, mask physics.Category) []physics.Key {
	if !(low[0] <= high[0] && low[1] <= high[1]) {
		return dst
	}
	C.orreryFind(s.c, bounds(low, high), false, C.uint32_t(mask))
	return s.appendFound(dst)
}

func (s *scene) Raycast(from, to mgl64.Vec2, mask physics.Category) (physics.Hit, bool) {
	defer runtime.KeepAlive(s)
	if !valid(from) || !valid(to) || from == to {
		return physics.Hit{}, false
	}
	hit := C.orreryRaycast(s.c, vect(from), vect(to), C.uint32_t(mask))
	if hit.key == 0 {
		return physics.Hit{}, false
	}
	fraction := float64(hit.fraction)
	return physics.Hit{
		Body: physics.Key(hit.key), Shape: int(hit.shape), Fraction: fraction,
		Point: from.Add(to.Sub(from).Mul(fraction)), Normal: vec(hit.normal),
	}, true
}
