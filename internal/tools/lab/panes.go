package lab

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

const (
	paneGap    = 4
	headHeight = 62
	collapsed  = "Collapsed"
)

// pane is the picture in one mode.
type pane struct {
	index         int // in anchor.Modes
	mode          anchor.Mode
	rig           *anchor.Rig
	picture, lens *display.Canvas
	box           render.Rect
	room          render.Rect // the part of box that neither a panel nor its head covers
	shown         bool
	loss          loss // the worst of any probe
}

func (l *Lab) newPane(index int) *pane {
	p := &pane{index: index, mode: anchor.Modes()[index], rig: anchor.New(l.client.World.Frames, anchor.Settings{})}
	p.picture, p.lens = l.display.NewCanvas(p.rig), l.display.NewCanvas(anchor.New(l.client.World.Frames, anchor.Settings{}))
	p.lens.Bare, p.rig.FromBases = true, true
	return p
}

// arrange gives every pane a box of one size. A hidden pane is measured all the same.
// One pane alone fills the screen, as the game's picture does.
func (l *Lab) arrange(screen, area render.Rect) {
	w, h := max(math.Floor((area.W-paneGap)/2), 1), max(math.Floor((area.H-paneGap)/2), 1)
	for i, p := range l.panes {
		p.box, p.room, p.shown = screen, area, i == l.mode
		if l.sideBySide {
			p.box = render.Rect{X: area.X + float64(i%2)*(area.W-w), Y: area.Y + float64(i/2)*(area.H-h), W: w, H: h}
			p.room, p.shown = p.box, true
		}
		if !l.explains() {
			p.room.Y, p.room.H = p.room.Y+headHeight, p.room.H-headHeight
		}
	}
}

// fillMargins paints all of the screen that no pane does.
func (l *Lab) fillMargins(dst *ebiten.Image, shot Shot) {
	s, a, first := shot.Screen, shot.Area, l.panes[0].box
	l.overlay.Begin(s, shot.Scale)
	for _, strip := range [...]render.Rect{
		{W: a.X, H: s.H}, {X: a.X + a.W, W: s.W - a.X - a.W, H: s.H}, {X: a.X, W: a.W, H: a.Y}, {X: a.X, Y: a.Y + a.H, W: a.W, H: s.H - a.Y - a.H},
		{X: a.X + first.W, Y: a.Y, W: a.W - 2*first.W, H: a.H}, {X: a.X, Y: a.Y + first.H, W: a.W, H: a.H - 2*first.H},
	} {
		l.overlay.Fill(strip, render.RGB(0x05070f))
	}
	l.overlay.Submit(dst)
}

func (l *Lab) paneAt(at render.Point) *pane {
	for _, p := range l.panes {
		if p.shown && p.box.Contains(at) {
			return p
		}
	}
	return nil
}

func (l *Lab) drawPane(dst *ebiten.Image, p *pane, camera render.Camera) {
	v := p.picture.View
	if v.Heat = nil; l.heat {
		v.Heat = heatTint
	}
	p.picture.Bare = l.gizmosOn || l.magnifier && p.box.W < 460 // or their labels would collide
	if p.picture.Draw(camera); l.decorate != nil {
		l.decorate(v)
	}
	if l.magnifier && !l.explains() {
		v.In(l.probes[0].frame, display.LayerTop).Disc(l.probes[0].pose, 2/camera.Zoom, render.White())
	}
	if p.picture.Submit(dst); l.heat { // the backdrop takes no tint, so it steps back
		l.wash(dst, p.box, camera.Scale, render.RGB(0x14161c).Fade(0.85))
		v.Submit(dst)
	} else if l.gizmosOn {
		l.wash(dst, p.box, camera.Scale, render.RGB(ui.Paper).Fade(0.35))
	}

	o := l.overlay
	o.Begin(p.box, camera.Scale)
	middle := p.box.Centre()
	l.room = p.room
	l.labels = append(l.labels[:0], render.Rect{X: middle[0] - 8, Y: middle[1] - 30, W: 16, H: 60}) // kept clear for the focus
	l.drawGizmos(dst, p, camera)
	for _, marker := range l.probes {
		if p.picture.Bare && marker.entity != nil && isMarker(marker.entity) {
			l.label(v.ToScreen(marker.frame, marker.pose), render.RGB(ui.Ink), marker.entity.Name)
		}
	}
	l.drawFlashes(v)
	if l.explains() {
		l.truth.Begin(camera)
		l.drawGhosts(dst, l.truth)
	} else {
		l.drawHead(p)
	}
	l.markPicked(v)
	if l.magnifier {
		l.drawSight(p, v.ToScreen(l.subject.frame, l.subject.pose))
	}
	o.Submit(dst)
	if l.magnifier {
		l.drawLens(dst, p, camera)
	}
}

func (l *Lab) wash(dst *ebiten.Image, box render.Rect, scale float64, color render.Color) {
	l.overlay.Begin(box, scale)
	l.overlay.Fill(box, color)
	l.overlay.Submit(dst)
}

// badge says in a word or two how a pane is doing.
func (l *Lab) badge(p *pane) (words string, color uint32) {
	switch r := l.meter.worst(p.index); {
	case r.error >= 1 && p.loss.step*l.camera.zoom > 2*max(p.box.W, p.box.H):
		return collapsed, ui.Vermilion // one step is wider than the picture
	case r.jitter >= visibleShake:
		return "Shakes " + figure(r.jitter) + " px", ui.Vermilion
	case r.error >= visibleShake:
		return "Off by " + figure(r.error) + " px", ui.Yellow
	}
	return "Steady", ui.Green
}

func method(mode anchor.Mode) string {
	return map[anchor.Mode]string{
		anchor.Float32: "Adds up positions from the world's origin, in float32",
		anchor.Float64: "Adds up positions from the world's origin, in float64",
		anchor.Origin:  "Rounds to float32, then subtracts a point near the camera",
		anchor.Shifted: "Subtracts a point near the camera, then rounds",
	}[mode]
}

// drawHead names a pane's mode, and says whether it shakes and why.
func (l *Lab) drawHead(p *pane) {
	o, b := l.overlay, render.Rect{X: p.room.X, Y: p.room.Y - headHeight, W: p.room.W}
	o.Fill(render.Rect{X: b.X, Y: b.Y, W: b.W, H: headHeight}, render.RGB(ui.Paper).Fade(0.84))
	o.Fill(render.Rect{X: b.X, Y: b.Y, W: 4, H: headHeight}, modeColor(p.index))
	o.Text(render.Point{b.X + 12, b.Y + 4}, text(render.Bold, 16, ui.Ink), p.mode.String())

	words, color := l.badge(p)
	style := text(render.Bold, 13, ui.Paper)
	badge := render.Rect{X: b.X + 82, Y: b.Y + 5, W: o.TextWidth(style, words) + 16, H: 20}
	o.Panel(badge, 10, render.RGB(color).Mix(render.White(), 0.15))
	o.Text(render.Point{badge.X + 8, badge.Y + 1}, style, words)

	why := "Rounds to " + length(p.loss.step)
	if p.loss.in != nil {
		why += " in " + l.display.Game.FrameName(p.loss.in)
	}
	small := text(render.Regular, 12, ui.Faint)
	effect := ", which is " + figure(p.loss.step*l.camera.zoom) + " px"
	if words == collapsed {
		effect = ", which is wider than the picture"
	}
	if o.TextWidth(small, why+effect) < b.W-18 {
		why += effect
	}
	o.Text(render.Point{b.X + 12, b.Y + 27}, text(render.Regular, 12, ui.Ink), ui.Shortened(o, small, method(p.mode), b.W-18))
	o.Text(render.Point{b.X + 12, b.Y + 43}, small, ui.Shortened(o, small, why, b.W-18))
}
