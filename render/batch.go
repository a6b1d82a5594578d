package render

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// slabQuads is how many quads go to Ebitengine at once. It copies vertices three
// times, which is cheap while they fit the processor's cache, and merges
// consecutive calls into one for the GPU.
const slabQuads = 512

type shading uint8

const (
	flat shading = iota
	textured
	patterned
	// The same two, with the nearest texel in place of a blend.
	texturedNearest
	patternedNearest
)

// material is what a run of triangles is filled with. A change of it costs a draw call.
type material struct {
	shading shading
	sheet   *sheet
}

func (m material) repeats() bool { return m.shading == patterned || m.shading == patternedNearest }

// quad is a sprite on the screen, at under a third of the size of its four vertices.
type quad struct {
	corners [4][2]float32 // top left, top right, bottom left, bottom right of the picture
	color   Color
	cell    cell
}

// run is a stretch of one material: either quads, or vertices with indices that count from the first.
type run struct {
	material
	isQuads             bool
	vertex, index, quad int // where it starts in its batch
}

// batch holds triangles in the order in which they are painted.
type batch struct {
	vertices []ebiten.Vertex
	indices  []uint32
	quads    []quad
	runs     []run
}

func (b *batch) reset() {
	b.vertices = b.vertices[:0]
	b.indices = b.indices[:0]
	b.quads = b.quads[:0]
	b.runs = b.runs[:0]
}

// open makes the last run one of this kind, and returns the index of its next vertex.
func (b *batch) open(m material, isQuads bool) uint32 {
	if n := len(b.runs); n > 0 {
		last := &b.runs[n-1]
		if next := len(b.vertices) - last.vertex; last.material == m && last.isQuads == isQuads && next < 4*slabQuads {
			return uint32(next)
		}
	}
	b.runs = append(b.runs, run{m, isQuads, len(b.vertices), len(b.indices), len(b.quads)})
	return 0
}

// grow adds vertices, and returns them for the caller to fill.
func (b *batch) grow(count int) []ebiten.Vertex {
	first := len(b.vertices)
	b.vertices = slices.Grow(b.vertices, count)[:first+count]
	return b.vertices[first:]
}

func (b *batch) appendIndices(first uint32, indices []uint32) {
	b.indices = appendOffset(b.indices, first, indices)
}

// plain returns the material for an untextured shape of about this many pixels.
// A small one stays in a textured run; a large one is worth a draw call to skip the texture.
func (b *batch) plain(pixels float64) material {
	if n := len(b.runs); n > 0 && (b.runs[n-1].shading == textured || b.runs[n-1].shading == texturedNearest) && pixels < 96*96 {
		return b.runs[n-1].material
	}
	return material{}
}

// contents returns what run i holds.
func (b *batch) contents(i int) ([]ebiten.Vertex, []uint32, []quad) {
	from, to := b.runs[i], run{vertex: len(b.vertices), index: len(b.indices), quad: len(b.quads)}
	if i+1 < len(b.runs) {
		to = b.runs[i+1]
	}
	return b.vertices[from.vertex:to.vertex], b.indices[from.index:to.index], b.quads[from.quad:to.quad]
}
