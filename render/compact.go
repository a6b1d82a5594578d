package render

import (
	"math"
	"slices"
)

const (
	colorSteps = 16 * 255 // to full light, so that 8-bit colours are kept exactly
	uvSteps    = math.MaxUint16
)

// compactVertex is a Vertex in 20 bytes, down from 48.
type compactVertex struct {
	x, y  float32
	u, v  uint16
	color compactColor
}

type compactColor struct{ r, g, b, a uint16 }

func (c compactColor) color() Color {
	return Color{float32(c.r) / colorSteps, float32(c.g) / colorSteps, float32(c.b) / colorSteps, float32(c.a) / colorSteps}
}

// Compact returns a copy that takes under half the memory and cannot change, for
// scenery that there is much of. Build in one mesh, and Reset it after each copy.
// Positions are rounded to float32, UVs are kept from 0 to 1 and colours from 0 to 16.
func (m *Mesh) Compact() *Mesh {
	m.fill()
	c := &Mesh{parts: slices.Clone(m.parts), bounds: m.bounds, kept: true, compact: m.compact, shortIndices: m.shortIndices}
	if m.compact != nil || slices.ContainsFunc(m.parts, func(p part) bool { return p.vertices.len() > math.MaxUint16 }) {
		c.vertices, c.indices = slices.Clone(m.vertices), slices.Clone(m.indices)
		return c
	}
	round := func(x float64) uint16 { return uint16(min(max(x, 0), math.MaxUint16) + 0.5) }
	light := func(x float32) uint16 { return round(float64(x) * colorSteps) }
	c.compact, c.shortIndices = make([]compactVertex, len(m.vertices)), make([]uint16, len(m.indices))
	for i, v := range m.vertices {
		c.compact[i] = compactVertex{
			float32(v.Position[0]), float32(v.Position[1]), round(v.UV[0] * uvSteps), round(v.UV[1] * uvSteps),
			compactColor{light(v.Color.R), light(v.Color.G), light(v.Color.B), light(v.Color.A)},
		}
	}
	for i, index := range m.indices {
		c.shortIndices[i] = uint16(index)
	}
	return c
}

// vertex returns one of the mesh's, or unpacks it into room.
func (m *Mesh) vertex(i int, room *Vertex) *Vertex {
	if m.compact == nil {
		return &m.vertices[i]
	}
	return m.compact[i].unpack(room)
}

func (c *compactVertex) unpack(v *Vertex) *Vertex {
	v.Position[0] = float64(c.x)
	v.Position[1] = float64(c.y)
	v.UV[0] = float64(c.u) / uvSteps
	v.UV[1] = float64(c.v) / uvSteps
	v.Color = c.color.color()
	return v
}

// appendIndices appends a part's indices, counted from first.
func (m *Mesh) appendIndices(dst []uint32, first uint32, p *part) []uint32 {
	if m.compact == nil {
		return appendOffset(dst, first, m.indices[p.indices.from:p.indices.to])
	}
	return appendOffset(dst, first, m.shortIndices[p.indices.from:p.indices.to])
}

func appendOffset[I uint16 | uint32](dst []uint32, first uint32, indices []I) []uint32 {
	for _, index := range indices {
		dst = append(dst, first+uint32(index))
	}
	return dst
}
