package lab

import (
	"fmt"
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// powers are the magnifier's. Each is a power of two, so that it keeps its pane's render origins.
func powers() [5]float64 { return [...]float64{4, 8, 16, 32, 64} }

func (st *stage) lensBox(p *pane) render.Rect { return lensIn(p.room) }

func lensIn(room render.Rect) render.Rect {
	side := 2 * math.Round(fmath.Clamp(min(room.W*0.38, room.H*0.62), 48, 240)/2)
	return render.Rect{X: room.X + room.W - side - 6, Y: room.Y + room.H - side - 6, W: side, H: side}
}

// chosenPower is an index in powers. A trail of drawn frames wants less than the bead does.
func (st *stage) chosenPower() *int {
	if st.explains() {
		return &st.trailPower
	}
	return &st.power
}

// beadRadius is that of the bead's circle, in a pane's pixels.
func (st *stage) beadRadius() float64 { return 0.3 * st.lensBox(st.panes[0]).W / powers()[st.power] }

// powerFor returns the chosen power, or a lower one if a pane's shake would not fit in its magnifier.
func (st *stage) powerFor(p *pane) float64 {
	power := powers()[*st.chosenPower()]
	for power > 1 && p.loss.step*st.camera.zoom*power > st.lensBox(p).W/2 {
		power /= 2
	}
	return power
}

// drawSight marks in a pane what its magnifier shows.
func (pt *painter) drawSight(p *pane, subject render.Point) {
	lens := pt.lensBox(p)
	half := max(lens.W/pt.powerFor(p)/2, 4)
	if half > lens.W/4 {
		return // it would frame half the picture
	}
	sight := render.Rect{X: subject[0] - half, Y: subject[1] - half, W: 2 * half, H: 2 * half}
	pt.overlay.Border(sight, 0, 1, render.White())
	pt.overlay.Line(1, render.White().Fade(0.5), render.Point{sight.X + sight.W, sight.Y + sight.H}, render.Point{lens.X, lens.Y + lens.H/2})
}

// aimLens returns a camera that shows the subject larger, and with the pane's own errors.
//
// The lens has its anchor on the subject, so that it draws no more than it shows.
// A mode that goes through the root rounds that anchor otherwise than the pane's,
// which moves the whole picture, so the viewport is moved back by as much.
func (pt *painter) aimLens(p *pane, camera render.Camera) render.Camera {
	box := pt.lensBox(p)
	power := pt.powerFor(p)
	subject := pt.survey.subject
	eye := p.rig.Anchor()
	inPane := p.rig.Placement(subject.frame)
	rig := p.lens.View.Rig()
	exact := inPane.Exact(subject.pose)
	if power > 1 { // or else one step of the mode may be many screens
		eye.Pose = p.rig.Placement(eye.Frame).Unplace(exact)
	}
	camera.Zoom *= power
	rig.Settings = anchor.Settings{Threshold: p.rig.Settings.Threshold * power, Step: p.rig.Settings.Step * power, Mode: p.mode}
	rig.SetExplicit(eye)
	rig.Look(camera.Zoom)
	shift := fmath.Scale(fmath.Sub(fmath.Sub(inPane.Place(subject.pose), rig.Placement(subject.frame).Place(subject.pose)), exact), camera.Zoom)
	x, y := fmath.Clamp(shift[0], -p.box.W, p.box.W), fmath.Clamp(-shift[1], -p.box.H, p.box.H)
	w := math.Abs(x) + box.W/2 + 1
	h := math.Abs(y) + box.H/2 + 1
	middle := box.Centre()
	camera.Viewport = render.Rect{X: middle[0] + x - w, Y: middle[1] + y - h, W: 2 * w, H: 2 * h}
	return camera
}

func (pt *painter) drawLens(dst *ebiten.Image, p *pane, camera render.Camera) {
	box, power := pt.lensBox(p), pt.powerFor(p)
	p.lens.Draw(pt.aimLens(p, camera))
	pt.wash(dst, box, camera.Scale, render.RGB(0x27324d)) // the sky is in perspective, and would not grow with the rest
	p.lens.View.Submit(within(dst, box, camera.Scale))

	o := pt.overlay
	o.Begin(box, camera.Scale)
	if pt.explains() {
		p.lens.View.Begin(p.lens.View.Camera())
		pt.drawGhosts(within(dst, box, camera.Scale), p.lens.View)
	} else {
		pt.drawBead(p, box, power)
	}
	tag(o, render.Point{box.X + 3, box.Y + 3}, render.RGB(ui.Ink), fmt.Sprintf("×%g", power))
	o.Border(box, 0, 2, modeColor(p.index))
	o.Submit(dst)
}

func (pt *painter) drawBead(p *pane, box render.Rect, power float64) {
	o := pt.overlay
	o.Fill(box, render.RGB(ui.Paper).Fade(0.5))
	o.Circle(box.Centre(), pt.beadRadius()*power, 1, render.White().Fade(0.6))
	pt.drawTrail(p, box.Centre(), power)
	bead := p.lens.View.Probe(pt.survey.probes[0].frame, pt.survey.probes[0].pose, false)
	o.Disc(bead, 4, render.White())
	if !box.Contains(bead) {
		pointAt(o, box.Inset(8), bead, render.White())
	}
}

// drawTrail joins the places at which a pane drew the bead on its last lap.
func (pt *painter) drawTrail(p *pane, centre render.Point, power float64) {
	var last render.Point
	for i, t := range pt.survey.meter.trail {
		at := fmath.AddScaled(centre, t.drawn[p.index], pt.camera.zoom*power)
		color := modeColor(p.index).Mix(render.White(), 0.25).Fade(0.55 + 0.45*float64(i+1)/float64(len(pt.survey.meter.trail)))
		if i > 0 && fmath.Len(fmath.Sub(at, last)) < 2 {
			continue
		}
		if i > 0 {
			pt.overlay.Line(2, color, last, at)
		}
		last = at
		if pt.overlay.Screen().Contains(at) {
			pt.overlay.Disc(at, 2, color)
		}
	}
}

// pointAt draws an arrowhead on the edge of a box, towards something beyond it, and returns its tip.
func pointAt(o *render.Overlay, box render.Rect, target render.Point, color render.Color) render.Point {
	way := fmath.Unit(fmath.Sub(target, box.Centre()))
	tip := fmath.AddScaled(box.Centre(), way, min(box.W/2/math.Abs(way[0]), box.H/2/math.Abs(way[1])))
	back := fmath.AddScaled(tip, way, -10)
	o.Polygon(color, tip, fmath.AddScaled(back, fmath.Perp(way), 5), fmath.AddScaled(back, fmath.Perp(way), -5))
	return tip
}

func within(dst *ebiten.Image, box render.Rect, scale float64) *ebiten.Image {
	if dst == nil {
		return nil
	}
	pixel := func(v float64) int { return int(math.Round(v * scale)) }
	return dst.SubImage(image.Rect(pixel(box.X), pixel(box.Y), pixel(box.X+box.W), pixel(box.Y+box.H))).(*ebiten.Image)
}
