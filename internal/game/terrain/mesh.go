package terrain

import (
	"slices"
	"sync"
)

// Vertex is a corner of the ground's triangles.
type Vertex struct {
	X, Y     float32 // m from the chunk's corner, exactly
	Depth    float32 // m below the surface, up to MaxDepth
	Material Material
}

// Mesh is counter-clockwise triangles that cover the ground once. No vertex lies
// on another triangle's side, here or in the next chunk, so it cannot crack when turned.
type Mesh struct {
	Vertices []Vertex
	Indices  []uint16
}

// block is a square of cells that is drawn as one.
type block struct{ x, y, size int }

type mesher struct {
	chunk  *Chunk
	mesh   Mesh
	blocks []block
	corner [samples]bool // some block, here or next door, may have a corner there
	// One more than the index of the vertex at each sample, and on each edge.
	atSample [samples]uint16
	onEdge   [2 * samples]uint16
}

// meshers spares each chunk tens of kB of garbage.
var meshers = sync.Pool{New: func() any { return new(mesher) }}

// Mesh returns the Mesh of Build alone.
func (c *Chunk) Mesh() Mesh {
	m := meshers.Get().(*mesher)
	defer meshers.Put(m)
	*m = mesher{chunk: c, blocks: m.blocks[:0], mesh: Mesh{m.mesh.Vertices[:0], m.mesh.Indices[:0]}}
	m.divide(block{0, 0, ChunkSize})
	if len(m.blocks) == 0 {
		return Mesh{}
	}
	for i := range ChunkSize + 1 {
		m.corner[sampleAt(i, 0)], m.corner[sampleAt(i, ChunkSize)] = true, true
		m.corner[sampleAt(0, i)], m.corner[sampleAt(ChunkSize, i)] = true, true
	}
	for _, b := range m.blocks {
		if b.size == 1 {
			m.addCell(sampleAt(b.x, b.y))
		} else {
			m.addBlock(b)
		}
	}
	return Mesh{slices.Clone(m.mesh.Vertices), slices.Clone(m.mesh.Indices)}
}

// divide splits a block into quarters until each is air, plain or a single cell.
func (m *mesher) divide(b block) {
	material, uniform := m.material(b)
	switch {
	case uniform && material == Air:
	case b.size == 1 || uniform && m.even(b):
		m.blocks = append(m.blocks, b)
		for _, i := range b.corners() {
			m.corner[i] = true
		}
	default:
		half := b.size / 2
		for quarter := range 4 {
			m.divide(block{b.x + quarter%2*half, b.y + quarter/2*half, half})
		}
	}
}

func (b block) corners() [4]int {
	i := sampleAt(b.x, b.y)
	return [4]int{i, i + b.size, i + b.size*(side+1), i + b.size*side}
}

func (m *mesher) material(b block) (first Material, uniform bool) {
	first = m.chunk.material[sampleAt(b.x, b.y)]
	for y := b.y; y <= b.y+b.size; y++ {
		for _, material := range m.chunk.material[sampleAt(b.x, y):][:b.size+1] {
			if material != first {
				return first, false
			}
		}
	}
	return first, true
}

// even reports whether the corners give every depth in a block to within a tenth.
func (m *mesher) even(b block) bool {
	d, c := &m.chunk.density, b.corners()
	for y := range b.size + 1 {
		left := int(d[c[0]])*(b.size-y) + int(d[c[3]])*y
		right := int(d[c[1]])*(b.size-y) + int(d[c[2]])*y
		for x := range b.size + 1 {
			actual := int(d[c[0]+y*side+x]) * b.size * b.size
			if miss := left*(b.size-x) + right*x - actual; max(miss, -miss) > actual/10 {
				return false
			}
		}
	}
	return true
}

func (m *mesher) addCell(i int) {
	corners, sides := cell(i)
	outline := make([]uint16, 0, 6)
	for k, corner := range corners {
		next := corners[(k+1)%4]
		switch here, there := m.chunk.density[corner] > 0, m.chunk.density[next] > 0; {
		case here && there:
			outline = append(outline, m.sampleVertex(corner))
		case here:
			outline = append(outline, m.sampleVertex(corner), m.edgeVertex(sides[k], corner))
		case there:
			outline = append(outline, m.edgeVertex(sides[k], next))
		}
	}
	m.fan(outline[0], outline[1:])
}

// addBlock takes in every corner that its neighbours have on its sides.
func (m *mesher) addBlock(b block) {
	outline := make([]uint16, 0, 4*ChunkSize+1)
	i := sampleAt(b.x, b.y)
	for _, step := range [...]int{1, side, -1, -side} {
		for range b.size {
			if m.corner[i] {
				outline = append(outline, m.sampleVertex(i))
			}
			i += step
		}
	}
	if len(outline) == 4 {
		m.fan(outline[0], outline[1:])
		return
	}
	m.fan(m.sampleVertex(i+b.size/2*(side+1)), append(outline, outline[0]))
}

func (m *mesher) fan(hub uint16, rim []uint16) {
	for k := range len(rim) - 1 {
		m.mesh.Indices = append(m.mesh.Indices, hub, rim[k], rim[k+1])
	}
}

func (m *mesher) sampleVertex(i int) uint16 {
	if m.atSample[i] == 0 {
		m.mesh.Vertices = append(m.mesh.Vertices, Vertex{
			X: float32(i%side - 1), Y: float32(i/side - 1),
			Depth: float32(m.chunk.density[i]) / densityPerMetre, Material: m.chunk.material[i],
		})
		m.atSample[i] = uint16(len(m.mesh.Vertices))
	}
	return m.atSample[i] - 1
}

func (m *mesher) edgeVertex(e edge, solidEnd int) uint16 {
	if m.onEdge[e] == 0 {
		p := m.chunk.crossing(e)
		m.mesh.Vertices = append(m.mesh.Vertices, Vertex{
			X: float32(p.x) / unitsPerMetre, Y: float32(p.y) / unitsPerMetre, Material: m.chunk.material[solidEnd],
		})
		m.onEdge[e] = uint16(len(m.mesh.Vertices))
	}
	return m.onEdge[e] - 1
}
