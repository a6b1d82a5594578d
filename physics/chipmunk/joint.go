//go:build chipmunk && cgo

package chipmunk

// #include "glue.h"
import "C"

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// rail, in metres, is how far a slider without limits reaches to each side.
const rail = 1e5

// joint is a set of Chipmunk's constraints, each of which holds one thing.
type joint struct {
	physics.JointDef
	a, b   *C.cpBody
	parts  []part
	force  mgl64.Vec2
	torque float64
	broken bool
}

// part is a constraint, with the places where it keeps its impulse on the second body.
type part struct {
	c         *C.cpConstraint
	direction *C.cpVect  // nil for a turn
	size      *C.cpFloat // nil if direction has the size too
}

func as[T any](c *C.cpConstraint) *T { return (*T)(unsafe.Pointer(c)) }

func (s *scene) findJoint(key physics.Key) (int, bool) {
	return slices.BinarySearchFunc(s.joints, key, func(j *joint, key physics.Key) int { return cmp.Compare(j.Key, key) })
}

func (s *scene) AddJoint(def physics.JointDef) error {
	if err := def.Validate(); err != nil {
		return fmt.Errorf("physics: %w", err)
	}
	at, found := s.findJoint(def.Key)
	if found {
		return fmt.Errorf("physics: joint %d: the key is in use", def.Key)
	}
	for _, key := range [2]physics.Key{def.A, def.B} {
		if s.keys[key] == nil {
			return fmt.Errorf("physics: joint %d: the scene has no body %d", def.Key, key)
		}
	}
	j := &joint{JointDef: def, a: &s.keys[def.A].body, b: &s.keys[def.B].body}
	s.joints = slices.Insert(s.joints, at, j)
	s.assemble(j)
	return nil
}

func (s *scene) SetJoint(def physics.JointDef) error {
	if err := def.Validate(); err != nil {
		return fmt.Errorf("physics: %w", err)
	}
	at, found := s.findJoint(def.Key)
	if !found || s.joints[at].Kind != def.Kind || s.joints[at].A != def.A || s.joints[at].B != def.B {
		return fmt.Errorf("physics: joint %d: the scene has no such %v from body %d to body %d", def.Key, def.Kind, def.A, def.B)
	}
	if j := s.joints[at]; j.JointDef != def {
		j.JointDef = def
		s.dismantle(j)
		s.assemble(j)
	}
	return nil
}

func (s *scene) RemoveJoint(key physics.Key) {
	if at, found := s.findJoint(key); found {
		s.dismantle(s.joints[at])
		s.joints = slices.Delete(s.joints, at, at+1)
	}
}

func (s *scene) dismantle(j *joint) {
	defer runtime.KeepAlive(s)
	for _, p := range j.parts {
		C.cpSpaceRemoveConstraint(s.c.space, p.c)
		C.cpConstraintFree(p.c)
	}
	j.parts = nil
}

func (s *scene) assemble(j *joint) {
	defer runtime.KeepAlive(s)
	// Chipmunk aborts on a constraint that can move nothing.
	if j.broken || j.a.m_inv+j.b.m_inv == 0 {
		return
	}
	j.holdPlace()
	if j.a.i_inv+j.b.i_inv > 0 {
		j.holdAngle()
	}
	for _, p := range j.parts {
		if !j.Collide {
			p.c.collideBodies = 0
		}
		// A joint gives no more than its strength in the step in which it breaks.
		if strength := j.strength(p); strength > 0 {
			p.c.maxForce = min(p.c.maxForce, C.double(strength))
		}
		C.cpSpaceAddConstraint(s.c.space, p.c)
	}
}

// strength returns the load that breaks a part, or zero.
func (j *joint) strength(p part) float64 {
	if p.direction == nil {
		return j.BreakTorque
	}
	return j.BreakForce
}

func (j *joint) holdPlace() {
	from := vect(j.AnchorA)
	to := vect(j.AnchorB)
	length := j.Length
	low, high := 0.0, math.Inf(1)
	if j.Limited {
		low, high = j.Min, j.Max
	}
	pivot := func(at C.cpVect) {
		c := C.cpPivotJointNew2(j.a, j.b, at, to)
		j.parts = append(j.parts, part{c, &as[C.cpPivotJoint](c).jAcc, nil})
	}
	slide := func(c *C.cpConstraint) {
		j.parts = append(j.parts, part{c, &as[C.cpSlideJoint](c).n, &as[C.cpSlideJoint](c).jnAcc})
	}
	switch j.Kind {
	case physics.Hinge, physics.Weld:
		pivot(from)
		return
	case physics.Slider:
		along := func(distance float64) C.cpVect { return vect(j.AnchorA.Add(j.Axis.Normalize().Mul(distance))) }
		if !j.Limited {
			low, high = -rail, rail
		}
		if along(low) == along(high) {
			pivot(along(low))
			return
		}
		c := C.cpGrooveJointNew(j.a, j.b, along(low), along(high), to)
		j.parts = append(j.parts, part{c, &as[C.cpGrooveJoint](c).jAcc, nil})
		// The spring and the motor act along the axis, from beyond its end.
		length = max(-low, 0) + 1
		from = along(-length)
	case physics.Rod:
		c := C.cpPinJointNew(j.a, j.b, from, to)
		pin := as[C.cpPinJoint](c)
		pin.dist = C.double(length)
		j.parts = append(j.parts, part{c, &pin.n, &pin.jnAcc})
	case physics.Rope:
		slide(C.cpSlideJointNew(j.a, j.b, from, to, C.double(low), C.double(min(high, length))))
	case physics.Spring:
		slide(C.cpSlideJointNew(j.a, j.b, from, to, C.double(low), C.double(high)))
	}
	if j.Stiffness+j.Damping > 0 {
		c := C.cpDampedSpringNew(j.a, j.b, from, to, C.double(length), C.double(j.Stiffness), C.double(j.Damping))
		j.parts = append(j.parts, part{c, &as[C.cpDampedSpring](c).n, &as[C.cpDampedSpring](c).jAcc})
	}
	for _, pushes := range [2]bool{false, true} {
		if j.MotorForce > 0 && (!pushes || j.Kind != physics.Rope) {
			c := C.orreryNewWinch(j.a, j.b, from, to, C.double(j.MotorSpeed), C.bool(pushes))
			c.maxForce = C.double(j.MotorForce)
			slide(c)
		}
	}
}

func (j *joint) holdAngle() {
	if j.Kind == physics.Slider || j.Kind == physics.Weld {
		c := C.cpGearJointNew(j.a, j.b, C.double(j.Angle), 1)
		j.parts = append(j.parts, part{c, nil, &as[C.cpGearJoint](c).jAcc})
	}
	if j.Kind != physics.Hinge {
		return
	}
	if j.Stiffness+j.Damping > 0 {
		c := C.cpDampedRotarySpringNew(j.a, j.b, C.double(-j.Angle), C.double(j.Stiffness), C.double(j.Damping))
		j.parts = append(j.parts, part{c, nil, &as[C.cpDampedRotarySpring](c).jAcc})
	}
	if j.MotorForce > 0 {
		c := C.cpSimpleMotorNew(j.a, j.b, C.double(-j.MotorSpeed))
		c.maxForce = C.double(j.MotorForce)
		j.parts = append(j.parts, part{c, nil, &as[C.cpSimpleMotor](c).jAcc})
	}
	if j.Limited {
		c := C.cpRotaryLimitJointNew(j.a, j.b, C.double(j.Angle+j.Min), C.double(j.Angle+j.Max))
		j.parts = append(j.parts, part{c, nil, &as[C.cpRotaryLimitJoint](c).jAcc})
	}
}

// strainJoints reads what each joint bore in a step, and breaks those that bore too much.
func (s *scene) strainJoints(dt float64) {
	for _, j := range s.joints {
		j.force, j.torque = mgl64.Vec2{}, 0
		for _, p := range j.parts {
			size := 1 / dt
			if p.size != nil {
				size *= float64(*p.size)
			}
			if p.direction == nil {
				j.torque += size
			} else {
				j.force = j.force.Add(vec(*p.direction).Mul(size))
			}
		}
		const reached = 1 - 1e-9 // of its strength, at which Chipmunk has cut the impulse off
		if j.BreakForce > 0 && j.force.Len() > reached*j.BreakForce || j.BreakTorque > 0 && math.Abs(j.torque) > reached*j.BreakTorque {
			s.dismantle(j)
			j.force, j.torque, j.broken = mgl64.Vec2{}, 0, true
			s.broken = append(s.broken, j.Key)
		}
	}
}

func (s *scene) AppendBroken(dst []physics.Key) []physics.Key { return append(dst, s.broken...) }

func (s *scene) Joint(key physics.Key) (physics.JointState, bool) {
	defer runtime.KeepAlive(s)
	at, found := s.findJoint(key)
	if !found {
		return physics.JointState{}, false
	}
	j := s.joints[at]
	a, b := stateOf(j.a), stateOf(j.b)
	state := physics.JointState{Position: b.Angle - a.Angle - j.Angle, Speed: b.Spin - a.Spin, Force: j.force, Torque: j.torque, Broken: j.broken}
	if j.Kind == physics.Hinge || j.Kind == physics.Weld {
		return state, true
	}
	armA, armB := fmath.Rotate(j.AnchorA, a.Angle), fmath.Rotate(j.AnchorB, b.Angle)
	span := b.Position.Add(armB).Sub(a.Position.Add(armA))
	axis := span
	if j.Kind == physics.Slider {
		axis, armA = fmath.Rotate(j.Axis, a.Angle), armA.Add(span)
	}
	if axis != (mgl64.Vec2{}) {
		axis = axis.Normalize()
	}
	relative := b.Velocity.Add(fmath.Perp(armB).Mul(b.Spin)).Sub(a.Velocity.Add(fmath.Perp(armA).Mul(a.Spin)))
	state.Position, state.Speed = span.Dot(axis), relative.Dot(axis)
	return state, true
}
