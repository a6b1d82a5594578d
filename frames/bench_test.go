package frames_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

// BenchmarkShips has ships at one density, which all drift and turn.
func BenchmarkShips(b *testing.B) {
	for _, c := range []struct{ riders, workers int }{{0, 1}, {1, 1}, {1, 2}} {
		for _, count := range []int{500, 5000} {
			b.Run(fmt.Sprintf("riders=%d/workers=%d/%d", c.riders, c.workers, count), func(b *testing.B) {
				w, random := newBench(b, frames.Options{Workers: c.workers}), rand.New(rand.NewPCG(1, 2))
				side := int(math.Sqrt(float64(count)))
				for i := range count {
					state := physics.State{Position: vec{float64(i%side) * 30, float64(i/side) * 30}, Velocity: vec{random.Float64(), random.Float64()}, Spin: 0.3}
					inside := w.lander(w.Root(), state).Carried()
					for range c.riders {
						w.spawn(inside, physics.BodyDef{Mass: 80, NeverSleeps: true, State: physics.State{Position: vec{3, -0.5}}, Shapes: []physics.Shape{box(1, 1)}})
					}
				}
				w.run(5)
				for b.Loop() {
					w.run(1)
				}
			})
		}
	}
}
