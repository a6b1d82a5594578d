package view

import (
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

const (
	sunDistance     = 300.0 // units from the middle, at most, at which the nearest star hangs
	horizonDistance = 250.0 // likewise, for the nearest planet's ground
)

// drawBodies draws orbits, stars and planets. The nearest star and planet stay in view at any zoom.
func (b *backdrop) drawBodies() {
	sun, home := nearest(b, rules.StarKind), nearest(b, rules.PlanetKind)
	chart := art.Smoothstep(1e-3, 1e-4, b.zoom) // how much the picture is a map
	var p planet
	if home != nil {
		p, chart = b.planetOf(home, sun, true), art.Smoothstep(60, 15, home.Reach()*b.zoom)
	}
	b.drawHeavens(p.hides())
	for i := range b.scene.things {
		t := &b.scene.things[i]
		switch place, other := rules.RegionKind.Data(t.Entity), rules.PlanetKind.Data(t.Entity); {
		case place != nil:
			b.drawOrbit(t, place.Script, place.Radius, chart)
		case other != nil:
			b.drawOrbit(t, other.Script, 0, chart)
			if t != home {
				far := b.planetOf(t, sun, false)
				far.drawSky()
				far.drawLand()
			}
		case t != sun && rules.StarKind.Data(t.Entity) != nil:
			b.drawStar(t, b.zoom, chart)
		}
	}
	if home != nil {
		p.drawSky()
		b.air = weight(p.sky > 0) * art.Smoothstep(p.sky+1, 0, p.altitude)
	}
	if sun != nil {
		b.drawStar(sun, b.scaleAt(b.distance(sun.in, sun.state.Pose)/sunDistance), chart)
	}
	if home != nil {
		p.drawLand()
	}
}

func nearest[D any](b *backdrop, kind *sim.Kind[D]) (found *thing) {
	least := math.Inf(1)
	for i := range b.scene.things {
		t := &b.scene.things[i]
		if kind.Data(t.Entity) == nil {
			continue
		}
		if d := b.distance(t.in, t.state.Pose) - t.Reach(); d < least {
			found, least = t, d
		}
	}
	return found
}

// drawOrbit draws the circle that a frame follows, and the one at which it ends.
func (b *backdrop) drawOrbit(t *thing, script rules.Script, bounds, chart float64) {
	circle := func(frame *frames.Frame, radius float64, color render.Color) {
		units := radius * b.zoom
		if opacity := chart * art.Smoothstep(6, 24, units) * t.opacity; opacity > 0 && units < 1e13 {
			b.pen.Circle(b.place(frame, frames.Pose{}, b.zoom), units, 1.2, color.Fade(opacity))
		}
	}
	if script.Orbit != 0 {
		circle(t.in, fmath.Len(script.Position), render.RGB(art.Cyan).Fade(0.45))
	}
	if bounds > 0 {
		circle(t.Frame(), bounds, render.RGB(art.Steel).Fade(0.35))
	}
}

func (b *backdrop) drawStar(t *thing, scale, chart float64) {
	set := b.scene.art
	pose := b.place(t.in, t.state.Pose, scale)
	opacity := t.opacity
	pose.Angle = 0
	// However far it is, it glares; on a map it shrinks to a bright dot.
	glare := 4 + 14*art.Smoothstep(0, sunDistance, fmath.Len(pose.Position))*(1-0.45*chart)
	radius := max(t.Reach()*scale, glare)
	if !b.view.Sees(b.root, pose, 10*radius) {
		return
	}
	b.pen.Sprite(set.Glow.At(pose, 14*radius, 14*radius, render.RGB(0xff9a5a).Fade(0.65*opacity).Glow()))
	b.pen.Sprite(set.Glow.At(pose, 6*radius, 6*radius, render.RGB(art.Cream).Fade(opacity).Glow()))
	b.pen.Disc(pose, radius, render.RGB(0xfffaea).Fade(opacity))
	b.pane.canvas.Label(b.view.ToScreen(b.root, pose), (radius+6)*b.unit, t.Name(), render.RGB(art.Cream).Fade(opacity*chart))
}
