package play

import (
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/tools/ui"
)

func TestASliderMovesInWholeStepsAndStopsAtItsEnd(t *testing.T) {
	kit, value := ui.NewKit(&ui.Input{Struck: []ebiten.Key{ebiten.KeyArrowRight}}), 0.1
	var seen []float64
	for range 8 {
		kit.Begin(800, 600, 1)
		kit.Panel("menu", ui.Middle, 300, func(p *ui.Panel) {
			if panelOf(p).Slider("Drag", &value, 0.1, 0.45, 0.1) {
				seen = append(seen, value)
			}
		})
	}
	if want := []float64{0.2, 0.3, 0.4, 0.45}; !slices.Equal(seen, want) {
		t.Errorf("it went to %v, want %v", seen, want)
	}
}
