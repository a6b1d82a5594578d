package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

func block(x, y, half, mass float64) physics.BodyDef {
	return physics.BodyDef{State: at(x, y), Mass: mass, Shapes: []physics.Shape{slab(-half, -half, half, half)}}
}

func TestLightBodiesBearAHeavyOne(t *testing.T) {
	for ground, shape := range map[string]physics.Shape{"chain": terrain(9, flat), "slab": slab(-9, -0.1, 9, 0)} {
		for _, c := range []struct {
			mass, drop, aside float64
			lights            int
		}{{1000, 0, 0, 1}, {1000, 0, 0.1, 1}, {1000, 0.1, 0, 1}, {1000, 2, 0, 1}, {100, 5, 0, 1}, {1000, 0, 0, 3}, {1e4, 0, 0, 1}, {1e4, 0.5, 0, 1}, {1e5, 0, 0, 1}} {
			t.Run(fmt.Sprint(ground, c), func(t *testing.T) {
				s := builtin(t, g)
				s.add(static(shape))
				for i := range c.lights {
					s.add(block(0.3, 0.25+0.5*float64(i), 0.25, 1))
				}
				height := 0.5*float64(c.lights) + 0.5
				heavy := s.add(block(0.3+c.aside, height+c.drop, 0.5, c.mass))
				for i := 0; i < 600 && !t.Failed(); i++ {
					s.Step(tick)
					near(t, fmt.Sprint("the lowest box's height at step ", i), s.State(s.ids[1]).Position[1], 0.25, 0.05)
				}
				near(t, "the heavy box's height", s.State(heavy).Position[1], height, 0.05)
				if !s.Asleep(heavy) {
					t.Errorf("it is awake: %+v", s.State(heavy))
				}
			})
		}
	}
}

func TestLightLinksBearAHeavyWeight(t *testing.T) {
	for _, kind := range []physics.JointKind{physics.Hinge, physics.Rod} {
		s := builtin(t, g)
		s.add(static())
		for i := range 6 {
			def := ball(0, -1-float64(i), 0.4)
			if def.Mass = 1; i == 5 {
				def.Mass, def.Velocity = 1000, vec{2, 0}
			}
			s.add(def)
			joint := physics.JointDef{Kind: kind, A: physics.Key(i + 1), B: physics.Key(i + 2), Length: 1}
			if kind == physics.Hinge {
				joint.AnchorB = vec{0, 1}
			}
			s.join(joint)
		}
		for i := 0; i < 600 && !t.Failed(); i++ {
			s.Step(tick)
			near(t, fmt.Sprint("the length of the chain of ", kind, "s at step ", i), s.State(s.ids[6]).Position.Len(), 6, 0.12)
		}
	}
}

func TestTallHeapsStand(t *testing.T) {
	heaps := map[string]func(s *stage){
		"pyramid of 100": func(s *stage) { s.pyramid(0, 100) },
		"pyramid of 45":  func(s *stage) { s.pyramid(0, 45) },
		"tower of 25": func(s *stage) {
			for i := range 25 {
				s.add(crate(0.01*float64(i%3), 0.5+float64(i)))
			}
		},
	}
	for name, build := range heaps {
		s := builtin(t, g)
		s.add(floor())
		build(s)
		var farthest float64
		for range 90 {
			s.run(10)
			for i, id := range s.ids {
				farthest = max(farthest, s.State(id).Position.Sub(s.defs[i].Position).Len())
			}
		}
		near(t, name+": the farthest that a box has moved", farthest, 0, 0.75)
	}
}

func TestBouncesKeepTheirHeight(t *testing.T) {
	shapes := map[string]physics.Shape{
		"disc": physics.NewCircle(vec{}, 0.5), "box": physics.NewBox(vec{-0.5, -0.5}, vec{0.5, 0.5}),
		"capsule": physics.NewCapsule(vec{0, -0.2}, vec{0, 0.2}, 0.3),
	}
	grounds := map[string]physics.BodyDef{
		"chain": static(terrain(9, flat)), "slab": floor(),
		"resting block": {Mass: 1e6, State: at(0, -1), Shapes: []physics.Shape{slab(-9, -1, 9, 1)}},
	}
	for shapeName, shape := range shapes {
		for groundName, ground := range grounds {
			for _, c := range []struct{ drop, restitution, dt, seconds float64 }{{3, 1, tick, 30}, {0.4, 1, tick, 30}, {20, 1, 1.0 / 20, 60}, {3, 0.5, tick, 1}} {
				t.Run(fmt.Sprint(shapeName, "/", groundName, c), func(t *testing.T) {
					s := builtin(t, g)
					shape.Restitution, ground.Shapes[0].Restitution = c.restitution, 1
					s.add(static(slab(-9, -3, 9, -2)))
					s.add(ground)
					id := s.add(physics.BodyDef{Mass: 1, State: at(0.3, c.drop+0.5), FixedRotation: true, Shapes: []physics.Shape{shape}})
					var peak float64
					for time := 0.0; time < c.seconds+2.1*math.Sqrt(2*c.drop/g); time += c.dt {
						if s.Step(c.dt); time > c.seconds {
							peak = max(peak, s.State(id).Position[1]-0.5)
						}
					}
					want := c.drop * c.restitution * c.restitution
					near(t, "the height", peak, want, 0.01*want)
				})
			}
		}
	}
}

func TestSlowBodyRollsBack(t *testing.T) {
	for _, c := range []struct{ degrees, speed, gravity float64 }{{0.3, 0.2, g}, {0.3, 0, g}, {0.02, 0.03, g}, {0.3, 0.05, 1.6}, {0, 0.01, g}} {
		s, angle := builtin(t, c.gravity), c.degrees*math.Pi/180
		slope, disc := floor(), ball(0, 0, 0.5)
		slope.Angle, disc.Position = angle, fmath.Rotate(vec{0, 0.5}, angle)
		disc.Velocity, disc.Spin = fmath.Rotate(vec{c.speed, 0}, angle), -c.speed/0.5
		s.add(slope)
		id, seconds := s.add(disc), 60.0
		if c.degrees == 0 {
			seconds = 25
		}
		s.run(int(seconds * 60))
		want := c.speed*seconds - c.gravity*math.Sin(angle)*2/3*seconds*seconds/2
		near(t, fmt.Sprint("the place for ", c), s.State(id).Position[0], want, 0.002*math.Abs(want))
	}
}

func TestBoxesThatTumbleInADrumStayOutOfEachOther(t *testing.T) {
	s := builtin(t, g)
	walls := []physics.Shape{slab(-13, -13, 13, -12), slab(-13, 12, 13, 13), slab(-13, -12, -12, 12), slab(12, -12, 13, 12)}
	s.add(physics.BodyDef{Kind: physics.Kinematic, State: physics.State{Spin: 0.6}, Shapes: walls})
	for i := range 400 {
		s.add(block(float64(i%20)*0.8-7.6, float64(i/20)*0.8-7.6, 0.25, 20))
	}
	var worst float64
	for range 480 {
		s.Step(tick)
		deepest, _ := s.overlaps()
		worst = max(worst, deepest)
	}
	near(t, "the deepest overlap", worst, 0, 0.15)
}
