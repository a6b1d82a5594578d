package render

import "image/color"

// Color is a colour whose red, green and blue are already multiplied by its
// alpha, each from 0 to 1. The zero value is invisible.
type Color struct{ R, G, B, A float32 }

// RGB returns the opaque colour 0xRRGGBB.
func RGB(hex uint32) Color {
	return Color{float32(hex>>16&0xff) / 255, float32(hex>>8&0xff) / 255, float32(hex&0xff) / 255, 1}
}

// White returns the tint that leaves a picture as it is.
func White() Color { return Color{1, 1, 1, 1} }

// ColorOf converts a colour of the standard library.
func ColorOf(c color.Color) Color {
	r, g, b, a := c.RGBA()
	return Color{float32(r) / 0xffff, float32(g) / 0xffff, float32(b) / 0xffff, float32(a) / 0xffff}
}

// Fade returns c at an opacity from 0 to 1.
func (c Color) Fade(opacity float64) Color {
	k := float32(min(max(opacity, 0), 1))
	return Color{c.R * k, c.G * k, c.B * k, c.A * k}
}

// Glow returns c as light, which adds to what lies behind and hides none of it.
func (c Color) Glow() Color { return Color{c.R, c.G, c.B, 0} }

// Times returns c tinted by another colour.
func (c Color) Times(tint Color) Color {
	return Color{c.R * tint.R, c.G * tint.G, c.B * tint.B, c.A * tint.A}
}

// Mix returns the colour that lies a fraction from 0 to 1 of the way to another.
func (c Color) Mix(to Color, fraction float64) Color {
	k := float32(min(max(fraction, 0), 1))
	return Color{c.R + (to.R-c.R)*k, c.G + (to.G-c.G)*k, c.B + (to.B-c.B)*k, c.A + (to.A-c.A)*k}
}
