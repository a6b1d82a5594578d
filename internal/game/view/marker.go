package view

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

func init() { drawAs(rules.MarkerKind, (*pane).drawMarker) }

func (p *pane) drawMarker(t *thing, _ *rules.Marker) {
	arm := 11 / p.zoom
	if !p.view.Sees(t.in, t.state.Pose, 20*arm) {
		return
	}
	pen := p.view.In(t.in, layerDust)
	for i, hex := range [...]uint32{art.Ink, art.Amber} {
		width, color := 4-2.5*float64(i), render.RGB(hex).Fade(t.opacity)
		pen.Line(t.state.Pose, width, color, mgl64.Vec2{-arm, 0}, mgl64.Vec2{arm, 0})
		pen.Line(t.state.Pose, width, color, mgl64.Vec2{0, -arm}, mgl64.Vec2{0, arm})
	}
	p.canvas.Label(p.view.Probe(t.in, t.state.Pose, false), 13, t.Name(), render.RGB(art.Amber).Fade(t.opacity))
}
