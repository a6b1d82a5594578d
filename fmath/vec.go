// Package fmath is arithmetic that gives the same bits on every processor.
//
// Go fuses x*y+z into one rounding on some processors, even through variables
// and inlined calls, and math.Sin and its kin differ between them. An explicit
// float64(x*y) is never fused, so every product here is wrapped in one.
package fmath

import "math"

// Pair is any two-component vector type, such as mgl64.Vec2.
type Pair interface{ ~[2]float64 }

// Add returns a + b.
func Add[A, B Pair](a A, b B) A { return A{a[0] + b[0], a[1] + b[1]} }

// Sub returns a - b.
func Sub[A, B Pair](a A, b B) A { return A{a[0] - b[0], a[1] - b[1]} }

// Scale returns v × s.
func Scale[V Pair](v V, s float64) V { return V{float64(v[0] * s), float64(v[1] * s)} }

// AddScaled returns a + b × s.
func AddScaled[A, B Pair](a A, b B, s float64) A {
	return A{a[0] + float64(b[0]*s), a[1] + float64(b[1]*s)}
}

// Dot returns the dot product.
func Dot[A, B Pair](a A, b B) float64 { return float64(a[0]*b[0]) + float64(a[1]*b[1]) }

// Cross returns the z of the cross product.
func Cross[A, B Pair](a A, b B) float64 { return float64(a[0]*b[1]) - float64(a[1]*b[0]) }

// Perp returns v turned a quarter turn counter-clockwise.
func Perp[V Pair](v V) V { return V{-v[1], v[0]} }

// Len returns the length of v.
func Len[V Pair](v V) float64 { return math.Sqrt(Dot(v, v)) }

// Distance returns the length of a less b. It takes pointers for the sake of hot loops, since Go copies arrays through memory.
func Distance[V Pair](a, b *V) float64 {
	x, y := (*a)[0]-(*b)[0], (*a)[1]-(*b)[1]
	return math.Sqrt(float64(x*x) + float64(y*y))
}

// Unit returns v at length one, or zero for zero.
func Unit[V Pair](v V) V {
	length := Len(v)
	if length == 0 {
		return V{}
	}
	return V{v[0] / length, v[1] / length}
}

// Limit returns v, shortened to at most length.
func Limit[V Pair](v V, length float64) V {
	if actual := Len(v); actual > length {
		return Scale(v, length/actual)
	}
	return v
}

// Turn returns v turned counter-clockwise by the angle with this sine and cosine.
func Turn[V Pair](v V, sin, cos float64) V {
	return V{float64(cos*v[0]) - float64(sin*v[1]), float64(sin*v[0]) + float64(cos*v[1])}
}

// Rotate returns v turned counter-clockwise by angle.
func Rotate[V Pair](v V, angle float64) V {
	if angle == 0 {
		return v
	}
	sin, cos := Sincos(angle)
	return Turn(v, sin, cos)
}

// Clamp returns x, brought within low and high.
func Clamp(x, low, high float64) float64 { return min(max(x, low), high) }

// Finite reports whether no value is NaN or infinite.
func Finite(values ...float64) bool {
	for _, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return false
		}
	}
	return true
}

// TwoSum returns a + b rounded, and exactly what the rounding lost.
func TwoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}
