package terrain

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

// Ground is what a chunk adds to a world, in metres from the chunk's corner.
type Ground struct {
	Shapes []physics.Shape // chains, with a friction of 1
	// Outlines are the chains without their ghost points, solid on the left, and
	// share their memory. A closed one ends where it starts.
	Outlines [][]mgl64.Vec2
	Mesh     Mesh
}

// Build returns a chunk's colliders, outlines and mesh. Points are worked out in
// integers, so they are the same in both chunks at a border and on every processor.
func Build(c *Chunk) Ground {
	ground := Ground{Shapes: Colliders(c), Mesh: c.Mesh()}
	for _, shape := range ground.Shapes {
		ground.Outlines = append(ground.Outlines, shape.Points[1:len(shape.Points)-1])
	}
	return ground
}

// Colliders returns the Shapes of Build alone, for a server.
func Colliders(c *Chunk) []physics.Shape {
	t := tracer{chunk: c}
	t.march()
	var shapes []physics.Shape
	// Lines that come in over the border go first; what is left over is loops.
	for _, loops := range [...]bool{false, true} {
		for i := range t.segments {
			if s := &t.segments[i]; !s.own || s.traced || !loops && t.before(s).own {
				continue
			}
			if chain := t.trace(&t.segments[i], loops); chain != nil {
				shapes = append(shapes, physics.Shape{Geometry: physics.Chain, Points: chain, Friction: 1})
			}
		}
	}
	return shapes
}

// unitsPerMetre is fine enough for true normals, and leaves points exact in a float32.
const unitsPerMetre = 1 << 16

type point struct{ x, y int64 }

// edge names the line from a sample to the next on its right (even) or above it (odd).
type edge uint16

// cell returns the corners and sides of the cell above and right of a sample,
// counter-clockwise, each side following its corner.
func cell(i int) (corners [4]int, sides [4]edge) {
	return [4]int{i, i + 1, i + side + 1, i + side}, [4]edge{edge(2 * i), edge(2*i + 3), edge(2 * (i + side)), edge(2*i + 1)}
}

// crossing returns where the surface cuts an edge with one solid end.
func (c *Chunk) crossing(e edge) point {
	i := int(e / 2)
	p := point{int64(i%side-1) * unitsPerMetre, int64(i/side-1) * unitsPerMetre}
	along, other := &p.x, i+1
	if e%2 == 1 {
		along, other = &p.y, i+side
	}
	a, b := int64(c.density[i]), int64(c.density[other])
	*along += a * unitsPerMetre / (a - b)
	return p
}

// segment is the surface within one cell.
type segment struct {
	from, to edge
	own      bool // its cell is in the chunk, not the border
	traced   bool
}

type tracer struct {
	chunk            *Chunk
	segments         []segment
	starting, ending [2 * samples]uint16 // indices of segments; the first is a blank
}

func (t *tracer) before(s *segment) *segment { return &t.segments[t.ending[s.from]] }
func (t *tracer) after(s *segment) *segment  { return &t.segments[t.starting[s.to]] }

// march finds the segments. Solid corners that face each other across a cell are joined.
func (t *tracer) march() {
	d := &t.chunk.density
	t.segments = make([]segment, 1, 256)
	for y := -1; y <= ChunkSize; y++ {
		for x := -1; x <= ChunkSize; x++ {
			i := sampleAt(x, y)
			if max(d[i], d[i+1], d[i+side], d[i+side+1]) <= 0 || min(d[i], d[i+1], d[i+side], d[i+side+1]) > 0 {
				continue
			}
			corners, sides := cell(i)
			for out := range 4 {
				if d[corners[out]] <= 0 || d[corners[(out+1)%4]] > 0 {
					continue
				}
				in := out + 1
				for d[corners[(in+1)%4]] <= 0 {
					in++
				}
				s := segment{from: sides[out], to: sides[in%4], own: min(x, y) >= 0 && max(x, y) < ChunkSize}
				t.starting[s.from], t.ending[s.to] = uint16(len(t.segments)), uint16(len(t.segments))
				t.segments = append(t.segments, s)
			}
		}
	}
}

// trace returns the chain that starts with a segment, or nil if it has no length.
func (t *tracer) trace(first *segment, loop bool) []mgl64.Vec2 {
	line := append(make([]point, 0, 128), t.chunk.crossing(first.from))
	last := first
	for s := first; s.own && !s.traced; s = t.after(s) {
		s.traced, last = true, s
		line = extend(line, t.chunk.crossing(s.to))
	}
	n := len(line)
	if n < 2 || loop && n < 4 {
		return nil
	}
	lead, trail := line[n-2], line[1]
	if !loop {
		lead, trail = t.ghost(first, line[0], false), t.ghost(last, line[n-1], true)
	}
	chain := make([]mgl64.Vec2, n+2)
	for i, p := range slices.Concat([]point{lead}, line, []point{trail}) {
		chain[i] = mgl64.Vec2{float64(p.x) / unitsPerMetre, float64(p.y) / unitsPerMetre}
	}
	return chain
}

// ghost returns the next point of the surface beyond a line's end. Where the
// surface passes exactly through a sample, up to three segments have no length.
func (t *tracer) ghost(s *segment, end point, forwards bool) point {
	p := end
	for p == end {
		if forwards {
			s = t.after(s)
			p = t.chunk.crossing(s.to)
		} else {
			s = t.before(s)
			p = t.chunk.crossing(s.from)
		}
	}
	return p
}

// extend adds a point to a line, lengthening the last segment if it is exactly in line.
func extend(line []point, p point) []point {
	n := len(line)
	b := line[n-1]
	if p == b {
		return line
	}
	if n > 1 {
		a := line[n-2]
		ux, uy, vx, vy := b.x-a.x, b.y-a.y, p.x-b.x, p.y-b.y
		if ux*vy == uy*vx && ux*vx+uy*vy > 0 {
			line = line[:n-1]
		}
	}
	return append(line, p)
}
