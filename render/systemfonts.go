//go:build !js

package render

import (
	"cmp"
	"errors"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
)

// systemFont is an installed font, which is opened when it is first needed.
type systemFont struct {
	runes  fontscan.RuneSet
	aspect font.Aspect
	open   func() (*font.Font, error)
}

var (
	systemFonts atomic.Pointer[[Mono + 1][]*systemFont] // the best stand-ins for each Go font first; nil until they have been found
	// The first search on a machine takes seconds, so no drawn frame waits for it.
	seekSystemFonts = sync.OnceFunc(func() { go findSystemFonts() })
)

func systemFontsFound() bool { return systemFonts.Load() != nil }

// installedFonts returns none until they have been found, and starts the search.
func installedFonts(style Font) []*systemFont {
	if fonts := systemFonts.Load(); fonts != nil {
		return fonts[style]
	}
	seekSystemFonts()
	return nil
}

func findSystemFonts() {
	prints, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), "") // without them, there are boxes
	// Letters that join look broken at a fixed width, so such fonts come last.
	prints = slices.Clone(prints)
	slices.SortStableFunc(prints, func(a, b fontscan.Footprint) int {
		return cmp.Compare(strings.Count(a.Family, "mono"), strings.Count(b.Family, "mono"))
	})
	var all []*systemFont
	for _, f := range prints {
		all = append(all, &systemFont{f.Runes, f.Aspect, sync.OnceValues(func() (*font.Font, error) { return openFont(f.Location) })})
	}
	var fonts [Mono + 1][]*systemFont
	for style, weight := range [...]font.Weight{Regular: font.WeightNormal, Bold: font.WeightBold, Mono: font.WeightNormal} {
		oddity := func(f *systemFont) float64 {
			return float64(f.aspect.Style) + math.Abs(float64(f.aspect.Weight/weight)-1) + math.Abs(float64(f.aspect.Stretch)-1)
		}
		fonts[style] = slices.SortedStableFunc(slices.Values(all), func(a, b *systemFont) int { return cmp.Compare(oddity(a), oddity(b)) })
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
