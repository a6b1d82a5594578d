package physics_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

func hills(x float64) float64 { return 3 * math.Sin(x/5) }

// chunks lays solid ground as several bodies, whose chains share their ends.
func (s *stage) chunks(halfWidth int, height func(x float64) float64) {
	whole := terrain(halfWidth, height)
	for start := 0; start+4 <= len(whole.Points); start += 16 {
		part := whole
		part.Points, part.Depth = whole.Points[start:min(start+19, len(whole.Points))], 30
		s.add(static(part))
	}
}

// lowest returns how far a body's lowest point is above the ground. Round shapes are sampled.
func (s *stage) lowest(index int, height func(x float64) float64) float64 {
	least, state := math.Inf(1), s.State(s.ids[index])
	for _, shape := range s.defs[index].Shapes {
		for _, point := range shape.Points {
			for turn := -1.0; turn <= 1; turn += 0.25 {
				p := state.Position.Add(fmath.Rotate(point, state.Angle)).Add(fmath.Rotate(vec{0, -shape.Radius}, turn))
				left := math.Floor(p[0])
				least = min(least, p[1]-height(left)-(height(left+1)-height(left))*(p[0]-left))
			}
		}
	}
	return least
}

func anyBody(t *rapid.T) physics.BodyDef {
	def := rapid.SampledFrom([]physics.BodyDef{crate(0, 0), ball(0, 0, 0.5), ball(0, 0, 0.05), block(0, 0, 0.1, 1), pawn(0, 0), hammer(), ship(0, 0)}).Draw(t, "body")
	def.Angle = rapid.Float64Range(-3, 3).Draw(t, "angle")
	return def
}

func TestBuriedBodiesComeOutGently(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := builtin(t, rapid.SampledFrom([]float64{0, g}).Draw(t, "gravity"))
		s.chunks(100, hills)
		def, x := anyBody(t), rapid.Float64Range(-30, 30).Draw(t, "x")
		def.Position = vec{x, hills(x) - rapid.Float64Range(0, 15).Draw(t, "depth")}
		id, index := s.add(def), len(s.ids)-1
		for step := 0; s.lowest(index, hills) < -0.02; step++ {
			before := s.State(id).Position
			s.Step(tick)
			if state := s.State(id); step > 600 || state.Velocity[1] > 3 || state.Position.Sub(before).Len() > 0.2 {
				t.Fatalf("step %d: its lowest point is at %g m: %+v", step, s.lowest(index, hills), state)
			}
		}
	})
}

func TestGroundIsLeftByTheShortestWay(t *testing.T) {
	// A block of ground, 20 m square, with a cave of 4 m in its middle.
	loop := func(half float64) physics.Shape {
		corners := slab(-half, -half, half, half).Points
		return physics.Shape{Geometry: physics.Chain, Points: append(corners, corners[:3]...), Depth: 9}
	}
	cave := loop(2)
	slices.Reverse(cave.Points)
	for from, want := range map[vec]vec{{8, 1}: {10.5, 1}, {-1, -7}: {-1, -10.5}, {0.5, 4}: {0.5, 1.5}, {1, 1}: {1, 1}, {12, 0}: {12, 0}} {
		s := builtin(t, 0)
		s.add(static(loop(10), cave))
		id := s.add(ball(from[0], from[1], 0.5))
		s.run(180)
		near(t, fmt.Sprint("from ", from, " the distance to ", want), s.State(id).Position.Sub(want).Len(), 0, 0.02)
		near(t, "the speed", s.State(id).Velocity.Len(), 0, 1e-9)
	}
}

func TestGroundEndsWithItsChainAndItsDepth(t *testing.T) {
	onEachEngine(t, 0, func(t *testing.T, s *stage) {
		ground := terrain(5, flat)
		ground.Depth = 3
		s.add(static(ground))
		beside, below := s.add(ball(5, -1, 0.5)), s.add(ball(0, -3.1, 0.5))
		s.run(60)
		if s.State(beside) != at(5, -1) || s.State(below) != at(0, -3.1) {
			t.Errorf("they have moved to %v and %v", s.State(beside), s.State(below))
		}
	})
}

func TestNothingIsThrownOrPressedThroughAChain(t *testing.T) {
	line := terrain(1500, hills)
	line.Depth = 2
	ground := static(line)
	rapid.Check(t, func(t *rapid.T) {
		s := builtin(t, rapid.SampledFrom([]float64{g, 300}).Draw(t, "gravity"))
		s.add(ground)
		def, x := anyBody(t), rapid.Float64Range(-30, 30).Draw(t, "x")
		def.Position = vec{x, 0}
		id := s.add(def)
		def.Position[1] = rapid.Float64Range(0, 1).Draw(t, "height") - s.lowest(1, hills)
		if len(def.Shapes) > 2 {
			def.Position[1] += 6
		}
		def.Velocity = fmath.Rotate(vec{0, -rapid.SampledFrom([]float64{0, 5, 50, 1000}).Draw(t, "speed")}, rapid.Float64Range(-1.4, 1.4).Draw(t, "heading"))
		s.must(s.SetState(id, def.State))
		press := block(x, def.Position[1]+15, 3, 1e6)
		press.Kind, press.Velocity = physics.Kind(rapid.IntRange(0, 2).Draw(t, "press")), vec{0, -15}
		s.add(press)
		for step := range 80 {
			s.Step(tick)
			if state := s.State(id); s.lowest(1, hills) < -0.4 || len(def.Shapes) == 1 && state.Position[1] < hills(state.Position[0])-0.05 { // a chord is up to 15 mm under its hill
				t.Fatalf("step %d: its lowest point is at %g m: %+v", step, s.lowest(1, hills), state)
			}
		}
	})
}

func TestLodgedBodiesLeaveAHullByTheShortestWay(t *testing.T) {
	// A wall of 1 m tiles, from -6 to 6 and from -2 to 2.
	var wall []physics.Shape
	for i := range 48 {
		x, y := float64(i%12-6), float64(i/12-2)
		wall = append(wall, slab(x, y, x+1, y+1))
	}
	rapid.Check(t, func(t *rapid.T) {
		s := builtin(t, 0)
		hull := physics.BodyDef{Kind: physics.Kind(rapid.IntRange(0, 2).Draw(t, "kind")), Mass: 1e6, Shapes: wall}
		if hull.Key = physics.Key(rapid.SampledFrom([]int{100, 0}).Draw(t, "key")); hull.Kind == physics.Static && hull.Key == 0 {
			for _, tile := range wall {
				s.add(static(tile))
			}
		} else {
			s.add(hull)
		}
		def := rapid.SampledFrom([]physics.BodyDef{crate(0, 0), ball(0, 0, 0.5), ball(0, 0, 0.05), pawn(0, 0)}).Draw(t, "body")
		def.Position = vec{rapid.Float64Range(-5.9, 5.9).Draw(t, "x"), rapid.Float64Range(-1.9, 1.9).Draw(t, "y")}
		id, shape := s.add(def), def.Shapes[0]
		half := shape.Points[len(shape.Points)/2].Add(vec{shape.Radius, shape.Radius})
		within := func(p vec) float64 { return min(6+half[0]-math.Abs(p[0]), 2+half[1]-math.Abs(p[1])) }
		for step := 0; step < 120 && within(s.State(id).Position) > 0.02; step++ {
			s.Step(tick)
		}
		state := s.State(id)
		if within(state.Position) > 0.02 || state.Position.Sub(def.Position).Len() > within(def.Position)+0.15 || state.Velocity.Len() > 0.5 {
			t.Fatalf("it was %g m in, and is now %+v", within(def.Position), state)
		}
	})
}

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
