//go:build !js

package render

import (
	"cmp"
	"errors"
	"image"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// systemFont is an installed font, which is opened when it is first needed.
type systemFont struct {
	runes fontscan.RuneSet
	open  func() (*font.Font, error)
}

var (
	systemFonts atomic.Pointer[[]systemFont] // nil until they have been found
	// The first search on a machine takes seconds, so no drawn frame waits for it.
	seekSystemFonts = sync.OnceFunc(func() { go findSystemFonts() })
)

func systemFontsFound() bool { return systemFonts.Load() != nil }

func findSystemFonts() {
	prints, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), "") // without them, there are boxes
	// Upright ones of an ordinary weight and width come first.
	oddity := func(f fontscan.Footprint) float64 {
		return float64(f.Aspect.Style) + math.Abs(float64(f.Aspect.Weight)/400-1) + math.Abs(float64(f.Aspect.Stretch)-1)
	}
	prints = slices.Clone(prints)
	slices.SortStableFunc(prints, func(a, b fontscan.Footprint) int { return cmp.Compare(oddity(a), oddity(b)) })
	var fonts []systemFont
	for _, f := range prints {
		fonts = append(fonts, systemFont{f.Runes, sync.OnceValues(func() (*font.Font, error) { return openFont(f.Location) })})
	}
	systemFonts.Store(&fonts)
}

func openFont(at fontscan.Location) (*font.Font, error) {
	file, err := os.Open(at.File)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	loaders, err := opentype.NewLoaders(file)
	if err != nil || int(at.Index) >= len(loaders) {
		return nil, errors.New("the font has changed since it was found")
	}
	return font.NewFont(loaders[at.Index])
}

func systemGlyph(r rune, key faceKey) (g borrowedGlyph, found bool) {
	if r < ' ' {
		return g, false
	}
	seekSystemFonts()
	if !systemFontsFound() {
		return g, false
	}
	for _, f := range *systemFonts.Load() {
		if !f.runes.Contains(r) {
			continue
		}
		parsed, err := f.open()
		if err != nil {
			continue
		}
		face, scale := font.NewFace(parsed), float32(key.size)/float32(parsed.Upem())
		id, _ := face.NominalGlyph(r)
		if outline, has := face.GlyphDataOutline(id); has {
			g = fillOutline(outline, scale, int(key.size)+1)
			g.advance = fixed.Int26_6(64 * scale * face.HorizontalAdvance(id))
			return g, true
		}
	}
	return g, false
}

// fillOutline draws a glyph, as far as two em from the pen.
func fillOutline(outline font.GlyphOutline, scale float32, em int) (g borrowedGlyph) {
	pen, path := image.Pt(2*em, 2*em), vector.NewRasterizer(4*em, 4*em)
	for _, segment := range outline.Segments {
		var x, y [3]float32
		for i, point := range segment.ArgsSlice() {
			x[i], y[i] = float32(pen.X)+point.X*scale, float32(pen.Y)-point.Y*scale
			g.ink = g.ink.Union(image.Rect(int(x[i]), int(y[i]), int(x[i])+1, int(y[i])+1))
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
	ink := g.ink.Intersect(mask.Rect)
	return borrowedGlyph{ink: ink.Sub(pen), mask: mask, from: ink.Min}
}
