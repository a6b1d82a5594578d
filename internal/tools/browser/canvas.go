//go:build js

package browser

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/tools/app"
)

// tendCanvas tells the page where a tap should raise the keyboard, and hears of the touches that the system has taken over.
func (t *tab) tendCanvas(a *app.App, _ *ebiten.Image) {
	if spots := a.Kit.KeyboardSpots(); !slices.Equal(spots, t.spots) {
		t.spots = slices.Clone(spots)
		boxes := make([]any, len(spots))
		for i, spot := range spots {
			boxes[i] = []any{spot.Min.X, spot.Min.Y, spot.Max.X, spot.Max.Y}
		}
		t.canvas.Call("setKeyboardSpots", boxes)
	}
	cancelled := t.canvas.Call("drawn")
	for i := range cancelled.Length() {
		a.Input.Touch.Cancel(ebiten.TouchID(cancelled.Index(i).Int()))
	}
}
