package geom

import "math"

// Cast moves other along delta until it meets h, and returns the fraction of
// the way, with the point and the normal on h. Hulls that overlap already meet
// at once if the way leads deeper.
func (h *Hull) Cast(other *Hull, delta Vec) (fraction float64, point, normal Vec, hit bool) {
	const (
		tolerance = 1e-7 // m
		maxSteps  = 64
	)
	var axis Axis
	for range maxSteps {
		axis.Find(h, other, math.Inf(1))
		closing := -delta.Dot(axis.Normal)
		if closing <= delta.Len()*tiny {
			return 0, Vec{}, Vec{}, false
		}
		if axis.Gap <= tolerance {
			break
		}
		// They cannot meet before the gap along any one axis has closed.
		advance := axis.Gap / closing
		fraction += advance
		if fraction > 1 {
			return 0, Vec{}, Vec{}, false
		}
		other.Place(other, Pose{At: delta.Scale(advance), Rot: Rot{Cos: 1}})
	}
	var m Manifold
	m.Build(h, other, &axis, true)
	if m.Count == 0 || delta.Dot(m.Normal) >= 0 {
		return 0, Vec{}, Vec{}, false
	}
	nearest := m.Points[0]
	if second := m.Points[1]; m.Count == 2 && math.Abs(second.Gap-nearest.Gap) <= tolerance {
		nearest.At = nearest.At.Add(second.At).Scale(0.5)
	} else if m.Count == 2 && second.Gap < nearest.Gap {
		nearest = second
	}
	return fraction, nearest.At.AddScaled(m.Normal, -nearest.Gap/2), m.Normal, true
}
