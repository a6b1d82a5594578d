package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/view/art"
	"github.com/orrery/orrery/render"
)

// drawGrid rules the anchor's frame in powers of ten, once the zoom has gone past
// the art's detail. Each decade fades in as it opens up, so motion shows at any zoom.
func (p *Pane) drawGrid() {
	strength := art.Smoothstep(math.Log(700), math.Log(3000), math.Log(p.zoom))
	if strength <= 0 {
		return
	}
	rig, viewport := p.View.Rig(), p.View.Camera().Viewport
	frame := rig.Anchor().Frame
	eye, pen := rig.Placement(frame).Eye(), p.View.In(frame, layerDust)
	reach, finest := math.Hypot(viewport.W, viewport.H)/2/p.zoom, math.Ceil(math.Log10(12/p.zoom))
	for decade := range 3 {
		step := math.Pow(10, finest+float64(decade))
		color := render.RGB(0xd8f6ff).Fade(0.3 * strength * art.Smoothstep(math.Log(12), math.Log(500), math.Log(step*p.zoom)))
		for axis := range 2 {
			past := math.Mod(math.Mod(eye.Position[axis], step)+eye.Fine[axis], step)
			for n := math.Ceil((past - reach) / step); n*step-past <= reach; n++ {
				var from, to mgl64.Vec2
				from[axis], from[1-axis], to[axis], to[1-axis] = n*step-past, -reach, n*step-past, reach
				pen.Line(frames.Pose{Position: eye.Position, Fine: eye.Fine}, 1, color, from, to)
			}
		}
	}
}
