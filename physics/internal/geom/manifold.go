package geom

import "math"

// Manifold is the one or two points at which two hulls touch or would first touch.
type Manifold struct {
	Normal Vec // from the first hull to the second
	Points [2]Point
	Count  int
	Side   Side
}

// Point lies midway between two surfaces.
type Point struct {
	At  Vec
	Gap float64 // negative in overlap
}

// Build finds the points on an axis between two hulls. Two points are ordered
// along the normal's left. Edges that miss each other sideways give none,
// unless the hulls are known to meet.
func (m *Manifold) Build(a, b *Hull, axis *Axis, meet bool) {
	m.Count = 0
	if a.Link != nil && !axis.followChain(a, b, meet) {
		return
	}
	m.Normal, m.Side = axis.Normal, axis.Side
	switch {
	case axis.Side == Corners:
		m.single(axis.corner, -b.Radius, axis.Gap)
	case len(b.Corners) == 1:
		m.single(b.Corners[0].At, -b.Radius, axis.Gap)
	case len(a.Corners) == 1:
		m.single(a.Corners[0].At, a.Radius+axis.Gap, axis.Gap)
	case axis.Side == FaceA:
		m.clip(a, b, axis.edge, meet)
	default:
		m.clip(b, a, axis.edge, meet)
		m.Points[0], m.Points[1] = m.Points[1], m.Points[0]
	}
}

// single sets one point, where the second hull's surface is offset from a corner.
func (m *Manifold) single(corner Vec, offset, gap float64) {
	m.Points[0], m.Count = Point{corner.AddScaled(m.Normal, offset-float64(gap*0.5)), gap}, 1
}

// clip cuts the edge of other that opposes a face to the width of that face.
func (m *Manifold) clip(face, other *Hull, edge int, meet bool) {
	start, normal := face.Corners[edge].At, face.Corners[edge].Normal
	along := normal.Left()
	width := face.Corners[face.next(edge)].At.Sub(start).Dot(along)
	facing := other.edgeAgainst(normal)
	low, high := other.Corners[other.next(facing)].At, other.Corners[facing].At
	lowAt, highAt := low.Sub(start).Dot(along), high.Sub(start).Dot(along)
	if !meet && (highAt < 0 || lowAt > width) {
		return
	}
	if span := highAt - lowAt; span > tiny {
		run := high.Sub(low)
		if lowAt < 0 {
			low = low.AddScaled(run, Lesser(-lowAt/span, 1))
		}
		if highAt > width {
			high = high.AddScaled(run, Greater((width-highAt)/span, -1))
		}
	}
	radii := face.Radius + other.Radius
	lowGap, highGap := low.Sub(start).Dot(normal)-radii, high.Sub(start).Dot(normal)-radii
	m.Points[0] = Point{low.AddScaled(normal, -other.Radius-float64(lowGap*0.5)), lowGap}
	m.Points[1] = Point{high.AddScaled(normal, -other.Radius-float64(highGap*0.5)), highGap}
	m.Count = 2
}

// followChain keeps a chain's joints from acting as corners. It reports false
// if the touch is not this segment's to handle.
func (x *Axis) followChain(segment, other *Hull, meet bool) bool {
	if !segment.Faces(other) {
		return false
	}
	if x.Side == FaceA && x.edge == 0 {
		return true
	}
	// The sine by which a normal may lean past the neighbour's, so that the two overlap.
	const overlap = 0.01
	front := segment.Corners[0].Normal
	if x.Side != FaceA {
		neighbour := segment.Link.After
		bend, lean := front.Cross(neighbour), x.Normal.Cross(neighbour)
		if front.Cross(x.Normal) < 0 {
			neighbour = segment.Link.Before
			bend, lean = neighbour.Cross(front), neighbour.Cross(x.Normal)
		}
		// A corner sunk under a gentle joint leaves each segment soonest sideways, and both would disown it.
		sunk := (meet || x.Gap < 0) && front.Dot(neighbour) > math.Sqrt2/2
		if bend > tiny && (lean >= -overlap || !sunk) {
			return lean >= -overlap
		}
	}
	// At a flat or hollow joint only the face can push.
	x.Normal, x.Side, x.edge = front, FaceA, 0
	return len(other.Corners) > 1
}
