package physics

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics/internal/geom"
)

func (s *scene) MassData(id BodyID) MassData { return s.peek(id).mass }

func (s *scene) ApplyForce(id BodyID, force mgl64.Vec2, torque float64) error {
	b := s.body(id)
	if err := finite("force or torque", force[0], force[1], torque); err != nil {
		return fmt.Errorf("physics: body %d: %w", b.key, err)
	}
	if b.kind == Dynamic && (force != mgl64.Vec2{} || torque != 0) {
		b.force, b.torque = b.force.Add(geom.From(force)), b.torque+torque
		s.wake(b)
	}
	return nil
}

func (s *scene) ApplyForceAt(id BodyID, force, point mgl64.Vec2) error {
	return s.ApplyForce(id, force, s.body(id).moment(force, point))
}

func (s *scene) ApplyImpulse(id BodyID, impulse mgl64.Vec2, angular float64) error {
	b := s.body(id)
	m := b.motion()
	m.kick(geom.From(impulse), angular)
	if !inRange(impulse[0], impulse[1], angular, m.velocity.X, m.velocity.Y, m.spin) {
		return fmt.Errorf("physics: body %d: impulse %v, %g is not finite or is too great", b.key, impulse, angular)
	}
	if b.kind == Dynamic && (impulse != mgl64.Vec2{} || angular != 0) {
		b.setVelocity(m.velocity, m.spin)
		s.wake(b)
	}
	return nil
}

func (s *scene) ApplyImpulseAt(id BodyID, impulse, point mgl64.Vec2) error {
	return s.ApplyImpulse(id, impulse, s.body(id).moment(impulse, point))
}

// moment returns that of a push through a point, about the centre of mass.
func (b *body) moment(push, point mgl64.Vec2) float64 {
	return geom.From(point).Sub(b.position).Cross(geom.From(push))
}
