package lab

import (
	"testing"

	"github.com/orrery/orrery/render"
)

func TestNothingCoversTheMiddleOfALonePane(t *testing.T) {
	for name, c := range map[string]struct {
		screen, area render.Rect
		fills        bool
	}{
		"portrait":  {render.Rect{W: 390, H: 760}, render.Rect{X: 8, Y: 148, W: 374, H: 176}, false},
		"landscape": {render.Rect{W: 760, H: 340}, render.Rect{X: 94, Y: 76, W: 366, H: 220}, false},
		"desktop":   {render.Rect{W: 1920, H: 1080}, render.Rect{X: 8, Y: 60, W: 1600, H: 970}, true},
	} {
		var st stage
		for i := range st.panes {
			st.panes[i] = &pane{}
		}
		st.arrange(c.screen, c.area)
		p := st.panes[st.mode]
		if middle := p.box.Centre(); !c.area.Contains(middle) || st.lensBox(p).Contains(middle) {
			t.Errorf("%s: the middle, %v, is covered", name, middle)
		}
		if fills := p.box == c.screen; fills != c.fills {
			t.Errorf("%s: the pane is %v", name, p.box)
		}
	}
}
