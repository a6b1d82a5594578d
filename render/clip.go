package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// wide is a vertex before it is narrowed to float32.
type wide struct {
	at    mgl64.Vec2 // device pixels
	src   mgl64.Vec2 // texels, or repeats of a pattern
	color Color
}

// box is an upright box, in whatever space its user says.
type box struct{ min, max mgl64.Vec2 }

func emptyBox() box {
	return box{mgl64.Vec2{math.Inf(1), math.Inf(1)}, mgl64.Vec2{math.Inf(-1), math.Inf(-1)}}
}

func boxOf(r Rect) box { return box{mgl64.Vec2{r.X, r.Y}, mgl64.Vec2{r.X + r.W, r.Y + r.H}} }

func (b *box) add(p mgl64.Vec2, radius float64) {
	b.min = mgl64.Vec2{min(b.min[0], p[0]-radius), min(b.min[1], p[1]-radius)}
	b.max = mgl64.Vec2{max(b.max[0], p[0]+radius), max(b.max[1], p[1]+radius)}
}

// overlaps is false for a box with a NaN in it, which keeps NaNs from the GPU.
func (b box) overlaps(c box) bool {
	return b.min[0] <= c.max[0] && c.min[0] <= b.max[0] && b.min[1] <= c.max[1] && c.min[1] <= b.max[1]
}

func (b box) holds(c box) bool {
	return b.min[0] <= c.min[0] && c.max[0] <= b.max[0] && b.min[1] <= c.min[1] && c.max[1] <= b.max[1]
}

func boundsOf(points []wide) box { return boundsOfEvery(points, 1) }

func boundsOfEvery(points []wide, stride int) box {
	left := math.Inf(1)
	top := math.Inf(1)
	right := math.Inf(-1)
	bottom := math.Inf(-1)
	for i := 0; i < len(points); i += stride {
		x, y := points[i].at[0], points[i].at[1]
		if !(x >= left && x <= right && y >= top && y <= bottom) { // seldom, and cheaper than min and max
			left = min(left, x)
			top = min(top, y)
			right = max(right, x)
			bottom = max(bottom, y)
		}
	}
	return box{mgl64.Vec2{left, top}, mgl64.Vec2{right, bottom}}
}

// shape gathers triangles in float64, then clips and narrows them into a batch.
type shape struct {
	points  []wide
	indices []uint32
	visible box // device pixels; what lies wholly outside is dropped
	guard   box // what reaches outside this is cut to it
	path    []mgl64.Vec2
}

func (s *shape) add(at mgl64.Vec2, color Color) {
	s.points = append(s.points, wide{at, mgl64.Vec2{whiteTexel, whiteTexel}, color})
}

// quad joins the edge from a to b to the edge from c to d.
func (s *shape) quad(a, b, c, d int) {
	s.indices = append(s.indices, uint32(a), uint32(b), uint32(c), uint32(b), uint32(d), uint32(c))
}

// flushPlain flushes untextured triangles.
func (s *shape) flushPlain(to *batch) { s.flushPlainWithin(boundsOf(s.points), to) }

func (s *shape) flushPlainWithin(bounds box, to *batch) {
	s.flushWithin(bounds, to, to.plain((bounds.max[0]-bounds.min[0])*(bounds.max[1]-bounds.min[1])), cell{})
}

// flush moves the triangles to a batch. A pattern needs its cell.
func (s *shape) flush(to *batch, m material, pattern cell) {
	s.flushWithin(boundsOf(s.points), to, m, pattern)
}

func (s *shape) flushWithin(bounds box, to *batch, m material, pattern cell) {
	points, indices := s.points, s.indices
	s.points, s.indices = points[:0], indices[:0]
	if len(indices) == 0 || !s.visible.overlaps(bounds) {
		return
	}
	if s.guard.holds(bounds) {
		to.appendIndices(to.narrow(m, pattern, points), indices)
		return
	}
	for i := 0; i < len(indices); i += 3 {
		// Four sides add at most four corners, and rounding may add as many again.
		var even, odd [12]wide
		polygon := append(even[:0], points[indices[i]], points[indices[i+1]], points[indices[i+2]])
		if !s.visible.overlaps(boundsOf(polygon)) {
			continue
		}
		for axis := range 2 {
			polygon = cut(even[:0], cut(odd[:0], polygon, axis, s.guard.min[axis], 1), axis, s.guard.max[axis], -1)
		}
		if len(polygon) < 3 || !s.visible.overlaps(boundsOf(polygon)) {
			continue
		}
		first := to.narrow(m, pattern, polygon)
		for j := uint32(2); j < uint32(len(polygon)); j++ {
			to.indices = append(to.indices, first, first+j-1, first+j)
		}
	}
}

// cut appends the part of a convex polygon that lies on one side of a limit.
func cut(dst, polygon []wide, axis int, limit, side float64) []wide {
	for i := range polygon {
		a, b := &polygon[i], &polygon[(i+1)%len(polygon)]
		keepA, keepB := side*(a.at[axis]-limit) >= 0, side*(b.at[axis]-limit) >= 0
		if keepA {
			dst = append(dst, *a)
		}
		if keepA == keepB {
			continue
		}
		// Always from the inner end, so that two triangles cut their shared edge alike.
		if keepB {
			a, b = b, a
		}
		t := (limit - a.at[axis]) / (b.at[axis] - a.at[axis])
		crossing := wide{a.at.Add(b.at.Sub(a.at).Mul(t)), a.src.Add(b.src.Sub(a.src).Mul(t)), a.color.Mix(b.color, t)}
		crossing.at[axis] = limit
		dst = append(dst, crossing)
	}
	return dst
}

// narrow appends points as vertices, and returns the index of the first.
func (b *batch) narrow(m material, pattern cell, points []wide) uint32 {
	first := b.open(m, false)
	var whole mgl64.Vec2 // repeats that change nothing, and would cost float32 its digits
	if m.repeats() {
		whole = mgl64.Vec2{math.Floor(points[0].src[0]), math.Floor(points[0].src[1])}
	}
	for i, out := 0, b.grow(len(points)); i < len(out); i++ {
		p, vertex := &points[i], &out[i]
		setVertex(vertex, float32(p.at[0]), float32(p.at[1]), float32(p.src[0]-whole[0]), float32(p.src[1]-whole[1]), p.color)
		vertex.Custom0, vertex.Custom1, vertex.Custom2, vertex.Custom3 = pattern.extent()
	}
	return first
}
