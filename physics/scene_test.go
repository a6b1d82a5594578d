package physics_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/physics"
)

func TestBadBodiesAreRefused(t *testing.T) {
	shape := func(geometry physics.Geometry, radius float64, points ...vec) func(*physics.BodyDef) {
		return func(d *physics.BodyDef) {
			d.Shapes[0] = physics.Shape{Geometry: geometry, Radius: radius, Points: points}
		}
	}
	cases := []struct {
		says  string
		spoil func(*physics.BodyDef)
	}{
		{"key must not be zero", func(d *physics.BodyDef) { d.Key = 0 }},
		{"key is in use", func(d *physics.BodyDef) { d.Key = 1 }},
		{"unknown kind", func(d *physics.BodyDef) { d.Kind = 7 }},
		{"mass 0", func(d *physics.BodyDef) { d.Mass = 0 }},
		{"mass NaN", func(d *physics.BodyDef) { d.Mass = math.NaN() }},
		{"inertia -1", func(d *physics.BodyDef) { d.Inertia = -1 }},
		{"not finite", func(d *physics.BodyDef) { d.Velocity[1] = math.Inf(1) }},
		{"not finite", func(d *physics.BodyDef) { d.Shapes[0].Points[2][0] = math.NaN() }},
		{"friction -1", func(d *physics.BodyDef) { d.Shapes[0].Friction = -1 }},
		{"restitution 2", func(d *physics.BodyDef) { d.Shapes[0].Restitution = 2 }},
		{"counter-clockwise", func(d *physics.BodyDef) { slices.Reverse(d.Shapes[0].Points) }},
		{"convex", shape(physics.Polygon, 0, vec{0, 0}, vec{1, 0}, vec{2, 0})},
		{"convex", shape(physics.Polygon, 0, vec{0, 1}, vec{-0.6, -0.8}, vec{1, 0.3}, vec{-1, 0.3}, vec{0.6, -0.8})},
		{"3 to 8 points", shape(physics.Polygon, 0)},
		{"radius", shape(physics.Circle, 0, vec{})},
		{"needs 1", shape(physics.Circle, 1)},
		{"coincide", shape(physics.Capsule, 1, vec{}, vec{})},
		{"dynamic", shape(physics.Chain, 0, vec{0, 0}, vec{1, 0}, vec{2, 0}, vec{3, 0})},
		{"unknown geometry", shape(9, 0)},
	}
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		id := s.add(crate(0, 0))
		for _, c := range cases {
			def := crate(5, 0)
			def.Key = 2
			c.spoil(&def)
			if _, err := s.Add(def); err == nil || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v, want an error with %q", err, c.says)
			}
		}
		for i, err := range []error{
			s.SetState(id, at(math.NaN(), 0)), s.SetShape(id, 1, slab(0, 0, 1, 1)), s.SetShape(id, 0, slab(0, 0, 0, 1)),
			s.SetGravity(physics.Gravity{Surface: 1}), s.SetGravity(physics.Gravity{Uniform: vec{math.NaN(), 0}}),
		} {
			if err == nil {
				t.Errorf("bad call %d was accepted", i)
			}
		}
		s.Step(tick)
		near(t, "velocity after the refusals", s.State(id).Velocity[1], -g*tick, 1e-12)
	})
}

func TestStaleIDsPanic(t *testing.T) {
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		for _, drop := range []func(physics.BodyID){s.Remove, func(physics.BodyID) { s.Clear() }} {
			old := s.add(crate(0, 0))
			drop(old)
			s.add(crate(0, 0))
			func() {
				defer func() {
					if recover() == nil {
						t.Error("the old id names the new body")
					}
				}()
				s.State(old)
			}()
		}
	})
}

func (s *stage) stack() (crates []physics.BodyID) {
	for i := range 4 {
		crates = append(crates, s.add(crate(0, 0.5+float64(i))))
	}
	s.run(200)
	if moving := s.AppendMoving(nil); len(moving) > 0 {
		s.t.Fatalf("bodies %v have not come to rest", moving)
	}
	return crates
}

func TestWhatWakesAStack(t *testing.T) {
	cases := map[string]struct {
		wakes bool
		act   func(s *stage, ground, bottom physics.BodyID)
	}{
		"a shift":            {false, func(s *stage, _, _ physics.BodyID) { s.Shift(vec{2048, -1024}) }},
		"a new static body":  {false, func(s *stage, _, _ physics.BodyID) { s.add(static(slab(0.5, 0, 1, 1))) }},
		"a distant fall":     {false, func(s *stage, _, _ physics.BodyID) { s.add(crate(3, 1)) }},
		"the same gravity":   {false, func(s *stage, _, _ physics.BodyID) { s.must(s.SetGravity(physics.Gravity{Uniform: vec{0, -g}})) }},
		"another gravity":    {true, func(s *stage, _, _ physics.BodyID) { s.must(s.SetGravity(physics.Gravity{Uniform: vec{0, g}})) }},
		"a crate on top":     {true, func(s *stage, _, _ physics.BodyID) { s.add(crate(0, 4.6)) }},
		"losing the ground":  {true, func(s *stage, ground, _ physics.BodyID) { s.Remove(ground) }},
		"reshaping it":       {true, func(s *stage, ground, _ physics.BodyID) { s.must(s.SetShape(ground, 0, slab(5, -1, 6, 0))) }},
		"losing the bottom":  {true, func(s *stage, _, bottom physics.BodyID) { s.Remove(bottom) }},
		"moving it far away": {true, func(s *stage, _, bottom physics.BodyID) { s.must(s.SetState(bottom, at(50, 0.5))) }},
		"a kinematic pusher": {true, func(s *stage, _, _ physics.BodyID) {
			s.add(physics.BodyDef{Kind: physics.Kinematic, State: physics.State{Velocity: vec{1, 0}}, Shapes: []physics.Shape{slab(-1, 0.1, -0.6, 1)}})
		}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			onEachEngine(t, g, func(t *testing.T, s *stage) {
				ground := s.add(floor())
				crates := s.stack()
				c.act(s, ground, crates[0])
				s.run(15)
				if awake := !s.Asleep(crates[3]); awake != c.wakes {
					t.Errorf("the top crate is awake: %v, want %v", awake, c.wakes)
				}
			})
		})
	}
}

func TestBodiesAddedAsleepWaitToBeTouched(t *testing.T) {
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		def := crate(0, 0)
		def.Asleep = true
		id := s.add(def)
		s.add(physics.BodyDef{Kind: physics.Kinematic, State: at(9, 0), Shapes: def.Shapes})
		s.run(10)
		if moving := s.AppendMoving(nil); len(moving) > 0 || s.State(id) != def.State {
			t.Fatalf("moving: %v; the crate is %+v", moving, s.State(id))
		}
		s.add(ball(0, 1.2, 0.5))
		s.run(30)
		if moving := s.AppendMoving(nil); !slices.Equal(moving, []physics.Key{1, 3}) {
			t.Errorf("moving: %v, want the crate and the ball", moving)
		}
	})
}

func TestSlowDriftGoesOn(t *testing.T) {
	onEachEngine(t, 0, func(t *testing.T, s *stage) {
		id := s.add(crate(0, 0))
		s.setVelocity(id, vec{0.001, 0})
		s.run(600)
		near(t, "distance", s.State(id).Position[0], 0.01, 1e-9)
	})
}

func TestSlidingDoorPushesACrate(t *testing.T) {
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		room := s.add(physics.BodyDef{Kind: physics.Kinematic, Shapes: []physics.Shape{slab(-9, -1, 9, 0), slab(-3, 0, -1, 2)}})
		id := s.add(crate(0, 0.5))
		s.run(60)
		for i := range 300 {
			edge := -1 + min(float64(i)/100, 2)
			s.must(s.SetShape(room, 1, slab(edge-2, 0, edge, 2)))
			s.Step(tick)
		}
		near(t, "the crate's place", s.State(id).Position[0], 1.5, 0.05)
	})
}

func TestContactsSensorsAndFilters(t *testing.T) {
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		gate, veil, ceiling := slab(-1, 4, 1, 5), slab(-1, 2, 1, 3), terrain(5, func(float64) float64 { return 1.5 })
		gate.Sensor, veil.Category = true, 2
		slices.Reverse(ceiling.Points)
		ceiling.Category = 2
		s.add(static(terrain(20, flat), gate, veil, ceiling))
		def := ball(0, 7, 0.5)
		def.Shapes[0].Ignores, def.Shapes[0].Friction = 2, 0
		id := s.add(def)
		var got []physics.Contact
		run := func(steps int) {
			for range steps {
				s.Step(tick)
				got = s.AppendContacts(got)
			}
		}
		run(200)
		s.setVelocity(id, vec{3, 0})
		run(100)
		s.Remove(id)
		run(2)
		want := []physics.Contact{
			{A: 1, B: 2, ShapeA: 1, Sensor: true, Began: true}, {A: 1, B: 2, ShapeA: 1, Sensor: true},
			{A: 1, B: 2, Began: true}, {A: 1, B: 2},
		}
		if !slices.Equal(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	})
}

func TestChainsHaveOneSide(t *testing.T) {
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		s.add(static(terrain(5, flat)))
		id := s.add(ball(0.3, -1, 0.5))
		s.setVelocity(id, vec{0, 8})
		s.run(200)
		near(t, "height after jumping up through it", s.State(id).Position[1], 0.5, 0.01)
	})
}

func TestSteadyStepAllocatesNothing(t *testing.T) {
	s := builtin(t, g)
	s.add(floor())
	s.pyramid(0, 10)
	walker := s.add(pawn(20, 0))
	s.run(60)
	var keys []physics.Key
	var memory physics.Memory
	if allocations := testing.AllocsPerRun(100, func() {
		s.setVelocity(walker, vec{5, 0})
		s.Step(tick)
		keys = s.AppendMoving(keys[:0])
		s.rewinder().Remember(walker, &memory)
		s.Raycast(vec{0, 5}, vec{9, 0}, physics.All)
	}); allocations > 0 {
		t.Errorf("%g allocations a step", allocations)
	}
}

func TestHeapsComeToRest(t *testing.T) {
	heaps := map[string]func(s *stage){
		"pyramid": func(s *stage) { s.pyramid(0, 20) },
		"tower": func(s *stage) {
			for i := range 12 {
				s.add(crate(0.02*float64(i%3), 0.5+float64(i)))
			}
		},
		"ship on crates": func(s *stage) {
			for _, def := range []physics.BodyDef{crate(-9, 0.5), crate(9, 0.5), ship(0, 4.6)} {
				s.add(def)
			}
		},
	}
	for name, build := range heaps {
		plan, s := builtin(t, g), builtin(t, g)
		plan.add(floor())
		build(plan)
		for _, def := range plan.defs {
			def.NeverSleeps = false
			s.add(def)
		}
		s.run(600)
		last := len(s.ids) - 1
		if moving := s.AppendMoving(nil); len(moving) > 0 {
			t.Errorf("%s: %d bodies still move; the top one is %+v", name, len(moving), s.State(s.ids[last]))
		}
		near(t, name+": how far the top has moved", s.State(s.ids[last]).Position.Sub(s.defs[last].Position).Len(), 0, 0.2)
	}
}
