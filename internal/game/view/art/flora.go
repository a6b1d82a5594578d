package art

import "math"

// stem paints a curve from a root on the ground that leans over as it rises, and returns its tip.
func stem(c *canvas, rootX, lean, height, radius float64, paint brush) (x, y float64) {
	const steps = 5
	x, y = rootX, -0.1
	for i := 1.0; i <= steps; i++ {
		t := i / steps
		nextX, nextY := rootX+lean*t*t, height*t*(1.25-0.25*t)
		c.fill(taper(x, y, radius*(1.15-0.17*i), nextX, nextY, radius*(0.98-0.17*i)), paint)
		x, y = nextX, nextY
	}
	return x, y
}

func tuft() *canvas {
	c, dice := newCanvas(-0.5, -0.1, 0.5, 0.75, 80), Dice(1)
	for i := range 11 {
		side := dice.Between(-1, 1)
		stem(c, 0.12*side, 0.32*side, dice.Between(0.4, 0.7)-0.12*math.Abs(side), 0.035, rising(0, Pine, 0.7-0.03*float64(i), Leaf))
	}
	return c
}

func fern() *canvas {
	c := newCanvas(-0.7, -0.1, 0.7, 1.1, 80)
	for _, lean := range [...]float64{-0.55, 0.52, -0.24, 0.2} {
		height, paint := 1.15-0.9*math.Abs(lean), rising(0, Pine, 1, 0x55c4a4)
		stem(c, 0, lean, height, 0.02, paint)
		for t := 0.3; t < 1; t += 0.11 {
			x := lean * t * t
			y := height * t * (1.25 - 0.25*t)
			reach := 0.2 * (1.15 - t)
			c.fill(taper(x, y, 0.03, x-reach, y+0.06+lean*reach, 0.008), paint)
			c.fill(taper(x, y, 0.03, x+reach, y+0.06-lean*reach, 0.008), paint)
		}
	}
	return c
}

func poppies() *canvas {
	c := newCanvas(-0.5, -0.1, 0.5, 0.9, 80)
	for i, lean := range [...]float64{-0.22, 0.04, 0.24} {
		x, y := stem(c, lean/2, lean, [...]float64{0.5, 0.74, 0.42}[i], 0.024, flat(Grass))
		for petal := range 5 {
			sin, cos := math.Sincos(float64(petal)*2*math.Pi/5 + lean*4)
			c.fill(disc(x+0.065*cos, y+0.065*sin, 0.052), rising(y-0.1, Coral, y+0.12, 0xffa58f))
		}
		c.fill(disc(x, y, 0.035), flat(Cream))
	}
	return c
}

func lanterns() *canvas {
	c := newCanvas(-0.6, -0.1, 0.6, 1.4, 72)
	for i, lean := range [...]float64{-0.3, 0.3, 0.05} {
		x, y := stem(c, lean/4, lean, [...]float64{0.85, 0.65, 1.15}[i], 0.028, flat(Pine))
		c.fill(disc(x, y, 0.19), veil(Amber, 0.16))
		c.fill(oval(x, y, 0.085, 0.11), rising(y-0.1, Orange, y+0.06, Amber))
		c.fill(oval(x+0.02, y+0.03, 0.03, 0.045), flat(Cream))
	}
	return c
}

func bush() *canvas {
	c, dice := newCanvas(-1, -0.1, 1, 1.15, 64), Dice(6)
	for row, hex := range [...]uint32{0x1f6f6e, 0x28877a} {
		for x := -0.6; x < 0.65; x += 0.3 {
			radius := dice.Between(0.27, 0.36) - 0.05*float64(row)
			lobe := disc(x, (0.72-0.4*float64(row))*(1-1.8*x*x), radius)
			c.fill(lobe, flat(hex))
			c.fill(lobe.crescent(-0.03, -0.07), flat(Grass))
		}
	}
	for range 8 {
		c.fill(disc(dice.Between(-0.6, 0.6), dice.Between(0.25, 0.6), 0.04), flat(Amber))
	}
	return c
}

func toadstools() *canvas {
	c := newCanvas(-0.5, -0.1, 0.5, 0.75, 80)
	for i, lean := range [...]float64{-0.08, 0.14} {
		radius := 0.24 - 0.09*float64(i)
		x, y := stem(c, lean*1.3, lean, 0.48-0.2*float64(i), 0.07, flat(Cream))
		c.fill(oval(x, y-0.04, radius, 0.85*radius).within(box(-1, y-0.05, 1, 2, 0)), rising(y-0.05, 0x8a5fc2, y+0.2, 0xc79bf0))
		c.fill(disc(x+0.3*radius, y+0.3*radius, 0.14*radius), flat(Cream))
		c.fill(disc(x-0.45*radius, y+0.1*radius, 0.1*radius), flat(Cream))
	}
	return c
}

func parasolTree() *canvas {
	c, dice := newCanvas(-2.6, -0.3, 2.6, 5.4, 44), Dice(3)
	bark := rising(0, 0x3d2f4d, 4, 0x5e4260)
	for _, bough := range [...][3]float64{{-1.35, 2.9, 1.05}, {1.4, 3.4, 1}, {0.1, 4.35, 1.45}} {
		x, y := stem(c, 0, bough[0], bough[1], 0.2, bark)
		radius := bough[2]
		c.fill(oval(x, y, radius, 0.2*radius), flat(0xa83f62))
		for dx := -0.7; dx < 0.75; dx += 0.35 {
			lobe := oval(x+dx*radius, y+radius*(0.3-0.36*dx*dx), radius*dice.Between(0.32, 0.42), radius*(0.32-0.2*dx*dx))
			c.fill(lobe, rising(y, 0xd6506a, y+0.6*radius, 0xf8847a))
			c.fill(lobe.crescent(-0.04, -0.08), veil(0xffbd9a, 0.7))
		}
	}
	return c
}

func spireTree() *canvas {
	c := newCanvas(-1.3, -0.3, 1.3, 5.4, 44)
	stem(c, 0, 0, 3, 0.15, flat(0x3d2f4d))
	for i := range 6 {
		y, radius := 1.45+0.68*float64(i), 1.1-0.16*float64(i)
		tier := oval(0.06*float64(i%2), y-0.25, radius, 0.5+0.35*radius).within(box(-2, y-0.4, 2, 6, 0.1))
		c.fill(tier, rising(y-0.4, 0x1c6168, y+0.5, 0x2f9a86))
		c.fill(tier.crescent(-0.14, -0.02), veil(Leaf, 0.55))
	}
	return c
}

// farTree is one metre tall.
func farTree() *canvas {
	c := newCanvas(-0.55, -0.2, 0.55, 1.05, 64)
	c.fill(line(0, -0.2, 0, 0.1, 0.04), flat(White))
	for _, bough := range [...][3]float64{{-0.27, 0.52, 0.22}, {0.28, 0.62, 0.21}, {0.02, 0.84, 0.3}} {
		x, y := stem(c, 0, bough[0], bough[1], 0.045, flat(White))
		c.fill(oval(x, y, bough[2], 0.6*bough[2]).within(box(-1, y-0.04, 1, 2, 0)), flat(White))
	}
	return c
}
