package lab

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

type gizmo uint8

const (
	axesGizmo gizmo = iota
	boundsGizmo
	floatingGizmo
	originGizmo
	anchorGizmo
	colliderGizmo
	flashGizmo
	gizmoKinds
)

func (g gizmo) String() string {
	return [...]string{"Frame axes", "Frame bounds", "Floating origins", "Render origins, grid, ring", "Anchor", "Colliders", "Snap and crossing flashes"}[g]
}

func (g gizmo) color() render.Color {
	return render.RGB([...]uint32{ui.Vermilion, ui.Sky, ui.Purple, ui.Yellow, ui.Ink, ui.Green, ui.Orange}[g])
}

func (st *stage) shows(g gizmo) bool { return st.gizmosOn && !st.hidden[g] }

// drawGizmos draws where things truly are, whatever the pane's mode. Only the render origins are the pane's own.
func (pt *painter) drawGizmos(dst *ebiten.Image, p *pane, camera render.Camera) {
	if !pt.gizmosOn {
		return
	}
	v := pt.truth
	v.Begin(camera)
	if pt.shows(anchorGizmo) {
		drawAnchor(pt.overlay, p.box.Centre(), 9)
	}
	if pt.shows(colliderGizmo) {
		pt.drawColliders(v)
	}
	for _, f := range pt.survey.frames {
		pt.drawFrameGizmos(v, p, f)
	}
	v.Submit(dst)
}

func (pt *painter) drawFrameGizmos(v *render.View, p *pane, f *frames.Frame) {
	const arm = 36 // px
	pen := v.In(f, 0)
	zoom := v.Camera().Zoom
	bounds := f.Bounds()
	if !bounds.IsZero() && bounds.Reach()*zoom < 8 {
		return
	}
	if pt.shows(boundsGizmo) && !bounds.IsZero() {
		roundedBox(pen, frames.Pose{Position: bounds.Centre}, bounds.HalfSize, bounds.Radius, 1.5, boundsGizmo.color())
	}
	if at := v.ToScreen(f, frames.Pose{}); pt.shows(axesGizmo) && p.box.Inset(-arm).Contains(at) {
		for i, name := range [...]string{"x", "y"} {
			var tip frames.Local
			tip[i] = arm / zoom
			color := render.RGB([...]uint32{ui.Vermilion, ui.Sky}[i])
			pen.Line(frames.Pose{}, 2, color, mgl64.Vec2{}, mgl64.Vec2(tip))
			end := v.ToScreen(f, frames.Pose{Position: fmath.Scale(tip, 1.2)})
			pt.overlay.Text(render.Point{end[0], end[1] - 8}, render.TextStyle{Font: render.Bold, Size: 12, Color: color, Align: render.Centre}, name)
		}
		pt.label(at, render.RGB(ui.Ink), pt.display.Game.FrameName(f))
	}
	watched := f == pt.survey.watchedFrame()
	if pt.shows(floatingGizmo) {
		pt.landmark(v, f, pt.displacement.moved(f, frames.Pose{Position: f.Origin()}), floatingGizmo, pt.display.Game.FrameName(f)+": floating origin", watched)
	}
	if origin, has := p.rig.Placement(f).Origin(); pt.shows(originGizmo) && p.mode.UsesOrigins() && (watched || has && slices.Contains(pt.survey.peopled, f)) {
		scaled, color := p.rig.Scaled(), originGizmo.color()
		if watched {
			drawGrid(v, f, origin, scaled.Step, color.Fade(0.35))
		} else {
			color = color.Fade(0.4)
		}
		if !math.IsInf(scaled.Threshold, 1) {
			pen.Circle(origin, scaled.Threshold, 2, color)
		}
		if has {
			pt.landmark(v, f, origin, originGizmo, pt.display.Game.FrameName(f)+": render origin", watched)
		}
	}
}

// landmark marks a point. If it is out of view and matters, an arrow shows the way.
func (pt *painter) landmark(v *render.View, f *frames.Frame, pose frames.Pose, g gizmo, name string, matters bool) {
	box, at := pt.room, v.ToScreen(f, pose)
	switch {
	case box.Contains(at):
		drawMark(pt.overlay, at, g)
		if pose != (frames.Pose{}) || !pt.shows(axesGizmo) { // the frame's name is there already
			pt.label(at, g.color(), name)
		}
	case matters:
		distance := fmath.Len(fmath.Sub(at, v.Camera().Viewport.Centre())) / v.Camera().Zoom
		pt.label(pointAt(pt.overlay, box.Inset(6), at, g.color()), g.color(), name+" "+length(distance))
	}
}

// label writes beside a point, clear of the pane's edges, its magnifier and the labels before it.
func (pt *painter) label(at render.Point, color render.Color, words string) {
	o := pt.overlay
	screen, lens := pt.room, lensIn(pt.room)
	box := render.Rect{W: o.TextWidth(render.TextStyle{Size: 11}, words) + 8, H: 16}
	box.X = fmath.Clamp(at[0]+10, screen.X+18, screen.X+screen.W-box.W-18)
	for _, down := range [...]float64{6, -22, 23, -39, 40, -56} {
		box.Y = at[1] + down
		if pt.magnifier && box.Overlaps(lens) {
			box.X = max(lens.X-box.W-4, screen.X)
		}
		inside := box.Y >= screen.Y && box.Y+box.H <= screen.Y+screen.H
		if inside && !slices.ContainsFunc(pt.labels, box.Overlaps) {
			pt.labels = append(pt.labels, box)
			tag(o, render.Point{box.X, box.Y}, color, words)
			return
		}
	}
}

// drawMark is a diamond for a floating origin, and a ringed dot for a render origin.
func drawMark(o *render.Overlay, at render.Point, g gizmo) {
	if x, y := at[0], at[1]; g == floatingGizmo {
		o.Polygon(g.color(), render.Point{x - 6, y}, render.Point{x, y - 6}, render.Point{x + 6, y}, render.Point{x, y + 6})
		return
	}
	o.Disc(at, 2.5, g.color())
	o.Circle(at, 6, 1.5, g.color())
}

func drawAnchor(o *render.Overlay, at render.Point, arm float64) {
	o.Line(1.5, anchorGizmo.color(), render.Point{at[0] - arm, at[1]}, render.Point{at[0] + arm, at[1]})
	o.Line(1.5, anchorGizmo.color(), render.Point{at[0], at[1] - arm}, render.Point{at[0], at[1] + arm})
}

// drawGrid draws the lines to whose crossings a render origin snaps.
func drawGrid(v *render.View, f *frames.Frame, origin frames.Pose, step float64, color render.Color) {
	c := v.Camera()
	if step*c.Zoom < 8 {
		return
	}
	eye := v.Rig().Placement(f).Eye()
	reach, from := math.Hypot(c.Viewport.W, c.Viewport.H)/2/c.Zoom, eye.From(origin)
	eye.Angle = 0
	for axis := range 2 {
		for along := -reach - math.Mod(from[axis]-reach, step); along <= reach; along += step {
			var a, z mgl64.Vec2
			a[axis] = along
			a[1-axis] = -reach
			z[axis] = along
			z[1-axis] = reach
			v.In(f, 0).Line(eye, 1, color, a, z)
		}
	}
}
