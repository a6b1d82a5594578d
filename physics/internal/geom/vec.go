// Package geom is the built-in solver's geometry: convex hulls, the points at
// which two of them touch, and rays. Every product is wrapped in float64, so
// that no processor fuses it with a sum.
package geom

import (
	"math"

	"github.com/orrery/orrery/fmath"
)

// Vec is a point or a direction. It is a struct because the compiler keeps
// those in registers, and arrays in memory.
type Vec struct{ X, Y float64 }

// From converts an array.
func From(v [2]float64) Vec { return Vec{v[0], v[1]} }

// Array converts to an array.
func (a Vec) Array() [2]float64 { return [2]float64{a.X, a.Y} }

// Add returns a + b.
func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y} }

// Sub returns a - b.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y} }

// Neg returns -a.
func (a Vec) Neg() Vec { return Vec{-a.X, -a.Y} }

// Scale returns a × s.
func (a Vec) Scale(s float64) Vec { return Vec{float64(a.X * s), float64(a.Y * s)} }

// AddScaled returns a + b × s.
func (a Vec) AddScaled(b Vec, s float64) Vec { return Vec{a.X + float64(b.X*s), a.Y + float64(b.Y*s)} }

// Dot returns the dot product.
func (a Vec) Dot(b Vec) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) }

// Cross returns the z of the cross product.
func (a Vec) Cross(b Vec) float64 { return float64(a.X*b.Y) - float64(a.Y*b.X) }

// Left returns a turned a quarter turn counter-clockwise.
func (a Vec) Left() Vec { return Vec{-a.Y, a.X} }

// Right returns a turned a quarter turn clockwise.
func (a Vec) Right() Vec { return Vec{a.Y, -a.X} }

// Len returns the length.
func (a Vec) Len() float64 { return math.Sqrt(a.Dot(a)) }

// Unit returns a at length one. It must not be zero.
func (a Vec) Unit() Vec {
	length := a.Len()
	return Vec{a.X / length, a.Y / length}
}

// Rot is a rotation.
type Rot struct{ Sin, Cos float64 }

// NewRot returns the counter-clockwise rotation by an angle.
func NewRot(angle float64) Rot {
	sin, cos := fmath.Sincos(angle)
	return Rot{sin, cos}
}

// Apply turns v.
func (r Rot) Apply(v Vec) Vec {
	return Vec{float64(r.Cos*v.X) - float64(r.Sin*v.Y), float64(r.Sin*v.X) + float64(r.Cos*v.Y)}
}

// Undo turns v back.
func (r Rot) Undo(v Vec) Vec {
	return Vec{float64(r.Cos*v.X) + float64(r.Sin*v.Y), float64(r.Cos*v.Y) - float64(r.Sin*v.X)}
}

// Inverse returns the opposite rotation.
func (r Rot) Inverse() Rot { return Rot{-r.Sin, r.Cos} }

// Less returns the rotation by r's angle less other's.
func (r Rot) Less(other Rot) Rot {
	v := other.Undo(Vec{r.Cos, r.Sin})
	return Rot{v.Y, v.X}
}

// Pose turns and then moves.
type Pose struct {
	At  Vec
	Rot Rot
}

// Apply takes a point out of the pose's coordinates.
func (p Pose) Apply(v Vec) Vec { return p.Rot.Apply(v).Add(p.At) }
