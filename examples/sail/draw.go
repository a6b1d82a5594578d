package main

import (
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

// Layers, from the back.
const (
	layerDeeps render.Layer = iota
	layerWater
	layerDecks
	layerPeople
	layerAloft
)

var (
	foam   = render.RGB(0xd8f4ff)
	shadow = render.RGB(0x04182a).Fade(0.3)
	// shadowOffset is where the shadow of something aloft falls.
	shadowOffset = vec{0.45, -0.55}
)

// draw may be called many times in one drawn frame, so it changes nothing: all that moves follows from the time.
// It ranges over All, since Each yields only what this client predicts.
func draw(c *play.Client, canvas *play.Canvas) {
	w, now := c.World(), c.Seconds()
	drawSea(canvas.View(), w.Root(), now)
	for island := range islands.All(w) {
		drawIsland(canvas, island, now)
	}
	for barrel := range barrels.All(w) {
		drawBarrel(canvas, barrel, now)
	}
	for boat := range boats.All(w) {
		drawBoat(canvas, boat, now)
	}
	for sailor := range sailors.All(w) {
		drawSailor(canvas, sailor, sailor != c.Focus())
	}
	for ball := range balls.All(w) {
		pen, pose := canvas.Pen(ball, layerAloft)
		pen.Disc(pose, 0.3, render.RGB(0x14161a))
	}
	for puff := range puffs.Shown(w) {
		drawPuff(canvas.View(), puff)
	}
}

func drawSailor(canvas *play.Canvas, sailor *sim.Entity, named bool) {
	color := render.RGB(sailors.Data(sailor).Color)
	pen, pose := canvas.Pen(sailor, layerPeople)
	pen.Disc(pose, 0.72, shadow)
	pen.Disc(pose, 0.6, render.White())
	pen.Disc(pose, 0.48, color)
	pen.Disc(pose, 0.36, render.RGB(0x1b1410))
	if named {
		in, _ := sailor.Drawn()
		canvas.Label(canvas.View().ToScreen(in, pose), 14, sailor.Name(), color)
	}
}

// drawPuff draws a cloud that spreads and fades with its age.
func drawPuff(view *render.View, puff sim.Firing[uint32]) {
	pen := view.In(puff.In, layerAloft)
	color := render.RGB(puff.Value).Fade(max(0.7-0.8*puff.Age, 0))
	for i := range 12 {
		spread := math.Sqrt(puff.Age * float64(i) / 2)
		drift := fmath.Rotate(vec{spread, 0}, goldenAngle*float64(i))
		pen.Disc(puff.Pose.Moved(drift), 0.35+0.7*puff.Age, color)
	}
}

// pixels returns a length on the screen. A line's width is in pixels, so one that is to grow with the zoom needs this.
func pixels(canvas *play.Canvas, metres float64) float64 {
	return metres * canvas.View().Camera().Zoom
}
