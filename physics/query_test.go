package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/orrery/orrery/physics"
)

func TestRaycasts(t *testing.T) {
	onEachEngine(t, 0, func(t *testing.T, s *stage) {
		diamond, gate, tinted := crate(10, 0), slab(-5, -9, -4, 9), slab(-3, -9, -2, 9)
		diamond.Angle, gate.Sensor, tinted.Category = math.Pi/4, true, 2
		s.add(ball(0, 0, 1))
		s.add(diamond)
		s.add(pawn(20, -0.9))
		s.add(static(gate, tinted, terrain(30, func(float64) float64 { return -10 })))
		const half = math.Sqrt2 / 2
		for _, c := range []struct {
			from, to vec
			mask     physics.Category
			want     physics.Hit
		}{
			{vec{-9, 0.6}, vec{30, 0.6}, 1, physics.Hit{Body: 1, Point: vec{-0.8, 0.6}, Normal: vec{-0.8, 0.6}}},
			{vec{-9, 0.6}, vec{30, 0.6}, physics.All, physics.Hit{Body: 4, Shape: 1, Point: vec{-3, 0.6}, Normal: vec{-1, 0}}},
			{vec{0, 0.2}, vec{30, 0.2}, 1, physics.Hit{Body: 2, Point: vec{10.2 - half, 0.2}, Normal: vec{-half, half}}},
			{vec{30, 0.5}, vec{0, 0.5}, 1, physics.Hit{Body: 3, Point: vec{20.3, 0.5}, Normal: vec{1, 0}}},
			{vec{20.18, 5}, vec{20.18, -5}, 1, physics.Hit{Body: 3, Point: vec{20.18, 0.84}, Normal: vec{0.6, 0.8}}},
			{vec{5, 0}, vec{5, -20}, 1, physics.Hit{Body: 4, Shape: 2, Point: vec{5, -10}, Normal: vec{0, 1}}},
			{vec{5.5, -20}, vec{5.5, 0}, 1, physics.Hit{}},
			{vec{2, 0}, vec{9, 0}, 1, physics.Hit{}},
			{vec{2, 0}, vec{2, 0}, 1, physics.Hit{}},
			{vec{math.NaN(), 0}, vec{9, 0}, 1, physics.Hit{}},
		} {
			hit, ok := s.Raycast(c.from, c.to, c.mask)
			if ok != (c.want.Body != 0) || hit.Body != c.want.Body || hit.Shape != c.want.Shape ||
				hit.Point.Sub(c.want.Point).Len() > 1e-9 || hit.Normal.Sub(c.want.Normal).Len() > 1e-9 {
				t.Errorf("from %v to %v: got %+v, want %+v", c.from, c.to, hit, c.want)
			}
			if ok {
				near(t, "fraction", hit.Fraction, c.want.Point.Sub(c.from).Len()/c.to.Sub(c.from).Len(), 1e-9)
			}
		}
	})
}

func TestQueriesFollowBodies(t *testing.T) {
	onEachEngine(t, 0, func(t *testing.T, s *stage) {
		id := s.add(ship(0, 0))
		s.add(ball(60, 0, 1))
		s.setVelocity(id, vec{0, 600})
		s.Step(tick)
		s.Shift(vec{-1024, 0})
		for i, c := range [][2][]physics.Key{
			{s.AppendAtPoint(nil, vec{1024, 7.8}, physics.All), {1}},
			{s.AppendAtPoint(nil, vec{1024, 10}, physics.All), nil},
			{s.AppendAtPoint(nil, vec{1084.8, 0.8}, physics.All), nil},
			{s.AppendInBox(nil, vec{1084.8, 0.8}, vec{1090, 5}, physics.All), {2}},
			{s.AppendInBox(nil, vec{1023, 9}, vec{1025, 11}, physics.All), nil},
			{s.AppendInBox([]physics.Key{9}, vec{1000, -20}, vec{1100, 20}, physics.All), {9, 1, 2}},
			{s.AppendInBox(nil, vec{1000, -20}, vec{1100, 20}, 2), nil},
		} {
			if !slices.Equal(c[0], c[1]) {
				t.Errorf("query %d: got %v, want %v", i, c[0], c[1])
			}
		}
	})
}

func TestEnginesAgreeOnRandomQueries(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	point := func() vec { return vec{random.Float64() * 40, random.Float64() * 40} }
	var stages []*stage
	for _, engine := range engines() {
		stages = append(stages, newStage(t, engine, 0))
	}
	// The last stage is the built-in engine again, filled in the opposite order.
	again := builtin(t, 0)
	for range 100 {
		def := randomBody(random)
		def.Position = point()
		for _, s := range stages {
			s.add(def)
		}
	}
	for _, def := range slices.Backward(stages[0].defs) {
		again.add(def)
	}
	for range 2000 {
		from, to := point(), point()
		want, _ := again.Raycast(from, to, physics.All)
		for _, s := range stages {
			if got, _ := s.Raycast(from, to, physics.All); got.Body != want.Body || got.Point.Sub(want.Point).Len() > 1e-9 {
				t.Fatalf("%T from %v to %v: %+v and %+v", s.Scene, from, to, got, want)
			}
			if !slices.Equal(s.AppendAtPoint(nil, from, physics.All), again.AppendAtPoint(nil, from, physics.All)) ||
				!slices.Equal(s.AppendInBox(nil, to, to.Add(vec{2, 1}), physics.All), again.AppendInBox(nil, to, to.Add(vec{2, 1}), physics.All)) {
				t.Fatalf("the answers at %v or %v differ", from, to)
			}
		}
	}
}
