//go:build chipmunk && cgo

package chipmunk

// #include "glue.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

func checkShapes(key physics.Key, shapes []physics.Shape) error {
	if i := slices.IndexFunc(shapes, func(s physics.Shape) bool { return s.RollingResistance > 0 }); i >= 0 {
		return fmt.Errorf("physics: body %d: shape %d: Chipmunk2D has no rolling resistance: %w", key, i, errors.ErrUnsupported)
	}
	return nil
}

func cShape(index int, shape physics.Shape) C.Shape {
	geometries := [...]C.Geometry{physics.Circle: C.CIRCLE, physics.Capsule: C.CAPSULE, physics.Polygon: C.POLYGON, physics.Chain: C.CHAIN}
	if shape.OneWay != (mgl64.Vec2{}) {
		shape.OneWay = shape.OneWay.Normalize()
	}
	return C.Shape{
		geometry: geometries[shape.Geometry], index: C.int(index), count: C.int(len(shape.Points)),
		radius: C.double(shape.Radius), friction: C.double(shape.Friction), restitution: C.double(shape.Restitution),
		belt: C.double(shape.SurfaceSpeed), oneWay: vect(shape.OneWay),
		category: C.uint32_t(max(shape.Category, 1)), ignores: C.uint32_t(shape.Ignores), sensor: C.bool(shape.Sensor),
	}
}

func cPoints(shape physics.Shape) *C.cpVect { return (*C.cpVect)(unsafe.Pointer(&shape.Points[0])) }

// addShape hands Chipmunk one of the shapes of a body's definition, whose points the body then owns.
func (s *scene) addShape(b *body, index int) {
	shape := &b.def.Shapes[index]
	shape.Points = slices.Clone(shape.Points)
	C.orreryAddShape(s.c, b.c, cShape(index, *shape), cPoints(*shape))
}

func (b *body) checkIndex(index int) error {
	if index < 0 || index >= len(b.def.Shapes) {
		return fmt.Errorf("physics: body %d has %d shapes, and no shape %d", b.def.Key, len(b.def.Shapes), index)
	}
	return nil
}

func (s *scene) SetShape(id physics.BodyID, index int, shape physics.Shape) error {
	if err := s.body(id).checkIndex(index); err != nil {
		return err
	}
	return s.replaceShapes(id, index, index+1, shape)
}

func (s *scene) AddShape(id physics.BodyID, shape physics.Shape) error {
	count := len(s.body(id).def.Shapes)
	return s.replaceShapes(id, count, count, shape)
}

func (s *scene) RemoveShape(id physics.BodyID, index int) error {
	if err := s.body(id).checkIndex(index); err != nil {
		return err
	}
	return s.replaceShapes(id, index, index+1)
}

func (s *scene) replaceShapes(id physics.BodyID, start, end int, with ...physics.Shape) error {
	structure := s.body(id).def.Structure()
	structure.Shapes = slices.Concat(structure.Shapes[:start], with, structure.Shapes[end:])
	return s.SetStructure(id, structure)
}

func (s *scene) SetStructure(id physics.BodyID, structure physics.Structure) error {
	defer runtime.KeepAlive(s)
	b := s.body(id)
	if structure.Equal(b.def.Structure()) {
		return nil
	}
	def := b.def.With(structure)
	if err := def.Validate(); err != nil {
		return fmt.Errorf("physics: %w", err)
	}
	if err := checkShapes(def.Key, def.Shapes); err != nil {
		return err
	}
	// Chipmunk's shapes know their numbers, so those after a shape that came or went are made again.
	before := b.def.Shapes
	first, last := 0, max(len(before), len(def.Shapes))-1
	for first < min(len(before), len(def.Shapes)) && before[first].Equal(&def.Shapes[first]) {
		first++
	}
	for len(before) == len(def.Shapes) && last >= first && before[last].Equal(&def.Shapes[last]) {
		last--
	}
	C.orreryRemoveShapes(s.c, b.c, C.int(first), C.int(last))
	b.def = def
	b.def.Shapes = slices.Clone(def.Shapes)
	for i := range b.def.Shapes {
		if i < first || i > last {
			b.def.Shapes[i] = before[i]
		}
	}
	b.weigh(stateOf(&b.c.body))
	for i := first; i <= last && i < len(def.Shapes); i++ {
		s.addShape(b, i)
	}
	return nil
}
