//go:build !js

package render

import (
	"cmp"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// systemFont is an installed font, which is opened when it is first needed.
type systemFont struct {
	runes fontscan.RuneSet
	open  func() (*opentype.Font, error)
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
		fonts = append(fonts, systemFont{f.Runes, sync.OnceValues(func() (*opentype.Font, error) { return openFont(f.Location) })})
	}
	systemFonts.Store(&fonts)
}

// openFont leaves the file open, to read glyphs from as they are needed.
func openFont(at fontscan.Location) (*opentype.Font, error) {
	file, err := os.Open(at.File)
	if err != nil {
		return nil, err
	}
	collection, err := opentype.ParseCollectionReaderAt(file)
	if err != nil {
		return nil, err
	}
	return collection.Font(int(at.Index))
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
		face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: key.size, DPI: 72}) // it never fails
		g.ink, g.mask, g.from, g.advance, found = face.Glyph(fixed.Point26_6{}, r)
		if found {
			break
		}
	}
	return g, found
}
