package physics_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

func tiles() (shapes []physics.Shape) {
	for x := -30.0; x < 30; x++ {
		shapes = append(shapes, slab(x, -1, x+1, 0))
	}
	return shapes
}

func TestNothingCatchesOnSeams(t *testing.T) {
	floors := map[string]func(s *stage){
		"chain":    func(s *stage) { s.add(static(terrain(30, flat))) },
		"one body": func(s *stage) { s.add(static(tiles()...)) },
		"many bodies": func(s *stage) {
			for _, tile := range tiles() {
				s.add(static(tile))
			}
		},
		"dynamic deck": func(s *stage) {
			s.add(static(slab(-40, -2, 40, -1)))
			s.add(physics.BodyDef{Mass: 20000, Shapes: tiles()})
		},
	}
	movers := map[string]physics.BodyDef{"pawn": pawn(-25, 0), "crate": crate(-25, 0.5), "ball": ball(-25, 0.5, 0.5)}
	for floorName, lay := range floors {
		for moverName, def := range movers {
			for _, speed := range []float64{0.5, 5, 37} {
				t.Run(fmt.Sprint(floorName, "/", moverName, "/", speed), func(t *testing.T) {
					s := builtin(t, g)
					lay(s)
					def.Shapes[0].Friction = 0
					id := s.add(def)
					s.run(20)
					for i := 0; i < 600 && s.State(id).Position[0] < 25 && !t.Failed(); i++ {
						s.setVelocity(id, vec{speed, s.State(id).Velocity[1]})
						s.Step(tick)
						near(t, "speed along", s.State(id).Velocity[0], speed, 0.001)
						near(t, "speed upward", s.State(id).Velocity[1], 0, 0.005)
					}
				})
			}
		}
	}
}

func TestPawnWalksOverHills(t *testing.T) {
	hills := func(x float64) float64 { return math.Sin(x / 4) }
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		s.add(static(terrain(40, hills)))
		id := s.add(pawn(-30, hills(-30)+0.05))
		for range 900 {
			s.setVelocity(id, vec{3, s.State(id).Velocity[1]})
			s.Step(tick)
			position := s.State(id).Position
			near(t, "height of the feet", position[1]-0.9-hills(position[0]), 0, 0.05)
		}
		near(t, "distance", s.State(id).Position[0], 15, 0.5)
	})
}

func TestPawnPushesACrateUpToAWall(t *testing.T) {
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		s.add(static(slab(-10, -1, 10, 0), slab(8, 0, 8.1, 3)))
		box, walker := s.add(crate(2, 0.5)), s.add(pawn(0, 0))
		s.run(60)
		for range 300 {
			s.setVelocity(walker, vec{4, s.State(walker).Velocity[1]})
			s.Step(tick)
		}
		near(t, "crate", s.State(box).Position[0], 7.5, 0.05)
		near(t, "pawn", s.State(walker).Position[0], 6.7, 0.1)
	})
}

func TestOnlyRelativeMotionCounts(t *testing.T) {
	play := func(common vec) (track []vec) {
		s := builtin(t, 0)
		craft, box, walker := s.add(ship(0, 0)), s.add(crate(3, -1.5)), s.add(pawn(-5, -1.7))
		for _, id := range s.ids {
			s.setVelocity(id, common)
		}
		for range 400 {
			// The ship's thrust holds the others to its deck.
			s.setVelocity(craft, s.State(craft).Velocity.Add(vec{0, g * tick}))
			s.setVelocity(walker, vec{s.State(craft).Velocity[0] + 3, s.State(walker).Velocity[1]})
			s.Step(tick)
			origin := s.State(craft).Position
			track = append(track, s.State(walker).Position.Sub(origin), s.State(box).Position.Sub(origin))
		}
		return track
	}
	// Rounding decides whether a gap that was just closed counts as an overlap, and that is worth a millimetre.
	still, fast := play(vec{}), play(vec{800, -600})
	for i := range still {
		if gap := still[i].Sub(fast[i]).Len(); gap > 5e-3 {
			t.Fatalf("step %d: at 1 km/s a body is %g m from where it is at rest", i/2, gap)
		}
	}
	near(t, "the crate's distance along the deck", still[len(still)-1].Len(), math.Hypot(11.2, 1.5), 0.1)
}

func smallShapes() []physics.Shape {
	return []physics.Shape{physics.NewCircle(vec{}, 0.05), slab(-0.2, -0.2, 0.2, 0.2), physics.NewCapsule(vec{0, -0.6}, vec{0, 0.6}, 0.3)}
}

func TestFastBodyStopsAtAThinWall(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := builtin(t, 0)
		wall := static(slab(0, -5, 0.02, 5))
		wall.Kind, wall.Mass = physics.Kind(rapid.IntRange(0, 2).Draw(t, "kind")), 5000
		wall.Asleep = rapid.Bool().Draw(t, "asleep")
		if wall.Kind != physics.Static && !wall.Asleep {
			wall.Velocity[0] = rapid.Float64Range(-1000, 1000).Draw(t, "wall speed")
		}
		shot := physics.BodyDef{Mass: 5, Shapes: []physics.Shape{rapid.SampledFrom(smallShapes()).Draw(t, "shape")}}
		shot.Position = vec{-rapid.Float64Range(1, 120).Draw(t, "range"), rapid.Float64Range(-1, 1).Draw(t, "height")}
		shot.Angle, shot.FixedRotation = rapid.Float64Range(-3, 3).Draw(t, "angle"), rapid.Bool().Draw(t, "fixed")
		shot.Velocity = wall.Velocity.Add(vec{3000, 0})
		wallID, shotID := s.add(wall), s.add(shot)
		for step := range 10 {
			s.Step(tick)
			w := s.State(wallID)
			if local := fmath.Rotate(s.State(shotID).Position.Sub(w.Position), -w.Angle); local[0] > 0 && math.Abs(local[1]) < 4 {
				t.Fatalf("step %d: it is through the wall, at %v", step, local)
			}
		}
		if closing := s.State(shotID).Velocity[0] - s.State(wallID).Velocity[0]; closing > 5 {
			t.Fatalf("it still closes at %g m/s", closing)
		}
	})
}

func TestFastBodyStaysInARoom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := builtin(t, g)
		room := static(slab(-10, -10.05, 10, -10), slab(-10, 10, 10, 10.05), slab(-10.05, -10, -10, 10), slab(10, -10, 10.05, 10))
		shot := physics.BodyDef{Mass: 5, Shapes: []physics.Shape{rapid.SampledFrom(smallShapes()).Draw(t, "shape")}}
		shot.Velocity = fmath.Rotate(vec{3000, 0}, rapid.Float64Range(-4, 4).Draw(t, "heading"))
		shot.Shapes[0].Restitution = rapid.Float64Range(0, 1).Draw(t, "restitution")
		for i := range room.Shapes {
			room.Shapes[i].Restitution = 1
		}
		s.add(room)
		id := s.add(shot)
		for step := range 60 {
			s.Step(tick)
			if state := s.State(id); max(math.Abs(state.Position[0]), math.Abs(state.Position[1])) > 10 || state.Velocity.Len() > 3100 {
				t.Fatalf("step %d: it is out or has gained speed: %+v", step, state)
			}
		}
	})
}

func TestShipDoesNotTunnelThroughGround(t *testing.T) {
	hills := func(x float64) float64 { return 3 * math.Sin(x/9) }
	ground := static(terrain(1500, hills))
	rapid.Check(t, func(t *rapid.T) {
		s := builtin(t, g)
		s.add(ground)
		def := ship(rapid.Float64Range(-30, 30).Draw(t, "x"), rapid.Float64Range(20, 40).Draw(t, "y"))
		def.Angle = rapid.Float64Range(-3.2, 3.2).Draw(t, "angle")
		def.Velocity = fmath.Rotate(vec{0, -1000}, rapid.Float64Range(-1.4, 1.4).Draw(t, "heading"))
		id := s.add(def)
		for step := range 40 {
			s.Step(tick)
			state := s.State(id)
			for _, shape := range def.Shapes {
				for _, point := range shape.Points {
					if p := state.Position.Add(fmath.Rotate(point, state.Angle)); p[1] < hills(p[0])-0.3 {
						t.Fatalf("step %d: a corner is %g m under ground: %+v", step, hills(p[0])-p[1], state)
					}
				}
			}
		}
	})
}

func TestPassingByIsNoHit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := builtin(t, 0)
		shape := rapid.SampledFrom(smallShapes()).Draw(t, "shape")
		top := shape.Points[len(shape.Points)-1][1] + shape.Radius
		post := rapid.SampledFrom([]physics.BodyDef{crate(0, 0.5), ball(0, 0.5, 0.5)}).Draw(t, "post")
		post.Asleep = true
		shot := physics.BodyDef{Mass: 5, Shapes: []physics.Shape{shape}}
		shot.Position = vec{-rapid.Float64Range(2, 40).Draw(t, "range"), -top - rapid.Float64Range(0.003, 2).Draw(t, "clearance")}
		shot.Velocity = vec{rapid.Float64Range(30, 3000).Draw(t, "speed"), 0}
		postID, shotID := s.add(post), s.add(shot)
		s.run(100)
		if s.State(shotID).Velocity != shot.Velocity || s.State(postID) != post.State {
			t.Fatalf("the shot is %+v and the post %+v", s.State(shotID), s.State(postID))
		}
	})
}

func TestWallShieldsWhatIsBehindIt(t *testing.T) {
	for _, slant := range []float64{0, 0.3, 0.8} {
		s := builtin(t, 0)
		wall, shot := static(slab(0, -3, 0.1, 3)), ball(-5, 0, 0.1)
		wall.Angle, shot.Velocity, shot.Shapes[0].Friction = slant, vec{3000, 0}, 0
		behind, id := s.add(crate(10, 0)), s.add(shot)
		s.add(wall)
		s.run(3)
		near(t, "the speed of the crate behind", s.State(behind).Velocity.Len(), 0, 0)
		near(t, "the shot's speed along the wall", s.State(id).Velocity.Len(), 3000*math.Sin(slant), 1)
	}
}

func TestShipLandsAndSleeps(t *testing.T) {
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		s.add(static(terrain(40, func(x float64) float64 { return x / 10 })))
		id := s.add(ship(0, 6))
		s.run(400)
		near(t, "angle", s.State(id).Angle, math.Atan(0.1), 0.002)
		near(t, "height", fmath.Rotate(s.State(id).Position, -math.Atan(0.1))[1], 3.5, 0.01)
		if !s.Asleep(id) {
			t.Errorf("it is awake: %+v", s.State(id))
		}
	})
}

func TestSpinningStationCarriesACrate(t *testing.T) {
	onEachEngine(t, 0, func(t *testing.T, s *stage) {
		const spin = 0.3
		station := s.add(physics.BodyDef{Kind: physics.Kinematic, State: physics.State{Spin: spin}, Shapes: []physics.Shape{slab(-10, -61, 10, -60)}})
		def := crate(0, -59.5)
		def.Velocity, def.Spin = vec{59.5 * spin, 0}, spin
		id := s.add(def)
		s.run(1200)
		local := fmath.Rotate(s.State(id).Position, -s.State(station).Angle)
		near(t, "creep along the deck", local[0], 0, 0.1)
		near(t, "height", local[1], -59.5, 0.015)
	})
}
