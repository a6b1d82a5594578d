package physics_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// hang joins a body to a post at the origin, and returns the body.
func (s *stage) hang(def physics.BodyDef, joint physics.JointDef) physics.BodyID {
	s.add(static())
	id := s.add(def)
	joint.A, joint.B = 1, 2
	s.join(joint)
	return id
}

// period returns the mean time between a signal's rises through zero.
func (s *stage) period(steps int, signal func() float64) float64 {
	var rises []float64
	for step := range steps {
		before := signal()
		s.Step(tick)
		if after := signal(); before < 0 && after >= 0 {
			rises = append(rises, (float64(step)+before/(before-after))*tick)
		}
	}
	if len(rises) < 2 {
		s.t.Fatalf("it does not swing")
	}
	return (rises[len(rises)-1] - rises[0]) / float64(len(rises)-1)
}

func TestPendulumPeriods(t *testing.T) {
	const length, swing = 2.0, 0.2
	simple := 2 * math.Pi * math.Sqrt(length/g) * (1 + swing*swing/16)
	for _, kind := range []physics.JointKind{physics.Hinge, physics.Rod, physics.Rope} {
		joint, want := physics.JointDef{Kind: kind, Length: length}, simple
		if kind == physics.Hinge {
			joint.AnchorB, want = vec{0, length}, simple*math.Sqrt(1+0.5*0.5/2/(length*length))
		}
		t.Run(kind.String(), func(t *testing.T) {
			agree(t, g, want, 0.005, func(t *testing.T, s *stage) float64 {
				def := ball(length*math.Sin(swing), -length*math.Cos(swing), 0.5)
				def.Angle = swing
				id, widest := s.hang(def, joint), 0.0
				period := s.period(1200, func() float64 { return s.State(id).Position[0] })
				for range 200 {
					s.Step(tick)
					widest = max(widest, s.State(id).Position[0])
				}
				near(t, "the swing after 20 s", math.Asin(widest/length), swing, 0.01)
				return period
			})
		})
	}
}

func TestSpringPeriods(t *testing.T) {
	cases := map[physics.JointKind]struct {
		start physics.State
		mass  float64
	}{physics.Spring: {at(2.5, 0), 20}, physics.Slider: {at(0.5, 0), 20}, physics.Hinge: {physics.State{Angle: 0.5}, 20.0 / 6}}
	for kind, c := range cases {
		t.Run(kind.String(), func(t *testing.T) {
			agree(t, 0, 2*math.Pi*math.Sqrt(c.mass/50), 0.005, func(_ *testing.T, s *stage) float64 {
				def := crate(0, 0)
				def.State = c.start
				s.hang(def, physics.JointDef{Kind: kind, Length: 2, Axis: vec{1, 0}, Stiffness: 50})
				return s.period(900, func() float64 { return s.joint(1).Speed })
			})
		})
	}
}

func TestDampedSpringSagsByItsLoad(t *testing.T) {
	agree(t, g, 2+20*g/400, 0.002, func(t *testing.T, s *stage) float64 {
		s.hang(crate(0, -2), physics.JointDef{Kind: physics.Spring, Length: 2, Stiffness: 400, Damping: 150})
		s.run(300)
		near(t, "its force", s.joint(1).Force[1], 20*g, 1)
		return s.joint(1).Position
	})
}

func TestRopeIsSlackUntilItsLength(t *testing.T) {
	agree(t, g, -3, 0.01, func(t *testing.T, s *stage) float64 {
		id := s.hang(crate(0, -1), physics.JointDef{Kind: physics.Rope, Length: 3})
		s.run(30)
		near(t, "speed in free fall", s.State(id).Velocity[1], -g/2, 1e-9)
		s.run(120)
		near(t, "tension", s.joint(1).Force[1], 20*g, 1)
		return s.State(id).Position[1]
	})
}

func TestSliderRunsDownItsAxisToItsLimit(t *testing.T) {
	agree(t, g, 4, 0.01, func(t *testing.T, s *stage) float64 {
		joint := physics.JointDef{Kind: physics.Slider, Axis: vec{4, -3}, AnchorB: vec{-1, 0}, Limited: true, Min: -1, Max: 4}
		id := s.hang(crate(1, 0), joint)
		s.run(60)
		near(t, "speed", s.joint(1).Speed, g*0.6, 0.01)
		s.run(120)
		near(t, "angle", s.State(id).Angle, 0, 0.01)
		near(t, "distance from the limit", s.State(id).Position.Sub(vec{4.2, -2.4}).Len(), 0, 0.02)
		return s.joint(1).Position
	})
}

func TestHingeRestsOnItsLimit(t *testing.T) {
	agree(t, g, -0.5, 0.005, func(t *testing.T, s *stage) float64 {
		s.hang(crate(1, 0), physics.JointDef{Kind: physics.Hinge, AnchorB: vec{-1, 0}, Limited: true, Min: -0.5, Max: 1})
		s.run(180)
		near(t, "torque", s.joint(1).Torque, 20*g*math.Cos(0.5), 2)
		return s.joint(1).Position
	})
}

func TestMotorsAccelerateByTheirForceUpToTheirSpeed(t *testing.T) {
	for kind, mass := range map[physics.JointKind]float64{physics.Hinge: 20.0 / 6, physics.Slider: 20, physics.Rope: 20} {
		t.Run(kind.String(), func(t *testing.T) {
			agree(t, 0, -2, 1e-3, func(t *testing.T, s *stage) float64 {
				joint := physics.JointDef{Kind: kind, Axis: vec{1, 0}, Length: 30, MotorSpeed: -2, MotorForce: mass}
				if kind == physics.Rope {
					joint.AnchorA = vec{-20, 0}
				}
				s.hang(crate(0, 0), joint)
				s.run(60)
				near(t, "speed after a second", s.joint(1).Speed, -1, 1e-3)
				s.run(120)
				return s.joint(1).Speed
			})
		})
	}
}

func TestMotorHoldsAWeightOnALongArm(t *testing.T) {
	s := builtin(t, g)
	s.hang(ball(10, 0, 0.1), physics.JointDef{Kind: physics.Hinge, AnchorB: vec{-10, 0}, MotorForce: 1100})
	s.run(600)
	near(t, "angle", s.joint(1).Position, 0, 1e-3)
	near(t, "torque", s.joint(1).Torque, 10*g*10, 1)
}

func TestWeldedBodiesMoveAsOne(t *testing.T) {
	// Two crates, 2 m apart, and an impulse of 40 N s across one of them.
	agree(t, 0, 40/(2*(20.0/6+20)), 0.01, func(t *testing.T, s *stage) float64 {
		first, second := s.add(crate(-1, 0)), s.add(crate(1, 0))
		s.join(physics.JointDef{Kind: physics.Weld, A: 1, B: 2, AnchorA: vec{1, 0}, AnchorB: vec{-1, 0}})
		s.must(s.ApplyImpulse(second, vec{0, 40}, 0))
		s.run(120)
		a, b := s.State(first), s.State(second)
		near(t, "how far they have come apart", b.Position.Sub(a.Position).Sub(fmath.Rotate(vec{2, 0}, a.Angle)).Len(), 0, 0.01)
		near(t, "momentum", 20*a.Velocity.Add(b.Velocity)[1], 40, 1e-6)
		return b.Spin
	})
}

func TestJointsBreakAboveTheirStrength(t *testing.T) {
	// The crate weighs 200 N, on an arm of 1 m.
	for _, c := range []struct {
		force, torque float64
		breaks        bool
	}{{190, 0, true}, {230, 0, false}, {0, 190, true}, {0, 230, false}} {
		onEachEngine(t, g, func(t *testing.T, s *stage) {
			id := s.hang(crate(1, 0), physics.JointDef{Kind: physics.Weld, AnchorB: vec{-1, 0}, BreakForce: c.force, BreakTorque: c.torque})
			var broken []physics.Key
			for range 60 {
				s.Step(tick)
				broken = s.AppendBroken(broken)
			}
			if fell := s.State(id).Position[1] < -4; fell != c.breaks || s.joint(1).Broken != c.breaks || slices.Equal(broken, []physics.Key{1}) != c.breaks {
				t.Errorf("%+v: the joint is %+v, and %v broke", c, s.joint(1), broken)
			}
		})
	}
}

func TestJointedBodiesCollideOnlyIfAsked(t *testing.T) {
	for collide, want := range map[bool]float64{true: 0.5, false: -2} {
		agree(t, g, want, 0.02, func(_ *testing.T, s *stage) float64 {
			s.add(floor())
			id := s.add(crate(0, 1))
			s.join(physics.JointDef{Kind: physics.Rope, A: 1, B: 2, Length: 2, Collide: collide})
			s.run(180)
			return s.State(id).Position[1]
		})
	}
}

func TestChangingAJointWakesItsBodies(t *testing.T) {
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		id := s.hang(crate(0, -2), physics.JointDef{Kind: physics.Rope, Length: 2})
		s.run(240)
		s.must(s.SetJoint(s.joints[0]))
		if !s.Asleep(id) {
			t.Errorf("it hangs awake: %+v", s.State(id))
		}
		s.joints[0].Length = 3
		s.must(s.SetJoint(s.joints[0]))
		s.run(180)
		near(t, "height on the longer rope", s.State(id).Position[1], -3, 0.01)
		s.Remove(s.ids[0])
		s.run(60)
		near(t, "speed without the post", s.State(id).Velocity[1], -g, 0.2)
		if _, there := s.Joint(1); there {
			t.Error("the joint outlives its body")
		}
	})
}

func TestBadJointsAreRefused(t *testing.T) {
	type def = physics.JointDef
	cases := map[string]func(d *def){
		"key must not be zero":   func(d *def) { d.Key = 0 },
		"key is in use":          func(d *def) { d.Key = 1 },
		"unknown kind 9":         func(d *def) { d.Kind = 9 },
		"to itself":              func(d *def) { d.B = 1 },
		"no body 7":              func(d *def) { d.B = 7 },
		"anchor NaN":             func(d *def) { d.AnchorB[1] = math.NaN() },
		"above its max":          func(d *def) { d.Min = 1 },
		"needs an axis":          func(d *def) { d.Kind = physics.Slider },
		"positive length":        func(d *def) { d.Kind = physics.Rope },
		"needs stiffness":        func(d *def) { d.Kind = physics.Spring },
		"weld has no limit":      func(d *def) { d.Kind, d.MotorForce = physics.Weld, 1 },
		"break force -1":         func(d *def) { d.BreakForce = -1 },
		"rope has no stiffness ": func(d *def) { d.Kind, d.Length, d.Damping = physics.Rope, 1, 1 },
	}
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		id := s.hang(crate(0, -1), def{Kind: physics.Rope, Length: 9})
		for says, spoil := range cases {
			d := def{Key: 2, A: 1, B: 2}
			spoil(&d)
			if err := s.AddJoint(d); err == nil || !strings.Contains(err.Error(), says) {
				t.Errorf("got %v, want an error with %q", err, says)
			}
		}
		if s.SetJoint(def{Key: 1, Kind: physics.Weld, A: 1, B: 2}) == nil {
			t.Error("a rope became a weld")
		}
		s.Step(tick)
		near(t, "velocity after the refusals", s.State(id).Velocity[1], -g*tick, 1e-12)
	})
}
