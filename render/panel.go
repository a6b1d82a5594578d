package render

import (
	"cmp"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

// largestCorner is in device pixels. A box with a larger one is made of triangles.
const largestCorner = 64

// lowBox is the device pixels up to which a box's picture has its whole height, so that it takes three quads and not nine.
const lowBox = 40

// corner is the shape of a round box, in device pixels. With no line it is filled.
type corner struct {
	radius, line float64
	height       float64 // zero unless the box is low
}

func (c corner) size() float64 { return math.Ceil(max(c.radius, c.line)) }

// Panel paints a box with round corners.
func (o *Overlay) Panel(r Rect, radius float64, color Color) { o.roundBox(r, radius, 0, color) }

// Border draws a line just inside the edge of a box with round corners.
func (o *Overlay) Border(r Rect, radius, width float64, color Color) {
	o.roundBox(r, radius, max(1, math.Round(width*o.scale)), color)
}

// roundBox stretches a small picture in nine parts. That takes a tenth of the triangles of an outline, and joins the batch of the text.
func (o *Overlay) roundBox(r Rect, radius, line float64, color Color) {
	at := o.snapped(r)
	half := min(at.max[0]-at.min[0], at.max[1]-at.min[1]) / 2
	if r.W <= 0 || r.H <= 0 || half <= 0 {
		return
	}
	shape := corner{radius: min(math.Round(max(radius, 0)*o.scale*4)/4, half), line: line}
	size := shape.size()
	if !(size <= min(largestCorner, half)) {
		o.outlineBox(at, shape, color)
		return
	}
	if height := at.max[1] - at.min[1]; height <= lowBox {
		shape.height = height
	}
	picture, ok := o.glyphs.corners(shape)
	if !ok {
		return
	}
	// The middle parts sample the line between two like texels.
	middle := uint16(size) + 1
	from, to := [3]uint16{0, middle, middle + 1}, [3]uint16{middle - 1, middle, 2 * middle}
	xs, ys := [4]float64{at.min[0], at.min[0] + size, at.max[0] - size, at.max[0]}, [4]float64{at.min[1], at.min[1] + size, at.max[1] - size, at.max[1]}
	if shape.height > 0 {
		for x := range 3 {
			if part := (box{mgl64.Vec2{xs[x], ys[0]}, mgl64.Vec2{xs[x+1], ys[3]}}); xs[x] < xs[x+1] {
				o.stamp(material{texturedNearest, o.glyphs.sheet}, part, cell{picture.left + from[x], picture.top, picture.left + to[x], picture.bottom}, color)
			}
		}
		return
	}
	for i := range 9 {
		x, y := i%3, i/3
		part := box{mgl64.Vec2{xs[x], ys[y]}, mgl64.Vec2{xs[x+1], ys[y+1]}}
		if i != 4 && part.min[0] < part.max[0] && part.min[1] < part.max[1] {
			o.stamp(material{texturedNearest, o.glyphs.sheet}, part, cell{picture.left + from[x], picture.top + from[y], picture.left + to[x], picture.top + to[y]}, color)
		}
	}
	if line == 0 && xs[1] < xs[2] && ys[1] < ys[2] {
		o.gradient(box{mgl64.Vec2{xs[1], ys[1]}, mgl64.Vec2{xs[2], ys[2]}}, color, color)
	}
}

// corners returns the picture of a box that has two texels between its corners, or the height of a low one.
func (c *glyphCache) corners(shape corner) (cell, bool) {
	if picture, known := c.boxes[shape]; known {
		return picture, true
	}
	half := shape.size() + 1
	side := 2 * int(half)
	rows := cmp.Or(int(shape.height), side)
	texels := c.sheet.allocate(side+2, rows+2)
	if texels == nil {
		c.full = true
		return cell{}, false
	}
	space := texels.Rect.Inset(1)
	halfHeight := float64(rows) / 2
	for i := range side * rows {
		x := math.Abs(float64(i%side)+0.5-half) - half + shape.radius
		y := math.Abs(float64(i/side)+0.5-halfHeight) - halfHeight + shape.radius
		depth := shape.radius - math.Hypot(max(x, 0), max(y, 0)) - min(max(x, y), 0)
		cover := fmath.Clamp(depth+0.5, 0, 1)
		if shape.line > 0 {
			cover -= fmath.Clamp(depth-shape.line+0.5, 0, 1)
		}
		white := uint8(math.Round(255 * cover))
		texels.SetRGBA(space.Min.X+i%side, space.Min.Y+i/side, color.RGBA{white, white, white, white})
	}
	c.boxes[shape] = cellOf(space)
	return c.boxes[shape], true
}

func (o *Overlay) outlineBox(at box, shape corner, color Color) {
	in := max(shape.line/2, shape.radius)
	left := at.min[0] + in
	top := at.min[1] + in
	right := at.max[0] - in
	bottom := at.max[1] - in
	for i, centre := range [4]mgl64.Vec2{{right, bottom}, {left, bottom}, {left, top}, {right, top}} {
		o.shape.arc(centre, in-shape.line/2, float64(i)*math.Pi/2, math.Pi/2)
	}
	if shape.line > 0 {
		o.shape.stroke(&o.batch[0], shape.line, color, true)
	} else {
		o.shape.fill(&o.batch[0], color)
	}
}
