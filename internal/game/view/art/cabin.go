package art

import "github.com/go-gl/mathgl/mgl64"

const (
	wallPaint  = 0x66789f
	wallJoint  = 0x4f5e85
	cabinInk   = 0.025
	cabinTexel = 72
)

// wall is two tiles wide. Its bottom row stands on a floor, and the two above repeat.
func wall() *canvas {
	c := newCanvas(0, 0, 2, 3, hullTexels).wash(flat(wallJoint))
	c.fill(box(0.02, 1.02, 1.98, 2.98, 0.05), flat(wallPaint))
	for _, x := range [...]float64{0.16, 1.84} {
		c.fill(disc(x, 1.16, 0.025), flat(wallJoint))
		c.fill(disc(x, 2.84, 0.025), flat(wallJoint))
	}
	c.fill(box(-1, -1, 3, 0.98, 0), flat(0x3f4b70))
	c.fill(box(0.02, -1, 1.98, 0.78, 0.04), flat(0x4b5981))
	c.fill(box(-1, 0.84, 3, 0.93, 0), flat(0x4fa9b8))
	for y := 0.3; y < 0.6; y += 0.11 {
		c.fill(line(0.7, y, 1.3, y, 0.02), flat(0x384365))
	}
	return c
}

// porthole is clear in the middle, so that the sky shows through.
func porthole() *canvas {
	c := newCanvas(0, 0, 3, 2, 80)
	pane := box(0.42, 0.36, 2.58, 1.5, 0.42)
	c.fill(box(-1, -1, 4, 3, 0).without(pane), flat(wallJoint))
	c.fill(box(0.02, 0.02, 2.98, 1.98, 0.05).without(pane), flat(wallPaint))
	c.fill(pane.grown(0.02), veil(Cyan, 0.14))
	c.fill(line(0.9, 0, 2.1, 2, 0.13).within(pane), veil(White, 0.12))
	c.fill(line(1.25, 0, 2.45, 2, 0.035).within(pane), veil(White, 0.12))
	c.fill(pane.grown(0.16).rim(0.19), flat(Navy))
	c.fill(pane.grown(0.13).rim(0.11), rising(0.3, Steel, 1.6, Mist))
	return c
}

// pipes is three tiles under a ceiling.
func pipes() *canvas {
	c := newCanvas(0, 0.625, 3, 1, hullTexels)
	c.inked(box(-1, 0.71, 4, 0.82, 0), 0.025, rising(0.71, Steel, 0.82, Mist))
	c.fill(box(1.43, 0.67, 1.57, 1.1, 0.02), flat(Navy))
	c.fill(box(1.66, 0.71, 1.86, 0.82, 0), flat(Orange))
	return c
}

// lamp hangs from its origin.
func lamp() *canvas {
	c := newCanvas(-0.5, -0.4, 0.5, 0.05, cabinTexel)
	c.fill(box(-0.34, -0.33, 0.34, -0.12, 0.09), flat(0xfff8e0))
	c.inked(polygon(mgl64.Vec2{-0.43, -0.21}, mgl64.Vec2{0.43, -0.21}, mgl64.Vec2{0.3, -0.02}, mgl64.Vec2{-0.3, -0.02}), cabinInk, flat(Steel))
	return c
}

func seat() *canvas {
	c := newCanvas(-0.8, 0, 0.5, 1.6, 96)
	c.inked(box(-0.22, 0, -0.04, 0.35, 0), cabinInk, flat(Steel))
	c.inked(box(-0.45, 0, 0.2, 0.07, 0.03), cabinInk, flat(Slate))
	c.inked(line(-0.52, 0.4, -0.66, 1.36, 0.08), cabinInk, flat(Navy))
	c.inked(line(-0.44, 0.5, -0.53, 1.05, 0.09), cabinInk, flat(0xd9534f))
	c.inked(line(-0.55, 1.27, -0.57, 1.43, 0.1), cabinInk, flat(0xd9534f))
	c.inked(line(-0.42, 0.38, 0.16, 0.4, 0.09), cabinInk, rising(0.3, 0xb23f47, 0.48, Coral))
	return c
}

// helm stands before a seat, and shares its origin.
func helm() *canvas {
	c := newCanvas(0.35, 0, 1.75, 1.95, 96)
	screen := box(0.72, 1.2, 1.66, 1.86, 0.07)
	c.fill(screen, veil(0x12304e, 0.85))
	c.fill(screen.rim(0.02), veil(Cyan, 0.9))
	c.fill(disc(1.02, 1.53, 0.2).rim(0.02), flat(Cyan))
	c.fill(disc(1.02, 1.53, 0.06), flat(Mint))
	c.fill(disc(1.16, 1.67, 0.035), flat(Amber))
	for i, right := range [...]float64{1.56, 1.45, 1.52} {
		y := 1.68 - 0.15*float64(i)
		c.fill(line(1.33, y, right, y, 0.02), flat(Cyan))
	}
	c.inked(line(0.75, 0.8, 0.5, 0.92, 0.02), 0.02, flat(Steel))
	c.inked(disc(0.49, 0.93, 0.05), 0.02, flat(Coral))
	c.inked(polygon(mgl64.Vec2{0.95, 0}, mgl64.Vec2{1.45, 0}, mgl64.Vec2{1.45, 0.8}, mgl64.Vec2{0.8, 0.7}), cabinInk, flat(Slate))
	c.inked(polygon(mgl64.Vec2{0.66, 0.68}, mgl64.Vec2{1.5, 0.76}, mgl64.Vec2{1.5, 1.08}, mgl64.Vec2{0.66, 0.84}), cabinInk, flat(Mist))
	for i, hex := range [...]uint32{Coral, Orange, Grass} {
		c.fill(disc(1.05+0.15*float64(i), 0.85+0.025*float64(i), 0.04), flat(hex))
	}
	return c
}

func locker() *canvas {
	c := newCanvas(-0.75, 0, 0.75, 2, cabinTexel)
	for _, left := range [...]float64{-0.66, 0.02} {
		c.inked(box(left, -0.1, left+0.64, 1.9, 0.05), cabinInk, rising(0, 0x5c8a9c, 1.9, 0x7fb0bb))
		for y := 1.45; y < 1.75; y += 0.1 {
			c.fill(line(left+0.17, y, left+0.47, y, 0.016), flat(Navy))
		}
		c.fill(line(left+0.53, 0.85, left+0.53, 1.08, 0.022), flat(Ivory))
	}
	return c
}

func monitor() *canvas {
	c, dice := newCanvas(-0.75, 1.1, 0.75, 2.1, cabinTexel), Dice(5)
	c.inked(box(-0.68, 1.18, 0.68, 2.02, 0.07), cabinInk, flat(Slate))
	c.fill(box(-0.6, 1.26, 0.6, 1.94, 0.03), flat(0x12283e))
	y := 1.6
	for x := -0.52; x < 0; x += 0.09 {
		next := dice.Between(1.38, 1.82)
		c.fill(line(x, y, x+0.09, next, 0.014), flat(Mint))
		y = next
	}
	for x := 0.16; x < 0.55; x += 0.12 {
		c.fill(box(x, 1.35, x+0.07, dice.Between(1.5, 1.86), 0), flat(Amber))
	}
	return c
}

func tanks() *canvas {
	c := newCanvas(-0.65, 0, 0.65, 1.7, cabinTexel)
	for i, hex := range [...]uint32{Mist, 0xd07a4a} {
		x := -0.28 + 0.56*float64(i)
		c.inked(box(x-0.07, 1.3, x+0.07, 1.58, 0.02), cabinInk, flat(Steel))
		tank := box(x-0.23, 0.03, x+0.23, 1.42, 0.2)
		c.inked(tank, cabinInk, flat(hex))
		c.fill(tank.crescent(0.12, 0), veil(Ink, 0.25))
	}
	c.fill(box(-0.58, 0.85, 0.58, 0.96, 0.02), flat(Navy))
	return c
}

func planter() *canvas {
	c, dice := newCanvas(-0.7, 0, 0.7, 1.5, cabinTexel), Dice(12)
	for range 9 {
		side := dice.Between(-1, 1)
		x, y := stem(c, 0.2*side, 0.3*side, dice.Between(0.7, 1.3), 0.025, flat(Pine))
		c.fill(oval(x, y, 0.13, 0.09), rising(y-0.1, Grass, y+0.1, Leaf))
	}
	c.inked(box(-0.42, -0.1, 0.42, 0.42, 0.06), cabinInk, rising(0, Steel, 0.4, Mist))
	return c
}
