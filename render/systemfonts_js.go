package render

import (
	"fmt"
	"image"
	"math"
	"syscall/js"

	"golang.org/x/image/math/fixed"
)

func systemFontsFound() bool { return true }

// systemGlyph has the browser draw a character, in a square three em wide with the pen a third across and two thirds down.
func systemGlyph(r rune, key faceKey) (g borrowedGlyph, found bool) {
	canvas := js.Global().Get("OffscreenCanvas")
	if r < ' ' || !canvas.Truthy() {
		return g, false
	}
	em := int(math.Ceil(key.size))
	pen := canvas.New(3*em, 3*em).Call("getContext", "2d", map[string]any{"willReadFrequently": true})
	pen.Set("font", fmt.Sprintf("%gpx system-ui, sans-serif", key.size))
	pen.Call("fillText", string(r), em, 2*em)
	mask := image.NewNRGBA(image.Rect(-em, -2*em, 2*em, em))
	js.CopyBytesToGo(mask.Pix, pen.Call("getImageData", 0, 0, 3*em, 3*em).Get("data"))

	size := pen.Call("measureText", string(r))
	side := func(name string) int { return int(math.Ceil(size.Get("actualBoundingBox"+name).Float())) + 1 }
	ink := image.Rect(-side("Left"), -side("Ascent"), side("Right"), side("Descent")).Intersect(mask.Rect)
	return borrowedGlyph{ink, mask, ink.Min, fixed.Int26_6(64 * size.Get("width").Float())}, true
}
