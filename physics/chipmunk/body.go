//go:build chipmunk && cgo

package chipmunk

// #include "glue.h"
import "C"

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

type body struct {
	c          *C.Body         // nil in a free slot
	def        physics.BodyDef // with its own copy of the shapes
	mass       physics.MassData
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
	if s.keys[def.Key] != nil {
		return physics.BodyID{}, fmt.Errorf("physics: body %d: the key is in use", def.Key)
	}
	if err := checkShapes(def.Key, def.Shapes); err != nil {
		return physics.BodyID{}, err
	}
	asleep := def.Kind == physics.Dynamic && def.Asleep && !def.NeverSleeps
	if asleep {
		def.State = physics.State{Position: def.Position, Angle: def.Angle}
	}
	traits := C.Body{
		key: C.uint64_t(def.Key), neverSleeps: C.bool(def.NeverSleeps),
		linearDamping: C.double(def.LinearDamping), angularDamping: C.double(def.AngularDamping),
	}
	if !def.Weightless {
		traits.gravityScale = C.double(cmp.Or(def.GravityScale, 1))
	}
	types := [...]C.cpBodyType{physics.Dynamic: C.CP_BODY_TYPE_DYNAMIC, physics.Kinematic: C.CP_BODY_TYPE_KINEMATIC, physics.Static: C.CP_BODY_TYPE_STATIC}
	s.issued = max(s.issued+1, 1)
	def.Shapes = slices.Clone(def.Shapes)
	added := body{c: C.orreryAddBody(s.c, traits, types[def.Kind]), def: def, generation: s.issued}
	added.weigh(def.State)
	for i := range def.Shapes {
		s.addShape(&added, i)
	}
	if asleep {
		C.cpBodySleep(&added.c.body)
	}

	index := uint32(len(s.bodies))
	if last := len(s.free) - 1; last >= 0 {
		index, s.free = s.free[last], s.free[:last]
	} else {
		s.bodies = append(s.bodies, body{})
	}
	s.bodies[index], s.keys[def.Key] = added, added.c
	return physics.BodyID{Index: index, Generation: s.issued}, nil
}

func (s *scene) Remove(id physics.BodyID) {
	b := s.body(id)
	for i := len(s.joints) - 1; i >= 0; i-- {
		if j := s.joints[i]; j.A == b.def.Key || j.B == b.def.Key {
			s.RemoveJoint(j.Key)
		}
	}
	C.orreryRemoveBody(s.c, b.c)
	delete(s.keys, b.def.Key)
	*b, s.free = body{}, append(s.free, id.Index)
}

func (b *body) weigh(state physics.State) {
	b.mass = b.def.MassData()
	C.orrerySetMass(b.c, C.double(b.mass.Mass), C.double(b.mass.Inertia), vect(b.mass.Centre), cState(state))
}

func stateOf(b *C.cpBody) physics.State {
	origin, spin := mgl64.Vec2{float64(b.transform.tx), float64(b.transform.ty)}, float64(b.w)
	return physics.State{Position: origin, Angle: float64(b.a), Velocity: vec(b.v).Add(fmath.Perp(origin.Sub(vec(b.p))).Mul(spin)), Spin: spin}
}

func (s *scene) State(id physics.BodyID) physics.State {
	defer runtime.KeepAlive(s)
	return stateOf(&s.body(id).c.body)
}

func (s *scene) SetState(id physics.BodyID, state physics.State) error {
	defer runtime.KeepAlive(s)
	b := s.body(id)
	if err := state.Validate(); err != nil {
		return fmt.Errorf("physics: body %d: %w", b.def.Key, err)
	}
	C.orrerySetState(s.c, b.c, cState(state))
	return nil
}

func (s *scene) Asleep(id physics.BodyID) bool {
	defer runtime.KeepAlive(s)
	return s.body(id).c.body.sleeping.root != nil
}
