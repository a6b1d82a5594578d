//go:build !js

package render

import (
	"slices"
	"testing"
)

func TestALetterThatTheGoFontsLackComesFromTheSystem(t *testing.T) {
	const alef, bet = 'א', 'ב'
	findSystemFonts()
	if !slices.ContainsFunc(*systemFonts.Load(), func(f systemFont) bool { return f.runes.Contains(alef) }) {
		t.Skip("this machine has no Hebrew font")
	}
	cache := newGlyphCache()
	face := cache.face(Regular, 40)
	// Boxes would all be alike.
	if a, b := face.advance(alef), face.advance(bet); a == b || a < 10 || cache.glyph(face, alef, 0).corner == cache.glyph(face, 0x10fffd, 0).corner {
		t.Errorf("the letters are %v and %v px wide, or drawn as boxes", a, b)
	}
}
