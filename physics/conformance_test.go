package physics_test

import (
	"math"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// agree measures something on each engine, and holds it against a closed form and the other engine.
func agree(t *testing.T, gravity, want, tolerance float64, measure func(t *testing.T, s *stage) float64) {
	var results []float64
	onEachEngine(t, gravity, func(t *testing.T, s *stage) {
		results = append(results, measure(t, s))
		near(t, "the result", results[len(results)-1], want, tolerance)
		near(t, "the result beside the first engine's", results[len(results)-1], results[0], tolerance)
	})
}

func TestFreeFall(t *testing.T) {
	// Semi-implicit Euler falls too far by at most g t dt / 2.
	agree(t, g, -g*2*2/2, g*tick*1.001, func(t *testing.T, s *stage) float64 {
		id := s.add(ball(0, 0, 1))
		s.run(120)
		near(t, "velocity", s.State(id).Velocity[1], -g*2, 1e-9)
		return s.State(id).Position[1]
	})
}

func TestCircularOrbitKeepsItsRadius(t *testing.T) {
	agree(t, 0, 200, 0.3, func(_ *testing.T, s *stage) float64 {
		s.must(s.SetGravity(physics.Gravity{Surface: g, Radius: 100}))
		def := ball(200, 0, 1)
		def.Velocity = vec{0, math.Sqrt(g * 100 * 100 / 200)}
		id := s.add(def)
		s.run(10000)
		return s.State(id).Position.Len()
	})
}

func TestBounceHeight(t *testing.T) {
	const drop, restitution = 5, 0.8 * 0.9
	agree(t, g, drop*restitution*restitution, 0.2, func(_ *testing.T, s *stage) (peak float64) {
		ground, def := floor(), ball(0, drop+0.5, 0.5)
		ground.Shapes[0].Restitution, def.Shapes[0].Restitution = 0.8, 0.9
		s.add(ground)
		id := s.add(def)
		s.run(65)
		for range 60 {
			s.Step(tick)
			peak = max(peak, s.State(id).Position[1]-0.5)
		}
		return peak
	})
}

func TestAngleAtWhichABoxSlides(t *testing.T) {
	agree(t, g, math.Atan(0.8*0.8), 0.005, func(_ *testing.T, s *stage) float64 {
		holds, slides := 0.3, 0.75
		for range 10 {
			angle := (holds + slides) / 2
			s.Clear()
			s.must(s.SetGravity(physics.Gravity{Uniform: vec{0, -g}}))
			slope, box := floor(), crate(0, 0)
			slope.Angle, box.Angle, box.Position, box.NeverSleeps = angle, angle, fmath.Rotate(vec{0, 0.499}, angle), true
			s.add(slope)
			id := s.add(box)
			s.run(120)
			if s.State(id).Velocity.Len() > 0.01 {
				slides = angle
			} else {
				holds = angle
			}
		}
		return holds
	})
}

func TestMomentumInAnOffCentreHit(t *testing.T) {
	// A smooth 10 kg ball at 3 m/s meets a 20 kg crate 0.3 m off centre, and does not bounce.
	const arm, moment = 0.3, 20.0 / 6
	const impulse = 3 / (1.0/10 + 1.0/20 + arm*arm/moment)
	agree(t, 0, -impulse*arm/moment, 0.05, func(t *testing.T, s *stage) float64 {
		def := ball(-2.01, arm, 0.1)
		def.Velocity, def.Shapes[0].Friction = vec{3, 0}, 0
		first, second := s.add(def), s.add(crate(0, 0))
		s.run(30)
		a, b := s.State(first), s.State(second)
		near(t, "momentum along", 10*a.Velocity[0]+20*b.Velocity[0], 30, 1e-9)
		near(t, "momentum across", 10*a.Velocity[1]+20*b.Velocity[1], 0, 1e-9)
		turning := 10*fmath.Cross(a.Position, a.Velocity) + 20*fmath.Cross(b.Position, b.Velocity) + moment*b.Spin
		near(t, "angular momentum", turning, -30*arm, 0.02)
		return b.Spin
	})
}

func TestPyramidStandsForAMinute(t *testing.T) {
	agree(t, g, 19.5, 0.15, func(t *testing.T, s *stage) float64 {
		s.add(floor())
		top := s.pyramid(0, 20)
		s.run(3600)
		for i, id := range s.ids {
			near(t, "a crate's place", s.State(id).Position[0], s.defs[i].Position[0], 0.2)
			near(t, "a crate's angle", s.State(id).Angle, 0, 0.02)
		}
		return s.State(top).Position[1]
	})
}

func TestDiscRollsDownASlope(t *testing.T) {
	const angle = 0.3
	agree(t, g, 2*g*math.Sin(angle)*2/3, 0.03, func(_ *testing.T, s *stage) float64 {
		slope, disc := static(terrain(20, flat)), ball(0, 0, 0.5)
		slope.Angle, disc.Position = angle, fmath.Rotate(vec{0.5, 0.499}, angle)
		s.add(slope)
		id := s.add(disc)
		s.run(120)
		return s.State(id).Velocity.Len()
	})
}

func TestMomentMatchesASumOverAGrid(t *testing.T) {
	triangle := physics.Shape{Geometry: physics.Polygon, Points: []vec{{-1, 0}, {2, 0.5}, {0, 1.5}}}
	for _, shape := range []physics.Shape{triangle, physics.NewCircle(vec{1, 0}, 0.8), physics.NewCapsule(vec{-1, 0}, vec{1, 1}, 0.6)} {
		s := builtin(t, 0)
		def := physics.BodyDef{Mass: 3, Shapes: []physics.Shape{shape}}
		s.add(def)
		var count, sum float64
		for x := -2.0; x < 2; x += 0.0101 {
			for y := -2.0; y < 2; y += 0.0103 {
				if len(s.AppendAtPoint(nil, vec{x, y}, physics.All)) > 0 {
					count, sum = count+1, sum+x*x+y*y
				}
			}
		}
		near(t, "moment", def.Moment(), 3*sum/count, 0.01)
	}
}
