package art

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/render"
)

// PatternGrey is the mean brightness of the ground's patterns, which plain ground must match.
const PatternGrey = 0.8

func grey(value float64) render.Color {
	v := float32(min(value, 1))
	return render.Color{R: v, G: v, B: v, A: 1}
}

// soil has no grain, because a planet's surface meets it at every angle.
func soil() *canvas {
	const side = 6
	c, dice := newCanvas(0, 0, side, side, 320.0/side), Dice(4)
	c.pattern = true
	c.wash(flat(0xcccccc))
	scatter := func(count int, least, most float64, draw func(s shape, radius float64)) {
		for range count {
			radius, squash := dice.Between(least, most), dice.Between(0.6, 1)
			c.repeated(dice.Between(0, side), dice.Between(0, side), radius+0.1, func(x, y float64) { draw(oval(x, y, radius, radius*squash), radius) })
		}
	}
	scatter(22, 0.3, 0.7, func(s shape, _ float64) { c.fill(s, veil(0, 0.035)) })
	scatter(22, 0.25, 0.6, func(s shape, _ float64) { c.fill(s, veil(White, 0.1)) })
	scatter(170, 0.02, 0.05, func(s shape, _ float64) { c.fill(s, veil(0, 0.16)) })
	scatter(90, 0.02, 0.04, func(s shape, _ float64) { c.fill(s, veil(White, 0.6)) })
	scatter(34, 0.06, 0.14, func(s shape, radius float64) {
		c.fill(s.moved(0, -0.35*radius), veil(0, 0.2))
		c.fill(s, flat(0xecf2f4))
	})
	return c
}

// rock is cells about scattered points, bevelled towards the cracks between them.
func rock() *canvas {
	const cells, side = 7, 9.0
	var points [cells][cells]mgl64.Vec3 // place within the cell, and shade
	dice := Dice(9)
	for i := range cells * cells {
		points[i/cells][i%cells] = mgl64.Vec3{dice.Between(0.1, 0.9), dice.Between(0.1, 0.9), dice.Between(0.76, 0.88)}
	}
	c := newCanvas(0, 0, side, side, 320/side)
	c.pattern = true
	return c.wash(func(x, y float64) render.Color {
		x, y = x*cells/side, y*cells/side
		nearest, second, shade, rise := 9.0, 9.0, 0.0, 0.0
		for j := int(y) - 1; j <= int(y)+1; j++ {
			for i := int(x) - 1; i <= int(x)+1; i++ {
				p := &points[(j+cells)%cells][(i+cells)%cells]
				dx, dy := x-float64(i)-p[0], y-float64(j)-p[1]
				if d := dx*dx + dy*dy; d < nearest {
					nearest, second, shade, rise = d, nearest, p[2], dy+0.4*dx
				} else if d < second {
					second = d
				}
			}
		}
		gap := math.Sqrt(second) - math.Sqrt(nearest)
		return grey(shade + 0.16*rise*Smoothstep(0.2, 0.16, gap) - 0.17*Smoothstep(0.07, 0.03, gap))
	})
}

func turf() *canvas {
	c, dice := newCanvas(0, -0.85, 3, 0.3, 80), Dice(2)
	along := func(count int, draw func(x float64, dice Dice)) {
		for i := range count {
			own := Dice(dice.Pick(1 << 30))
			c.repeated((float64(i)+dice.Between(0.2, 0.8))*3/float64(count), 0, 0.3, func(x, y float64) {
				if y == 0 {
					draw(x, own)
				}
			})
		}
	}
	c.fill(box(-1, -0.84, 4, 0, 0), fading(Ink, 0.5, -0.25, -0.84))
	along(11, func(x float64, d Dice) { c.fill(line(x, -0.2, x, d.Between(-0.4, -0.24), 0.16), flat(Pine)) })
	along(46, func(x float64, d Dice) {
		c.fill(taper(x, 0, 0.03, x+d.Between(-0.08, 0.08), d.Between(0.1, 0.26), 0.004), flat(Grass))
	})
	c.fill(box(-1, -0.2, 4, 0, 0), flat(Grass))
	along(15, func(x float64, d Dice) { c.fill(line(x, -0.12, x, d.Between(-0.26, -0.14), 0.115), flat(Grass)) })
	c.fill(box(-1, -0.06, 4, 0.025, 0), flat(Leaf))
	along(24, func(x float64, d Dice) { c.fill(disc(x, d.Between(-0.07, -0.04), 0.065), flat(Leaf)) })
	along(36, func(x float64, d Dice) {
		c.fill(taper(x, 0, 0.028, x+d.Between(-0.06, 0.06), d.Between(0.07, 0.16), 0.004), flat(Leaf))
	})
	return c
}

func crust() *canvas {
	c := newCanvas(0, -0.6, 3, 0.15, 64)
	band := func(seed uint64, depth, roughness float64) shape {
		return shape{c.low, c.high, func(x, y float64) float64 {
			return 0.7 * max(y-0.03-0.05*LoopNoise(1, x/3, 14), -y-depth-roughness*LoopNoise(seed, x/3, 9))
		}}
	}
	c.fill(band(2, 0.28, 0.22), veil(Ink, 0.22))
	c.fill(band(2, 0.2, 0.2), flat(0xa9a0b2))
	c.fill(band(3, 0.03, 0.1), flat(0xd6ccd2))
	return c
}

// facets paints a convex lump that is lit from above.
func facets(c *canvas, lump shape, size float64, dark, mid, lit uint32) {
	c.fill(lump, flat(mid))
	c.fill(lump.crescent(0.1*size, 0.2*size), flat(dark))
	c.fill(lump.crescent(-0.08*size, -0.16*size), flat(lit))
}

// stone is one metre wide, and pale so that it takes a tint.
func stone(dice Dice) *canvas {
	c := newCanvas(-0.55, -0.45, 0.55, 0.45, 64)
	corners := make([]mgl64.Vec2, 7)
	for i := range corners {
		sin, cos := math.Sincos((float64(i) + dice.Between(-0.3, 0.3)) * 2 * math.Pi / 7)
		corners[i] = mgl64.Vec2{0.5 * cos, 0.38 * sin}
	}
	facets(c, polygon(corners...), 0.8, 0x9a96ac, 0xcfcbd8, 0xfaf4f2)
	return c
}

func crystal() *canvas {
	c := newCanvas(-0.5, -0.5, 0.5, 0.5, 72)
	c.wash(func(x, y float64) render.Color {
		return render.RGB(Cyan).Fade(0.25 * Smoothstep(0.5, 0.1, length(x, y)))
	})
	for _, tip := range [...]mgl64.Vec2{{-0.26, 0.12}, {0.28, 0.16}, {0.02, 0.36}} {
		root := mgl64.Vec2{0, -0.26}
		shoulder, across := root.Add(tip.Sub(root).Mul(0.7)), mgl64.Vec2{tip[1] - root[1], root[0] - tip[0]}.Mul(0.17)
		c.fill(polygon(root, shoulder.Add(across), tip, shoulder.Sub(across)), flat(0x2fa3c4))
		c.fill(polygon(root, shoulder.Add(across), tip), flat(0xa5f4f7))
	}
	return c
}
