package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// energy returns that of a stage's dynamic bodies in a uniform gravity, in joules.
func (s *stage) energy(gravity float64) (total float64) {
	for i, id := range s.ids {
		if s.defs[i].Kind != physics.Dynamic {
			continue
		}
		state, mass := s.State(id), s.MassData(id)
		total += mass.Mass*(state.Velocity.LenSqr()/2+gravity*state.Position[1]) + mass.Inertia*state.Spin*state.Spin/2
	}
	return total
}

// tie joins two bodies, by their numbers, at a point of the scene.
func (s *stage) tie(kind physics.JointKind, a, b int, at vec) {
	local := func(number int) vec {
		state := s.State(s.ids[number-1])
		return fmath.Rotate(at.Sub(state.Position), -state.Angle)
	}
	s.join(physics.JointDef{Kind: kind, A: physics.Key(a), B: physics.Key(b), AnchorA: local(a), AnchorB: local(b), Axis: vec{1, 0}})
}

// neverGains runs the stage, and fails if it ever has more energy than it began with.
func (s *stage) neverGains(t *testing.T, steps int, tolerance float64) {
	t.Helper()
	start := s.energy(g)
	for step := range steps {
		s.Step(tick)
		if gain := s.energy(g) - start; !(gain <= tolerance) {
			t.Fatalf("step %d: it has gained %g J", step, gain)
		}
	}
}

func TestASmallFootOnALongArmBearsAShip(t *testing.T) {
	for _, mass := range []float64{1e-3, 0.125, 100} {
		s := builtin(t, g)
		s.add(floor())
		s.add(block(0, 5, 2, 2e4))
		for i, x := range []float64{-4, 4} {
			s.add(block(x, 1, 0.025, mass))
			s.tie(physics.Weld, 2, 3+i, vec{x, 1})
		}
		s.neverGains(t, 150, 1)
		near(t, fmt.Sprint("the ship's height on feet of ", mass, " kg"), s.State(s.ids[1]).Position[1], 4.025, 0.002)
		if !s.Asleep(s.ids[1]) {
			t.Errorf("it is awake: %+v", s.State(s.ids[1]))
		}
	}
}

func TestASmallBodyBetweenHeavyOnesGainsNothing(t *testing.T) {
	for _, first := range []physics.JointKind{physics.Hinge, physics.Slider, physics.Weld} {
		for _, second := range []physics.JointKind{physics.Hinge, physics.Slider, physics.Weld} {
			t.Run(fmt.Sprint(first, " and ", second), func(t *testing.T) {
				s := builtin(t, g)
				s.add(floor())
				s.add(block(16, 6, 1.2, 1000))
				small := ball(-20, 2, 0.1)
				small.Mass, small.Velocity, small.Spin = 0.4, vec{3, -19}, -8
				s.add(small)
				s.add(block(0, 23, 3, 3e4))
				s.tie(first, 2, 3, vec{-20, 2})
				s.tie(second, 3, 4, vec{0, 23})
				s.neverGains(t, 300, 1)
			})
		}
	}
}

func TestAWeldedPairSpinsOn(t *testing.T) {
	const spin = 10
	s := builtin(t, 0)
	for _, x := range []float64{-1, 1} {
		def := crate(x, 0)
		def.Velocity, def.Spin = vec{0, x * spin}, spin
		s.add(def)
	}
	s.tie(physics.Weld, 1, 2, vec{})
	s.run(600)
	near(t, "the spin after 10 s", s.State(s.ids[0]).Spin, spin-0.05, 0.05)
	near(t, "their distance", s.State(s.ids[0]).Position.Sub(s.State(s.ids[1]).Position).Len(), 2, 1e-3)
}

func TestAJammedSliderIsNotShotAlongItsRail(t *testing.T) {
	for _, friction := range []float64{0, 0.6} {
		for _, lean := range []float64{0, 0.001, 0.03, 0.3} {
			s := builtin(t, 0)
			s.add(static())
			plank := physics.BodyDef{Mass: 30, Shapes: []physics.Shape{slab(-1.2, -0.15, 1.2, 0.15)}}
			plank.Shapes[0].Friction = friction
			id := s.add(plank)
			s.tie(physics.Slider, 1, 2, vec{0, 4})
			const speed = 0.7
			state := physics.State{Position: vec{0, -0.6}, Angle: lean, Velocity: vec{0, speed}}
			s.add(physics.BodyDef{Kind: physics.Kinematic, State: state, Shapes: []physics.Shape{slab(-1, -0.2, 1, 0.2)}})
			var fastest float64
			for range 150 {
				s.Step(tick)
				fastest = max(fastest, s.State(id).Velocity.Len())
			}
			// A smooth wedge does gear the platform's speed up.
			if limit := map[bool]float64{true: 15, false: 3}[friction == 0]; fastest > limit {
				t.Errorf("with friction %g and a lean of %g, the plank reaches %g m/s", friction, lean, fastest)
			}
		}
	}
}

func TestABodyUnderACrusherStaysOutOfTheGround(t *testing.T) {
	for name, def := range map[string]physics.BodyDef{"crate": crate(0, 0.5), "ball": ball(0, 0.5, 0.5)} {
		for _, lean := range []float64{0, 0.02, 0.2} {
			s := builtin(t, g)
			s.chunks(30, flat)
			id, index := s.add(def), len(s.ids)-1
			press := block(0.3, 4.6, 3, 1)
			press.Kind, press.Velocity, press.Angle = physics.Kinematic, vec{0, -1}, lean
			s.add(press)
			for step := 0; step < 100 && !t.Failed(); step++ {
				s.Step(tick)
				near(t, fmt.Sprint("the depth of a ", name, " under a lean of ", lean), min(s.lowest(index, flat), 0), 0, 0.01)
				near(t, "its speed", s.State(id).Velocity.Len(), 0, 15)
			}
		}
	}
}

func TestABreakingJointGivesNoMoreThanItsStrength(t *testing.T) {
	const mass, speed, strength = 500, 10, 100
	for kind, length := range map[physics.JointKind]float64{physics.Rope: 12, physics.Rod: 1, physics.Weld: 0, physics.Hinge: 0} {
		t.Run(kind.String(), func(t *testing.T) {
			onEachEngine(t, 0, func(t *testing.T, s *stage) {
				def := block(1, 0, 0.3, mass)
				def.Velocity = vec{speed, 0}
				joint := physics.JointDef{Kind: kind, Length: length, BreakForce: strength}
				if length == 0 {
					joint.AnchorA = def.Position
				}
				id := s.hang(def, joint)
				s.run(180)
				const maxLost = strength * tick / mass
				near(t, "the speed", s.State(id).Velocity[0], speed-maxLost/2, maxLost/2+1e-9)
				near(t, "the place", s.State(id).Position[0], 1+3*speed, 3*maxLost)
				if !s.joint(1).Broken {
					t.Error("it holds")
				}
			})
		})
	}
}

func TestOnlyTheWeakestLinkBreaks(t *testing.T) {
	s := builtin(t, 0)
	s.add(static())
	for i, strength := range []float64{9000, 300, 8000} {
		def := block(float64(i+1), 0, 0.1, 0.01)
		if i == 2 {
			def.Mass, def.Velocity = 1000, vec{5, 0}
		}
		s.add(def)
		s.join(physics.JointDef{Kind: physics.Rod, A: physics.Key(i + 1), B: physics.Key(i + 2), Length: 1, BreakForce: strength})
	}
	s.run(10)
	if s.joint(1).Broken || !s.joint(2).Broken || s.joint(3).Broken {
		t.Errorf("the links are %+v, %+v and %+v", s.joint(1), s.joint(2), s.joint(3))
	}
}

func TestABallBouncesOffAWeldedPlate(t *testing.T) {
	s := builtin(t, 0)
	plate := block(0, 0, 0.5, 0.1)
	plate.Shapes[0].Restitution = 1
	s.hang(plate, physics.JointDef{Kind: physics.Weld})
	shot := ball(3, 0.1, 0.2)
	shot.Velocity, shot.Shapes[0].Restitution = vec{-10, 0}, 0.8
	id := s.add(shot)
	s.run(30)
	near(t, "its speed", s.State(id).Velocity[0], 8, 0.01)
}

// bridge hangs planks of 1 m between two posts, and drops crates on them.
func (s *stage) bridge(planks, crates int) {
	s.add(static())
	for i := range planks {
		s.add(physics.BodyDef{Mass: 5, State: at(float64(i)+0.5, 0), Shapes: []physics.Shape{slab(-0.5, -0.1, 0.5, 0.1)}})
		s.tie(physics.Hinge, i+1, i+2, vec{float64(i), 0})
	}
	s.join(physics.JointDef{Kind: physics.Rope, A: 1, B: physics.Key(planks + 1), AnchorA: vec{float64(planks), 0}, AnchorB: vec{0.5, 0}, Length: 0.5})
	for i := range crates {
		s.add(crate(float64(planks/2-5)+1.1*float64(i%10), 1+1.1*float64(i/10)))
	}
}

// net hangs a square of beads, tied by rods, from its top row.
func (s *stage) net(side int) {
	s.add(static())
	for i := range side * side {
		x, y, key := float64(i%side), -float64(i/side), physics.Key(i+2)
		bead := ball(x, y, 0.1)
		bead.Velocity = vec{-y * 0.3, 0}
		s.add(bead)
		if y == 0 {
			s.tie(physics.Hinge, 1, int(key), vec{x, 0})
			continue
		}
		s.join(physics.JointDef{Kind: physics.Rod, A: key - physics.Key(side), B: key, Length: 1})
		if x > 0 {
			s.join(physics.JointDef{Kind: physics.Rod, A: key - 1, B: key, Length: 1})
		}
	}
}

func TestLargeMechanismsHoldTogether(t *testing.T) {
	for name, build := range map[string]func(s *stage){
		"a bridge under a heap": func(s *stage) { s.bridge(20, 30) },
		"a small net":           func(s *stage) { s.net(5) },
		"a large net":           func(s *stage) { s.net(14) },
	} {
		t.Run(name, func(t *testing.T) {
			s := builtin(t, g)
			build(s)
			s.neverGains(t, 120, 0.5*float64(len(s.ids)))
			for _, def := range s.joints {
				a, b := s.State(s.ids[def.A-1]), s.State(s.ids[def.B-1])
				gap := a.Position.Add(fmath.Rotate(def.AnchorA, a.Angle)).Sub(b.Position.Add(fmath.Rotate(def.AnchorB, b.Angle))).Len()
				near(t, "a joint's stretch", math.Max(gap-def.Length, 0), 0, 0.01)
			}
		})
	}
}

func BenchmarkJoints(b *testing.B) {
	for name, build := range map[string]func(s *stage){
		"bridge-100":  func(s *stage) { s.bridge(100, 0) },
		"bridge-heap": func(s *stage) { s.bridge(20, 30) },
		"net-196":     func(s *stage) { s.net(14) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s := builtin(b, g)
				build(s)
				s.run(120)
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/120/float64(b.N), "ms/step")
		})
	}
}

func TestUnevenMechanismsGainNothingInAHeapOrANet(t *testing.T) {
	builds := map[string]func(s *stage, random *rand.Rand){
		"a heap of pairs on long arms": func(s *stage, random *rand.Rand) {
			s.add(static(slab(-5, -2, 5, 0), slab(-6, -2, -5, 60), slab(5, -2, 6, 60)))
			for i := range 30 {
				x, y := float64(i%6)*1.5-4, float64(i/6)*1.5+0.6
				s.add(block(x, y, 0.5, 500))
				s.add(block(spread(random, 4), 9+float64(i)*0.2, 0.025, 0.1))
				s.tie(physics.JointKind(random.IntN(2)*int(physics.Weld)), 2*i+2, 2*i+3, vec{x, y})
			}
		},
		"a net with a weight": func(s *stage, random *rand.Rand) {
			s.net(14)
			weight := block(6, -17, 1, 1e4)
			weight.Velocity = vec{spread(random, 10), -10}
			s.add(weight)
			s.tie(physics.Hinge, 14*13+8, len(s.ids), vec{6, -17})
		},
	}
	for name, build := range builds {
		t.Run(name, func(t *testing.T) {
			s := builtin(t, g)
			build(s, rand.New(rand.NewPCG(0, 1)))
			s.neverGains(t, 120, 1000)
		})
	}
}
