//go:build !js

package pluginhost

import "testing"

func benchmarkTick(b *testing.B, script string, entities int) {
	for _, where := range []string{"linked", "worker"} {
		b.Run(where, func(b *testing.B) {
			r := newRig(b, where == "worker")
			for range entities {
				r.position.Set(r.World.Create(), [2]float64{1, 2})
			}
			r.Registry.SetEnabled("n:a", false)
			r.Registry.SetEnabled("n:b", false)
			r.start(script)
			r.step()
			b.ReportAllocs()
			for b.Loop() {
				r.Registry.Run(1)
			}
			if entities > 0 {
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*entities), "ns/entity")
			}
		})
	}
}

// BenchmarkCall is a tick with one plugin system that does nothing.
func BenchmarkCall(b *testing.B) { benchmarkTick(b, "idle", 0) }

// BenchmarkRead is a tick in which a plugin sums a 16-byte component of 100,000 entities.
func BenchmarkRead(b *testing.B) { benchmarkTick(b, "sum", 100_000) }
