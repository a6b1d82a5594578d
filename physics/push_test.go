package physics_test

import (
	"math"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

func TestPushesAtAPoint(t *testing.T) {
	pushes := map[string]func(p physics.Scene, id physics.BodyID) error{
		"force":      func(p physics.Scene, id physics.BodyID) error { return p.ApplyForce(id, vec{0, 600}, 300) },
		"force at":   func(p physics.Scene, id physics.BodyID) error { return p.ApplyForceAt(id, vec{0, 600}, vec{3.5, 9}) },
		"impulse":    func(p physics.Scene, id physics.BodyID) error { return p.ApplyImpulse(id, vec{0, 10}, 5) },
		"impulse at": func(p physics.Scene, id physics.BodyID) error { return p.ApplyImpulseAt(id, vec{0, 10}, vec{3.5, 9}) },
	}
	for name, push := range pushes {
		t.Run(name, func(t *testing.T) {
			agree(t, 0, 5/(20.0/6), 1e-9, func(t *testing.T, s *stage) float64 {
				def := crate(3, 0)
				def.Asleep = true
				id := s.add(def)
				s.must(push(s.Scene, id))
				if s.ApplyForce(id, vec{math.NaN(), 0}, 0) == nil || s.ApplyImpulse(id, vec{}, math.Inf(1)) == nil {
					t.Error("a push that is not finite was accepted")
				}
				s.run(10)
				near(t, "speed", s.State(id).Velocity[1], 0.5, 1e-9)
				return s.State(id).Spin
			})
		})
	}
}

func TestDampingAndGravityScale(t *testing.T) {
	agree(t, g, 0.5*g/2*(1-math.Exp(-2)), 0.04, func(t *testing.T, s *stage) float64 {
		def, floater := ball(0, 0, 1), ball(5, 0, 1)
		def.Spin, def.LinearDamping, def.AngularDamping, def.GravityScale, floater.Weightless = 3, 2, 1, -0.5, true
		id, other := s.add(def), s.add(floater)
		s.run(60)
		near(t, "spin", s.State(id).Spin, 3/math.E, 0.01)
		near(t, "the weightless one's height", s.State(other).Position[1], 0, 0)
		return s.State(id).Velocity[1]
	})
}

func dense(shape physics.Shape, density float64) physics.Shape {
	shape.Density = density
	return shape
}

// hammer is two squares of 1 m, of 10 and 30 kg, whose centre of mass is at x = 1.25.
func hammer() physics.BodyDef {
	return physics.BodyDef{Shapes: []physics.Shape{dense(slab(0, -0.5, 1, 0.5), 10), dense(slab(1, -0.5, 2, 0.5), 30)}}
}

func TestBodyTurnsAboutItsCentreOfMass(t *testing.T) {
	given := hammer()
	given.Mass, given.Centre, given.Inertia = 40, vec{1.25, 0}, 40.0/6+7.5
	for _, def := range []physics.BodyDef{hammer(), given} {
		agree(t, 0, 10/(40.0/6+10*0.75*0.75+30*0.25*0.25), 1e-9, func(t *testing.T, s *stage) float64 {
			id := s.add(def)
			near(t, "mass", s.MassData(id).Mass, 40, 1e-12)
			s.must(s.ApplyImpulse(id, vec{}, 10))
			s.run(100)
			s.Shift(vec{0, 8})
			state := s.State(id)
			arm := fmath.Rotate(vec{1.25, 0}, state.Angle)
			near(t, "the centre's travel", state.Position.Add(arm).Sub(vec{1.25, -8}).Len(), 0, 1e-9)
			near(t, "the centre's speed", state.Velocity.Add(fmath.Perp(arm).Mul(state.Spin)).Len(), 0, 1e-9)
			hit, _ := s.Raycast(state.Position.Add(arm.Mul(4)), state.Position, physics.All)
			near(t, "the head's distance", hit.Point.Sub(state.Position).Len(), 2, 1e-9)
			return state.Spin
		})
	}
}

func TestBodyLosesAndGainsShapes(t *testing.T) {
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		s.add(floor())
		def := hammer()
		def.Position = vec{0, 0.5}
		id, first, second := s.add(def), s.add(ball(0.4, 1.3, 0.3)), s.add(ball(1.5, 1.3, 0.3))
		s.run(120)
		s.must(s.RemoveShape(id, 0))
		s.Step(tick)
		for _, c := range s.AppendContacts(nil) {
			if s.rewinds() && (c.Began || c.B == 4 || c.ShapeA+c.ShapeB > 0) {
				t.Errorf("only the lost shape's contacts should end, not %+v", c)
			}
		}
		s.run(120)
		near(t, "the ball that lay on the lost shape", s.State(first).Position[1], 0.3, 0.01)
		near(t, "the other ball", s.State(second).Position[1], 1.3, 0.02)
		near(t, "the origin", s.State(id).Position.Sub(def.Position).Len(), 0, 0.01)
		near(t, "centre", s.MassData(id).Centre[0], 1.5, 1e-12)
		if s.RemoveShape(id, 0) == nil || s.RemoveShape(id, 1) == nil || s.AddShape(id, slab(0, 0, 0, 0)) == nil {
			t.Error("a bad change was accepted")
		}
		s.must(s.AddShape(id, dense(slab(2, -0.5, 3, 0.5), 10)))
		s.must(s.SetShape(id, 1, dense(slab(2, -0.5, 3, 0.5), 30)))
		near(t, "inertia", s.MassData(id).Inertia, 60*(4+1)/12.0, 1e-9)
		if hit, _ := s.Raycast(vec{9, 0.5}, vec{0, 0.5}, physics.All); hit.Shape != 1 || math.Abs(hit.Point[0]-3) > 0.01 {
			t.Errorf("a ray at the new shape gives %+v", hit)
		}
	})
}
