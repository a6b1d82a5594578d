package view

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

func init() { drawAs(rules.PlanetKind, (*pane).drawFarGround) }

// relief is a planet's height as a ring wants it, with ridges of its own for a distant range.
type relief struct {
	planet    terrain.Planet
	scale     float64 // units of the ring to a metre
	smoothing float64 // m, at least
	ridges    float64 // m high
	count     int64   // of ridges in a turn
	id        uint64  // a hash of those
	height    func(angle, spacing float64) float64
	stops     []render.Stop
	memo      [1 << memoBits]sample
}

// A drawn frame asks for about 3,000 heights, and nearly the same ones as the last.
const memoBits = 14

type sample struct {
	key    uint64
	height float64 // m
}

func (r *relief) at(angle, spacing float64) float64 {
	// Spacing goes in eighths of an octave, so that heights outlast a slow zoom.
	spacing = math.Float64frombits(math.Float64bits(spacing*r.planet.Radius) &^ (1<<49 - 1))
	key := uint64(art.DiceAt(r.id, int64(math.Float64bits(angle)>>8^math.Float64bits(angle)<<56), int64(math.Float64bits(spacing)>>49)))
	known := &r.memo[key>>(64-memoBits)]
	if known.key != key {
		*known = sample{key, r.sample(angle, spacing)}
	}
	return known.height * r.scale
}

// describe makes it the relief of a planet, smoothed over some metres and with ridges of a height, so many to a turn.
func (r *relief) describe(planet terrain.Planet, smoothing, ridges float64, count int64) {
	r.planet, r.smoothing, r.ridges, r.count, r.id = planet, smoothing, ridges, count, planet.Seed
	for _, part := range [...]float64{planet.Radius, planet.Relief, planet.Plain, smoothing, ridges} {
		r.id = uint64(art.DiceAt(r.id, int64(math.Float64bits(part)>>20), count))
	}
}

func (r *relief) sample(angle, spacing float64) float64 {
	height := r.planet.Height(angle, max(spacing, r.smoothing)) - r.planet.Radius
	count, weight := r.count, r.ridges
	for octave := uint64(0); octave < 4 && weight > 0; octave++ {
		noise := art.LoopNoise(r.planet.Seed+uint64(r.count)+octave, angle/(2*math.Pi), count)
		sharp := art.Smoothstep(1, 0.3, spacing*float64(count)/(2*math.Pi*r.planet.Radius))
		height += weight * (0.4 + sharp*(0.6-math.Abs(2*noise-1)))
		count, weight = count*9/4, 0.36*weight
	}
	return height
}

// span returns heights that the surface, on a ring of a radius, stays between while it is in view from a bearing.
func (r *relief) span(bearing, radius float64) (lowest, highest float64) {
	const samples = 24 // to each side
	// On a lattice that stands still, whose heights are remembered.
	half := min(backdropRadius/radius, math.Pi)
	step, lowest, highest := math.Ldexp(1, math.Ilogb(half/samples)), math.Inf(1), math.Inf(-1)
	for i := math.Floor((bearing - half) / step); i < (bearing+half)/step+1; i++ {
		height := r.at(i*step, 6/radius)
		lowest, highest = min(lowest, height), max(highest, height)
	}
	slack := 0.6 * step * radius // what a slope can do between samples
	return lowest - slack, highest + slack
}

func (r *relief) ring() render.Ring {
	// The level plain stands a little above the round surface at its ends.
	return render.Ring{Stops: r.stops, Height: r.height, Relief: (r.planet.Relief + 2*r.ridges + 0.15*r.planet.Radius) * r.scale}
}

// drawFarGround draws a planet's ground from its height alone, in the colours of
// its chunks. It stands in where they have not arrived, or would be too small.
func (p *pane) drawFarGround(t *thing, planet *rules.Planet) {
	opacity := (1 - globeOpacity(t.Reach(), p.backdrop.zoom)) * t.opacity
	if opacity <= 0 || p.chunksCover(t, planet.Ground) {
		return
	}
	r := &p.relief
	r.describe(planet.Ground, 0, 0, 0)
	r.scale, r.stops = 1, r.stops[:0]
	// Close up it sinks under the fringe, since voxels do not follow the height exactly.
	top := t.Reach() - 0.15*art.Smoothstep(streamedZoom, 2*streamedZoom, p.zoom)
	stop := func(depth, follow float64, color render.Color) {
		r.stops = append(r.stops, render.Stop{Radius: max(top-depth, 0), Follow: follow * art.Smoothstep(t.Reach(), t.Reach()/2, depth), Color: color.Fade(opacity)})
	}
	skin, pixel := render.RGB(art.Ash), 1/p.zoom
	if planet.Sky > 0 {
		skin = render.RGB(art.Grass).Mix(render.RGB(art.Leaf), 0.3)
	}
	turf := max(0.45, 2.5*pixel)
	soil := max(5, turf+4*pixel)
	stop(0, 1, skin)
	stop(turf, 1, skin)
	stop(turf+pixel, 1, groundColor(terrain.Soil, 0))
	stop(soil+pixel, 1, groundColor(terrain.Soil, 5))
	stop(soil+pixel+max(1, pixel), 1, groundColor(terrain.Rock, 6))
	depth, deep := soil+max(terrain.MaxDepth-5, 8*pixel), groundColor(terrain.Rock, terrain.MaxDepth)
	stop(depth, 1, deep)
	// Strata at doubling depths give every zoom something to see.
	for i, seam := 0, 48.0; seam < t.Reach()/2; i, seam = i+1, 2*seam {
		if distinct := art.Smoothstep(1.05*depth, 2*depth, seam); distinct > 0 && seam*p.zoom < 1e5 {
			follow := 0.35 + 0.65*art.Smoothstep(12*planet.Ground.Relief+1, 0, seam)
			stop(seam, follow, deep.Mix(render.RGB(0x23234a), distinct))
			stop(seam+1.5*pixel, follow, deep.Mix(render.RGB([...]uint32{0x3d3660, 0x2f3a62, 0x43345c}[i%3]), distinct))
		}
	}
	stop(t.Reach(), 0, deep)
	slices.Reverse(r.stops)
	p.view.In(t.Frame(), layerFarGround).Ring(frames.Pose{}, r.ring())
}

// chunksCover reports whether opaque chunks hide all the far ground in view, which saves filling it.
func (p *pane) chunksCover(t *thing, planet terrain.Planet) bool {
	low, high := p.view.Visible(t.Frame())
	if p.zoom < streamedZoom || high[0]-low[0] > 4*terrain.ChunkSize || high[1]-low[1] > 4*terrain.ChunkSize {
		return false
	}
	first, last := terrain.KeyAt(mgl64.Vec2(low)), terrain.KeyAt(mgl64.Vec2(high))
	for y := first.Y; y <= last.Y; y++ {
		for x := first.X; x <= last.X; x++ {
			key := terrain.Key{X: x, Y: y}
			if c := p.scene.grounds[groundKey{t.Frame(), key}]; c != nil && p.scene.now-c.attached >= fadeIn {
				continue
			}
			for _, at := range boxCorners(key.Corner(), key.Corner().Add(mgl64.Vec2{terrain.ChunkSize, terrain.ChunkSize})) {
				if fmath.Len(at) < planet.Height(math.Atan2(at[1], at[0]), 0)-0.1 {
					return false
				}
			}
		}
	}
	return true
}
