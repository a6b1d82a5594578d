package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery/physics"
)

func TestConveyorBringsACrateUpToSpeed(t *testing.T) {
	for _, belt := range []physics.Shape{slab(-50, -1, 50, 0), terrain(50, flat)} {
		agree(t, g, 4, 1e-3, func(t *testing.T, s *stage) float64 {
			belt.SurfaceSpeed = 4
			s.add(static(belt))
			id := s.add(crate(0, 0.499))
			s.run(30)
			near(t, "speed while it slips", s.State(id).Velocity[0], 0.8*0.8*g/2, 0.12)
			s.run(90)
			return s.State(id).Velocity[0]
		})
	}
}

func TestRollingResistance(t *testing.T) {
	// A torque of c r m g slows a disc by 2 c g / 3, and holds it on a slope of up to c.
	const c = 0.1
	agree(t, g, 2*2/(2*2*c*g/3), 0.03, func(_ *testing.T, s *stage) float64 {
		s.add(floor())
		def := ball(0, 0.5, 0.5)
		def.Velocity, def.Spin, def.Shapes[0].RollingResistance, def.NeverSleeps = vec{2, 0}, -4, c, true
		id := s.add(def)
		s.run(240)
		s.must(s.SetGravity(physics.Gravity{Uniform: vec{0.9 * c * g, -g}}))
		s.run(600)
		return s.State(id).Position[0]
	})
}

func TestOneWayPlatform(t *testing.T) {
	platform := slab(-3, 2, 3, 2.2)
	platform.OneWay = vec{0, 1}
	for jump, want := range map[float64]float64{4: 0, 6: 0, 8: 2.2, 30: 2.2} {
		agree(t, g, want, 0.01, func(t *testing.T, s *stage) float64 {
			s.add(static(slab(-9, -1, 9, 0), platform))
			id := s.add(pawn(0, 0))
			s.setVelocity(id, vec{0, jump})
			s.run(20)
			near(t, "speed on the way up", s.State(id).Velocity[1], jump-g*20*tick, 1e-9)
			if !s.rewinds() && jump > 10 {
				t.Skip("it would fall through for its speed")
			}
			s.run(500)
			return s.State(id).Position[1] - 0.9
		})
	}
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		s.add(static(platform))
		_, up := s.Raycast(vec{0, 0}, vec{0, 5}, physics.All)
		_, down := s.Raycast(vec{0, 5}, vec{0, 0}, physics.All)
		if up || !down {
			t.Errorf("a ray hits on the way up: %v, and down: %v", up, down)
		}
	})
}

func TestImpactOfABall(t *testing.T) {
	agree(t, 0, 10*4*1.5, 1e-6, func(t *testing.T, s *stage) float64 {
		def, ground := ball(3, 1.51, 0.5), static(terrain(9, flat))
		def.Position[0], def.Velocity, def.Shapes[0].Restitution, ground.Shapes[0].Restitution = 3.5, vec{0, -4}, 0.5, 1
		s.add(def)
		s.add(ground)
		var all []physics.Impact
		for range 60 {
			s.Step(tick)
			all = append(all, s.AppendImpacts(nil)...)
		}
		if len(all) != 1 || all[0].A != 1 || all[0].B != 2 {
			t.Fatalf("the impacts are %+v", all)
		}
		near(t, "the point's error", all[0].Point.Sub(vec{3.5, 0}).Len(), 0, 0.04)
		near(t, "normal", all[0].Normal[1], -1, 1e-9)
		near(t, "speed", all[0].Speed, 4, 1e-9)
		return all[0].Impulse
	})
}

func TestShapeCasts(t *testing.T) {
	cases := map[string]struct {
		shape         physics.Shape
		angle, height float64
		stop          float64 // x of the shape as it meets the crate, whose left is at 4.5
		point         vec
	}{
		"circle":           {physics.NewCircle(vec{}, 0.5), 0, 0.2, 4, vec{4.5, 0.2}},
		"circle on corner": {physics.NewCircle(vec{}, 0.5), 0, 0.8, 4.1, vec{4.5, 0.5}},
		"turned box":       {slab(-0.5, -0.5, 0.5, 0.5), math.Pi / 4, 0.1, 4.5 - math.Sqrt2/2, vec{4.5, 0.1}},
		"turned capsule":   {physics.NewCapsule(vec{0, -1}, vec{0, 1}, 0.25), math.Pi / 2, 0, 3.25, vec{4.5, 0}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			agree(t, 0, c.stop, 1e-6, func(t *testing.T, s *stage) float64 {
				s.add(crate(8, 0))
				s.add(crate(5, 0))
				for margin, want := range map[float64][]physics.Key{-0.01: nil, 0.01: {2}} {
					got, err := s.AppendOverlapping(nil, c.shape, vec{c.stop + margin, c.height}, c.angle, physics.All)
					if err != nil || !slices.Equal(got, want) {
						t.Errorf("%g m past the stop it overlaps %v, want %v: %v", margin, got, want, err)
					}
				}
				cast := func(from, to float64, mask physics.Category) physics.Hit {
					hit, _, err := s.CastShape(c.shape, vec{from, c.height}, vec{to, c.height}, c.angle, mask)
					s.supported(err)
					return hit
				}
				hit, deeper := cast(0, 10, physics.All), cast(c.stop+0.01, 10, physics.All)
				if hit.Body != 2 || hit.Point.Sub(c.point).Len() > 1e-6 || deeper.Body != 2 || deeper.Fraction != 0 {
					t.Errorf("it hits %+v, and from within %+v", hit, deeper)
				}
				if cast(0, 10, 2).Body+cast(0, c.stop-0.01, physics.All).Body+cast(c.stop+0.01, 0, physics.All).Body != 0 {
					t.Error("it hits what is masked, out of reach or being left")
				}
				if _, _, err := s.CastShape(physics.Shape{}, vec{}, vec{1, 0}, 0, physics.All); err == nil {
					t.Error("a shape without points was cast")
				}
				return hit.Fraction * 10
			})
		})
	}
}
