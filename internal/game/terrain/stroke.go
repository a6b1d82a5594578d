package terrain

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

const (
	// MaxStroke is the largest radius of a stroke, in metres.
	MaxStroke = 30

	stepsPerMetre = 8 // of a stroke's place and radius
	// A stroke changes samples up to strokeMargin metres beyond its edge. Past strokeKnee the depth that it leaves
	// rises steeply, to be MaxDepth there, so that the ground's shading has no step.
	strokeMargin = maxAltitude
	strokeKnee   = 1.5
)

// Stroke digs or fills a disc, in eighths of a metre from one chunk's corner. Each sample's change follows from its
// place against the disc alone, so chunks that are given the same strokes in the same order meet without a seam.
type Stroke struct {
	X, Y   int16
	Radius uint8
	Fill   bool
}

// Disc is a stroke in a frame's coordinates.
type Disc struct {
	Centre mgl64.Vec2
	Radius float64 // m, up to MaxStroke
	Fill   bool
}

// Keys returns the chunks of which the disc may change a sample.
func (d Disc) Keys() (keys []Key) {
	reach := d.Radius + strokeMargin + 2
	low, high := KeyAt(fmath.Sub(d.Centre, mgl64.Vec2{reach, reach})), KeyAt(fmath.Add(d.Centre, mgl64.Vec2{reach, reach}))
	for y := low.Y; y <= high.Y; y++ {
		for x := low.X; x <= high.X; x++ {
			keys = append(keys, Key{x, y})
		}
	}
	return keys
}

// In returns the disc as one of its chunks has it. It is rounded in its own chunk, so that all of them agree.
func (d Disc) In(key Key) Stroke {
	own := KeyAt(d.Centre)
	at := fmath.Sub(d.Centre, own.Corner())
	steps := func(metres float64, chunks int64) int16 {
		return int16(int64(math.Round(metres*stepsPerMetre)) + chunks*ChunkSize*stepsPerMetre)
	}
	radius := uint8(math.Round(fmath.Clamp(d.Radius, 0, MaxStroke) * stepsPerMetre))
	return Stroke{steps(at[0], own.X-key.X), steps(at[1], own.Y-key.Y), radius, d.Fill}
}

// Sky returns a chunk that is far from any ground.
func Sky(key Key) *Chunk {
	c := &Chunk{Key: key}
	for i := range c.density {
		c.density[i] = -maxAltitude * densityPerMetre
	}
	return c
}

// Edited returns a copy of the chunk with some strokes made.
func (c *Chunk) Edited(strokes []Stroke) *Chunk {
	edited := *c
	for _, stroke := range strokes {
		edited.visit(stroke, func(i int, density int16) {
			if density <= 0 {
				edited.material[i] = Air
			} else if edited.density[i] <= 0 {
				edited.material[i] = Rock
			}
			edited.density[i] = density
		})
	}
	return &edited
}

// ChangedBy reports whether a stroke would change any of the chunk's samples.
func (c *Chunk) ChangedBy(stroke Stroke) (changed bool) {
	c.visit(stroke, func(int, int16) { changed = true })
	return changed
}

// visit calls change for each sample that a stroke gives another density.
func (c *Chunk) visit(s Stroke, change func(sample int, density int16)) {
	reach := int(s.Radius) + strokeMargin*stepsPerMetre
	span := func(centre int16) (first, last int) {
		return max((int(centre)-reach)/stepsPerMetre, -1), min((int(centre)+reach)/stepsPerMetre, ChunkSize+1)
	}
	left, right := span(s.X)
	bottom, top := span(s.Y)
	for y := bottom; y <= top; y++ {
		for x := left; x <= right; x++ {
			dx, dy := x*stepsPerMetre-int(s.X), y*stepsPerMetre-int(s.Y)
			if dx*dx+dy*dy >= reach*reach {
				continue
			}
			outside := float64((math.Sqrt(float64(dx*dx+dy*dy)) - float64(s.Radius)) / stepsPerMetre) // m
			i := sampleAt(x, y)
			density := max(c.density[i], densityOf(-outside))
			if !s.Fill {
				const steepness = (MaxDepth - strokeKnee) / (strokeMargin - strokeKnee)
				density = min(c.density[i], densityOf(max(outside, strokeKnee+float64((outside-strokeKnee)*steepness))))
			}
			if density != c.density[i] {
				change(i, density)
			}
		}
	}
}

func densityOf(depth float64) int16 {
	return int16(math.Floor(float64(fmath.Clamp(depth, -maxAltitude, MaxDepth)*densityPerMetre) + 0.5))
}

// DepthAt returns about how far a point of the chunk, in metres from its corner, is under the surface. It is negative in the air.
func (c *Chunk) DepthAt(point mgl64.Vec2) float64 {
	x, y := fmath.Clamp(point[0], 0, ChunkSize), fmath.Clamp(point[1], 0, ChunkSize)
	i := sampleAt(int(x), int(y))
	across := func(i int) float64 { return lerp(float64(c.density[i]), float64(c.density[i+1]), x-math.Floor(x)) }
	return lerp(across(i), across(i+side), y-math.Floor(y)) / densityPerMetre
}

// AppendChunksAround is AppendChunks, with the chunks of air that touch those. Only beyond them is every chunk [Sky].
func (f *Field) AppendChunksAround(keys []Key, low, high mgl64.Vec2) []Key {
	margin := mgl64.Vec2{ChunkSize, ChunkSize}
	box, listed := span{KeyAt(low), KeyAt(high)}, map[Key]bool{}
	for _, ground := range f.AppendChunks(nil, fmath.Sub(low, margin), fmath.Add(high, margin)) {
		for i := range int64(9) {
			if key := (Key{ground.X + i%3 - 1, ground.Y + i/3 - 1}); !listed[key] && box.touches(span{key, key}) {
				listed[key] = true
				keys = append(keys, key)
			}
		}
	}
	return keys
}
