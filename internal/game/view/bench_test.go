package view

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/game/terrain"
)

func BenchmarkPaintArt(b *testing.B) {
	for b.Loop() {
		newScene(b)
	}
}

// BenchmarkDrawTour is the processor's side of a drawn frame, up to the filled vertices.
func BenchmarkDrawTour(b *testing.B) {
	p := startPlay(b, "tour")
	for _, zoom := range []float64{DefaultZoom, 5, 0.05, 1e-9} {
		b.Run(fmt.Sprint("zoom=", zoom), func(b *testing.B) {
			p.draw(zoom) // grows the buffers
			b.ReportAllocs()
			for b.Loop() {
				p.draw(zoom)
				p.pane.Submit(nil)
			}
		})
	}
}

// BenchmarkChunk sets what a worker does for a chunk with a surface against what the tick thread does.
func BenchmarkChunk(b *testing.B) {
	p := startPlay(b, "tour")
	planet := p.Client.Stage.Pawn.Where
	field, err := terrain.NewField(p.Client.World.Owner(planet).Planet(), nil)
	if err != nil {
		b.Fatal(err)
	}
	key := terrain.KeyAt(mgl64.Vec2{0, 204999})
	ground := terrain.Build(field.Generate(key))
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			p.scene.Ground(key, &ground)
		}
	})
	built := p.scene.Ground(key, &ground).(*groundCostume)
	b.Run("wear", func(b *testing.B) {
		for b.Loop() {
			costume := *built
			costume.Wear(planet)
			costume.Remove()
		}
	})
}
