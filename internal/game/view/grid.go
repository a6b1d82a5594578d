package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

// drawGrid rules the anchor's frame in powers of ten, once the zoom has gone past
// the art's detail. Each decade fades in as it opens up, so motion shows at any zoom.
func (p *pane) drawGrid() {
	strength := art.Smoothstep(math.Log(700), math.Log(3000), math.Log(p.zoom))
	if strength <= 0 {
		return
	}
	rig, viewport := p.view.Rig(), p.view.Camera().Viewport
	frame := rig.Anchor().Frame
	eye, pen := rig.Placement(frame).Eye(), p.view.In(frame, layerDust)
	reach, finest := math.Hypot(viewport.W, viewport.H)/2/p.zoom, math.Ceil(math.Log10(12/p.zoom))
	for decade := range 3 {
		step := math.Pow(10, finest+float64(decade))
		color := render.RGB(0xd8f6ff).Fade(0.4 * strength * art.Smoothstep(math.Log(12), math.Log(500), math.Log(step*p.zoom)))
		p.drawGrit(pen, eye, step, reach)
		for axis := range 2 {
			past := pastLine(eye, axis, step)
			for n := math.Ceil((past - reach) / step); n*step-past <= reach; n++ {
				var from, to mgl64.Vec2
				from[axis], from[1-axis], to[axis], to[1-axis] = n*step-past, -reach, n*step-past, reach
				pen.Line(frames.Pose{Position: eye.Position, Fine: eye.Fine}, 1, color, from, to)
			}
		}
	}
}

// pastLine returns how far a pose is beyond a line of a grid, exactly.
func pastLine(pose frames.Pose, axis int, step float64) float64 {
	return math.Mod(math.Mod(pose.Position[axis], step)+pose.Fine[axis], step)
}

// drawGrit scatters seeded grains over the cells of one decade of the grid.
func (p *pane) drawGrit(pen render.Pen, eye frames.Pose, step, reach float64) {
	opacity := 0.55 * art.Smoothstep(8e3, 3e4, p.zoom) * art.Smoothstep(40, 100, step*p.zoom)
	if opacity <= 0 {
		return
	}
	past := mgl64.Vec2{pastLine(eye, 0, step), pastLine(eye, 1, step)}
	cell := func(axis int, n float64) int64 {
		return int64(math.Mod(math.Round((eye.Point()[axis]-past[axis])/step), 1<<52) + n)
	}
	cells, stones := math.Ceil(reach/step)+1, &p.scene.art.Stones
	p.sprites, eye.Angle = p.sprites[:0], 0
	for y := -cells; y <= cells; y++ {
		for x := -cells; x <= cells; x++ {
			dice := art.DiceAt(math.Float64bits(step), cell(0, x), cell(1, y))
			at, size := mgl64.Vec2{x + dice.Roll(), y + dice.Roll()}.Mul(step).Sub(past), step*0.015*math.Pow(10, dice.Roll())
			tint := render.RGB(art.Steel).Fade(opacity * art.Smoothstep(2, 6, size*p.zoom) * art.Smoothstep(200, 80, size*p.zoom))
			if tint.A > 0 {
				p.sprites = append(p.sprites, stones[dice.Pick(len(stones))].At(beside(eye, at, dice.Between(0, 6)), size, size, tint))
			}
		}
	}
	pen.Sprites(p.sprites)
}
