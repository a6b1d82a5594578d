package lab

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// The graphs run between these powers of ten, in pixels.
const graphLow, graphHigh = -5, 3

// drawGraph plots one part of every mode's readings against time, on a scale of powers of ten.
func (m *meter) drawGraph(o *render.Overlay, box render.Rect, part func(reading) float64) {
	const margin = 44 // for the scale
	plot := render.Rect{X: box.X + margin, Y: box.Y, W: box.W - margin, H: box.H}
	x := func(at float64) float64 { return plot.X + plot.W*(1-(m.now-at)/historySpan) }
	y := func(px float64) float64 {
		return plot.Y + 2 + (plot.H-4)*(1-fmath.Clamp((math.Log10(px)-graphLow)/(graphHigh-graphLow), 0, 1))
	}
	o.Fill(plot, render.RGB(ui.Paper))
	o.Fill(render.Rect{X: plot.X, Y: plot.Y, W: plot.W, H: y(visibleShake) - plot.Y}, render.RGB(ui.Vermilion).Fade(0.13))
	for _, px := range [...]float64{1e-4, 1e-2, 1, 100} {
		o.Fill(render.Rect{X: plot.X, Y: y(px), W: plot.W, H: 1}, render.White().Fade(0.1))
		o.Text(render.Point{plot.X - 4, y(px) - 7}, ui.Aligned(text(render.Regular, 10, ui.Faint), render.Right), figure(px))
	}
	for _, s := range m.history {
		if s.flashed {
			o.Fill(render.Rect{X: x(s.at) - 1, Y: plot.Y + plot.H - 6, W: 1, H: 6}, render.RGB(ui.Yellow))
		}
	}
	for mode := range modes {
		m.points = m.points[:0]
		for _, s := range m.history[min(1, len(m.history)):] { // the first has no jitter
			p := render.Point{x(s.at), y(part(s.readings[mode]))}
			if n := len(m.points); n > 0 && p[0]-m.points[n-1][0] < 2 {
				m.points[n-1][1] = min(m.points[n-1][1], p[1]) // peaks survive the thinning
			} else {
				m.points = append(m.points, p)
			}
		}
		for i := 1; i < len(m.points); i++ {
			o.Line(1.5, modeColor(mode), m.points[i-1], m.points[i])
		}
	}
}

func drawHeatScale(o *render.Overlay, box render.Rect) {
	const bands = 40
	for i := range bands {
		px := math.Pow(10, coolest+(hottest-coolest)*(float64(i)+0.5)/bands)
		o.Fill(render.Rect{X: box.X + box.W*float64(i)/bands, Y: box.Y, W: box.W / bands, H: 8}, heat(px))
	}
	style := text(render.Regular, 10, ui.Faint)
	o.Text(render.Point{box.X, box.Y + 9}, style, figure(math.Pow(10, coolest))+" px")
	o.Text(render.Point{box.X + box.W*-coolest/(hottest-coolest), box.Y + 9}, ui.Aligned(style, render.Centre), "1 px")
	o.Text(render.Point{box.X + box.W, box.Y + 9}, ui.Aligned(style, render.Right), figure(math.Pow(10, hottest))+" px")
}

// originMap shows a render origin from far enough to see its ring, which is
// usually many screens away. Lengths are metres from that origin, in its frame's axes.
type originMap struct {
	frame           *frames.Frame
	has             bool
	snaps           int
	threshold, step float64
	eye, floating   mgl64.Vec2
}

func (sv *survey) mapOrigin() originMap {
	f, p := sv.watchedFrame(), sv.panes[modes-1]
	placement, scaled := p.rig.Placement(f), p.rig.Scaled()
	origin, has := placement.Origin()
	return originMap{
		f, has, placement.Snaps(), scaled.Threshold, scaled.Step,
		placement.Eye().From(origin), sv.displacement.moved(f, frames.Pose{Position: f.Origin()}).From(origin),
	}
}

func (m originMap) draw(o *render.Overlay, box render.Rect) {
	o.Fill(box, render.RGB(ui.Paper))
	if math.IsInf(m.threshold, 1) {
		o.Text(fmath.Sub(box.Centre(), render.Point{0, 8}), ui.Aligned(text(render.Regular, 12, ui.Faint), render.Centre), "Render origins are off")
		return
	}
	radius := 0.44 * min(box.W, box.H)
	perMetre, centre := radius/m.threshold, box.Centre()
	place := func(v mgl64.Vec2) render.Point {
		return render.Point{centre[0] + v[0]*perMetre, centre[1] - v[1]*perMetre}
	}
	if gap, faint := m.step*perMetre, originGizmo.color().Fade(0.2); gap >= 4 {
		for x := math.Mod(box.W/2, gap); x < box.W; x += gap {
			o.Fill(render.Rect{X: box.X + x, Y: box.Y, W: 1, H: box.H}, faint)
		}
		for y := math.Mod(box.H/2, gap); y < box.H; y += gap {
			o.Fill(render.Rect{X: box.X, Y: box.Y + y, W: box.W, H: 1}, faint)
		}
	}
	o.Circle(centre, radius, 1.5, originGizmo.color())
	drawMark(o, centre, originGizmo)
	if at := place(m.floating); box.Inset(6).Contains(at) {
		drawMark(o, at, floatingGizmo)
	} else {
		pointAt(o, box.Inset(3), at, floatingGizmo.color())
	}
	if at := place(m.eye); box.Inset(6).Contains(at) {
		drawAnchor(o, at, 6)
	} else {
		pointAt(o, box.Inset(3), at, anchorGizmo.color())
	}
}
