//go:build chipmunk && cgo

package chipmunk

// #include "glue.h"
import "C"

import (
	"fmt"
	"runtime"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

func (s *scene) MassData(id physics.BodyID) physics.MassData { return s.body(id).mass }

func (s *scene) ApplyForce(id physics.BodyID, force mgl64.Vec2, torque float64) error {
	defer runtime.KeepAlive(s)
	b := s.body(id)
	if !valid(force) || !valid(mgl64.Vec2{torque}) {
		return fmt.Errorf("physics: body %d: force %v or torque %g is not finite or is too great", b.def.Key, force, torque)
	}
	if c := &b.c.body; b.def.Kind == physics.Dynamic && (force != mgl64.Vec2{} || torque != 0) {
		C.cpBodySetForce(c, vect(vec(c.f).Add(force)))
		c.t += C.double(torque)
	}
	return nil
}

func (s *scene) ApplyImpulse(id physics.BodyID, impulse mgl64.Vec2, angular float64) error {
	defer runtime.KeepAlive(s)
	b := s.body(id)
	c := &b.c.body
	velocity, spin := vec(c.v).Add(impulse.Mul(float64(c.m_inv))), float64(c.w)+angular*float64(c.i_inv)
	if !valid(impulse) || !valid(velocity) || !valid(mgl64.Vec2{angular, spin}) {
		return fmt.Errorf("physics: body %d: impulse %v, %g is not finite or is too great", b.def.Key, impulse, angular)
	}
	if b.def.Kind == physics.Dynamic && (impulse != mgl64.Vec2{} || angular != 0) {
		C.cpBodySetVelocity(c, vect(velocity))
		c.w = C.double(spin)
	}
	return nil
}

func (s *scene) ApplyForceAt(id physics.BodyID, force, point mgl64.Vec2) error {
	return s.ApplyForce(id, force, fmath.Cross(point.Sub(vec(s.body(id).c.body.p)), force))
}

func (s *scene) ApplyImpulseAt(id physics.BodyID, impulse, point mgl64.Vec2) error {
	return s.ApplyImpulse(id, impulse, fmath.Cross(point.Sub(vec(s.body(id).c.body.p)), impulse))
}
