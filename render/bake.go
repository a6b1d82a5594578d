package render

import (
	"maps"
	"slices"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

const (
	// A still with a larger radius, in logical pixels, is clipped in float64 instead of baked.
	largestBaked = 8192
	bakeLife     = 1024 // drawn frames for which a chunk out of view keeps its bake
)

// bakedChunk holds a chunk's stills in float32, relative to a render origin.
type bakedChunk struct {
	origin frames.Pose
	mode   anchor.Mode
	seen   uint64
	stills []bakedStill // by slot
}

type bakedStill struct {
	serial   uint64
	vertices []bakedVertex
}

type bakedVertex struct {
	x, y  float32 // m from the render origin
	u, v  float32 // across the picture, or repeats of a pattern
	color Color   // so that a compact mesh is unpacked once
}

// carrier is the one float32 transform that takes a frame's baked vertices to the screen.
type carrier struct{ sin, cos, x, y float32 }

func (c *carrier) apply(x, y float32) (float32, float32) {
	return c.x + (float32(c.cos*x) - float32(c.sin*y)), c.y - (float32(c.sin*x) + float32(c.cos*y))
}

func (v *View) carrier(p *anchor.Placement) carrier {
	sin, cos := p.Turn()
	pivot := v.device(p.Pivot())
	return carrier{float32(sin * v.perMetre), float32(cos * v.perMetre), float32(pivot[0]), float32(pivot[1])}
}

// bakesIn is false in a mode without render origins, and where a frame's bounds keep its origin from the view.
func (v *View) bakesIn(p *anchor.Placement) bool {
	settings := v.rig.Scaled()
	origin, _ := p.Origin()
	return settings.Mode.UsesOrigins() && fmath.Len(p.Eye().From(origin)) <= 1.25*max(settings.Threshold, settings.Step)
}

func (v *View) forgetOldBakes() {
	if v.begun%(bakeLife/4) == 0 {
		maps.DeleteFunc(v.bakes, func(_ *chunk, b *bakedChunk) bool { return v.begun-b.seen > bakeLife })
	}
}

// Scenery draws the stills that are in view, each in its own layer.
func (v *View) Scenery(s *Scenery) {
	for _, f := range s.frames {
		if f.count > 0 && !f.frame.Gone() && f.bounds.overlaps(v.visible(v.rig.Placement(f.frame))) {
			v.inSight = append(v.inSight, f)
		}
	}
	slices.SortStableFunc(v.inSight, func(a, b *frameScenery) int { return a.frame.Depth() - b.frame.Depth() })
	for _, f := range v.inSight {
		p := v.rig.Placement(f.frame)
		for _, g := range f.grids {
			v.chunks = g.appendVisible(v.chunks[:0], v.visible(p), v.camera.Zoom)
			for _, c := range v.chunks {
				v.drawChunk(p, c, s.now)
			}
			clear(v.chunks)
		}
	}
	clear(v.inSight)
	v.inSight = v.inSight[:0]
}

func (v *View) drawChunk(p *anchor.Placement, c *chunk, now float64) {
	v.stats.Chunks++
	v.slots = c.appendSeen(v.slots[:0], p, v.halfSize())
	if len(v.slots) == 0 {
		return
	}
	var baked *bakedChunk
	if v.bakesIn(p) {
		baked = v.bakedFor(p, c)
	}
	carry := v.carrier(p)
	for _, slot := range v.slots {
		k := &c.stills[slot]
		opacity := k.opacity(v.camera.Zoom, now)
		if opacity <= 0 || k.tint == (Color{}) {
			continue
		}
		v.stats.Stills++
		k.mesh.fill()
		bakes := baked != nil && k.radius*v.camera.Zoom <= largestBaked
		tint := k.tint
		if opacity < 1 || v.Heat != nil {
			tint = v.heated(tint.Fade(opacity), p, k.middle, bakes)
		}
		if !bakes {
			pen := Pen{v, p, k.layer}
			pen.clipMesh(k.mesh, pen.axes(k.middle, k.scale), k.scale, k.patternSpace(), tint)
			continue
		}
		b := &baked.stills[slot]
		if b.serial != k.serial {
			b.bake(p, k)
			v.stats.Bakes++
		}
		v.drawBaked(k, b.vertices, &carry, tint)
	}
}

func (v *View) bakedFor(p *anchor.Placement, c *chunk) *bakedChunk {
	b := v.bakes[c]
	if b == nil {
		b = &bakedChunk{}
		v.bakes[c] = b
	}
	if missing := len(c.stills) - len(b.stills); missing > 0 {
		b.stills = append(b.stills, make([]bakedStill, missing)...)
	}
	origin, _ := p.Origin()
	if mode := v.rig.Scaled().Mode; b.origin != origin || b.mode != mode {
		b.origin, b.mode = origin, mode
		for i := range b.stills {
			b.stills[i].serial = 0
		}
	}
	b.seen = v.begun
	return b
}

func (b *bakedStill) bake(p *anchor.Placement, k *kept) {
	b.serial, b.vertices = k.serial, slices.Grow(b.vertices[:0], len(k.mesh.vertices)+len(k.mesh.compact))
	middle, _ := k.mesh.circle()
	shifted, space := p.Shift(k.middle), k.patternSpace()
	for _, part := range k.mesh.parts {
		phase := space.phase(part.region)
		for i := part.vertices.from; i < part.vertices.to; i++ {
			vertex := k.mesh.vertex(i, new(Vertex))
			at, uv := shifted.Add(fmath.Turn(vertex.Position.Sub(middle), space.sin, space.cos)), vertex.UV
			if part.region.repeats() {
				uv = space.repeats(part.region, phase, vertex.Position)
			}
			b.vertices = append(b.vertices, bakedVertex{float32(at[0]), float32(at[1]), float32(uv[0]), float32(uv[1]), vertex.Color})
		}
	}
}

func (v *View) drawBaked(k *kept, baked []bakedVertex, carry *carrier, tint Color) {
	to, mesh := v.layer(k.layer), k.mesh
	for i := range mesh.parts {
		part := &mesh.parts[i]
		m, c := v.paint(to, part, k.scale)
		first := to.open(m, false)
		to.indices = mesh.appendIndices(to.indices, first, part)
		cellX, cellY, cellW, cellH := c.extent()
		left := cellX
		top := cellY
		width := cellW
		height := cellH
		if m.repeats() {
			left = 0
			top = 0
			width = 1
			height = 1
		}
		for j, out := 0, to.grow(part.vertices.len()); j < len(out); j++ {
			b, vertex := &baked[part.vertices.from+j], &out[j]
			x, y := carry.apply(b.x, b.y)
			setVertex(vertex, x, y, left+b.u*width, top+b.v*height, b.color.Times(tint))
			vertex.Custom0 = cellX
			vertex.Custom1 = cellY
			vertex.Custom2 = cellW
			vertex.Custom3 = cellH
		}
	}
}
