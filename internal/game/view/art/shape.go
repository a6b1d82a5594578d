package art

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// shape is a box that holds it, and a distance to its edge: negative inside, and never too large outside.
type shape struct {
	low, high mgl64.Vec2
	distance  func(x, y float64) float64
}

func length(x, y float64) float64 { return math.Sqrt(x*x + y*y) }

func disc(x, y, radius float64) shape { return oval(x, y, radius, radius) }

func oval(cx, cy, rx, ry float64) shape {
	perX, perY, least := 1/rx, 1/ry, min(rx, ry)
	return shape{mgl64.Vec2{cx - rx, cy - ry}, mgl64.Vec2{cx + rx, cy + ry}, func(x, y float64) float64 {
		return (length((x-cx)*perX, (y-cy)*perY) - 1) * least
	}}
}

func box(left, bottom, right, top, corner float64) shape {
	cx := (left + right) / 2
	cy := (bottom + top) / 2
	w := (right-left)/2 - corner
	h := (top-bottom)/2 - corner
	return shape{mgl64.Vec2{left, bottom}, mgl64.Vec2{right, top}, func(x, y float64) float64 {
		dx, dy := math.Abs(x-cx)-w, math.Abs(y-cy)-h
		switch {
		case dx > 0 && dy > 0:
			return length(dx, dy) - corner
		case dx > dy:
			return dx - corner
		}
		return dy - corner
	}}
}

func line(x0, y0, x1, y1, radius float64) shape { return taper(x0, y0, radius, x1, y1, radius) }

// taper is a line whose radius changes from one end to the other.
func taper(x0, y0, r0, x1, y1, r1 float64) shape {
	dx, dy := x1-x0, y1-y0
	perSquare := 1 / (dx*dx + dy*dy)
	return shape{mgl64.Vec2{min(x0-r0, x1-r1), min(y0-r0, y1-r1)}, mgl64.Vec2{max(x0+r0, x1+r1), max(y0+r0, y1+r1)}, func(x, y float64) float64 {
		t := min(max(((x-x0)*dx+(y-y0)*dy)*perSquare, 0), 1)
		return length(x-x0-t*dx, y-y0-t*dy) - (r0 + (r1-r0)*t)
	}}
}

// polygon is convex, with its corners counter-clockwise.
func polygon(corners ...mgl64.Vec2) shape {
	s := shape{low: corners[0], high: corners[0]}
	sides := make([]mgl64.Vec3, len(corners))
	for i, from := range corners {
		along := corners[(i+1)%len(corners)].Sub(from).Normalize()
		sides[i] = mgl64.Vec3{along[1], -along[0], along[1]*from[0] - along[0]*from[1]}
		s.low = mgl64.Vec2{min(s.low[0], from[0]), min(s.low[1], from[1])}
		s.high = mgl64.Vec2{max(s.high[0], from[0]), max(s.high[1], from[1])}
	}
	s.distance = func(x, y float64) float64 {
		farthest := math.Inf(-1)
		for i := range sides {
			if d := sides[i][0]*x + sides[i][1]*y - sides[i][2]; d > farthest {
				farthest = d
			}
		}
		return farthest
	}
	return s
}

func (s shape) grown(by float64) shape {
	margin := mgl64.Vec2{1, 1}.Mul(2 * max(by, 0))
	return shape{s.low.Sub(margin), s.high.Add(margin), func(x, y float64) float64 { return s.distance(x, y) - by }}
}

func (s shape) moved(dx, dy float64) shape {
	by := mgl64.Vec2{dx, dy}
	return shape{s.low.Add(by), s.high.Add(by), func(x, y float64) float64 { return s.distance(x-dx, y-dy) }}
}

func (s shape) within(other shape) shape {
	return shape{s.low, s.high, func(x, y float64) float64 { return max(s.distance(x, y), other.distance(x, y)) }}
}

func (s shape) without(other shape) shape {
	return shape{s.low, s.high, func(x, y float64) float64 { return max(s.distance(x, y), -other.distance(x, y)) }}
}

// rim is the band of a width just inside the edge.
func (s shape) rim(width float64) shape {
	return shape{s.low, s.high, func(x, y float64) float64 { return math.Abs(s.distance(x, y)+width/2) - width/2 }}
}

// crescent is what a copy moved by an offset leaves uncovered: a shadow or a highlight.
func (s shape) crescent(dx, dy float64) shape { return s.without(s.moved(dx, dy)) }
