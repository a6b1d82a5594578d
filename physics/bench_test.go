package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// pile drops crates and balls in one bin, 20 deep whatever their number.
func (s *stage) pile(count int) {
	const rows, pitch = 20, 1.25
	width := float64(float64(count/rows) * pitch)
	s.add(static(slab(-2, -2, width+2, 0), slab(-2, 0, 0, 40), slab(width, 0, width+2, 40)))
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		x := float64((float64(i/rows)+0.5)*pitch) + float64((random.Float64()-0.5)*0.24)
		y := 0.6 + float64(float64(i%rows)*1.1)
		def := crate(x, y)
		if random.IntN(2) == 0 {
			def = ball(x, y, 0.5)
		}
		def.NeverSleeps = true
		s.add(def)
	}
}

// pyramids stands 20-row pyramids side by side, and smaller ones to make up the number.
func (s *stage) pyramids(count int) {
	s.add(static(slab(-2, -2, 1200, 0)))
	for x, rows := 0.0, 20; count > 0; x += 22 {
		for rows*(rows+1)/2 > count {
			rows--
		}
		s.pyramid(x, rows)
		count -= rows * (rows + 1) / 2
	}
}

// overlaps returns the deepest and the mean overlap among a stage's crates,
// balls and first body's slabs, worked out from their states alone.
func (s *stage) overlaps() (deepest, mean float64) {
	type solid struct {
		centre, half, right vec
		radius              float64
	}
	var solids []solid
	for i, def := range s.defs {
		state := s.State(s.ids[i])
		for _, shape := range def.Shapes {
			low, high := shape.Points[0], shape.Points[len(shape.Points)/2]
			centre := state.Position.Add(fmath.Rotate(low.Add(high).Mul(0.5), state.Angle))
			solids = append(solids, solid{centre, high.Sub(low).Mul(0.5), fmath.Rotate(vec{1, 0}, state.Angle), shape.Radius})
		}
	}
	depth := func(a, b solid) float64 {
		offset := b.centre.Sub(a.centre)
		if a.radius > 0 {
			a, b = b, a
		}
		if b.radius > 0 {
			x, y := math.Abs(offset.Dot(a.right))-a.half[0], math.Abs(fmath.Cross(offset, a.right))-a.half[1]
			return a.radius + b.radius - math.Hypot(max(x, 0), max(y, 0)) - min(max(x, y), 0)
		}
		least := math.Inf(1)
		for _, axis := range []vec{a.right, fmath.Perp(a.right), b.right, fmath.Perp(b.right)} {
			reach := func(of solid) float64 {
				return of.half[0]*math.Abs(axis.Dot(of.right)) + of.half[1]*math.Abs(fmath.Cross(axis, of.right))
			}
			least = min(least, reach(a)+reach(b)-math.Abs(offset.Dot(axis)))
		}
		return least
	}
	var count float64
	note := func(a, b solid) {
		if d := depth(a, b); d > 0 {
			deepest, mean, count = max(deepest, d), mean+d, count+1
		}
	}
	walls, loose := solids[:len(s.defs[0].Shapes)], solids[len(s.defs[0].Shapes):]
	slices.SortFunc(loose, func(a, b solid) int { return int(math.Copysign(1, a.centre[0]-b.centre[0])) })
	for i, a := range loose {
		for _, wall := range walls {
			note(a, wall)
		}
		for j := i + 1; j < len(loose) && loose[j].centre[0]-a.centre[0] < 1.5; j++ {
			note(a, loose[j])
		}
	}
	return deepest, mean / count
}

// settling is the steps that a benchmark's scene is given to come to rest.
const settling = 600

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

func BenchmarkStep(b *testing.B) {
	stages := map[string]*stage{}
	settled := func(b *testing.B, engine physics.Engine, layout string, count int) *stage {
		name := fmt.Sprint(engine.Name(), layout, count)
		if stages[name] == nil {
			s := newStage(b, engine, g)
			map[string]func(int){"pile": s.pile, "pyramids": s.pyramids}[layout](count)
			s.run(settling)
			if awake := len(s.AppendMoving(nil)); awake != count {
				b.Fatalf("%d bodies are awake, want %d", awake, count)
			}
			stages[name] = s
		}
		return stages[name]
	}
	layouts, counts := []string{"pile", "pyramids"}, []int{1000, 10000}
	for _, engine := range engines() {
		for _, layout := range layouts {
			for _, count := range counts {
				b.Run(fmt.Sprintf("%s/%s-%d", engine.Name(), layout, count), func(b *testing.B) {
					s := settled(b, engine, layout, count)
					deepest, mean := s.overlaps()
					b.ReportAllocs()
					for b.Loop() {
						s.Step(tick)
					}
					b.ReportMetric(deepest*1000, "deepest-mm")
					b.ReportMetric(mean*1000, "mean-overlap-mm")
				})
			}
		}
	}
	// The same scenes take turns here, so that their ratios hold on a busy machine.
	for _, layout := range layouts {
		b.Run("by-turns/"+layout, func(b *testing.B) {
			turns := map[string]*stage{}
			for _, engine := range engines() {
				for _, count := range counts {
					turns[fmt.Sprintf("%s-%d-ms", engine.Name(), count)] = settled(b, engine, layout, count)
				}
			}
			times := map[string][]time.Duration{}
			for b.Loop() {
				for name, s := range turns {
					// Turns of like length are interrupted alike.
					steps, start := 40000/len(s.ids)+1, time.Now()
					s.run(steps)
					times[name] = append(times[name], time.Since(start)/time.Duration(steps))
				}
			}
			for name := range turns {
				b.ReportMetric(median(times[name])/1e6, name)
			}
		})
	}
}

// scatter adds sleeping and static balls on a grid, in no order.
func scatter(s *stage, random *rand.Rand, count int) {
	for range count {
		def := ball(float64(random.IntN(4000))*3, 100+float64(random.IntN(4000))*3, 1)
		def.Key, def.Asleep = physics.Key(random.Uint64()|1<<63), true
		if random.IntN(2) == 0 {
			def.Kind = physics.Static
		}
		_, err := s.Add(def)
		s.must(err)
	}
}

func BenchmarkAmongSleepers(b *testing.B) {
	for _, count := range []int{0, 200000} {
		s, random := builtin(b, g), rand.New(rand.NewPCG(3, 4))
		s.add(floor())
		scatter(s, random, count)
		b.Run(fmt.Sprintf("idle-%d", count), func(b *testing.B) {
			for b.Loop() {
				s.Step(tick)
			}
		})
		s.pyramid(0, 4)
		b.Run(fmt.Sprintf("10-awake-%d", count), func(b *testing.B) {
			for b.Loop() {
				s.Step(tick)
			}
		})
	}
}

// BenchmarkAdd fills a scene to 200,000 bodies in batches of 256, as a client does.
func BenchmarkAdd(b *testing.B) {
	var batches []time.Duration
	for b.Loop() {
		s, random := builtin(b, g), rand.New(rand.NewPCG(3, 4))
		s.add(pawn(0, 0))
		for range 200000 / 256 {
			start := time.Now()
			scatter(s, random, 256)
			batches = append(batches, time.Since(start))
		}
	}
	slices.Sort(batches)
	b.ReportMetric(batches[len(batches)/2].Seconds()*1000, "batch-p50-ms")
	b.ReportMetric(batches[len(batches)*99/100].Seconds()*1000, "batch-p99-ms")
}
