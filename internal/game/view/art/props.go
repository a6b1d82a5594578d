package art

import (
	"slices"

	"github.com/orrery/orrery/internal/game/rules"
)

// PropMargin is how much wider a prop's picture is than the prop.
const PropMargin = 1.0625

func propCanvas() *canvas {
	const half = PropMargin / 2
	return newCanvas(-half, -half, half, half, 128/PropMargin)
}

func crate() *canvas {
	c := propCanvas()
	body := box(-0.465, -0.465, 0.465, 0.465, 0.05)
	c.inked(body, 0.04, rising(-0.5, 0xd98a35, 0.5, 0xf5b554))
	panel := box(-0.33, -0.33, 0.33, 0.33, 0.03)
	c.fill(panel, rising(-0.3, 0xb86a2c, 0.3, 0xd48b3b))
	c.fill(line(-0.33, -0.33, 0.33, 0.33, 0.06).within(panel), flat(0xeba648))
	c.fill(line(-0.33, 0.33, 0.33, -0.33, 0.06).within(panel), flat(0xf5b554))
	c.fill(panel.rim(0.025), veil(Ink, 0.45))
	for _, x := range [...]float64{-0.42, 0.42} {
		for _, y := range [...]float64{-0.42, 0.42} {
			c.fill(box(x-0.17, y-0.17, x+0.17, y+0.17, 0.06).within(body), flat(Slate))
			c.fill(disc(0.87*x, 0.87*y, 0.03), flat(Mist))
		}
	}
	return c
}

func ball() *canvas {
	c := propCanvas()
	body := disc(0, 0, 0.465)
	c.inked(body, 0.04, flat(Ivory))
	c.fill(body.without(oval(0, 0, 0.3, 0.47)), flat(Coral))
	c.fill(oval(0, 0, 0.11, 0.465), flat(0x3aa7c9))
	c.fill(body.crescent(0.06, 0.1), veil(Ink, 0.22))
	c.fill(oval(0.17, 0.24, 0.09, 0.06), veil(White, 0.8))
	return c
}

func boulder() *canvas {
	c := propCanvas()
	body := polygon(rules.RockOutline(1)...)
	c.fill(body, flat(0x2c2944))
	facets(c, body.grown(-0.03), 1, 0x625c80, 0x8d85a3, 0xbfb3c2)
	for _, pit := range [...][3]float64{{-0.14, 0.04, 0.08}, {0.14, -0.1, 0.055}, {0.1, 0.13, 0.035}} {
		c.fill(disc(pit[0], pit[1], pit[2]), flat(0x716a8d))
	}
	return c
}

// pale paints a picture in light greys, so that it takes a tint.
func pale(paint func() *canvas) func() *canvas {
	return func() *canvas {
		c := paint()
		for texel := range slices.Chunk(c.image.Pix, 4) {
			grey := uint8(min(0.42*float64(texel[0])+0.7*float64(texel[1])+0.2*float64(texel[2]), float64(texel[3])))
			texel[0], texel[1], texel[2] = grey, grey, grey
		}
		return c
	}
}

func button() *canvas {
	c := newCanvas(-0.35, -0.05, 0.35, 1.45, 96)
	c.inked(box(-0.05, 0, 0.05, 1, 0), 0.03, flat(Steel))
	c.inked(box(-0.22, 0, 0.22, 0.08, 0.03), 0.03, flat(Slate))
	c.inked(box(-0.23, 0.85, 0.23, 1.35, 0.08), 0.035, rising(0.85, Mist, 1.35, Ivory))
	c.fill(disc(0, 1.1, 0.16), flat(Ink))
	return c
}
