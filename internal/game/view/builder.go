package view

import (
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

// builder gathers triangles by picture, because a mesh costs by the part.
// Pictures are painted in the order of their first use.
type builder struct{ groups []group }

type group struct {
	picture  *art.Picture
	vertices []render.Vertex
	indices  []uint32
}

// corner returns the vertex at a place that shows a point of a picture, in the picture's metres.
func corner(picture *art.Picture, at, shows mgl64.Vec2, color render.Color) render.Vertex {
	size := picture.Size()
	return render.Vertex{Position: at, UV: mgl64.Vec2{(shows[0] - picture.Low[0]) / size[0], (picture.High[1] - shows[1]) / size[1]}, Color: color}
}

func (b *builder) polygon(picture *art.Picture, corners ...render.Vertex) {
	i := slices.IndexFunc(b.groups, func(g group) bool { return g.picture == picture })
	if i < 0 {
		i, b.groups = len(b.groups), slices.Grow(b.groups, 1)[:len(b.groups)+1]
		b.groups[i] = group{picture, b.groups[i].vertices[:0], b.groups[i].indices[:0]}
	}
	g := &b.groups[i]
	first := uint32(len(g.vertices))
	g.vertices = append(g.vertices, corners...)
	for k := uint32(2); k < uint32(len(corners)); k++ {
		g.indices = append(g.indices, first, first+k-1, first+k)
	}
}

// stamp adds a whole picture with its origin at a place. A negative width mirrors it.
func (b *builder) stamp(picture *art.Picture, at mgl64.Vec2, angle, width, height float64, tint render.Color) {
	var corners [4]render.Vertex
	for i, shows := range boxCorners(picture.Low, picture.High) {
		corners[i] = corner(picture, at.Add(fmath.Rotate(mgl64.Vec2{shows[0] * width, shows[1] * height}, angle)), shows, tint)
	}
	b.polygon(picture, corners[:]...)
}

// section is a cut across a strip.
type section struct {
	at, out mgl64.Vec2 // out is where one metre up the picture leads
	along   float64    // m into the picture
}

// strip adds the part of a picture between two cuts and two heights.
func (b *builder) strip(picture *art.Picture, from, to section, low, high float64, tint render.Color) {
	at := func(s section, height float64) render.Vertex {
		return corner(picture, s.at.Add(s.out.Mul(height)), mgl64.Vec2{s.along, height}, tint)
	}
	b.polygon(picture, at(from, low), at(to, low), at(to, high), at(from, high))
}

// mesh returns what was gathered here and then in others, or nil for nothing.
// That empties the builders, which keep their memory.
func (b *builder) mesh(others ...*builder) *render.Mesh {
	var groups []group
	for _, from := range append([]*builder{b}, others...) {
		groups, from.groups = append(groups, from.groups...), from.groups[:0]
	}
	if len(groups) == 0 {
		return nil
	}
	mesh := scratchMesh()
	for _, g := range groups {
		mesh.AddTriangles(g.picture.Region, g.vertices, g.indices)
	}
	return compacted(mesh)
}

var scratchMeshes = sync.Pool{New: func() any { return new(render.Mesh) }}

// scratchMesh lends an empty mesh, which compacted takes back.
func scratchMesh() *render.Mesh { return scratchMeshes.Get().(*render.Mesh) }

func compacted(scratch *render.Mesh) *render.Mesh {
	mesh := scratch.Compact()
	scratch.Reset()
	scratchMeshes.Put(scratch)
	return mesh
}

func boxCorners(low, high mgl64.Vec2) [4]mgl64.Vec2 {
	return [4]mgl64.Vec2{low, {high[0], low[1]}, high, {low[0], high[1]}}
}

// outward returns the normal of an edge that has the solid on its left.
func outward(along mgl64.Vec2) mgl64.Vec2 { return fmath.Perp(fmath.Unit(along)).Mul(-1) }

// mitre returns the offset that moves two edges out by one metre each, or less at a spike.
func mitre(before, after mgl64.Vec2) mgl64.Vec2 {
	a, b := outward(before), outward(after)
	return a.Add(b).Mul(1 / max(1+a.Dot(b), 0.28))
}
