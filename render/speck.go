package render

import "github.com/hajimehoshi/ebiten/v2"

// specks reports whether a run's quads go to Ebitengine as one triangle each, of
// twice their area. That saves a quarter of the vertices, whose copying is most of
// the cost of a sprite. It pays for a draw call only when they are many and small.
func (r *run) specks(quads []quad) bool {
	const mostReach = 8
	return len(quads) >= slabQuads && r.reach <= mostReach
}

// speckSlab is vertices for specks, which keep their colour and picture from
// one use to the next. A swarm has few of those, so mostly only places are written.
type speckSlab struct {
	vertices [3 * slabQuads]ebiten.Vertex
	indices  [3 * slabQuads]uint32
	looks    [slabQuads]look
}

type look struct {
	color Color
	cell  cell
}

func newSpeckSlab() *speckSlab {
	s := &speckSlab{}
	for i := range s.indices {
		s.indices[i] = uint32(i)
	}
	for i := range s.looks {
		dressSpeck((*[3]ebiten.Vertex)(s.vertices[3*i:]), &quad{})
	}
	return s
}

func (s *speckSlab) fill(quads []quad) []ebiten.Vertex {
	for i := range quads {
		q, v, had := &quads[i], (*[3]ebiten.Vertex)(s.vertices[3*i:]), &s.looks[i]
		if had.cell != q.cell || had.color != q.color {
			had.color, had.cell = q.color, q.cell
			dressSpeck(v, q)
		}
		placeSpeck(v, q)
	}
	return s.vertices[:3*len(quads)]
}

// placeSpeck makes a triangle of a quad's top and left sides, at twice their length.
func placeSpeck(v *[3]ebiten.Vertex, q *quad) {
	x, y := q.corners[0][0], q.corners[0][1]
	v[0].DstX, v[0].DstY = x, y
	v[1].DstX, v[1].DstY = 2*q.corners[1][0]-x, 2*q.corners[1][1]-y
	v[2].DstX, v[2].DstY = 2*q.corners[2][0]-x, 2*q.corners[2][1]-y
}

func dressSpeck(v *[3]ebiten.Vertex, q *quad) {
	left, top, w, h := q.cell.extent()
	setVertex(&v[0], 0, 0, 0, 0, q.color)
	setVertex(&v[1], 0, 0, 2, 0, q.color)
	setVertex(&v[2], 0, 0, 0, 2, q.color)
	for i := range v {
		v[i].Custom0, v[i].Custom1, v[i].Custom2, v[i].Custom3 = left, top, w, h
	}
}
