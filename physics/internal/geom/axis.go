package geom

import "math"

// Side says what gives an axis its direction.
type Side uint8

// The edge of the first hull, the edge of the second, or a corner of each.
const (
	FaceA Side = iota
	FaceB
	Corners
)

const (
	// preferA, in metres, keeps rounding from swapping two parallel faces.
	preferA = 1e-4
	// tiny, in metres, is too short to give a direction.
	tiny = 1e-9
)

// Axis is the direction in which two hulls are farthest apart.
type Axis struct {
	Normal Vec     // from the first hull to the second
	Gap    float64 // along Normal, negative in overlap
	Side   Side
	edge   int
	corner Vec // of the second hull, if Side is Corners
}

// Find sets the axis between two hulls. Once it knows that the gap is over
// limit, it may settle for a direction that shows as much.
func (x *Axis) Find(a, b *Hull, limit float64) {
	radii := a.Radius + b.Radius
	switch {
	case len(b.Corners) == 1:
		x.toPoint(a, b.Corners[0].At)
	case len(a.Corners) == 1:
		x.toPoint(b, a.Corners[0].At)
		if x.Side == Corners {
			x.corner = x.corner.AddScaled(x.Normal, -x.Gap)
		} else {
			x.Side = FaceB
		}
		x.Normal = x.Normal.Neg()
	default:
		x.betweenEdges(a, b, limit+radii)
	}
	x.Gap -= radii
}

func (x *Axis) toPoint(h *Hull, point Vec) {
	nearest := h.Corners[0].At
	x.Normal = Vec{0, 1}
	x.Gap = 0
	x.Side = Corners
	x.edge = 0
	if len(h.Corners) > 1 {
		x.Gap, x.edge = h.faceToward(point)
		x.Normal, x.Side = h.Corners[x.edge].Normal, FaceA
		if x.Gap < 0 && len(h.Corners) > 2 {
			return
		}
		var atEnd bool
		nearest, atEnd = onSegment(h.Corners[x.edge].At, h.Corners[h.next(x.edge)].At, point)
		if !atEnd {
			return
		}
	}
	x.corner = point
	offset := point.Sub(nearest)
	if distance := offset.Len(); distance > tiny {
		x.Normal = offset.Scale(1 / distance)
		x.Gap = distance
		x.Side = Corners
	}
}

func (x *Axis) betweenEdges(a, b *Hull, limit float64) {
	x.Gap, x.edge = widestGap(a, b)
	x.Normal, x.Side = a.Corners[x.edge].Normal, FaceA
	if x.Gap > limit {
		return
	}
	face, other := a, b
	if gap, edge := widestGap(b, a); gap > x.Gap+preferA {
		x.Normal = b.Corners[edge].Normal.Neg()
		x.Gap = gap
		x.Side = FaceB
		x.edge = edge
		face, other = b, a
	}
	if a.Radius+b.Radius == 0 || x.Gap < -tiny || x.Gap > limit {
		return
	}
	// Rounded hulls may be nearest corner to corner, where no edge gives the direction.
	facing := other.edgeAgainst(face.Corners[x.edge].Normal)
	onFace, onOther, atEnds := betweenSegments(
		face.Corners[x.edge].At, face.Corners[face.next(x.edge)].At,
		other.Corners[facing].At, other.Corners[other.next(facing)].At)
	if x.Side == FaceB {
		onFace, onOther = onOther, onFace
	}
	offset := onOther.Sub(onFace)
	if distance := offset.Len(); atEnds && distance > x.Gap+tiny && distance > tiny {
		x.Normal = offset.Scale(1 / distance)
		x.Gap = distance
		x.Side = Corners
		x.corner = onOther
	}
}

// widestGap returns the edge of a that b is farthest in front of.
func widestGap(a, b *Hull) (gap float64, edge int) {
	gap = math.Inf(-1)
	others := b.Corners
	for i := range a.Corners {
		normal := a.Corners[i].Normal
		least := others[0].At.Dot(normal)
		for j := 1; j < len(others); j++ {
			least = min(least, others[j].At.Dot(normal))
		}
		least -= a.Corners[i].At.Dot(normal)
		if least > gap {
			gap, edge = least, i
		}
	}
	return gap, edge
}

// edgeAgainst returns the edge that most nearly opposes a normal.
func (h *Hull) edgeAgainst(normal Vec) (edge int) {
	least := math.Inf(1)
	for i := range h.Corners {
		if d := h.Corners[i].Normal.Dot(normal); d < least {
			least, edge = d, i
		}
	}
	return edge
}

// onSegment returns the point from a to b that is nearest to point.
func onSegment(a, b, point Vec) (nearest Vec, atEnd bool) {
	along := b.Sub(a)
	reach, whole := point.Sub(a).Dot(along), along.Dot(along)
	switch {
	case reach < 0:
		return a, true
	case reach > whole:
		return b, true
	}
	return a.AddScaled(along, reach/whole), false
}

// betweenSegments returns the nearest points of two segments that do not cross.
func betweenSegments(a0, a1, b0, b1 Vec) (onA, onB Vec, atEnds bool) {
	least := math.Inf(1)
	try := func(p, q Vec, ends bool) {
		if d := q.Sub(p); d.Dot(d) < least {
			least, onA, onB, atEnds = d.Dot(d), p, q, ends
		}
	}
	for _, end := range [2]Vec{b0, b1} {
		nearest, ends := onSegment(a0, a1, end)
		try(nearest, end, ends)
	}
	for _, end := range [2]Vec{a0, a1} {
		nearest, ends := onSegment(b0, b1, end)
		try(end, nearest, ends)
	}
	return onA, onB, atEnds
}
