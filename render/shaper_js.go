package render

import (
	"fmt"
	"image"
	"math"
	"slices"
	"syscall/js"
)

// A page cannot read the system's font files, so the browser shapes and draws, a word at a time.

func systemFontsFound() bool { return true }

// systemGlyph is a word as the browser draws it. The zero value is none.
type systemGlyph struct {
	word              string
	bold, rightToLeft bool
}

type shaper struct{ ruler js.Value }

// newPen returns a canvas's context, or undefined in a browser that has no canvas off the page.
func newPen(width, height int) js.Value {
	canvas := js.Global().Get("OffscreenCanvas")
	if !canvas.Truthy() {
		return js.Undefined()
	}
	return canvas.New(width, height).Call("getContext", "2d", map[string]any{"willReadFrequently": true})
}

func (g systemGlyph) setUp(pen js.Value, size float64) {
	weight, direction := "normal", "ltr"
	if g.bold {
		weight = "bold"
	}
	if g.rightToLeft {
		direction = "rtl"
	}
	pen.Set("font", fmt.Sprintf("%s %gpx system-ui, sans-serif", weight, size))
	pen.Set("direction", direction)
	pen.Set("textAlign", "left")
}

// add sets a run at the right end of a line.
func (s *shaper) add(line *shapedLine, t *typeface, text string, run textRun) {
	if !s.ruler.Truthy() {
		s.ruler = newPen(1, 1)
	}
	if !s.ruler.Truthy() {
		line.addPlain(t, text, run)
		return
	}
	// Scripts without spaces are cut too, so that no word is wider than a texture.
	const longestWord = 24
	word, length := 0, 0
	words := splitRun(run, func(cluster Cluster) int {
		length++
		if text[cluster.Start] == ' ' || length > longestWord {
			word, length = word+1, 0
		}
		return word
	})
	if run.rightToLeft() {
		slices.Reverse(words)
	}
	for _, word := range words {
		g := systemGlyph{word.text(text), t.key.font == Bold, run.rightToLeft()}
		g.setUp(s.ruler, t.key.size)
		measure := func(text string) float64 { return s.ruler.Call("measureText", text).Get("width").Float() }
		whole, sum := measure(g.word), 0.0
		widths := make([]float64, len(word.clusters))
		for i, cluster := range word.clusters {
			widths[i] = measure(text[cluster.Start:cluster.End])
			sum += widths[i]
		}
		// A canvas does not say where each letter stands, so they share the word as they would stand apart.
		for i := range widths {
			widths[i] *= whole / max(sum, 1e-9)
		}
		word.place(widths, line.width, line.width+whole)
		line.glyphs = append(line.glyphs, shapedGlyph{borrowed: g, x: line.width})
		line.width += whole
	}
}

// draw has the browser draw the word, a fraction of a pixel to the right of the pen.
func (g systemGlyph) draw(size, shift float64) glyphImage {
	pen := newPen(1, 1)
	g.setUp(pen, size)
	measured := pen.Call("measureText", g.word)
	side := func(name string) int { return int(math.Ceil(measured.Get("actualBoundingBox"+name).Float())) + 2 }
	ink := image.Rect(-side("Left"), -side("Ascent"), side("Right"), side("Descent"))
	if ink.Empty() {
		return glyphImage{}
	}
	pen = newPen(ink.Dx(), ink.Dy())
	g.setUp(pen, size)
	pen.Call("fillText", g.word, shift-float64(ink.Min.X), -ink.Min.Y)
	mask := image.NewNRGBA(ink)
	js.CopyBytesToGo(mask.Pix, pen.Call("getImageData", 0, 0, ink.Dx(), ink.Dy()).Get("data"))
	return glyphImage{ink, mask, ink.Min}
}
