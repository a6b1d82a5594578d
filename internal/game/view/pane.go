package view

import (
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
)

// pane draws one picture of a scene after another.
type pane struct {
	scene    *scene
	canvas   *play.Canvas
	view     *render.View
	backdrop *backdrop
	zoom     float64 // px/m
	relief   relief
	scale    scaleBar
	sprites  []render.Sprite
	loose    thing
}

// draw changes nothing outside the pane and its canvas.
func (p *pane) draw(c *play.Client, canvas *play.Canvas) {
	p.canvas, p.view = canvas, canvas.View()
	p.zoom = p.view.Camera().Zoom
	p.backdrop.begin()
	p.backdrop.drawBodies()
	p.backdrop.drawSlipstream()
	canvas.Backdrop(p.backdrop.view)

	p.drawLoose(c.World().Root())
	for i := range p.scene.things {
		t := &p.scene.things[i]
		if t != p.scene.focus {
			p.drawThing(t)
		}
		if own := t.Frame(); own != nil && (t.Body() == nil || t.Reach()*p.zoom > 2 && p.view.Sees(t.in, t.state.Pose, max(t.Reach(), own.Bounds().Reach())+12)) {
			p.drawLoose(own)
		}
	}
	p.drawButtons()
	p.drawGoal()
	if focus := p.scene.focus; focus != nil {
		p.drawThing(focus) // last, so that nobody stands in front of it
		p.pointOutFocus(focus)
	}
	p.drawDust()
	p.drawGrid()
	if !canvas.Bare() {
		p.scale.draw(canvas.Overlay(), p.zoom)
	}
}

func (p *pane) drawThing(t *thing) {
	p.drawJoints(t)
	for _, draw := range drawers {
		if draw(p, t) {
			return
		}
	}
}

// pointOutFocus rings the focus once it is too small to find.
func (p *pane) pointOutFocus(t *thing) {
	reach := t.Reach()
	if ship := t.World().Owner(t.in); rules.ShipKind.Data(ship) != nil {
		reach = ship.Reach()
	}
	if opacity := art.Smoothstep(5, 2.5, reach*p.zoom); opacity > 0 && !p.canvas.Bare() {
		at, color := p.view.Probe(t.in, t.state.Pose, false), suitColor(t.ID()).Fade(opacity)
		p.canvas.Overlay().Circle(at, 7, 3.5, render.RGB(art.Ink).Fade(0.6*opacity))
		p.canvas.Overlay().Circle(at, 7, 1.5, color)
	}
}

// labelCarrier names a ship or a ring that is too small to tell, and stands a dot in for it.
func (p *pane) labelCarrier(t *thing) {
	pixels := t.Reach() * p.zoom
	opacity := art.Smoothstep(110, 70, pixels) * t.opacity
	if host := t.World().Owner(t.in); opacity <= 0 || host != nil && host.Body() != nil {
		return // a hangar's name stands for what is docked in it
	}
	at, color := p.view.Probe(t.Frame(), frames.Pose{}, false), render.RGB(art.Ivory).Fade(opacity)
	if named := p.canvas.Label(at, max(pixels*0.6, 8), t.Name(), color); pixels < 4 && (named || pixels > 0.02) {
		p.canvas.Overlay().Disc(at, 2.5, color.Fade(art.Smoothstep(4, 2, pixels)))
	}
}
