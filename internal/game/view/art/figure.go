package art

// The parts of a figure face +x, and each has its joint at its origin.
const (
	figureTexels = 224
	figureInk    = 0.025
	// LimbLength is from one joint to the next, in metres.
	LimbLength = 0.25
)

func helmet() *canvas {
	c := newCanvas(-0.38, -0.08, 0.4, 0.68, figureTexels)
	c.inked(line(-0.2, 0.4, -0.27, 0.6, 0.008), 0.012, flat(Steel))
	c.inked(disc(-0.27, 0.61, 0.025), 0.015, flat(Coral))
	shell := oval(0, 0.26, 0.32, 0.295)
	c.inked(shell, figureInk, flat(Ivory))
	c.fill(shell.crescent(0.05, 0.07), flat(Mist))
	visor := box(-0.06, 0.11, 0.335, 0.42, 0.14)
	c.inked(visor, 0.02, rising(0.12, 0x2f8fb5, 0.36, 0x1b2450))
	c.fill(visor.crescent(0, 0.035), veil(Cyan, 0.7))
	c.fill(line(0.13, 0.355, 0.22, 0.345, 0.024), veil(White, 0.92))
	c.fill(disc(0.275, 0.3, 0.018), veil(White, 0.8))
	c.inked(disc(-0.18, 0.24, 0.055), 0.016, flat(Steel))
	return c
}

func torso() *canvas {
	c := newCanvas(-0.26, -0.12, 0.26, 0.58, figureTexels)
	body := box(-0.2, -0.07, 0.21, 0.53, 0.14)
	c.inked(body, figureInk, flat(White))
	c.fill(body.crescent(0.07, 0.03), flat(0xc4bfcc))
	return c
}

// harness is what a torso wears that takes no tint.
func harness() *canvas {
	c := newCanvas(-0.26, -0.02, 0.3, 0.58, figureTexels)
	c.inked(box(-0.2, 0.04, 0.21, 0.1, 0.02), 0.016, flat(Slate))
	c.fill(box(0.1, 0.04, 0.17, 0.1, 0.01), flat(Amber))
	c.inked(box(0.1, 0.2, 0.25, 0.36, 0.03), 0.016, flat(Ivory))
	c.fill(disc(0.195, 0.315, 0.022), flat(0x2fb8d6))
	c.fill(disc(0.195, 0.25, 0.022), flat(Coral))
	c.inked(box(-0.19, 0.45, 0.2, 0.52, 0.03), 0.016, flat(Steel))
	return c
}

// pack shares its origin with the torso.
func pack() *canvas {
	c := newCanvas(-0.5, -0.1, -0.1, 0.6, figureTexels)
	c.inked(taper(-0.32, 0.1, 0.04, -0.32, 0, 0.075).within(box(-1, -0.04, 0, 1, 0)), 0.02, flat(Slate))
	body := box(-0.45, 0.08, -0.15, 0.54, 0.08)
	c.inked(body, figureInk, flat(Ivory))
	c.fill(body.crescent(0.06, 0.04), flat(Mist))
	c.fill(box(-0.45, 0.36, -0.15, 0.42, 0), flat(Slate))
	c.fill(line(-0.35, 0.18, -0.35, 0.28, 0.02), flat(0x2fb8d6))
	return c
}

// bone hangs down from its joint.
func bone() (*canvas, shape) {
	return newCanvas(-0.13, -LimbLength-0.13, 0.13, 0.13, figureTexels), taper(0, 0, 0.092, 0, -LimbLength, 0.086)
}

func limb() *canvas {
	c, body := bone()
	c.fill(body, flat(White))
	c.fill(body.within(box(-1, -1, -0.045, 1, 0)), flat(0xd3ced9))
	return c
}

func limbInk() *canvas {
	c, body := bone()
	c.fill(body.grown(figureInk), flat(Ink))
	return c
}

func boot() *canvas {
	c := newCanvas(-0.15, -0.15, 0.23, 0.1, figureTexels)
	ankle, toe := box(-0.1, -0.11, 0.095, 0.06, 0.03), box(-0.1, -0.11, 0.19, -0.005, 0.05)
	c.fill(ankle.grown(figureInk), flat(Ink))
	c.inked(toe, figureInk, flat(Ivory))
	c.fill(ankle, flat(Ivory))
	c.fill(box(-0.1, -0.11, 0.18, -0.075, 0.01), flat(Slate))
	return c
}

func glove() *canvas {
	c := newCanvas(-0.12, -0.12, 0.12, 0.12, figureTexels)
	hand := disc(0, 0, 0.08)
	c.inked(hand, figureInk, flat(Ivory))
	c.fill(hand.crescent(0.02, 0.03), flat(Mist))
	return c
}
