package lab

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/render"
)

const (
	paneGap    = 4
	headHeight = 62
	narrowHead = 200 // a narrower head has no room for the badge beside the mode's name
	collapsed  = "Collapsed"
)

// painter draws the panes, with their gizmos, ghosts and magnifiers.
type painter struct {
	*stage
	survey   *survey
	advisor  *advisor
	decorate func(*render.View)
	truth    *render.View // for gizmos
	overlay  *render.Overlay

	room   render.Rect // of the pane that is being drawn
	labels []render.Rect
	bodies []*frames.Body
	shapes []physics.Shape
}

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

func (st *stage) newPane(index int, truth *anchor.Rig) *pane {
	p := &pane{index: index, mode: anchor.Modes()[index], rig: truth.Twin(anchor.Settings{})}
	p.picture, p.lens = st.display.NewCanvas(p.rig), st.display.NewCanvas(anchor.New(st.client.World.Frames, anchor.Settings{}))
	p.lens.Bare = true
	return p
}

// arrange gives every pane a box of one size. A hidden pane is measured all the same.
// One pane alone fills the screen, as the game's picture does, unless that would hide its middle.
func (st *stage) arrange(screen, area render.Rect) {
	w, h := max(math.Floor((area.W-paneGap)/2), 1), max(math.Floor((area.H-paneGap)/2), 1)
	alone := screen
	if hidesMiddle(screen, area) {
		alone = area
	}
	for i, p := range st.panes {
		p.box = alone
		p.room = area
		p.shown = i == st.mode
		if st.sideBySide {
			p.box = render.Rect{X: area.X + float64(i%2)*(area.W-w), Y: area.Y + float64(i/2)*(area.H-h), W: w, H: h}
			p.room, p.shown = p.box, true
		}
		if !st.explains() {
			p.room.Y, p.room.H = p.room.Y+headHeight, p.room.H-headHeight
		}
	}
}

// hidesMiddle reports whether a panel or the magnifier is over the middle of the screen, as on a phone.
func hidesMiddle(screen, area render.Rect) bool {
	return !area.Contains(screen.Centre()) || lensIn(area).Contains(screen.Centre())
}

// fillMargins paints all of the screen that no pane does.
func (pt *painter) fillMargins(dst *ebiten.Image, shot Shot) {
	s := shot.Screen
	a := shot.Area
	first := pt.panes[0].box
	pt.overlay.Begin(s, shot.Scale)
	for _, strip := range [...]render.Rect{
		{W: a.X, H: s.H}, {X: a.X + a.W, W: s.W - a.X - a.W, H: s.H}, {X: a.X, W: a.W, H: a.Y}, {X: a.X, Y: a.Y + a.H, W: a.W, H: s.H - a.Y - a.H},
		{X: a.X + first.W, Y: a.Y, W: max(a.W-2*first.W, 0), H: a.H}, {X: a.X, Y: a.Y + first.H, W: a.W, H: max(a.H-2*first.H, 0)},
	} {
		pt.overlay.Fill(strip, render.RGB(0x05070f))
	}
	pt.overlay.Submit(dst)
}

func (st *stage) paneAt(at render.Point) *pane {
	for _, p := range st.panes {
		if p.shown && p.box.Contains(at) {
			return p
		}
	}
	return nil
}

func (pt *painter) drawPane(dst *ebiten.Image, p *pane, camera render.Camera) {
	v := p.picture.View
	v.Heat = nil
	if pt.heat {
		v.Heat = heatTint
	}
	p.picture.Bare = pt.gizmosOn || pt.magnifier && p.box.W < 460 // or their labels would collide
	p.picture.Draw(camera)
	if pt.decorate != nil {
		pt.decorate(v)
	}
	if pt.magnifier && !pt.explains() {
		v.In(pt.survey.probes[0].frame, display.LayerTop).Disc(pt.survey.probes[0].pose, 2/camera.Zoom, render.White())
	}
	p.picture.Submit(dst)
	if pt.heat { // the backdrop takes no tint, so it steps back
		pt.wash(dst, p.box, camera.Scale, render.RGB(0x14161c).Fade(0.85))
		v.Submit(dst)
	} else if pt.gizmosOn {
		pt.wash(dst, p.box, camera.Scale, render.RGB(ui.Paper).Fade(0.35))
	}

	o := pt.overlay
	o.Begin(p.box, camera.Scale)
	middle := p.box.Centre()
	pt.room = p.room
	pt.labels = append(pt.labels[:0], render.Rect{X: middle[0] - 8, Y: middle[1] - 30, W: 16, H: 60}) // kept clear for the focus
	pt.drawGizmos(dst, p, camera)
	for _, marker := range pt.survey.probes {
		if p.picture.Bare && marker.entity != nil && isMarker(marker.entity) {
			pt.label(v.ToScreen(marker.frame, marker.pose), render.RGB(ui.Ink), marker.entity.Name)
		}
	}
	pt.drawFlashes(v)
	if pt.explains() {
		pt.truth.Begin(camera)
		pt.drawGhosts(dst, pt.truth)
	} else {
		pt.drawHead(p)
	}
	pt.markPicked(v)
	if pt.magnifier {
		pt.drawSight(p, v.ToScreen(pt.survey.subject.frame, pt.survey.subject.pose))
	}
	o.Submit(dst)
	if pt.magnifier {
		pt.drawLens(dst, p, camera)
	}
}

func (pt *painter) wash(dst *ebiten.Image, box render.Rect, scale float64, color render.Color) {
	pt.overlay.Begin(box, scale)
	pt.overlay.Fill(box, color)
	pt.overlay.Submit(dst)
}

// badge says in a word or two how a pane is doing.
func (sv *survey) badge(p *pane) (words string, color uint32) {
	switch r := sv.meter.worst(p.index); {
	case r.error >= 1 && p.loss.step*sv.camera.zoom > 2*max(p.box.W, p.box.H):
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

// briefMethod is method for a narrow pane.
func briefMethod(mode anchor.Mode) string {
	return map[anchor.Mode]string{
		anchor.Float32: "Adds up in float32",
		anchor.Float64: "Adds up in float64",
		anchor.Origin:  "Rounds, then subtracts",
		anchor.Shifted: "Subtracts, then rounds",
	}[mode]
}

// fullest returns the first wording that fits a width, or else the last, shortened.
func fullest(o *render.Overlay, style render.TextStyle, width float64, wordings ...string) string {
	for _, wording := range wordings {
		if o.TextWidth(style, wording) <= width {
			return wording
		}
	}
	return ui.Shortened(o, style, wordings[len(wordings)-1], width)
}

// drawHead names a pane's mode, and says whether it shakes and why.
func (pt *painter) drawHead(p *pane) {
	o, b := pt.overlay, render.Rect{X: p.room.X, Y: p.room.Y - headHeight, W: p.room.W}
	o.Fill(render.Rect{X: b.X, Y: b.Y, W: b.W, H: headHeight}, render.RGB(ui.Paper).Fade(0.84))
	o.Fill(render.Rect{X: b.X, Y: b.Y, W: 4, H: headHeight}, modeColor(p.index))
	o.Text(render.Point{b.X + 12, b.Y + 4}, text(render.Bold, 16, ui.Ink), p.mode.String())

	words, color := pt.survey.badge(p)
	style := text(render.Bold, 13, ui.Paper)
	badge := render.Rect{X: b.X + 82, Y: b.Y + 5, W: o.TextWidth(style, words) + 16, H: 20}
	small, width := text(render.Regular, 12, ui.Faint), b.W-18
	if b.W < narrowHead {
		badge.X, badge.Y = b.X+10, b.Y+24
	} else {
		o.Text(render.Point{b.X + 12, b.Y + 27}, text(render.Regular, 12, ui.Ink), fullest(o, small, width, method(p.mode), briefMethod(p.mode)))
	}
	o.Panel(badge, 10, render.RGB(color).Mix(render.White(), 0.15))
	o.Text(render.Point{badge.X + 8, badge.Y + 1}, style, words)

	why := "Rounds to " + length(p.loss.step)
	where := ""
	if p.loss.in != nil {
		where = " in " + pt.display.Game.FrameName(p.loss.in)
	}
	effect := ", which is " + figure(p.loss.step*pt.camera.zoom) + " px"
	if words == collapsed {
		effect = ", which is wider than the picture"
	}
	o.Text(render.Point{b.X + 12, b.Y + 43}, small, fullest(o, small, width, why+where+effect, why+where, why, "Step "+length(p.loss.step)))
}
