package render

import (
	"fmt"
	"image"
	"image/draw"
	"math"
	"strings"
	"unicode"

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
	shaper shaper
	full   bool
	early  bool // it was begun before the system's fonts had been found
}

type faceKey struct {
	font Font
	size float64 // device pixels to the em
}

type typeface struct {
	key    faceKey
	face   font.Face
	chars  map[rune]charMetrics
	glyphs map[glyphKey]glyph
	lines  map[string]*textLine
	shaped map[string]*shapedLine
}

type charMetrics struct {
	advance float64
	plain   bool // the font has it, and it needs no shaping
}

type glyphKey struct {
	char     rune
	borrowed systemGlyph
	phase    int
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

// glyphImage is a glyph before it is put in the sheet.
type glyphImage struct {
	ink  image.Rectangle // from the pen on the baseline
	mask image.Image
	from image.Point // the ink's corner in the mask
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
	t := &typeface{key: key, chars: map[rune]charMetrics{}, glyphs: map[glyphKey]glyph{}, lines: map[string]*textLine{}, shaped: map[string]*shapedLine{}}
	if err == nil {
		t.face, err = opentype.NewFace(parsed, &opentype.FaceOptions{Size: key.size, DPI: 72})
	}
	if err != nil {
		panic(fmt.Sprintf("render: a built-in font does not load: %v", err))
	}
	c.faces[key] = t
	return t
}

func (t *typeface) metrics(char rune) charMetrics {
	m, known := t.chars[char]
	if !known {
		advance, has := t.face.GlyphAdvance(char)
		m = charMetrics{float64(advance) / 64, has && !unicode.IsMark(char) && !isInvisible(char) || char < ' '}
		t.chars[char] = m
	}
	return m
}

// plainWidth returns the width of a line that can be set one character after another. Most can, at little cost.
func (t *typeface) plainWidth(text string) (width float64, plain bool) {
	for _, char := range text {
		m := t.metrics(char)
		if !m.plain {
			return 0, false
		}
		width += m.advance
	}
	return width, true
}

func (t *typeface) isPlain(text string) bool {
	_, plain := t.plainWidth(text)
	return plain
}

func (c *glyphCache) measure(t *typeface, text string) float64 {
	if line := t.lines[text]; line != nil {
		return line.width
	}
	if width, plain := t.plainWidth(text); plain {
		return width
	}
	return c.shape(t, text).width
}

// layOut remembers its lines, since most of a drawn frame's text is that of the last.
func (c *glyphCache) layOut(t *typeface, text string) *textLine {
	line := t.lines[text]
	if line != nil {
		return line
	}
	line = &textLine{glyphs: make([]glyph, 0, len(text))}
	if t.isPlain(text) {
		for _, char := range text {
			c.place(t, line, shapedGlyph{char: char, x: line.width})
			line.width += t.metrics(char).advance
		}
	} else {
		shaped := c.shape(t, text)
		for _, g := range shaped.glyphs {
			c.place(t, line, g)
		}
		line.width = shaped.width
	}
	if len(t.lines) >= maxLines {
		clear(t.lines)
	}
	t.lines[strings.Clone(text)] = line
	return line
}

func (c *glyphCache) place(t *typeface, line *textLine, at shapedGlyph) {
	x := math.Round(at.x*glyphPhases) / glyphPhases
	whole := math.Floor(x)
	g := c.glyph(t, glyphKey{at.char, at.borrowed, int((x - whole) * glyphPhases)})
	if g.cell == (cell{}) {
		return
	}
	g.corner = g.corner.Add(mgl64.Vec2{whole, math.Round(at.y)})
	line.bounds.add(g.corner, 0)
	line.bounds.add(g.corner.Add(mgl64.Vec2{float64(g.right - g.left), float64(g.bottom - g.top)}), 0)
	line.glyphs = append(line.glyphs, g)
}

func (c *glyphCache) glyph(t *typeface, key glyphKey) glyph {
	g, ok := t.glyphs[key]
	if ok {
		return g
	}
	if drawn := t.draw(key); drawn.mask != nil && !drawn.ink.Empty() {
		// One clear texel belongs to the glyph, for gliding; the next keeps neighbours apart.
		space := c.sheet.allocate(drawn.ink.Dx()+4, drawn.ink.Dy()+4)
		if space == nil {
			c.full = true
			return g
		}
		draw.DrawMask(space, space.Rect.Inset(2), image.White, image.Point{}, drawn.mask, drawn.from, draw.Src)
		g = glyph{cellOf(space.Rect.Inset(1)), mgl64.Vec2{float64(drawn.ink.Min.X - 1), float64(drawn.ink.Min.Y - 1)}}
	}
	t.glyphs[key] = g
	return g
}

func (t *typeface) draw(key glyphKey) glyphImage {
	if key.borrowed != (systemGlyph{}) {
		return key.borrowed.draw(t.key.size, float64(key.phase)/glyphPhases)
	}
	// A character that the font lacks comes back as a box.
	ink, mask, from, _, _ := t.face.Glyph(fixed.Point26_6{X: fixed.Int26_6(key.phase * 64 / glyphPhases)}, key.char)
	return glyphImage{ink, mask, from}
}
