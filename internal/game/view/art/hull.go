package art

import "github.com/go-gl/mathgl/mgl64"

const hullTexels = 64

func plating() *canvas {
	c, dice := newCanvas(0, 0, 8, 2, hullTexels).wash(flat(0x9aa3b8)), Dice(8)
	for row, joints := range [...][]float64{{0, 2, 5, 6, 8}, {-1, 1, 3, 4, 7, 9}} {
		y := float64(row)
		for i, left := range joints[:len(joints)-1] {
			right := joints[i+1]
			c.fill(box(left+0.015, y+0.012, right-0.015, y+0.988, 0.03), flat([...]uint32{Ivory, 0xe6e6e6, 0xedebe6, 0xe0e2e6}[(i+row)%4]))
			for _, x := range [...]float64{left + 0.13, right - 0.13} {
				c.fill(disc(x, y+0.42, 0.025), flat(0xa9b1c4))
				c.fill(disc(x, y+0.58, 0.025), flat(0xa9b1c4))
			}
			if right-left > 2 {
				for x := left + dice.Between(0.5, 1.5); x < right-0.6; x += 0.16 {
					c.fill(line(x, y+0.43, x+0.05, y+0.57, 0.025), flat(Steel))
				}
			}
		}
	}
	return c
}

func glass() *canvas {
	c := newCanvas(0, 0, 4, 4, 32).wash(veil(0x3fb4dc, 0.72))
	for x := -4.0; x <= 4; x += 2 {
		c.fill(line(x-1, -1, x+5, 5, 0.17), veil(0xd8fbff, 0.4))
		c.fill(line(x-0.5, -1, x+5.5, 5, 0.04), veil(0xd8fbff, 0.4))
	}
	return c
}

// skin runs round the outside of a hull. Its dark line covers the tiles' hard edges.
func skin() *canvas {
	c := newCanvas(0, -0.375, 1, 0.125, hullTexels)
	c.fill(box(-1, -0.3, 2, -0.17, 0), flat(Orange))
	c.fill(box(-1, -0.11, 2, 0, 0), flat(White))
	c.fill(box(-1, -0.04, 2, 0.035, 0), flat(Ink))
	return c
}

// lining runs along walls and ceilings, and shades the room beside them.
func lining() *canvas {
	c := newCanvas(0, -0.25, 1, 0.375, hullTexels)
	c.fill(box(-1, 0, 2, 0.37, 0), fading(Ink, 0.35, 0, 0.35))
	c.fill(box(-1, -0.17, 2, 0.02, 0), flat(Ink))
	c.fill(box(-1, -0.14, 2, -0.03, 0), flat(Slate))
	return c
}

func deck() *canvas {
	c := newCanvas(0, -0.375, 1, 0.375, hullTexels)
	c.fill(box(-1, 0, 2, 0.37, 0), fading(Ink, 0.35, 0, 0.35))
	c.fill(box(-1, -0.31, 2, 0.02, 0), flat(Ink))
	c.fill(box(-1, -0.28, 2, -0.02, 0), flat(Navy))
	c.fill(box(-1, -0.09, 2, -0.01, 0), flat(Steel))
	c.fill(line(0.38, -0.185, 0.62, -0.185, 0.025), flat(Amber))
	return c
}

// engine is three tiles long, and blows towards -x from the first.
func engine() *canvas {
	c := newCanvas(0, -0.5, 3, 0.5, 80)
	barrel := func(s shape, dark, lit uint32) {
		c.inked(s, 0.03, rising(-0.4, dark, 0.25, lit))
		c.fill(box(s.low[0], 0.16, s.high[0], 0.23, 0).within(s), veil(White, 0.3))
	}
	barrel(box(0.7, -0.24, 1.2, 0.24, 0), Ink, Slate)
	barrel(polygon(mgl64.Vec2{0.1, -0.42}, mgl64.Vec2{0.5, -0.36}, mgl64.Vec2{0.84, -0.2}, mgl64.Vec2{0.84, 0.2}, mgl64.Vec2{0.5, 0.36}, mgl64.Vec2{0.1, 0.42}), Navy, Steel)
	barrel(box(0.05, -0.44, 0.17, 0.44, 0.03), 0x8a4a35, Amber)
	barrel(box(1.04, -0.45, 3.3, 0.45, 0.14), Steel, Ivory)
	barrel(box(1.3, -0.45, 1.55, 0.45, 0), 0xb04a22, Orange)
	for x := 2.15; x < 2.8; x += 0.18 {
		c.fill(line(x, -0.22, x, 0.04, 0.035), flat(Slate))
	}
	return c
}

func leg() *canvas {
	c := newCanvas(0, -0.0625, 1, 1, 80)
	c.inked(line(0.14, 0.95, 0.5, 0.3, 0.035), 0.025, flat(Slate))
	c.inked(line(0.86, 0.95, 0.5, 0.3, 0.035), 0.025, flat(Slate))
	c.inked(box(0.43, 0.15, 0.57, 0.7, 0), 0.03, flat(Mist))
	c.inked(box(0.36, 0.55, 0.64, 1.1, 0.04), 0.03, flat(Slate))
	c.fill(box(0.36, 0.63, 0.64, 0.71, 0), flat(Orange))
	c.inked(polygon(mgl64.Vec2{0.08, 0.02}, mgl64.Vec2{0.92, 0.02}, mgl64.Vec2{0.76, 0.19}, mgl64.Vec2{0.24, 0.19}), 0.03, rising(0, Slate, 0.2, Steel))
	return c
}

func vernier() *canvas {
	c := newCanvas(-0.05, -0.4, 0.3, 0.4, 80)
	c.inked(polygon(mgl64.Vec2{0, -0.17}, mgl64.Vec2{0.23, -0.27}, mgl64.Vec2{0.23, 0.27}, mgl64.Vec2{0, 0.17}), 0.03, flat(Slate))
	c.inked(box(-0.02, -0.34, 0.06, 0.34, 0.02), 0.025, flat(Steel))
	return c
}

// door is half a metre of a door's leaf.
func door() *canvas {
	c := newCanvas(-0.25, 0, 0.25, 0.5, 96)
	c.inked(box(-0.18, -1, 0.18, 1, 0), 0.035, flat(Mist))
	band := box(-0.1, -1, 0.1, 1, 0)
	c.fill(band, flat(Amber))
	for y := -0.5; y < 1; y += 0.25 {
		c.fill(line(-0.2, y, 0.2, y+0.3, 0.045).within(band), flat(Navy))
	}
	return c
}

// jamb is the tile behind a door.
func jamb() *canvas {
	c := newCanvas(0, 0, 1, 1, hullTexels)
	c.fill(box(0.08, -1, 2, 2, 0), flat(Ink))
	c.fill(box(0.12, -1, 0.96, 2, 0), flat(Slate))
	c.fill(box(0.38, -1, 0.62, 2, 0), flat(Navy))
	c.fill(line(0.23, 0.3, 0.23, 0.7, 0.025), flat(Cyan))
	return c
}
