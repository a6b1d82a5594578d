package display

import (
	"testing"

	"github.com/orrery/orrery/render"
)

func TestPointersStandOnTheEdge(t *testing.T) {
	at, inward := toEdge(render.Rect{X: 100, W: 200, H: 100}, [2]float64{200, 50}, [2]float64{200 + 4e9, 50 - 1e9})
	if at.Sub([2]float64{300, 25}).Len() > 1e-9 || inward[0] >= 0 {
		t.Errorf("got %v, facing %v", at, inward)
	}
}
