package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

const (
	feather = 0.5 // device pixels on each side of an edge over which it fades
	sag     = 0.1 // device pixels by which a chord may fall short of its arc
)

// extend adds a corner to the path, unless it repeats the last.
func (s *shape) extend(at mgl64.Vec2) {
	if n := len(s.path); n == 0 || s.path[n-1] != at {
		s.path = append(s.path, at)
	}
}

// arc extends the path by part of a small circle, clockwise on the screen.
func (s *shape) arc(centre mgl64.Vec2, radius, from, sweep float64) {
	steps := min(max(math.Ceil(sweep/math.Sqrt(8*sag/radius)), math.Ceil(sweep)), 256)
	for i := 0.0; i <= steps; i++ {
		sin, cos := math.Sincos(from + sweep*i/steps)
		s.extend(centre.Add(mgl64.Vec2{cos, sin}.Mul(radius)))
	}
}

// takePath empties the path and returns it. A closed one does not repeat its first corner.
func (s *shape) takePath(closed bool) []mgl64.Vec2 {
	path := s.path
	s.path = path[:0]
	if n := len(path); closed && n > 1 && fmath.Len(path[0].Sub(path[n-1])) < 1e-6 {
		return path[:n-1]
	}
	return path
}

func normal(from, to mgl64.Vec2) mgl64.Vec2 { return fmath.Perp(fmath.Unit(to.Sub(from))) }

// mitre returns the offset that moves two edges one unit along their normals, or less at a spike.
func mitre(before, after mgl64.Vec2) mgl64.Vec2 {
	return before.Add(after).Mul(1 / max(1+before.Dot(after), 0.25))
}

// fill turns the path, which is convex, into a polygon with smooth edges.
func (s *shape) fill(to *batch, color Color) {
	path := s.takePath(true)
	n := len(path)
	if n < 3 {
		return
	}
	var area, perimeter float64
	for i, at := range path {
		next := path[(i+1)%n]
		area += fmath.Cross(at.Sub(path[0]), next.Sub(path[0])) / 2
		perimeter += fmath.Len(next.Sub(at))
	}
	// A shape thinner than a pixel keeps its weight by growing fainter.
	inset := min(feather, math.Abs(area)/perimeter)
	color, inwards := color.Fade(inset/feather), math.Copysign(1, area)
	before := normal(path[n-1], path[0])
	for i, at := range path {
		after := normal(at, path[(i+1)%n])
		offset := mitre(before, after).Mul(inwards)
		s.add(at.Add(offset.Mul(inset)), color)
		s.add(at.Sub(offset.Mul(feather)), Color{})
		s.quad(2*i, 2*i+1, 2*((i+1)%n), 2*((i+1)%n)+1)
		if i >= 2 {
			s.indices = append(s.indices, 0, uint32(2*i-2), uint32(2*i))
		}
		before = after
	}
	s.flushPlain(to)
}

// stroke turns the path into a line with smooth sides, width device pixels wide.
func (s *shape) stroke(to *batch, width float64, color Color, closed bool) {
	path := s.takePath(closed)
	n := len(path)
	if n < 2 || width <= 0 {
		return
	}
	color, half := color.Fade(width), max(width, 1)/2
	across := func(at, offset mgl64.Vec2) {
		first := len(s.points)
		s.add(at.Sub(offset.Mul(half+feather)), Color{})
		s.add(at.Sub(offset.Mul(half-feather)), color)
		s.add(at.Add(offset.Mul(half-feather)), color)
		s.add(at.Add(offset.Mul(half+feather)), Color{})
		for j := first; first > 0 && j < first+3; j++ {
			s.quad(j-4, j-3, j, j+1)
		}
	}
	for i, at := range path {
		before, after := normal(path[(i+n-1)%n], at), normal(at, path[(i+1)%n])
		switch {
		case !closed && i == 0:
			across(at, after)
		case !closed && i == n-1:
			across(at, before)
		case before.Dot(after) > -0.5:
			across(at, mitre(before, after))
		default: // too sharp a turn for a mitre
			across(at, before)
			across(at, after)
		}
	}
	for j, last := 0, len(s.points)-4; closed && j < 3; j++ {
		s.quad(last+j, last+j+1, j, j+1)
	}
	s.flush(to, to.plain(0), cell{})
}
