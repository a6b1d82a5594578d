package render

import (
	"fmt"
	"image"
	"image/draw"
	"math"
	"strings"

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
	maxLines     = 1024 // that a typeface keeps laid out
)

// glyphCache draws glyphs, and the corners of boxes, into a sheet of their own as they are first needed.
type glyphCache struct {
	sheet  *sheet
	faces  map[faceKey]*typeface
	recent [Mono + 1]*typeface // the last used of each font
	boxes  map[corner]cell
	full   bool
	early  bool // it was begun before the system's fonts had been found
}

type faceKey struct {
	font Font
	size float64 // device pixels to the em
}

type typeface struct {
	key      faceKey
	face     font.Face
	advances map[rune]float64
	glyphs   map[rune]glyph // by character × glyphPhases + phase
	lines    map[string]*textLine
}

// textLine is a line of text, with its glyphs placed from the start of its baseline.
type textLine struct {
	glyphs []glyph
	bounds box
	width  float64
}

type glyph struct {
	cell
	corner mgl64.Vec2 // top left, from the pen on the baseline
}

// borrowedGlyph is a character that the Go fonts lack, from one of the system's.
type borrowedGlyph struct {
	ink     image.Rectangle // from the pen on the baseline
	mask    image.Image
	from    image.Point // the ink's corner in the mask
	advance fixed.Int26_6
}

func newGlyphCache() glyphCache {
	return glyphCache{sheet: newSheet(), faces: map[faceKey]*typeface{}, boxes: map[corner]cell{}}
}

// makeRoom starts afresh once text of ever new sizes has filled the cache, or more fonts are to be had.
func (c *glyphCache) makeRoom() {
	early := !systemFontsFound()
	if c.full || len(c.faces) > maxTypefaces || c.early && !early {
		c.sheet.reset()
		clear(c.faces)
		clear(c.boxes)
		clear(c.recent[:])
		c.full = false
	}
	c.early = early
}

func (c *glyphCache) face(which Font, size float64) *typeface {
	key := faceKey{which, min(max(math.Round(size*4)/4, 1), maxGlyphSize)}
	if t := c.recent[which]; t != nil && t.key == key {
		return t
	}
	if t := c.faces[key]; t != nil {
		c.recent[which] = t
		return t
	}
	parsed, err := opentype.Parse([...][]byte{Regular: goregular.TTF, Bold: gobold.TTF, Mono: gomono.TTF}[which])
	t := &typeface{key: key, advances: map[rune]float64{}, glyphs: map[rune]glyph{}, lines: map[string]*textLine{}}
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
		advance, has := t.face.GlyphAdvance(r)
		if !has {
			if other, found := systemGlyph(r, t.key); found {
				advance = other.advance
			}
		}
		width = float64(advance) / 64
		t.advances[r] = width
	}
	return width
}

func (t *typeface) measure(text string) (width float64) {
	if line := t.lines[text]; line != nil {
		return line.width
	}
	for _, r := range text {
		width += t.advance(r)
	}
	return width
}

// layOut remembers its lines, since most of a drawn frame's text is that of the last.
func (c *glyphCache) layOut(t *typeface, text string) *textLine {
	line := t.lines[text]
	if line != nil {
		return line
	}
	line = &textLine{glyphs: make([]glyph, 0, len(text))}
	for _, r := range text {
		whole, phase := math.Modf(math.Round(line.width*glyphPhases) / glyphPhases)
		line.width += t.advance(r)
		if g := c.glyph(t, r, int(phase*glyphPhases)); g.cell != (cell{}) {
			g.corner[0] += whole
			line.bounds.add(g.corner, 0)
			line.bounds.add(g.corner.Add(mgl64.Vec2{float64(g.right - g.left), float64(g.bottom - g.top)}), 0)
			line.glyphs = append(line.glyphs, g)
		}
	}
	if len(t.lines) >= maxLines {
		clear(t.lines)
	}
	t.lines[strings.Clone(text)] = line
	return line
}

func (c *glyphCache) glyph(t *typeface, r rune, phase int) glyph {
	key := r*glyphPhases + rune(phase)
	g, ok := t.glyphs[key]
	if ok {
		return g
	}
	// A character that no font has comes back as a box.
	ink, mask, from, _, has := t.face.Glyph(fixed.Point26_6{X: fixed.Int26_6(phase * 64 / glyphPhases)}, r)
	if !has {
		if other, found := systemGlyph(r, t.key); found {
			ink, mask, from = other.ink, other.mask, other.from
		}
	}
	if mask != nil && !ink.Empty() {
		// One clear texel belongs to the glyph, for gliding; the next keeps neighbours apart.
		space := c.sheet.allocate(ink.Dx()+4, ink.Dy()+4)
		if space == nil {
			c.full = true
			return g
		}
		draw.DrawMask(space, space.Rect.Inset(2), image.White, image.Point{}, mask, from, draw.Src)
		g = glyph{cellOf(space.Rect.Inset(1)), mgl64.Vec2{float64(ink.Min.X - 1), float64(ink.Min.Y - 1)}}
	}
	t.glyphs[key] = g
	return g
}
