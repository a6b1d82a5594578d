package view

import (
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/render"
)

const (
	sunDistance     = 300.0 // units from the middle, at most, at which the nearest star hangs
	horizonDistance = 250.0 // likewise, for the nearest planet's ground
)

// drawBodies draws orbits, stars and planets. The nearest star and planet stay in view at any zoom.
func (b *backdrop) drawBodies(st *stage.Stage) {
	sun, home := b.nearest(st, game.KindStar), b.nearest(st, game.KindPlanet)
	chart := art.Smoothstep(1e-3, 1e-4, b.zoom) // how much the picture is a map
	var p planet
	if home != nil {
		p, chart = b.planetOf(home, sun, true), art.Smoothstep(60, 15, home.Size*b.zoom)
	}
	b.drawHeavens(p.hides())
	for _, t := range st.Notables() {
		switch {
		case t.Kind > game.KindStar || t.Where.Gone():
		case t.Kind == game.KindStar && t != sun:
			b.drawStar(t, b.zoom, chart)
		case t.Kind != game.KindStar && !t.Frame.Gone():
			b.drawOrbit(t, chart)
			if t.Kind == game.KindPlanet && t != home {
				far := b.planetOf(t, sun, false)
				far.drawSky()
				far.drawLand()
			}
		}
	}
	if home != nil {
		p.drawSky()
		b.air = weight(home.Sky > 0) * art.Smoothstep(home.Sky+1, 0, p.altitude)
	}
	if sun != nil {
		b.drawStar(sun, b.scaleAt(b.distance(sun.Where, sun.State.Pose)/sunDistance), chart)
	}
	if home != nil {
		p.drawLand()
	}
}

func (b *backdrop) nearest(st *stage.Stage, kind game.Kind) (found *stage.Thing) {
	least := math.Inf(1)
	for _, t := range st.Notables() {
		if t.Kind == kind && !t.Where.Gone() && (t.Frame == nil || !t.Frame.Gone()) {
			if d := b.distance(t.Where, t.State.Pose) - t.Size; d < least {
				found, least = t, d
			}
		}
	}
	return found
}

// drawOrbit draws the circle that a frame follows, and the one at which it ends.
func (b *backdrop) drawOrbit(t *stage.Thing, chart float64) {
	circle := func(frame *frames.Frame, radius float64, color render.Color) {
		units := radius * b.zoom
		if opacity := chart * art.Smoothstep(6, 24, units) * b.scene.presence(t); opacity > 0 && units < 1e13 {
			b.pen.Circle(b.place(frame, frames.Pose{}, b.zoom), units, 1.2, color.Fade(opacity))
		}
	}
	if t.Script.Orbit != 0 {
		circle(t.Where, fmath.Len(t.Script.Position), render.RGB(art.Cyan).Fade(0.45))
	}
	if t.Kind == game.KindPlace && t.Size > 0 {
		circle(t.Frame, t.Size, render.RGB(art.Steel).Fade(0.35))
	}
}

func (b *backdrop) drawStar(t *stage.Thing, scale, chart float64) {
	set, pose, opacity := b.scene.art, b.place(t.Where, t.State.Pose, scale), b.scene.presence(t)
	pose.Angle = 0
	// However far it is, it glares; on a map it shrinks to a bright dot.
	glare := 4 + 14*art.Smoothstep(0, sunDistance, fmath.Len(pose.Position))*(1-0.45*chart)
	radius := max(t.Size*scale, glare)
	if !b.view.Sees(b.root, pose, 10*radius) {
		return
	}
	b.pen.Sprite(set.Glow.At(pose, 14*radius, 14*radius, render.RGB(0xff9a5a).Fade(0.65*opacity).Glow()))
	b.pen.Sprite(set.Glow.At(pose, 6*radius, 6*radius, render.RGB(art.Cream).Fade(opacity).Glow()))
	b.pen.Disc(pose, radius, render.RGB(0xfffaea).Fade(opacity))
	b.pane.labels.add(b.view.ToScreen(b.root, pose), (radius+6)*b.unit, t.Name, render.RGB(art.Cream).Fade(opacity*chart))
}
