package physics_test

import (
	"math/rand/v2"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// Chipmunk aborts the process on what it cannot handle, so this passes by reaching its end.
func TestAbsurdValuesCrashNothing(t *testing.T) {
	sizes := []float64{0, 1e-40, 1e-6, 0.01, 1, 1, 1, 1, 1, 100, 1e8, 9.46e15, 1e40}
	onEachEngine(t, g, func(t *testing.T, s *stage) {
		accepted := 0
		for seed := range uint64(1000) {
			random := rand.New(rand.NewPCG(seed, 1))
			size := func() float64 { return sizes[random.IntN(len(sizes))] }
			centre := vec{size(), -size()}
			state := func() physics.State {
				return physics.State{Position: centre.Add(vec{spread(random, 1), 0}), Angle: size() * float64(random.IntN(2)), Velocity: vec{size() * spread(random, 1), 0}, Spin: size()}
			}
			s.Clear()
			s.must(s.SetGravity(physics.Gravity{Uniform: vec{0, -size()}}))
			var ids []physics.BodyID
			for key := range physics.Key(8) {
				def := randomBody(random)
				def.Key, def.Kind, def.State = key+1, physics.Kind(random.IntN(5)%3), state()
				def.Mass, def.Inertia, def.Asleep = size(), size(), random.IntN(4) == 0
				if def.Kind != physics.Dynamic && random.IntN(2) == 0 {
					def.Shapes = []physics.Shape{terrain(3, flat)}
				}
				shape, scale := &def.Shapes[0], size()
				shape.Radius, shape.Friction, shape.Sensor = shape.Radius*scale, size(), random.IntN(8) == 0
				for i := range shape.Points {
					shape.Points[i] = shape.Points[i].Mul(scale)
				}
				if id, err := s.Add(def); err == nil {
					ids = append(ids, id)
				}
			}
			accepted += len(ids)
			for _, id := range ids {
				s.Step([]float64{tick, tick, tick, 1, 0}[random.IntN(5)])
				s.Raycast(centre, vec{size(), size()}, physics.All)
				s.AppendAtPoint(nil, centre, physics.All)
				if got := s.State(id); !fmath.Finite(got.Position[0], got.Position[1], got.Angle, got.Velocity[0], got.Velocity[1], got.Spin) {
					t.Fatalf("seed %d: a body is %+v", seed, got)
				}
				if random.IntN(3) == 0 {
					s.Remove(id)
				}
			}
		}
		if accepted < 3000 {
			t.Errorf("only %d bodies were accepted", accepted)
		}
	})
}
