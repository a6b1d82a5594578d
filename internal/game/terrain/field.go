package terrain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

const (
	// MaxRadius is the largest planet or asteroid, in metres. Its surface still
	// has a float64 for every tenth of a millimetre.
	MaxRadius = 1e12
	// MaxDistance is how many metres an asteroid may be from the origin, on each axis.
	MaxDistance = 1e18

	// A point is at least its depth over this from the surface.
	steepest = 5
	// Generate's table of heights is within this many metres of the true surface.
	tableError = 0.25
)

// Field is the ground of one frame. It never changes.
type Field struct {
	planet Planet
	index  index
	reach  float64

	// A planet's chunks lately looked into, by their keys' low bits. Players who are together ask of the same ones.
	mutex sync.Mutex
	fills *[64][32]knownFill
}

type knownFill struct {
	body *body
	key  Key
	fill fill
}

// NewField returns the ground made of a planet, if its radius is not zero, and asteroids.
func NewField(planet Planet, asteroids []Asteroid) (*Field, error) {
	if !fmath.Finite(planet.Radius, planet.Relief, planet.Plain) || planet.Radius < 0 || planet.Radius > MaxRadius {
		return nil, fmt.Errorf("a planet needs a radius up to %g m and a finite relief and plain, not %g, %g and %g",
			MaxRadius, planet.Radius, planet.Relief, planet.Plain)
	}
	bodies := make([]body, 0, len(asteroids)+1)
	if planet.Radius > 0 {
		bodies = append(bodies, planet.body())
	}
	for i, a := range asteroids {
		if !fmath.Finite(a.Radius, a.Centre[0], a.Centre[1]) || a.Radius <= 0 || a.Radius > MaxRadius ||
			max(math.Abs(a.Centre[0]), math.Abs(a.Centre[1])) > MaxDistance {
			return nil, fmt.Errorf("asteroid %d needs a radius above 0 and up to %g m, and a centre within %g m, not %g and %g",
				i+1, MaxRadius, MaxDistance, a.Radius, a.Centre)
		}
		bodies = append(bodies, a.body())
	}
	reach := 0.0
	for i := range bodies {
		reach = max(reach, fmath.Len(bodies[i].centre)+bodies[i].outer)
	}
	return &Field{planet: planet, index: newIndex(bodies), reach: reach}, nil
}

// Reach returns the radius about the origin that holds all the ground, in metres.
func (f *Field) Reach() float64 { return f.reach }

// Planet returns the field's planet.
func (f *Field) Planet() Planet { return f.planet }

// AppendChunks appends the keys of the chunks that touch a box and hold ground,
// sorted by Y and then X. A chunk that the surface misses by a hair may be among
// them. The cost follows the ground in the box, not the box's size.
func (f *Field) AppendChunks(keys []Key, low, high mgl64.Vec2) []Key {
	if math.IsNaN(low[0]) || math.IsNaN(low[1]) || math.IsNaN(high[0]) || math.IsNaN(high[1]) {
		return keys
	}
	first, box := len(keys), span{KeyAt(low), KeyAt(high)}
	f.index.visit(box, func(b *body) {
		both := b.span().within(box)
		for y := both.low.Y; y <= both.high.Y; y++ {
			for x := both.low.X; x <= both.high.X; x++ {
				if f.fill(b, Key{x, y}) != empty {
					keys = append(keys, Key{x, y})
				}
			}
		}
	})
	slices.SortFunc(keys[first:], func(a, b Key) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X)) })
	return keys[:first+len(slices.Compact(keys[first:]))]
}

func (f *Field) fill(b *body, key Key) fill {
	if f.planet.Radius == 0 {
		return b.fill(key)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.fills == nil {
		f.fills = new([64][32]knownFill)
	}
	slot := &f.fills[key.X&63][key.Y&31]
	if slot.body != b || slot.key != key {
		*slot = knownFill{b, key, b.fill(key)}
	}
	return slot.fill
}

// HasSurface reports whether a chunk may need colliders. It is never wrongly false.
func (f *Field) HasSurface(key Key) bool {
	most := empty
	f.index.visit(span{key, key}, func(b *body) { most = max(most, b.fill(key)) })
	return most == partial
}

type fill uint8

const (
	empty fill = iota
	partial
	solid
)

// fill says how much of a chunk a body takes up. A body is all of one piece, so
// it is enough to walk the chunk's edge, in strides that cannot miss the surface.
func (b *body) fill(key Key) fill {
	left, bottom := b.offset(0, key.X*ChunkSize), b.offset(1, key.Y*ChunkSize)
	nearest := fmath.Len([2]float64{fmath.Clamp(0, left, left+ChunkSize), fmath.Clamp(0, bottom, bottom+ChunkSize)})
	farthest := fmath.Len([2]float64{max(-left, left+ChunkSize), max(-bottom, bottom+ChunkSize)})
	switch {
	case nearest > b.outer:
		return empty
	case farthest < b.inner:
		return solid
	}
	inside := nearest == 0
	for walked := 0.0; walked < 4*ChunkSize; {
		x := left + fmath.Clamp(min(walked, 3*ChunkSize-walked), 0, ChunkSize)
		y := bottom + fmath.Clamp(min(walked-ChunkSize, 4*ChunkSize-walked), 0, ChunkSize)
		hills, _ := b.hills(bearing(x, y), 0)
		depth, _ := b.depth(x, y, fmath.Len([2]float64{x, y}), hills)
		inside = inside || walked == 0 && depth > 0
		if math.Abs(depth) < tableError || inside != (depth > 0) {
			return partial
		}
		walked += max(1, math.Floor(math.Abs(depth)/steepest))
	}
	if inside {
		return solid
	}
	return empty
}
