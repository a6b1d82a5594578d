//go:build chipmunk && cgo

package chipmunk

// #include "glue.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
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
			contact.Began = began
			if began && count == 0 || !began && count == 1 {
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
		if key := physics.Key(note.a); s.keys[key] != nil {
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
	hit := C.orreryCast(s.c, vect(from), vect(to), 0, C.uint32_t(mask))
	if hit.key == 0 {
		return physics.Hit{}, false
	}
	fraction := float64(hit.fraction)
	return physics.Hit{
		Body: physics.Key(hit.key), Shape: int(hit.shape), Fraction: fraction,
		Point: from.Add(to.Sub(from).Mul(fraction)), Normal: vec(hit.normal),
	}, true
}

func validateProbe(shape physics.Shape, from, to mgl64.Vec2, angle float64) error {
	if shape.Geometry == physics.Chain {
		return errors.New("physics: a query's shape cannot be a chain")
	}
	if err := errors.Join(shape.Validate(physics.Dynamic), physics.State{Position: from, Velocity: to, Angle: angle}.Validate()); err != nil {
		return fmt.Errorf("physics: a query's shape: %w", err)
	}
	return nil
}

func (s *scene) CastShape(shape physics.Shape, from, to mgl64.Vec2, angle float64, mask physics.Category) (physics.Hit, bool, error) {
	defer runtime.KeepAlive(s)
	if err := validateProbe(shape, from, to, angle); err != nil {
		return physics.Hit{}, false, err
	}
	if shape.Geometry != physics.Circle {
		return physics.Hit{}, false, fmt.Errorf("physics: Chipmunk2D casts only circles: %w", errors.ErrUnsupported)
	}
	centre := fmath.Rotate(shape.Points[0], angle)
	hit := C.orreryCast(s.c, vect(from.Add(centre)), vect(to.Add(centre)), C.double(shape.Radius), C.uint32_t(mask))
	if hit.key == 0 {
		return physics.Hit{}, false, nil
	}
	return physics.Hit{Body: physics.Key(hit.key), Shape: int(hit.shape), Point: vec(hit.point), Normal: vec(hit.normal), Fraction: float64(hit.fraction)}, true, nil
}

func (s *scene) AppendOverlapping(dst []physics.Key, shape physics.Shape, at mgl64.Vec2, angle float64, mask physics.Category) ([]physics.Key, error) {
	if err := validateProbe(shape, at, at, angle); err != nil {
		return dst, err
	}
	C.orreryFindOverlaps(s.c, cShape(0, shape), cPoints(shape), vect(at), C.double(angle), C.uint32_t(mask))
	return s.appendFound(dst), nil
}

func (s *scene) AppendImpacts(dst []physics.Impact) []physics.Impact {
	defer runtime.KeepAlive(s)
	start := len(dst)
	for _, i := range unsafe.Slice(s.c.impacts, s.c.impactCount) {
		impact := physics.Impact{
			A: physics.Key(i.shapes.a), B: physics.Key(i.shapes.b), ShapeA: int(i.shapes.shapeA), ShapeB: int(i.shapes.shapeB),
			Point: vec(i.point), Normal: vec(i.normal), Speed: float64(i.speed), Impulse: float64(i.impulse),
		}
		// Several segments of a chain make one impact.
		at, found := slices.BinarySearchFunc(dst[start:], impact, func(a, b physics.Impact) int {
			return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B), a.ShapeA-b.ShapeA, a.ShapeB-b.ShapeB)
		})
		if found {
			dst[start+at].Impulse += impact.Impulse
		} else if impact.Impulse > 0 {
			dst = slices.Insert(dst, start+at, impact)
		}
	}
	return dst
}
