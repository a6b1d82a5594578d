package physics

import (
	"math"

	"github.com/orrery/orrery/physics/internal/geom"
)

// Moment returns a valid body's moment of inertia about its origin, in kg m².
// That is Inertia, or if that is zero, Mass spread evenly over the solid
// shapes. It is infinite for a body that contacts cannot turn.
func (d BodyDef) Moment() float64 {
	if d.FixedRotation {
		return math.Inf(1)
	}
	if d.Inertia > 0 {
		return d.Inertia
	}
	var area, moment float64
	for _, shape := range d.Shapes {
		if !shape.Sensor {
			a, m := shape.areaMoment()
			area, moment = area+a, moment+m
		}
	}
	if area <= 0 || moment <= 0 {
		return math.Inf(1)
	}
	return d.Mass * (moment / area)
}

// areaMoment returns the area, and its second moment about the body's origin.
func (s Shape) areaMoment() (area, moment float64) {
	first := geom.From(s.Points[0])
	switch s.Geometry {
	case Circle, Capsule:
		// A box between two half discs, whose centroids lie 4r/3π beyond its ends.
		last := geom.From(s.Points[len(s.Points)-1])
		length, centre, r := last.Sub(first).Len(), first.Add(last).Scale(0.5), s.Radius
		rr, ll := float64(r*r), float64(length*length)
		disc, box := float64(math.Pi*rr), float64(2*r*length)
		area = disc + box
		moment = float64(disc*(float64(rr/2)+float64(ll/4)+float64(length*r*(4/(3*math.Pi))))) +
			float64(box*(float64(4*rr)+ll)/12) + float64(area*centre.Dot(centre))
	case Polygon:
		for i := 2; i < len(s.Points); i++ {
			b, c := geom.From(s.Points[i-1]), geom.From(s.Points[i])
			triangle, sum := float64(b.Sub(first).Cross(c.Sub(first))/2), first.Add(b).Add(c)
			area += triangle
			moment += float64(triangle * (first.Dot(first) + b.Dot(b) + c.Dot(c) + sum.Dot(sum)) / 12)
		}
	case Chain:
	}
	return area, moment
}
