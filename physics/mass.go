package physics

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics/internal/geom"
)

// MassData is how a body resists being moved.
type MassData struct {
	Mass    float64    // kg
	Inertia float64    // kg m² about Centre; infinite if contacts cannot turn it
	Centre  mgl64.Vec2 // in the body's coordinates
}

// Moment returns the Inertia of [BodyDef.MassData].
func (d BodyDef) Moment() float64 { return d.MassData().Inertia }

// MassData works out a valid body's mass, whatever its kind. A given Mass is
// spread evenly over the solid shapes, and otherwise each weighs by its Density.
func (d BodyDef) MassData() MassData {
	data := MassData{d.Mass, d.Inertia, d.Centre}
	if d.Mass == 0 {
		total, first, _ := d.weigh(geom.Vec{})
		if total > 0 {
			data.Mass, data.Centre = total, geom.Vec{X: first.X / total, Y: first.Y / total}.Array()
		}
	}
	if d.Inertia == 0 {
		total, _, second := d.weigh(geom.From(data.Centre))
		data.Inertia = data.Mass * (second / total)
	}
	if d.FixedRotation || !(data.Inertia > 0) {
		data.Inertia = math.Inf(1)
	}
	return data
}

// weigh sums the solid shapes' weights, with their first and second moments about a point.
func (d BodyDef) weigh(about geom.Vec) (total float64, first geom.Vec, second float64) {
	for i := range d.Shapes {
		shape := &d.Shapes[i]
		density := 1.0
		if d.Mass == 0 {
			density = shape.Density
		}
		if !shape.Sensor && density != 0 {
			area, f, s := shape.moments(about)
			total += float64(area * density)
			first = first.AddScaled(f, density)
			second += float64(s * density)
		}
	}
	return total, first, second
}

// moments returns the area, and its first and second moments about a point.
func (s *Shape) moments(about geom.Vec) (area float64, lean geom.Vec, moment float64) {
	first := geom.From(s.Points[0]).Sub(about)
	switch s.Geometry {
	case Circle, Capsule:
		// A box between two half discs, whose centroids lie 4r/3π beyond its ends.
		last := geom.From(s.Points[len(s.Points)-1]).Sub(about)
		length := last.Sub(first).Len()
		centre := first.Add(last).Scale(0.5)
		r := s.Radius
		rr, ll := float64(r*r), float64(length*length)
		disc, box := float64(math.Pi*rr), float64(2*r*length)
		area = disc + box
		lean = centre.Scale(area)
		moment = float64(disc*(float64(rr/2)+float64(ll/4)+float64(length*r*(4/(3*math.Pi))))) +
			float64(box*(float64(4*rr)+ll)/12) + float64(area*centre.Dot(centre))
	case Polygon:
		for i := 2; i < len(s.Points); i++ {
			b, c := geom.From(s.Points[i-1]).Sub(about), geom.From(s.Points[i]).Sub(about)
			triangle, sum := float64(b.Sub(first).Cross(c.Sub(first))/2), first.Add(b).Add(c)
			area, lean = area+triangle, lean.AddScaled(sum, triangle/3)
			moment += float64(triangle * (first.Dot(first) + b.Dot(b) + c.Dot(c) + sum.Dot(sum)) / 12)
		}
	case Chain:
	}
	return area, lean, moment
}
