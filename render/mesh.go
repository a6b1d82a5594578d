package render

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

// Vertex is a corner of a Mesh.
type Vertex struct {
	Position mgl64.Vec2 // m from the mesh's pose
	UV       mgl64.Vec2 // from (0, 0) at the picture's top left to (1, 1); a pattern ignores it
	Color    Color
}

// Mesh is triangles, painted in the order in which they were added. Triangles
// that share corners meet with no seam, and so have hard edges. The zero value is empty.
type Mesh struct {
	vertices []Vertex
	indices  []uint32 // from the first vertex of their part
	parts    []part
	bounds   box
	kept     bool // by a scenery, or compact

	// In place of vertices and indices, in a compact mesh.
	compact      []compactVertex
	shortIndices []uint16

	build func() *Mesh // nil unless it is deferred, and has not been drawn
}

// part is a stretch of a mesh with one picture.
type part struct {
	region            Region
	vertices, indices span
	area              float64 // m² that one whole picture would cover, or that plain triangles do
}

type span struct{ from, to int }

func (s span) len() int { return s.to - s.from }

// AddTriangles adds triangles, three indices into vertices for each. With the
// zero Region they are plain, and with a pattern it repeats across them.
func (m *Mesh) AddTriangles(region Region, vertices []Vertex, indices []uint32) {
	if len(indices)%3 != 0 {
		panic(fmt.Sprintf("render: a triangle takes three indices, but %d were given", len(indices)))
	}
	for _, index := range indices {
		if int(index) >= len(vertices) {
			panic(fmt.Sprintf("render: index %d is outside the %d vertices given", index, len(vertices)))
		}
	}
	m.begin(region, vertices)
	m.indices = append(m.indices, indices...)
	m.end()
}

// AddPolygon adds a convex polygon.
func (m *Mesh) AddPolygon(region Region, corners ...Vertex) {
	m.begin(region, corners)
	for i := 2; i < len(corners); i++ {
		m.indices = append(m.indices, 0, uint32(i-1), uint32(i))
	}
	m.end()
}

// AddSprite adds a picture on a rectangle, whose pose is relative to the mesh's.
func (m *Mesh) AddSprite(s Sprite) {
	var corners [4]Vertex
	for i, uv := range [4]mgl64.Vec2{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		offset := fmath.Rotate(mgl64.Vec2{(uv[0] - 0.5) * s.Size[0], (0.5 - uv[1]) * s.Size[1]}, s.Pose.Angle)
		corners[i] = Vertex{fmath.Add(offset, s.Pose.Point()), uv, s.Color}
	}
	m.AddPolygon(s.Region, corners[:]...)
}

// Grow makes room for that many more vertices and indices, so that adding them copies nothing.
func (m *Mesh) Grow(vertices, indices int) {
	m.vertices, m.indices = slices.Grow(m.vertices, vertices), slices.Grow(m.indices, indices)
}

// Reset empties a mesh that is built anew for each drawn frame, and keeps its memory.
func (m *Mesh) Reset() {
	m.checkUnkept()
	m.vertices = m.vertices[:0]
	m.indices = m.indices[:0]
	m.parts = m.parts[:0]
	m.bounds = box{}
}

func (m *Mesh) checkUnkept() {
	if m.kept {
		panic("render: a mesh cannot change once it is compact, or has been added to a scenery")
	}
}

func (m *Mesh) begin(region Region, vertices []Vertex) {
	m.checkUnkept()
	for i, v := range vertices {
		if !fmath.Finite(v.Position[0], v.Position[1]) {
			panic(fmt.Sprintf("render: a vertex must be finite, but was at %v", v.Position))
		}
		if i == 0 && len(m.vertices) == 0 {
			m.bounds = emptyBox()
		}
		m.bounds.add(v.Position, 0)
	}
	m.parts = append(m.parts, part{region: region, vertices: span{from: len(m.vertices)}, indices: span{from: len(m.indices)}})
	m.vertices = append(m.vertices, vertices...)
}

func (m *Mesh) end() {
	p := &m.parts[len(m.parts)-1]
	p.vertices.to, p.indices.to = len(m.vertices), len(m.indices)
	var pictures float64
	vertices := m.vertices[p.vertices.from:]
	for i := p.indices.from; i < p.indices.to; i += 3 {
		a := &vertices[m.indices[i]]
		b := &vertices[m.indices[i+1]]
		c := &vertices[m.indices[i+2]]
		p.area += math.Abs(fmath.Cross(b.Position.Sub(a.Position), c.Position.Sub(a.Position))) / 2
		pictures += math.Abs(fmath.Cross(b.UV.Sub(a.UV), c.UV.Sub(a.UV))) / 2
	}
	if p.region.picture != nil {
		p.area /= pictures // infinite, and so full detail, if the triangles sample only a line
	}
}

// circle returns a circle that holds the mesh.
func (m *Mesh) circle() (middle mgl64.Vec2, radius float64) {
	return m.bounds.min.Add(m.bounds.max).Mul(0.5), fmath.Len(m.bounds.max.Sub(m.bounds.min)) / 2
}

// patternSpace takes a mesh's vertices to the coordinates in which its patterns repeat.
// They depend on no render origin, so a snap cannot move them.
type patternSpace struct {
	origin   frames.Pose
	sin, cos float64 // times the mesh's scale
}

// phase returns how far into a repeat the mesh's origin is, in metres. Mod is exact.
func (s patternSpace) phase(region Region) (phase mgl64.Vec2) {
	if region.repeats() {
		for i := range phase {
			phase[i] = math.Mod(s.origin.Position[i], region.picture.period) + s.origin.Fine[i]
		}
	}
	return phase
}

func (s patternSpace) repeats(region Region, phase, vertex mgl64.Vec2) mgl64.Vec2 {
	at := phase.Add(fmath.Turn(vertex, s.sin, s.cos))
	return mgl64.Vec2{at[0] / region.picture.period, -at[1] / region.picture.period}
}
