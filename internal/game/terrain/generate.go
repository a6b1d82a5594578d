package terrain

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

// Generate returns a chunk's voxels. Each depends only on its place in the frame,
// so neighbours agree on those that they share.
func (f *Field) Generate(key Key) *Chunk {
	c := Sky(key)
	f.index.visit(span{key, key}, func(b *body) { b.stamp(c) })
	return c
}

// Depth returns how far a point is under the ground, or zero, and the way straight up from there.
func (f *Field) Depth(point mgl64.Vec2) (deepest float64, up mgl64.Vec2) {
	key := KeyAt(point)
	f.index.visit(span{key, key}, func(b *body) {
		at := fmath.Sub(point, b.centre)
		if at == (mgl64.Vec2{}) {
			at[1] = 1e-3
		}
		if r := fmath.Len(at); r < b.outer {
			hills, _ := b.hills(bearing(at[0], at[1]), 0)
			if depth, _ := b.depth(at[0], at[1], r, hills); depth > deepest {
				deepest, up = depth, fmath.Unit(at)
			}
		}
	})
	return deepest, up
}

// stamp adds a body to a chunk.
func (b *body) stamp(c *Chunk) {
	heights := heightTable{body: b, knots: math.Ceil(float64(2*math.Pi*b.radius) * knotsPerMetre)}
	layers := newStrata(b)
	left, bottom := c.Key.X*ChunkSize-1, c.Key.Y*ChunkSize-1
	var columns [side]float64
	for i := range columns {
		columns[i] = b.offset(0, left+int64(i))
	}
	for row := range side {
		y := b.offset(1, bottom+int64(row))
		for column, x := range columns {
			r := fmath.Len([2]float64{x, y})
			if r > b.outer+maxAltitude {
				continue
			}
			depth, boulder := float64(MaxDepth), 0.0
			if r > b.inner-MaxDepth {
				hills, bump := heights.at(bearing(x, y))
				var wild float64
				depth, wild = b.depth(x, y, r, hills)
				boulder = float64(bump * wild)
			}
			i := row*side + column
			density := densityOf(depth)
			if density <= c.density[i] {
				continue
			}
			c.density[i] = density
			if density > 0 {
				c.material[i] = layers.at(left+int64(column), bottom+int64(row), depth, boulder)
			}
		}
	}
}

const knotsPerMetre = 4

// heightTable interpolates a body's hills between evenly spaced knots, since a
// chunk has thousands of samples and spans only a few hundred knots.
type heightTable struct {
	body  *body
	knots float64 // about the circle
	cache [512]knot
}

type knot struct {
	number          int64 // from 1
	radius, boulder float64
}

func (t *heightTable) knot(n int64) *knot {
	k := &t.cache[uint64(n)%uint64(len(t.cache))]
	if k.number != n+1 {
		k.number = n + 1
		k.radius, k.boulder = t.body.hills(float64(n)/t.knots, 0)
	}
	return k
}

func (t *heightTable) at(turns float64) (radius, boulder float64) {
	at := float64(turns * t.knots)
	floor := min(math.Floor(at), t.knots-1)
	a, b := t.knot(int64(floor)), t.knot(int64(floor)+1)
	return lerp(a.radius, b.radius, at-floor), a.boulder
}

// strata chooses materials by depth.
type strata struct {
	planet              bool
	wobble, vein, field gridNoise
}

func newStrata(b *body) strata {
	return strata{
		planet: b.planet,
		wobble: gridNoise{seed: hash(b.seed, -1), shift: 3},
		vein:   gridNoise{seed: hash(b.seed, -2), shift: 4},
		field:  gridNoise{seed: hash(b.seed, -3), shift: 5},
	}
}

func (s *strata) at(x, y int64, depth, boulder float64) Material {
	const bedrock = 7 // m
	switch {
	case depth >= bedrock:
	case boulder > 0.1 && depth < float64(2*boulder)+0.7:
		return Rock
	case !s.planet && depth < 1.8+float64(0.6*s.wobble.at(x, y)):
		return Regolith
	case !s.planet:
	case depth <= 1.25:
		return Topsoil
	case depth < 5+float64(1.8*s.wobble.at(x, y)):
		return Soil
	default:
		return Rock
	}
	// A vein follows a zero line of one noise, and thins out with another. The
	// shear keeps veins from running along the grid.
	if richness := s.field.at(x, y) - 0.35; richness > 0 && math.Abs(s.vein.at(x+y>>1, y+x>>2)) < min(0.14, richness) {
		return Ore
	}
	return Rock
}
