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
	b := s.body(id)
	if err := b.checkIndex(index); err != nil {
		return err
	}
	return s.reshape(b, slices.Replace(slices.Clone(b.def.Shapes), index, index+1, shape), index, index, b.def.Mass == 0)
}

func (s *scene) AddShape(id physics.BodyID, shape physics.Shape) error {
	b := s.body(id)
	return s.reshape(b, append(slices.Clone(b.def.Shapes), shape), len(b.def.Shapes), len(b.def.Shapes), true)
}

func (s *scene) RemoveShape(id physics.BodyID, index int) error {
	b := s.body(id)
	if err := b.checkIndex(index); err != nil {
		return err
	}
	return s.reshape(b, slices.Delete(slices.Clone(b.def.Shapes), index, index+1), index, len(b.def.Shapes)-1, true)
}

// reshape gives a body other shapes, which differ from its own from the first index to the last.
func (s *scene) reshape(b *body, shapes []physics.Shape, first, last int, weighs bool) error {
	defer runtime.KeepAlive(s)
	def := b.def
	def.Shapes = shapes
	if err := def.Validate(); err != nil {
		return fmt.Errorf("physics: %w", err)
	}
	if err := checkShapes(def.Key, shapes); err != nil {
		return err
	}
	C.orreryRemoveShapes(s.c, b.c, C.int(first), C.int(last))
	b.def = def
	if weighs {
		b.weigh(stateOf(&b.c.body))
	}
	for i := first; i <= last && i < len(shapes); i++ {
		s.addShape(b, i)
	}
	return nil
}
