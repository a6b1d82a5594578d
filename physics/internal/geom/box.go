package geom

import "math"

// Box is an unturned bounding box.
type Box struct{ Low, High Vec }

// Lesser is min without its care for NaN and signed zeros, which is slow.
func Lesser(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

// Greater is max without its care for NaN and signed zeros.
func Greater(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

// Around returns the box that reaches radius to each side of centre.
func Around(centre Vec, radius float64) Box { return Box{centre, centre}.Grow(radius) }

// Overlaps reports whether the boxes share a point. It has no branches, since they would be mispredicted.
func (b *Box) Overlaps(o *Box) bool {
	return Bit(b.Low.X <= o.High.X)&Bit(o.Low.X <= b.High.X)&Bit(b.Low.Y <= o.High.Y)&Bit(o.Low.Y <= b.High.Y) != 0
}

// Bit is 1 for true, and compiles to no branch.
func Bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// Holds reports whether o lies within b.
func (b *Box) Holds(o *Box) bool {
	return b.Low.X <= o.Low.X && b.Low.Y <= o.Low.Y && o.High.X <= b.High.X && o.High.Y <= b.High.Y
}

// Distance returns how far outside the box a point is.
func (b *Box) Distance(point Vec) float64 {
	return Vec{max(b.Low.X-point.X, point.X-b.High.X, 0), max(b.Low.Y-point.Y, point.Y-b.High.Y, 0)}.Len()
}

// Union returns the box around both.
func (b Box) Union(o Box) Box {
	return Box{Vec{min(b.Low.X, o.Low.X), min(b.Low.Y, o.Low.Y)}, Vec{max(b.High.X, o.High.X), max(b.High.Y, o.High.Y)}}
}

// Grow returns the box with a margin on every side.
func (b Box) Grow(margin float64) Box {
	return Box{Vec{b.Low.X - margin, b.Low.Y - margin}, Vec{b.High.X + margin, b.High.Y + margin}}
}

// Move returns the box moved by delta.
func (b Box) Move(delta Vec) Box { return Box{b.Low.Add(delta), b.High.Add(delta)} }

// Sweep returns the box around all that b passes as it moves by delta.
func (b Box) Sweep(delta Vec) Box { return b.Union(b.Move(delta)) }

// Girth is the width plus the height.
func (b Box) Girth() float64 { return (b.High.X - b.Low.X) + (b.High.Y - b.Low.Y) }

// Turn returns the box around b turned about the origin.
func (b Box) Turn(r Rot) Box {
	centre := r.Apply(b.Low.Add(b.High).Scale(0.5))
	half := b.High.Sub(b.Low).Scale(0.5)
	sin, cos := math.Abs(r.Sin), math.Abs(r.Cos)
	half = Vec{half.Dot(Vec{cos, sin}), half.Dot(Vec{sin, cos})}
	return Box{centre.Sub(half), centre.Add(half)}
}

// Crosses reports whether the way from a point along delta meets the box.
func (b *Box) Crosses(from, delta Vec) bool {
	way := Box{from, from}.Sweep(delta)
	if !b.Overlaps(&way) {
		return false
	}
	low, high := b.Low.Sub(from), b.High.Sub(from)
	half := high.Sub(low).Scale(0.5)
	// The allowance keeps rounding from losing a ray through a corner.
	reach := float64(half.Dot(Vec{math.Abs(delta.Y), math.Abs(delta.X)}) * (1 + 1e-9))
	return math.Abs(delta.Cross(low.Add(half))) <= reach
}
