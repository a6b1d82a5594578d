package terrain

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func hilly() Planet { return Planet{Radius: 205e3, Seed: 7, Relief: 40, Plain: 100} }

func mustField(t testing.TB, planet Planet, asteroids ...Asteroid) *Field {
	t.Helper()
	f, err := NewField(planet, asteroids)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// BenchmarkChunk measures each stage over the chunks along 4 km of hills.
func BenchmarkChunk(b *testing.B) {
	f := mustField(b, hilly())
	var chunks []*Chunk
	var vertices float64
	for _, key := range f.AppendChunks(nil, mgl64.Vec2{0, 204.8e3}, mgl64.Vec2{4000, 205.1e3}) {
		if f.HasSurface(key) {
			c := f.Generate(key)
			chunks = append(chunks, c)
			vertices += float64(len(Build(c).Mesh.Vertices))
		}
	}
	stage := func(name string, run func(i int)) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				run(i % len(chunks))
			}
			b.ReportMetric(vertices/float64(len(chunks)), "vertices/chunk")
		})
	}
	stage("Generate", func(i int) { f.Generate(chunks[i].Key) })
	stage("Pack", func(i int) { Pack(chunks[i]) })
	stage("Colliders", func(i int) { Colliders(chunks[i]) })
	stage("Build", func(i int) { Build(chunks[i]) })
}

func BenchmarkListSquareKilometre(b *testing.B) {
	f := mustField(b, hilly())
	var keys []Key
	for b.Loop() {
		keys = f.AppendChunks(keys[:0], mgl64.Vec2{2000, 204.5e3}, mgl64.Vec2{3000, 205.5e3})
	}
}

func BenchmarkHeight(b *testing.B) {
	planet := hilly()
	for angle := 0.0; b.Loop(); angle += 1e-5 {
		planet.Height(angle, 0)
	}
}
