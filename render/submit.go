package render

import (
	"image"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// submitter turns batches into Ebitengine's vertices and hands them over.
type submitter struct {
	atlas       *Atlas
	slab        [4 * slabQuads]ebiten.Vertex
	slabIndices [6 * slabQuads]uint32
	nearest     map[string]any // the pattern shader's uniforms
	options     ebiten.DrawTrianglesOptions
	shaded      ebiten.DrawTrianglesShaderOptions
	last        material
	triangles   int
	drawCalls   int
}

func newSubmitter(atlas *Atlas) *submitter {
	s := &submitter{atlas: atlas, nearest: map[string]any{"Nearest": 1.0}, options: ebiten.DrawTrianglesOptions{
		ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha,
		DisableMipmaps: true, // the atlas has its own, which do not bleed
	}}
	corners := quadIndices()
	for i := range s.slabIndices {
		s.slabIndices[i] = uint32(i/6*4) + corners[i%6]
	}
	return s
}

func quadIndices() [6]uint32 { return [6]uint32{0, 1, 2, 1, 3, 2} }

// submit paints batches on the part of dst within box. With no dst it only fills the vertices.
func (s *submitter) submit(dst *ebiten.Image, box image.Rectangle, batches []batch) {
	s.triangles, s.drawCalls = 0, 0
	if dst != nil && !dst.Bounds().In(box) {
		if !dst.Bounds().Overlaps(box) {
			return
		}
		dst = dst.SubImage(box).(*ebiten.Image)
	}
	for i := range batches {
		b := &batches[i]
		for j, r := range b.runs {
			vertices, indices, quads := b.contents(j)
			s.draw(dst, r.material, vertices, indices)
			for slab := range slices.Chunk(quads, slabQuads) {
				expand(s.slab[:], slab)
				s.draw(dst, r.material, s.slab[:4*len(slab)], s.slabIndices[:6*len(slab)])
			}
		}
	}
}

func (s *submitter) draw(dst *ebiten.Image, m material, vertices []ebiten.Vertex, indices []uint32) {
	if len(indices) == 0 {
		return
	}
	if s.drawCalls == 0 || m != s.last {
		s.drawCalls++
	}
	s.last = m
	s.triangles += len(indices) / 3
	switch {
	case dst == nil:
	case m.shading == textured || m.shading == texturedNearest:
		s.options.Filter = ebiten.FilterLinear
		if m.shading == texturedNearest {
			s.options.Filter = ebiten.FilterNearest
		}
		dst.DrawTriangles32(vertices, indices, m.sheet.upload(), &s.options)
	default:
		s.shaded.Images[0], s.shaded.Uniforms = nil, nil
		if m.shading == patternedNearest {
			s.shaded.Uniforms = s.nearest
		}
		if m.sheet != nil {
			s.shaded.Images[0] = m.sheet.upload()
		}
		dst.DrawTrianglesShader32(vertices, indices, s.atlas.shader(m), &s.shaded)
	}
}

// expand writes four vertices for each quad.
func expand(vertices []ebiten.Vertex, quads []quad) {
	for i := range quads {
		q, v := &quads[i], (*[4]ebiten.Vertex)(vertices[4*i:])
		left := float32(q.cell.left)
		top := float32(q.cell.top)
		right := float32(q.cell.right)
		bottom := float32(q.cell.bottom)
		setVertex(&v[0], q.corners[0][0], q.corners[0][1], left, top, q.color)
		setVertex(&v[1], q.corners[1][0], q.corners[1][1], right, top, q.color)
		setVertex(&v[2], q.corners[2][0], q.corners[2][1], left, bottom, q.color)
		setVertex(&v[3], q.corners[3][0], q.corners[3][1], right, bottom, q.color)
	}
}

func setVertex(v *ebiten.Vertex, x, y, srcX, srcY float32, c Color) {
	v.DstX = x
	v.DstY = y
	v.SrcX = srcX
	v.SrcY = srcY
	v.ColorR = c.R
	v.ColorG = c.G
	v.ColorB = c.B
	v.ColorA = c.A
}

// appendTriangles appends three vertices for each triangle of the batch, as they are submitted.
func (b *batch) appendTriangles(dst []ebiten.Vertex) []ebiten.Vertex {
	for i := range b.runs {
		vertices, indices, quads := b.contents(i)
		for _, index := range indices {
			dst = append(dst, vertices[index])
		}
		for j := range quads {
			var corners [4]ebiten.Vertex
			expand(corners[:], quads[j:j+1])
			for _, index := range quadIndices() {
				dst = append(dst, corners[index])
			}
		}
	}
	return dst
}
