package frames

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// MassData returns the body's mass, inertia and centre of mass.
func (b *Body) MassData() physics.MassData {
	return b.scene().MassData(b.id)
}

// ApplyForce adds a force through the centre of mass, in N along the frame's axes, and a torque, in
// N m. Both last for the next step. Like all pushes, it moves only a dynamic body.
func (b *Body) ApplyForce(force mgl64.Vec2, torque float64) error {
	scene := b.scene()
	err := scene.ApplyForce(b.id, force, torque)
	if err == nil && b.kind == physics.Dynamic {
		b.own().force = fmath.Add(b.force, force)
		b.torque += torque
		b.zone.stirred = true
		b.runsAway(b.afterForce(b.force, b.torque))
	}
	return err
}

// ApplyForceAt is ApplyForce for a force through a point in the body's own coordinates.
func (b *Body) ApplyForceAt(force, point mgl64.Vec2) error {
	return b.ApplyForce(force, b.moment(force, point))
}

// ApplyImpulse changes the momentum at once, by N s along the frame's axes, and the angular momentum, by N m s.
func (b *Body) ApplyImpulse(impulse mgl64.Vec2, angular float64) error {
	scene := b.scene()
	if b.runsAway(b.afterImpulse(impulse, angular)) {
		return nil
	}
	defer b.refresh()
	return scene.ApplyImpulse(b.id, impulse, angular)
}

// ApplyImpulseAt is ApplyImpulse for an impulse through a point in the body's own coordinates.
func (b *Body) ApplyImpulseAt(impulse, point mgl64.Vec2) error {
	return b.ApplyImpulse(impulse, b.moment(impulse, point))
}

func (b *Body) moment(push, point mgl64.Vec2) float64 {
	return fmath.Cross(fmath.Rotate(fmath.Sub(point, b.MassData().Centre), b.sim.Angle), push)
}
