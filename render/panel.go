package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// mostBoxes bounds an overlay's memory of round boxes, which a gauge makes in ever new sizes.
const mostBoxes = 512

// roundBox is a box with round corners, in device pixels. With no line it is filled.
type roundBox struct{ width, height, radius, line float64 }

// Panel paints a box with round corners.
func (o *Overlay) Panel(r Rect, radius float64, color Color) { o.roundBox(r, radius, 0, color) }

// Border draws a line just inside the edge of a box with round corners.
func (o *Overlay) Border(r Rect, radius, width float64, color Color) {
	o.roundBox(r, radius, max(1, math.Round(width*o.scale)), color)
}

// roundBox copies the triangles of a box that it has drawn before, as most of a HUD's are.
func (o *Overlay) roundBox(r Rect, radius, line float64, color Color) {
	if r.W <= 0 || r.H <= 0 {
		return
	}
	at, to := o.snapped(r), &o.batch[0]
	key := roundBox{at.max[0] - at.min[0], at.max[1] - at.min[1], radius * o.scale, line}
	if !o.shape.guard.holds(box{at.min.Sub(mgl64.Vec2{1, 1}), at.max.Add(mgl64.Vec2{1, 1})}) {
		key.draw(&o.shape, to, at.min, color)
		return
	}
	white := o.boxes[key]
	if white == nil {
		if len(o.boxes) >= mostBoxes {
			clear(o.boxes)
		}
		white = &batch{}
		all := box{mgl64.Vec2{-2, -2}, mgl64.Vec2{key.width + 2, key.height + 2}}
		key.draw(&shape{visible: all, guard: all}, white, mgl64.Vec2{}, White())
		o.boxes[key] = white
	}
	pixels := key.width * key.height
	if line > 0 {
		pixels = 0
	}
	to.appendIndices(to.open(to.plain(pixels), false), white.indices)
	x, y := float32(at.min[0]), float32(at.min[1])
	for i, out := 0, to.grow(len(white.vertices)); i < len(out); i++ {
		v := &white.vertices[i]
		setVertex(&out[i], x+v.DstX, y+v.DstY, whiteTexel, whiteTexel, Color{color.R * v.ColorA, color.G * v.ColorA, color.B * v.ColorA, color.A * v.ColorA})
	}
}

func (b roundBox) draw(s *shape, to *batch, corner mgl64.Vec2, color Color) {
	in := max(b.line/2, min(b.radius, b.width/2, b.height/2))
	left, top, right, bottom := corner[0]+in, corner[1]+in, corner[0]+b.width-in, corner[1]+b.height-in
	for i, centre := range [4]mgl64.Vec2{{right, bottom}, {left, bottom}, {left, top}, {right, top}} {
		s.arc(centre, in-b.line/2, float64(i)*math.Pi/2, math.Pi/2)
	}
	if b.line > 0 {
		s.stroke(to, b.line, color, true)
	} else {
		s.fill(to, color)
	}
}
