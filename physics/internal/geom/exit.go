package geom

import "math"

// WayOut returns the distance from a point to a chain's segment. If that is the nearest segment and the point
// is on it or behind it, out is the direction to it, and else zero. Nothing is behind the line beyond a chain's end.
func (h *Hull) WayOut(point Vec) (distance float64, out Vec) {
	start, front := h.Corners[0].At, h.Corners[0].Normal
	nearest, atEnd := onSegment(start, h.Corners[1].At, point)
	way := nearest.Sub(point)
	distance = way.Len()
	if !atEnd || distance < tiny {
		if distance < tiny || way.Dot(front) > 0 {
			return distance, front
		}
		return distance, Vec{}
	}
	neighbour, onward := h.Link.After, h.Link.After.Left()
	if nearest == start {
		neighbour, onward = h.Link.Before, h.Link.Before.Right()
	}
	if way.Dot(front.Add(neighbour)) > 0 && way.Dot(onward) >= -1e-3*distance {
		return distance, way.Scale(1 / distance)
	}
	return distance, Vec{}
}

// Clearing returns how far other must move in a unit direction to be clear of h. It errs on the long side at round corners.
func (h *Hull) Clearing(other *Hull, direction Vec) float64 {
	least := math.Inf(1)
	try := func(normal Vec) {
		if rate := normal.Dot(direction); rate > tiny {
			least = min(least, (h.Support(normal)+other.Support(normal.Neg()))/rate)
		}
	}
	try(direction)
	for _, c := range h.Corners {
		try(c.Normal)
	}
	for _, c := range other.Corners {
		try(c.Normal.Neg())
	}
	return least
}
