package terrain

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// carved returns the four chunks about the origin of a field, after some strokes.
func carved(t *testing.T, asteroid Asteroid, discs []Disc) map[Key]*Chunk {
	field, err := NewField(Planet{}, []Asteroid{asteroid})
	if err != nil {
		t.Fatal(err)
	}
	chunks := map[Key]*Chunk{}
	for _, key := range []Key{{-1, -1}, {0, -1}, {-1, 0}, {0, 0}} {
		chunks[key] = field.Generate(key)
	}
	for _, disc := range discs {
		for _, key := range disc.Keys() {
			if c := chunks[key]; c != nil && c.ChangedBy(disc.In(key)) {
				chunks[key] = c.Edited([]Stroke{disc.In(key)})
			}
		}
	}
	return chunks
}

func TestStrokesLeaveNoSeam(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var discs []Disc
	for range 200 {
		discs = append(discs, Disc{mgl64.Vec2{random.NormFloat64() * 9, random.NormFloat64() * 9}, 0.5 + 2*random.Float64(), random.IntN(3) == 0})
	}
	// Every line that ends at a border must go on, from that very point, in the next chunk.
	ends, crossings := map[mgl64.Vec2]int{}, 0
	for key, chunk := range carved(t, Asteroid{Radius: 15, Seed: 3}, discs) {
		packed := Pack(chunk)
		packed.Chunk = nil
		if err := packed.Prepare(); err != nil {
			t.Fatal(err)
		}
		for _, line := range Build(chunk).Outlines {
			if first, last := line[0], line[len(line)-1]; first != last {
				ends[first.Add(key.Corner())]++
				ends[last.Add(key.Corner())]--
				crossings++
			}
		}
	}
	for point, open := range ends {
		if open != 0 {
			t.Errorf("the surface is open at %v", point)
		}
	}
	if crossings < 8 {
		t.Errorf("only %d lines cross a border", crossings)
	}
}

func TestAStrokeIsADisc(t *testing.T) {
	centre := mgl64.Vec2{0.25, -0.5}
	for _, asteroid := range []Asteroid{{Radius: 40}, {Centre: mgl64.Vec2{900, 0}, Radius: 1}} {
		points := 0
		for key, chunk := range carved(t, asteroid, []Disc{{centre, 6, asteroid.Radius == 1}}) {
			for _, line := range Build(chunk).Outlines {
				for _, point := range line {
					distance := point.Add(key.Corner()).Sub(centre).Len()
					if distance < 20 && math.Abs(distance-6) > 0.03 {
						t.Errorf("the surface is %g m from the middle of a disc of 6", distance)
					}
					points++
				}
			}
		}
		if points < 40 {
			t.Errorf("the surface has only %d points", points)
		}
	}
}
