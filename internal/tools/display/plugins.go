package display

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// drawPluginKinds draws the entities of plugins' own kinds, of which no game knows.
func (c *Canvas) drawPluginKinds() {
	w := c.display.World
	for e := range w.Game.ForPlugins.Kind.Entities(w, false) {
		kind, r := e.PluginKind(), e.Replica
		if kind.Color.A == 0 || r.In.Gone() || !c.View.Sees(r.In, r.State.Pose, e.Reach) {
			continue
		}
		pen := c.View.In(r.In, LayerTop)
		color := render.ColorOf(kind.Color)
		edge := render.RGB(ui.Paper)
		if kind.Radius > 0 {
			pen.Disc(r.State.Pose, kind.Radius, color)
			pen.Circle(r.State.Pose, kind.Radius, 1.5, edge)
			continue
		}
		x, y := kind.Size[0]/2, kind.Size[1]/2
		corners := []mgl64.Vec2{{-x, -y}, {x, -y}, {x, y}, {-x, y}}
		pen.Polygon(r.State.Pose, color, corners...)
		pen.Outline(r.State.Pose, 1.5, edge, corners...)
	}
}
