package art

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/render"
)

// canvas is an image that covers a box in metres.
type canvas struct {
	image     *image.RGBA
	low, high mgl64.Vec2
	texel     mgl64.Vec2 // m
	pattern   bool
}

// brush gives the colour at a point.
type brush func(x, y float64) render.Color

func newCanvas(left, bottom, right, top, texelsPerMetre float64) *canvas {
	w, h := math.Round((right-left)*texelsPerMetre), math.Round((top-bottom)*texelsPerMetre)
	return &canvas{
		image: image.NewRGBA(image.Rect(0, 0, int(w), int(h))),
		low:   mgl64.Vec2{left, bottom}, high: mgl64.Vec2{right, top},
		texel: mgl64.Vec2{(right - left) / w, (top - bottom) / h},
	}
}

func flat(hex uint32) brush { return veil(hex, 1) }

func veil(hex uint32, opacity float64) brush {
	color := render.RGB(hex).Fade(opacity)
	return func(_, _ float64) render.Color { return color }
}

// rising blends from one colour at a height to another at a second.
func rising(fromY float64, from uint32, toY float64, to uint32) brush {
	a, b := render.RGB(from), render.RGB(to)
	return func(_, y float64) render.Color { return a.Mix(b, (y-fromY)/(toY-fromY)) }
}

// fading is one colour that goes from an opacity at one height to nothing at another.
func fading(hex uint32, opacity, fromY, toY float64) brush {
	color := render.RGB(hex).Fade(opacity)
	return func(_, y float64) render.Color { return color.Fade((toY - y) / (toY - fromY)) }
}

// wash paints the whole canvas.
func (c *canvas) wash(paint brush) *canvas {
	c.fill(shape{c.low, c.high, func(_, _ float64) float64 { return math.Inf(-1) }}, paint)
	return c
}

// inked fills a shape inside a dark outline of a width.
func (c *canvas) inked(s shape, width float64, paint brush) {
	c.fill(s.grown(width), flat(Ink))
	c.fill(s, paint)
}

// fill paints a shape over what is there, with a smooth edge.
func (c *canvas) fill(s shape, paint brush) {
	size, perMetre := c.image.Rect.Size(), 1/c.texel[0]
	left, right := max(int((s.low[0]-c.low[0])*perMetre)-1, 0), min(int((s.high[0]-c.low[0])*perMetre)+2, size.X)
	top, bottom := max(int((c.high[1]-s.high[1])/c.texel[1])-1, 0), min(int((c.high[1]-s.low[1])/c.texel[1])+2, size.Y)
	for row := top; row < bottom; row++ {
		y := c.high[1] - (float64(row)+0.5)*c.texel[1]
		for column := left; column < right; column++ {
			x := c.low[0] + (float64(column)+0.5)*c.texel[0]
			outside := s.distance(x, y) * perMetre
			if outside >= 0.5 {
				column += int(min(outside-0.5, 1e6)) // nothing is nearer than that
				continue
			}
			color := paint(x, y)
			if outside > -0.5 {
				color = color.Fade(0.5 - outside)
			}
			over((*[4]uint8)(c.image.Pix[row*c.image.Stride+4*column:]), color)
		}
	}
}

func over(texel *[4]uint8, color render.Color) {
	keep := 1 - color.A
	texel[0] = uint8(color.R*255 + float32(texel[0])*keep + 0.5)
	texel[1] = uint8(color.G*255 + float32(texel[1])*keep + 0.5)
	texel[2] = uint8(color.B*255 + float32(texel[2])*keep + 0.5)
	texel[3] = uint8(color.A*255 + float32(texel[3])*keep + 0.5)
}

// repeated calls draw once for each copy of a point that a picture which tiles may show.
func (c *canvas) repeated(x, y, reach float64, draw func(x, y float64)) {
	size := c.high.Sub(c.low)
	for _, atY := range [...]float64{y - size[1], y, y + size[1]} {
		for _, atX := range [...]float64{x - size[0], x, x + size[0]} {
			if atX+reach > c.low[0] && atX-reach < c.high[0] && atY+reach > c.low[1] && atY-reach < c.high[1] {
				draw(atX, atY)
			}
		}
	}
}
