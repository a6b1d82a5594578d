package geom

import "math"

// BetweenBoxes is a short cut for [Axis.Find] and Build, for two boxes with these half sizes. The first lies
// unturned at centre, and the second at a pose. It returns their gap along Normal, and finds no points beyond limit.
func (m *Manifold) BetweenBoxes(centre, halfA, halfB Vec, pose *Pose, limit float64) (gap float64) {
	right := Vec{pose.Rot.Cos, pose.Rot.Sin}
	offset := pose.At.Sub(centre)
	seen := pose.Rot.Undo(offset)
	cos, sin := math.Abs(right.X), math.Abs(right.Y)

	normal := Vec{math.Copysign(1, offset.X), 0}
	depth := halfA.X
	width := halfA.Y
	gap = math.Abs(offset.X) - halfA.X - halfB.Dot(Vec{cos, sin})
	if other := math.Abs(offset.Y) - halfA.Y - halfB.Dot(Vec{sin, cos}); other > gap {
		gap = other
		normal = Vec{0, math.Copysign(1, offset.Y)}
		depth = halfA.Y
		width = halfA.X
	}
	alongB, acrossB := math.Abs(seen.X)-halfB.X-halfA.Dot(Vec{cos, sin}), math.Abs(seen.Y)-halfB.Y-halfA.Dot(Vec{sin, cos})
	m.Side, m.Count = FaceA, 0
	switch {
	case alongB > gap+preferA && alongB >= acrossB:
		m.Side = FaceB
		gap = alongB
		normal = right.Scale(math.Copysign(1, seen.X))
		depth = halfB.X
		width = halfB.Y
	case acrossB > gap+preferA:
		m.Side = FaceB
		gap = acrossB
		normal = right.Left().Scale(math.Copysign(1, seen.Y))
		depth = halfB.Y
		width = halfB.X
	}
	m.Normal = normal
	if gap > limit {
		return gap
	}

	// The other box's facing edge is measured from this one's centre: X along the normal's left, and Y outwards.
	along, out, half := normal.Left(), normal, halfB
	middle := Vec{offset.Dot(along), offset.Dot(normal)}
	if m.Side == FaceB {
		centre = pose.At
		out = normal.Neg()
		half = halfA
		right = Vec{1, 0}
		middle.X = -middle.X
	}
	inward, edge := Vec{right.Dot(along), right.Dot(out)}, Vec{right.Left().Dot(along), right.Left().Dot(out)}
	if math.Abs(edge.Y) > math.Abs(inward.Y) {
		inward, edge, half = edge, inward, Vec{half.Y, half.X}
	}
	middle = middle.AddScaled(inward, math.Copysign(half.X, -inward.Y))
	reach := float64(math.Abs(edge.X) * half.Y)
	low, high := max(middle.X-reach, -width), min(middle.X+reach, width)
	if low > high {
		return gap
	}
	slope := edge.Y / edge.X
	lowGap, highGap := middle.Y-depth+float64(slope*(low-middle.X)), middle.Y-depth+float64(slope*(high-middle.X))
	m.Points[0] = Point{centre.AddScaled(along, low).AddScaled(out, depth+float64(lowGap*0.5)), lowGap}
	m.Points[1] = Point{centre.AddScaled(along, high).AddScaled(out, depth+float64(highGap*0.5)), highGap}
	m.Count = 2
	return gap
}

// HalfSize returns half the width and height of a hull that is an unturned box, and else zero.
func (h *Hull) HalfSize() Vec {
	if len(h.Corners) != 4 {
		return Vec{}
	}
	for _, c := range h.Corners {
		if c.Normal.X != 0 && c.Normal.Y != 0 {
			return Vec{}
		}
	}
	box := h.Bounds()
	return box.High.Sub(box.Low).Scale(0.5)
}

// ToDisc is BetweenBoxes for a disc at a point, and a box or another disc at the origin.
func (m *Manifold) ToDisc(half Vec, rounding float64, at Vec, radius float64) (gap float64) {
	x, y := math.Abs(at.X)-half.X, math.Abs(at.Y)-half.Y
	switch squared := float64(x*x) + float64(y*y); {
	case x >= 0 && y >= 0 && squared > tiny*tiny:
		gap = math.Sqrt(squared)
		m.Side, m.Normal = Corners, Vec{math.Copysign(x, at.X), math.Copysign(y, at.Y)}.Scale(1/gap)
	case x > y:
		m.Side = FaceA
		m.Normal = Vec{math.Copysign(1, at.X), 0}
		gap = x
	default:
		m.Side = FaceA
		m.Normal = Vec{0, math.Copysign(1, at.Y)}
		gap = y
	}
	gap -= rounding + radius
	m.single(at, -radius, gap)
	return gap
}
