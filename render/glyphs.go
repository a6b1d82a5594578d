package render

import (
	"fmt"
	"image"
	"image/draw"
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	glyphPhases  = 4    // places within a pixel at which a glyph is drawn, to keep spacing even
	maxGlyphSize = 1024 // device pixels to the em
	maxTypefaces = 64
)

// glyphCache draws glyphs into a sheet of their own as they are first needed.
type glyphCache struct {
	sheet *sheet
	faces map[faceKey]*typeface
	full  bool
}

type faceKey struct {
	font Font
	size float64 // device pixels to the em
}

type typeface struct {
	face     font.Face
	advances map[rune]float64
	glyphs   map[rune]glyph // by character × glyphPhases + phase
}

type glyph struct {
	cell
	corner mgl64.Vec2 // top left, from the pen on the baseline
}

func newGlyphCache() glyphCache {
	return glyphCache{sheet: newSheet(), faces: map[faceKey]*typeface{}}
}

// makeRoom starts afresh once text of ever new sizes has filled the cache.
func (c *glyphCache) makeRoom() {
	if c.full || len(c.faces) > maxTypefaces {
		c.sheet.reset()
		clear(c.faces)
		c.full = false
	}
}

func (c *glyphCache) face(which Font, size float64) *typeface {
	key := faceKey{which, min(max(math.Round(size*4)/4, 1), maxGlyphSize)}
	if t := c.faces[key]; t != nil {
		return t
	}
	parsed, err := opentype.Parse([...][]byte{Regular: goregular.TTF, Bold: gobold.TTF, Mono: gomono.TTF}[which])
	t := &typeface{advances: map[rune]float64{}, glyphs: map[rune]glyph{}}
	if err == nil {
		t.face, err = opentype.NewFace(parsed, &opentype.FaceOptions{Size: key.size, DPI: 72})
	}
	if err != nil {
		panic(fmt.Sprintf("render: a built-in font does not load: %v", err))
	}
	c.faces[key] = t
	return t
}

func (t *typeface) advance(r rune) float64 {
	width, ok := t.advances[r]
	if !ok {
		advance, _ := t.face.GlyphAdvance(r)
		width = float64(advance) / 64
		t.advances[r] = width
	}
	return width
}

func (t *typeface) measure(text string) (width float64) {
	for _, r := range text {
		width += t.advance(r)
	}
	return width
}

func (c *glyphCache) glyph(t *typeface, r rune, phase int) glyph {
	key := r*glyphPhases + rune(phase)
	g, ok := t.glyphs[key]
	if ok {
		return g
	}
	// A character that the font lacks comes back as its box.
	ink, mask, from, _, _ := t.face.Glyph(fixed.Point26_6{X: fixed.Int26_6(phase * 64 / glyphPhases)}, r)
	if mask != nil && !ink.Empty() {
		// One clear texel belongs to the glyph, for gliding; the next keeps neighbours apart.
		space, ok := c.sheet.allocate(ink.Dx()+4, ink.Dy()+4)
		if !ok {
			c.full = true
			return g
		}
		draw.DrawMask(c.sheet.pixels, space.Inset(2), image.White, image.Point{}, mask, from, draw.Src)
		g = glyph{cellOf(space.Inset(1)), mgl64.Vec2{float64(ink.Min.X - 1), float64(ink.Min.Y - 1)}}
	}
	t.glyphs[key] = g
	return g
}
