package render

import (
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

// Point is a place on the screen in logical pixels, y down. A logical pixel is
// Camera.Scale pixels of the image drawn to, so divide the cursor's position by that.
type Point mgl64.Vec2

// Rect is a box on the screen in logical pixels, from its top left corner.
type Rect struct{ X, Y, W, H float64 }

// Centre returns the middle of r.
func (r Rect) Centre() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }

// Contains reports whether p lies in r.
func (r Rect) Contains(p Point) bool {
	return p[0] >= r.X && p[0] < r.X+r.W && p[1] >= r.Y && p[1] < r.Y+r.H
}

// Overlaps reports whether two boxes share any area.
func (r Rect) Overlaps(o Rect) bool {
	return r.X < o.X+o.W && o.X < r.X+r.W && r.Y < o.Y+o.H && o.Y < r.Y+r.H
}

// Inset returns r with every side moved inwards; a negative distance grows it.
func (r Rect) Inset(by float64) Rect { return Rect{r.X + by, r.Y + by, r.W - 2*by, r.H - 2*by} }

func (r Rect) scaled(k float64) Rect { return Rect{r.X * k, r.Y * k, r.W * k, r.H * k} }

// pixels rounds each side, so that boxes that touch share no pixel and leave none out.
func (r Rect) pixels() image.Rectangle {
	round := func(v float64) int { return int(math.Round(v)) }
	return image.Rect(round(r.X), round(r.Y), round(r.X+r.W), round(r.Y+r.H))
}

// Camera says how the world about the render anchor maps to the screen. The
// anchor stands at the centre of the viewport, with its own y axis up.
type Camera struct {
	Zoom     float64 // logical px/m
	Viewport Rect
	Scale    float64 // device pixels to a logical one; zero means 1
}

func (c Camera) checked() Camera {
	if c.Scale == 0 {
		c.Scale = 1
	}
	v := c.Viewport
	if !fmath.Finite(c.Zoom, c.Scale, v.X, v.Y, v.W, v.H) || c.Zoom <= 0 || c.Scale < 0 || v.W < 0 || v.H < 0 {
		panic(fmt.Sprintf("render: a camera needs a positive zoom and scale and a finite viewport, but was %+v", c))
	}
	return c
}
