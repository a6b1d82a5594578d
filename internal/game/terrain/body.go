package terrain

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

const (
	maxOctaves     = 14
	finestCell     = 3.0  // m; the voxels cannot show less
	boulderSpacing = 48.0 // m; about one such stretch in three has a boulder
	maxBoulder     = 1.5  // m high
	// The level ground runs this many metres past the plain, so that every voxel
	// which shapes the plain lies in it.
	plainMargin = 4
)

// Planet is round ground about the frame's origin. A zero Radius means none.
type Planet struct {
	Radius float64 // m
	Seed   uint64
	Relief float64 // m that hills rise and valleys sink, at most; up to Radius/4
	Plain  float64 // m; the ground is level at y = Radius for |x| < Plain; up to Radius/2
}

// Asteroid is a lump of ground, whose surface is within 40% of Radius.
type Asteroid struct {
	Centre mgl64.Vec2
	Radius float64
	Seed   uint64
}

// Height returns the distance from the centre to the surface, at an angle
// counter-clockwise from +x. Features narrower than smoothing metres fade out:
// pass the spacing of the samples, or zero for the ground itself.
func (p Planet) Height(angle, smoothing float64) float64 {
	if p.Radius <= 0 {
		return 0
	}
	b := p.body()
	sin, cos := fmath.Sincos(angle)
	hills, _ := b.hills(bearing(cos, sin), smoothing)
	wild := b.wildness(cos, sin)
	if wild == 1 {
		return hills
	}
	// Where depth, blended between the level and the hills, is zero.
	return lerp(p.Radius, hills, wild) / lerp(sin, 1, wild)
}

// body is a planet or an asteroid: ground with one surface in each direction.
type body struct {
	centre      mgl64.Vec2
	radius      float64
	seed        uint64
	amplitude   float64 // m, of the first octave
	cells       float64 // of the first octave, about the circle
	falloff     float64 // of amplitude from one octave to the next
	boulders    int64   // stretches about the circle
	level, ramp float64 // m: the plain's half-width, and the blend beyond it
	inner       float64 // the surface lies between these radii
	outer       float64
	planet      bool
}

func (p Planet) body() body {
	relief := fmath.Clamp(p.Relief, 0, p.Radius/4)
	around := float64(2 * math.Pi * p.Radius)
	b := body{
		radius: p.Radius, seed: mix(p.Seed + 1), planet: true,
		amplitude: float64(0.56 * relief), falloff: 1 / 2.3, cells: max(3, around/max(24, float64(4.5*relief))),
		inner: p.Radius - relief, outer: p.Radius + relief + maxBoulder,
	}
	if relief > 0 {
		b.boulders = int64(around / boulderSpacing)
	}
	if p.Plain > 0 {
		b.level = min(p.Plain, float64(p.Radius/2)) + plainMargin
		rise := float64(b.level*b.level) / p.Radius
		b.ramp = min(p.Radius, max(60, float64(4*relief), float64(3*rise)))
		b.outer = max(b.outer, fmath.Len([2]float64{p.Radius, b.level + b.ramp}))
	}
	return b
}

func (a Asteroid) body() body {
	return body{
		centre: a.Centre, radius: a.Radius, seed: mix(a.Seed + 2),
		amplitude: float64(0.2 * a.Radius), falloff: 1 / 2.1, cells: 5,
		inner: float64(0.6 * a.Radius), outer: float64(1.4 * a.Radius),
	}
}

// hills returns the surface's radius at a bearing, leaving out the plain, and
// how much of that is a boulder.
func (b *body) hills(turns, smoothing float64) (radius, boulder float64) {
	around := float64(2 * math.Pi * b.radius)
	sum, amplitude, cells := 0.0, b.amplitude, b.cells
	for octave := int64(0); octave < maxOctaves && amplitude > 0; octave++ {
		width := around / cells
		weight := visible(width, smoothing)
		if weight == 0 || octave > 0 && width < finestCell {
			break
		}
		sum += float64(float64(amplitude*weight) * ringNoise(hash(b.seed, octave), int64(cells), turns))
		// An uneven ratio keeps the octaves' crests from lining up.
		amplitude, cells = float64(amplitude*b.falloff), float64(cells*2.1)
	}
	if b.boulders > 0 {
		boulder = float64(b.boulder(turns) * visible(finestCell, smoothing))
	}
	return b.radius + sum + boulder, boulder
}

// visible fades a feature out as the smoothing grows from half its width to all of it.
func visible(width, smoothing float64) float64 {
	if 2*smoothing <= width {
		return 1
	}
	return max(0, 2-2*smoothing/width)
}

func (b *body) boulder(turns float64) float64 {
	at := float64(turns * float64(b.boulders))
	stretch := math.Floor(at)
	h := hash(^b.seed, int64(stretch))
	if share(h) > 0.35 {
		return 0
	}
	halfWidth := lerp(2, 3.5, share(hash(h, 1)))
	s := float64((at-stretch-lerp(0.1, 0.9, share(hash(h, 2))))*boulderSpacing) / halfWidth
	// The sides stay under 40 degrees, which a pawn can climb.
	return float64(float64(0.4*halfWidth) * max(0, 1-float64(s*s)))
}

// wildness is 0 in the direction of the plain, and rises to 1 in the hills.
func (b *body) wildness(x, y float64) float64 {
	if b.level == 0 || y <= 0 {
		return 1
	}
	along := float64(math.Abs(x)*b.radius) / y
	return ease(fmath.Clamp((along-b.level)/b.ramp, 0, 1))
}

// depth returns how far a point, r from the centre, lies below the surface.
func (b *body) depth(x, y, r, hills float64) (depth, wild float64) {
	wild = b.wildness(x, y)
	if wild == 1 {
		return hills - r, 1
	}
	return lerp(b.radius-y, hills-r, wild), wild
}

// offset returns a sample's place relative to the centre. Whole metres are
// subtracted as integers, so it is exact however far out the body is.
func (b *body) offset(axis int, metres int64) float64 {
	whole := math.Floor(b.centre[axis])
	return float64(metres-int64(whole)) - (b.centre[axis] - whole)
}
