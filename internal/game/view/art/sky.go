package art

import (
	"math"

	"github.com/orrery/orrery/render"
)

// light paints a white picture one metre across, whose opacity is a function of the way to its edge.
func light(texels float64, opacity func(x, y float64) float64) *canvas {
	return newCanvas(-0.5, -0.5, 0.5, 0.5, texels).wash(func(x, y float64) render.Color {
		return render.White().Fade(opacity(2*x, 2*y))
	})
}

func glow() *canvas {
	return light(64, func(x, y float64) float64 {
		left := max(0.98-length(x, y), 0)
		return left * left * (0.35 + 0.65*left)
	})
}

func dot() *canvas {
	return light(16, func(x, y float64) float64 { return Smoothstep(0.9, 0.3, length(x, y)) })
}

func sparkle() *canvas {
	return light(48, func(x, y float64) float64 {
		r := length(x, y)
		rays := Smoothstep(0.09, 0, min(math.Abs(x), math.Abs(y))) * Smoothstep(1, 0, r)
		return 0.7*rays + Smoothstep(0.24, 0.06, r) + 0.18*Smoothstep(0.7, 0, r)
	})
}

func puff() *canvas {
	return light(48, func(x, y float64) float64 {
		return Smoothstep(0.95, 0.55, length(x, y)+0.3*Noise(5, 2.5*x, 2.5*y))
	})
}

func streak() *canvas {
	return light(16, func(x, y float64) float64 { return Smoothstep(1, 0, math.Abs(x)) * Smoothstep(0.9, 0.2, math.Abs(y)) })
}

func flame() *canvas {
	return newCanvas(0, -0.5, 1, 0.5, 80).wash(func(x, y float64) render.Color {
		width := 0.47 * (0.72 + 0.28*Smoothstep(0, 0.18, x)) * (1 - x*x)
		return render.White().Fade(Smoothstep(1, 0.45, math.Abs(y)/width) * Smoothstep(1, 0.25, x))
	})
}

// cloud is a heap of puffs on a flat base, one metre wide.
func cloud(dice Dice) *canvas {
	c := newCanvas(-0.5, -0.02, 0.5, 0.3, 288)
	above := box(-1, 0, 1, 1, 0)
	for row, paint := range [...]brush{rising(0, 0xf7c6bd, 0.2, 0xfff6ea), rising(0, 0xe3b2c0, 0.13, 0xffe6d8)} {
		for x := -0.36; x < 0.37; x += dice.Between(0.07, 0.12) {
			radius := (0.035 + 0.1*Smoothstep(0.42, 0, math.Abs(x))*dice.Between(0.55, 1)) * (1 - 0.35*float64(row))
			c.fill(oval(x, radius*dice.Between(0.4, 1), 1.25*radius, radius).within(above), paint)
		}
	}
	c.fill(line(-0.39, 0.016, 0.39, 0.016, 0.017), rising(0, 0xe3b2c0, 0.13, 0xffe6d8))
	return c
}

// globe is a planet's face. Land rings its edge, since that is where one walks.
func globe() *canvas {
	c := newCanvas(-1, -1, 1, 1, 208)
	deep := render.RGB(0x24407e)
	shallow := render.RGB(0x3589ad)
	sand := render.RGB(0xe8c89c)
	grass := render.RGB(0x4db58c)
	forest := render.RGB(0x267c72)
	upland := render.RGB(0x8f8490)
	c.fill(disc(0, 0, 0.997), func(x, y float64) render.Color {
		r := min(length(x, y), 1)
		wrap := 2 / (1 + 0.75*math.Sqrt(1-r*r)) // foreshortens towards the limb
		u, v := x*wrap, y*wrap
		height := Fractal(21, 1.9*u, 1.9*v, 4) - 0.03 + 0.25*Smoothstep(0.93, 1, r)
		color := deep.Mix(shallow, Smoothstep(0.38, 0.52, height)).Mix(sand, 0.8*Smoothstep(0.512, 0.528, height))
		if height > 0.52 {
			color = color.Mix(grass.Mix(forest, Smoothstep(0.56, 0.64, height)), Smoothstep(0.522, 0.544, height))
			color = color.Mix(upland, Smoothstep(0.68, 0.74, height)*Smoothstep(0.95, 0.85, r))
		}
		return color.Mix(render.RGB(0xfff3ea), 0.7*Smoothstep(0.58, 0.74, Fractal(40, 3.4*u+v, 6*v-u, 3)))
	})
	return c
}

func moon() *canvas {
	c, dice := newCanvas(-1, -1, 1, 1, 112), Dice(14)
	face := disc(0, 0, 0.994)
	c.fill(face, func(x, y float64) render.Color {
		return render.RGB(0x7a7194).Mix(render.RGB(0xb0a6b6), Smoothstep(0.35, 0.6, Fractal(2, 2*x, 2*y, 2)))
	})
	for range 46 {
		radius := 0.03 + 0.16*math.Pow(dice.Roll(), 3)
		crater := disc(dice.Between(-1, 1), dice.Between(-1, 1), radius)
		c.fill(crater.grown(0.15*radius).within(face), veil(White, 0.14))
		c.fill(crater.within(face), veil(Basal, 0.45))
		c.fill(crater.crescent(-0.12*radius, -0.25*radius).within(face), veil(Ink, 0.22))
	}
	return c
}

func night() *canvas {
	c := newCanvas(-1, -1, 1, 1, 64)
	c.fill(disc(0, 0, 0.995), func(x, y float64) render.Color {
		towardsViewer := math.Sqrt(max(1-x*x-y*y, 0))
		return render.RGB(0x0a0e2a).Fade(0.86 * Smoothstep(0.55, -0.3, 0.9*x+0.4*towardsViewer))
	})
	return c
}
