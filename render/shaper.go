//go:build !js

package render

import (
	"image"
	"slices"
	"unicode/utf8"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// systemGlyph is a glyph of an installed font. The zero value is none.
type systemGlyph struct {
	face *font.Face
	id   font.GID
}

// shaper sets text in the system's fonts, by HarfBuzz's rules.
type shaper struct {
	harfbuzz shaping.HarfbuzzShaper
	faces    map[*systemFont]*font.Face // nil for a font that does not open
}

// lettering is what a stretch of text must share to be shaped as one.
type lettering struct {
	face   *font.Face
	script language.Script
}

// add sets a run at the right end of a line.
func (s *shaper) add(line *shapedLine, t *typeface, text string, run textRun) {
	var last lettering
	letterings := map[int]lettering{} // by where the cluster starts
	parts := splitRun(run, func(cluster Cluster) lettering {
		last = s.letteringFor(text[cluster.Start:cluster.End], t.key.font, last)
		letterings[cluster.Start] = last
		return last
	})
	if run.rightToLeft() {
		slices.Reverse(parts)
	}
	for _, part := range parts {
		if how := letterings[part.clusters[0].Start]; how.face == nil {
			line.addPlain(t, text, part)
		} else {
			s.addShaped(line, t.key.size, text, part, how)
		}
	}
}

// letteringFor keeps to that of the character before, where it can: a space or a joiner must not break a word's shaping.
func (s *shaper) letteringFor(character string, style Font, before lettering) lettering {
	first, _ := utf8.DecodeRuneInString(character)
	if script := language.LookupScript(first); script.Strong() || before.script == 0 {
		before.script = script
	}
	if before.face != nil && hasOutlines(before.face, character) {
		return before
	}
	before.face = nil
	for _, installed := range installedFonts(style) {
		if !installed.runes.Contains(first) {
			continue
		}
		face := s.open(installed)
		if face != nil && hasOutlines(face, character) {
			return lettering{face, before.script}
		}
		if face != nil && before.face == nil && hasOutlines(face, string(first)) {
			before.face = face // better the letter without its marks than a box
		}
	}
	return before
}

func (s *shaper) open(installed *systemFont) *font.Face {
	face, tried := s.faces[installed]
	if tried {
		return face
	}
	if parsed, err := installed.open(); err == nil {
		face = font.NewFace(parsed)
	}
	if s.faces == nil {
		s.faces = map[*systemFont]*font.Face{}
	}
	s.faces[installed] = face
	return face
}

func hasOutlines(face *font.Face, character string) bool {
	for _, char := range character {
		if isInvisible(char) {
			continue
		}
		id, mapped := face.NominalGlyph(char)
		if _, drawn := face.GlyphDataOutline(id); !mapped || !drawn {
			return false
		}
	}
	return true
}

func (s *shaper) addShaped(line *shapedLine, size float64, text string, run textRun, how lettering) {
	// It is shaped in the font's own units, since the library rounds a size up to whole pixels.
	units := int(how.face.Upem())
	pixels := func(length fixed.Int26_6) float64 { return float64(length) / 64 * size / float64(units) }
	letters := []rune(run.text(text))
	input := shaping.Input{Text: letters, RunEnd: len(letters), Face: how.face, Size: fixed.I(units), Script: how.script, Direction: di.DirectionLTR}
	if run.rightToLeft() {
		input.Direction = di.DirectionRTL
	}
	start := line.width
	advances := make([]float64, len(letters)) // of the glyphs, at the first letter that each stands for
	for _, g := range s.harfbuzz.Shape(input).Glyphs {
		line.glyphs = append(line.glyphs, shapedGlyph{borrowed: systemGlyph{how.face, g.GlyphID}, x: line.width + pixels(g.XOffset), y: -pixels(g.YOffset)})
		line.width += pixels(g.Advance)
		advances[g.TextIndex()] += pixels(g.Advance)
	}
	widths := make([]float64, len(run.clusters))
	for i, cluster := range run.clusters {
		count := utf8.RuneCountInString(text[cluster.Start:cluster.End])
		for _, advance := range advances[:count] {
			widths[i] += advance
		}
		advances = advances[count:]
		// The second letter of a ligature has no glyph of its own, and takes half of the first one's.
		if first, _ := utf8.DecodeRuneInString(text[cluster.Start:]); widths[i] == 0 && i > 0 && !isInvisible(first) {
			widths[i-1] /= 2
			widths[i] = widths[i-1]
		}
	}
	run.place(widths, start, line.width)
}

// draw fills a glyph's outline, a fraction of a pixel to the right of the pen, and as far as two em from it.
func (g systemGlyph) draw(size, shift float64) glyphImage {
	outline, _ := g.face.GlyphDataOutline(g.id)
	scale, em := float32(size)/float32(g.face.Upem()), int(size)+1
	pen, path := image.Pt(2*em, 2*em), vector.NewRasterizer(4*em, 4*em)
	var ink image.Rectangle
	for _, segment := range outline.Segments {
		var x, y [3]float32
		for i, point := range segment.ArgsSlice() {
			x[i], y[i] = float32(pen.X)+float32(shift)+point.X*scale, float32(pen.Y)-point.Y*scale
			ink = ink.Union(image.Rect(int(x[i]), int(y[i]), int(x[i])+1, int(y[i])+1))
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			path.ClosePath()
			path.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			path.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo:
			path.QuadTo(x[0], y[0], x[1], y[1])
		case opentype.SegmentOpCubeTo:
			path.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	path.ClosePath()
	mask := image.NewAlpha(path.Bounds())
	path.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	ink = ink.Intersect(mask.Rect)
	return glyphImage{ink: ink.Sub(pen), mask: mask, from: ink.Min}
}
