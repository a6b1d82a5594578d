package physics

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Gravity is a uniform field, a radial one, or their sum. The zero value is none.
type Gravity struct {
	Uniform mgl64.Vec2 // m/s²

	// The radial field is Surface m/s² at Radius metres from Centre. It falls
	// with the square of the distance outside, and in proportion inside.
	Centre  mgl64.Vec2
	Surface float64
	Radius  float64
}

// At returns the acceleration at a point, in m/s².
func (g Gravity) At(point mgl64.Vec2) mgl64.Vec2 {
	if g.Surface == 0 {
		return g.Uniform
	}
	x, y := g.Centre[0]-point[0], g.Centre[1]-point[1]
	perMetre := g.Surface / g.Radius
	if distance := math.Sqrt(float64(x*x) + float64(y*y)); distance > g.Radius {
		ratio := g.Radius / distance
		perMetre *= ratio * ratio * ratio
	}
	return mgl64.Vec2{g.Uniform[0] + float64(x*perMetre), g.Uniform[1] + float64(y*perMetre)}
}
