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

func (l *Lab) lensBox(p *pane) render.Rect { return lensIn(p.room) }

func lensIn(room render.Rect) render.Rect {
	side := 2 * math.Round(fmath.Clamp(min(room.W*0.38, room.H*0.62), 48, 240)/2)
	return render.Rect{X: room.X + room.W - side - 6, Y: room.Y + room.H - side - 6, W: side, H: side}
}

// chosenPower is an index in powers. A trail of drawn frames wants less than the bead does.
func (l *Lab) chosenPower() *int {
	if l.explains() {
		return &l.trailPower
	}
	return &l.power
}

// beadRadius is that of the bead's circle, in a pane's pixels.
func (l *Lab) beadRadius() float64 { return 0.3 * l.lensBox(l.panes[0]).W / powers()[l.power] }

// powerFor returns the chosen power, or a lower one if a pane's shake would not fit in its magnifier.
func (l *Lab) powerFor(p *pane) float64 {
	power := powers()[*l.chosenPower()]
	for power > 1 && p.loss.step*l.camera.zoom*power > l.lensBox(p).W/2 {
		power /= 2
	}
	return power
}

// drawSight marks in a pane what its magnifier shows.
func (l *Lab) drawSight(p *pane, subject render.Point) {
	lens := l.lensBox(p)
	half := max(lens.W/l.powerFor(p)/2, 4)
	if half > lens.W/4 {
		return // it would frame half the picture
	}
	sight := render.Rect{X: subject[0] - half, Y: subject[1] - half, W: 2 * half, H: 2 * half}
	l.overlay.Border(sight, 0, 1, render.White())
	l.overlay.Line(1, render.White().Fade(0.5), render.Point{sight.X + sight.W, sight.Y + sight.H}, render.Point{lens.X, lens.Y + lens.H/2})
}

// aimLens returns a camera that shows the subject larger, and with the pane's own errors.
//
// The lens has its anchor on the subject, so that it draws no more than it shows.
// A mode that goes through the root rounds that anchor otherwise than the pane's,
// which moves the whole picture, so the viewport is moved back by as much.
func (l *Lab) aimLens(p *pane, camera render.Camera) render.Camera {
	box, power, subject := l.lensBox(p), l.powerFor(p), l.subject
	eye, inPane, rig := p.rig.Anchor(), p.rig.Placement(subject.frame), p.lens.View.Rig()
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
	w, h, middle := math.Abs(x)+box.W/2+1, math.Abs(y)+box.H/2+1, box.Centre()
	camera.Viewport = render.Rect{X: middle[0] + x - w, Y: middle[1] + y - h, W: 2 * w, H: 2 * h}
	return camera
}

func (l *Lab) drawLens(dst *ebiten.Image, p *pane, camera render.Camera) {
	box, power := l.lensBox(p), l.powerFor(p)
	p.lens.Draw(l.aimLens(p, camera))
	l.wash(dst, box, camera.Scale, render.RGB(0x27324d)) // the sky is in perspective, and would not grow with the rest
	p.lens.View.Submit(within(dst, box, camera.Scale))

	o := l.overlay
	o.Begin(box, camera.Scale)
	if l.explains() {
		p.lens.View.Begin(p.lens.View.Camera())
		l.drawGhosts(within(dst, box, camera.Scale), p.lens.View)
	} else {
		l.drawBead(p, box, power)
	}
	tag(o, render.Point{box.X + 3, box.Y + 3}, render.RGB(ui.Ink), fmt.Sprintf("×%g", power))
	o.Border(box, 0, 2, modeColor(p.index))
	o.Submit(dst)
}

func (l *Lab) drawBead(p *pane, box render.Rect, power float64) {
	o := l.overlay
	o.Fill(box, render.RGB(ui.Paper).Fade(0.5))
	o.Circle(box.Centre(), l.beadRadius()*power, 1, render.White().Fade(0.6))
	l.drawTrail(p, box.Centre(), power)
	bead := p.lens.View.Probe(l.probes[0].frame, l.probes[0].pose, false)
	if o.Disc(bead, 4, render.White()); !box.Contains(bead) {
		pointAt(o, box.Inset(8), bead, render.White())
	}
}

// drawTrail joins the places at which a pane drew the bead on its last lap.
func (l *Lab) drawTrail(p *pane, centre render.Point, power float64) {
	var last render.Point
	for i, t := range l.meter.trail {
		at := fmath.AddScaled(centre, t.drawn[p.index], l.camera.zoom*power)
		color := modeColor(p.index).Mix(render.White(), 0.25).Fade(0.55 + 0.45*float64(i+1)/float64(len(l.meter.trail)))
		if i > 0 && fmath.Len(fmath.Sub(at, last)) < 2 {
			continue
		}
		if i > 0 {
			l.overlay.Line(2, color, last, at)
		}
		if last = at; l.overlay.Screen().Contains(at) {
			l.overlay.Disc(at, 2, color)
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
