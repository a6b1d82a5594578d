package geom

import "math"

// Raycast returns where the way from a point along delta enters the hull, as a
// fraction of delta. A ray that starts inside misses.
func (h *Hull) Raycast(from, delta Vec) (fraction float64, normal Vec, hit bool) {
	switch {
	case h.Link != nil:
		return h.rayToEdge(0, from, delta)
	case h.Holds(from):
		return 0, Vec{}, false
	case len(h.Corners) > 2:
		return h.rayToPolygon(from, delta)
	}
	fraction = math.Inf(1)
	for i, c := range h.Corners {
		if f, n, ok := rayToCircle(from.Sub(c.At), delta, h.Radius); ok && f < fraction {
			fraction, normal, hit = f, n, true
		}
		if f, n, ok := h.rayToEdge(i, from, delta); ok && f < fraction {
			fraction, normal, hit = f, n, true
		}
	}
	return fraction, normal, hit
}

func (h *Hull) rayToEdge(edge int, from, delta Vec) (float64, Vec, bool) {
	c := h.Corners[edge]
	height, descent := from.Sub(c.At).Dot(c.Normal)-h.Radius, -delta.Dot(c.Normal)
	if descent <= 0 || height < 0 || height > descent {
		return 0, Vec{}, false
	}
	// Each end is tested by itself, so a ray cannot slip between two segments that share one.
	lift := c.Normal.Scale(h.Radius).Sub(from)
	first, second := delta.Cross(c.At.Add(lift)), delta.Cross(h.Corners[h.next(edge)].At.Add(lift))
	return height / descent, c.Normal, first >= 0 && second <= 0
}

func (h *Hull) rayToPolygon(from, delta Vec) (enter float64, normal Vec, hit bool) {
	leave := 1.0
	for _, c := range h.Corners {
		height, descent := from.Sub(c.At).Dot(c.Normal), -delta.Dot(c.Normal)
		switch {
		case descent > 0 && height/descent > enter:
			enter, normal, hit = height/descent, c.Normal, true
		case descent < 0:
			leave = Lesser(leave, height/descent)
		case descent == 0 && height > 0:
			return 0, Vec{}, false
		}
	}
	return enter, normal, hit && enter <= leave
}

func rayToCircle(from, delta Vec, radius float64) (float64, Vec, bool) {
	squared := delta.Dot(delta)
	if squared == 0 {
		return 0, Vec{}, false
	}
	// Working from the nearest approach keeps the digits of a long ray.
	middle := -from.Dot(delta) / squared
	nearest := from.AddScaled(delta, middle)
	inside := float64(radius*radius) - nearest.Dot(nearest)
	if inside < 0 {
		return 0, Vec{}, false
	}
	half := math.Sqrt(inside / squared)
	fraction := middle - half
	return fraction, nearest.AddScaled(delta, -half).Scale(1 / radius), fraction >= 0 && fraction <= 1
}
