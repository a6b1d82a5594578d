//go:build chipmunk && cgo

package chipmunk

// #include "glue.h"
import "C"

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/orrery/orrery/physics"
)

type body struct {
	c          *C.Body // nil in a free slot
	key        physics.Key
	kind       physics.Kind
	shapes     int
	generation uint32
}

func (s *scene) body(id physics.BodyID) *body {
	if int(id.Index) >= len(s.bodies) || s.bodies[id.Index].c == nil || s.bodies[id.Index].generation != id.Generation {
		panic(fmt.Sprintf("physics: body %+v is not in this scene", id))
	}
	return &s.bodies[id.Index]
}

func cState(state physics.State) C.State {
	return C.State{position: vect(state.Position), velocity: vect(state.Velocity), angle: C.double(state.Angle), spin: C.double(state.Spin)}
}

func (s *scene) Add(def physics.BodyDef) (physics.BodyID, error) {
	if err := def.Validate(); err != nil {
		return physics.BodyID{}, fmt.Errorf("physics: %w", err)
	}
	if s.keys[def.Key] {
		return physics.BodyID{}, fmt.Errorf("physics: body %d: the key is in use", def.Key)
	}
	bodyType, mass, moment := C.cpBodyType(C.CP_BODY_TYPE_STATIC), 1.0, 1.0
	switch def.Kind {
	case physics.Dynamic:
		bodyType, mass, moment = C.CP_BODY_TYPE_DYNAMIC, def.Mass, def.Moment()
	case physics.Kinematic:
		bodyType = C.CP_BODY_TYPE_KINEMATIC
	case physics.Static:
	}
	asleep := def.Kind == physics.Dynamic && def.Asleep && !def.NeverSleeps
	if asleep {
		def.State = physics.State{Position: def.Position, Angle: def.Angle}
	}
	added := C.orreryAddBody(s.c, C.uint64_t(def.Key), bodyType, C.double(mass), C.double(moment), C.bool(def.NeverSleeps), cState(def.State))
	for i, shape := range def.Shapes {
		s.addShape(added, i, shape)
	}
	if asleep {
		C.cpBodySleep(&added.body)
	}

	index := uint32(len(s.bodies))
	if last := len(s.free) - 1; last >= 0 {
		index, s.free = s.free[last], s.free[:last]
	} else {
		s.bodies = append(s.bodies, body{})
	}
	s.issued = max(s.issued+1, 1)
	s.bodies[index], s.keys[def.Key] = body{added, def.Key, def.Kind, len(def.Shapes), s.issued}, true
	return physics.BodyID{Index: index, Generation: s.issued}, nil
}

func (s *scene) addShape(to *C.Body, index int, shape physics.Shape) {
	geometries := [...]C.Geometry{physics.Circle: C.CIRCLE, physics.Capsule: C.CAPSULE, physics.Polygon: C.POLYGON, physics.Chain: C.CHAIN}
	C.orreryAddShape(s.c, to, C.Shape{
		geometry: geometries[shape.Geometry], index: C.int(index), count: C.int(len(shape.Points)),
		radius: C.double(shape.Radius), friction: C.double(shape.Friction), restitution: C.double(shape.Restitution),
		category: C.uint32_t(max(shape.Category, 1)), ignores: C.uint32_t(shape.Ignores), sensor: C.bool(shape.Sensor),
	}, (*C.cpVect)(unsafe.Pointer(&shape.Points[0])))
}

func (s *scene) Remove(id physics.BodyID) {
	b := s.body(id)
	C.orreryRemoveBody(s.c, b.c)
	delete(s.keys, b.key)
	*b, s.free = body{}, append(s.free, id.Index)
}

func (s *scene) SetShape(id physics.BodyID, index int, shape physics.Shape) error {
	defer runtime.KeepAlive(s)
	b := s.body(id)
	if index < 0 || index >= b.shapes {
		return fmt.Errorf("physics: body %d has %d shapes, and no shape %d", b.key, b.shapes, index)
	}
	if err := shape.Validate(b.kind); err != nil {
		return fmt.Errorf("physics: body %d: shape %d: %w", b.key, index, err)
	}
	C.orreryRemoveShape(s.c, b.c, C.int(index))
	s.addShape(b.c, index, shape)
	return nil
}

func (s *scene) State(id physics.BodyID) physics.State {
	defer runtime.KeepAlive(s)
	b := &s.body(id).c.body
	return physics.State{Position: vec(b.p), Angle: float64(b.a), Velocity: vec(b.v), Spin: float64(b.w)}
}

func (s *scene) SetState(id physics.BodyID, state physics.State) error {
	defer runtime.KeepAlive(s)
	b := s.body(id)
	if err := state.Validate(); err != nil {
		return fmt.Errorf("physics: body %d: %w", b.key, err)
	}
	C.orrerySetState(s.c, b.c, cState(state))
	return nil
}

func (s *scene) Asleep(id physics.BodyID) bool {
	defer runtime.KeepAlive(s)
	return s.body(id).c.body.sleeping.root != nil
}
