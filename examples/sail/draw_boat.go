package main

import (
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

var (
	wood     = render.RGB(0x553318)
	darkWood = render.RGB(0x3a2414)
)

// boatPainter draws one boat. Its pen is in the boat's own frame, so every place is one on the deck.
type boatPainter struct {
	canvas  *play.Canvas
	pen     render.Pen
	rigging Rigging
	color   render.Color
	heading float64 // rad
	shade   vec     // shadowOffset, in the deck's axes
}

func drawBoat(canvas *play.Canvas, boat *sim.Entity, now float64) {
	// Drawn gives an entity and its components as of the moment that is on the screen.
	_, state := boat.Drawn()
	rigging, _ := riggings.Drawn(boat)
	p := boatPainter{
		canvas:  canvas,
		pen:     canvas.View().In(boat.Frame(), layerDecks),
		rigging: rigging,
		color:   render.RGB(boats.Data(boat).Color),
		heading: state.Angle,
		shade:   fmath.Rotate(shadowOffset, -state.Angle),
	}
	p.drawWake(state.Velocity.Len(), now)
	p.drawHull()
	p.drawCannon()
	p.drawWheel()
	p.drawChest(hasGold(boat))
	p.drawSail()
}

// drawWake draws patches of foam that start at the bow, and spread and fade as they fall astern.
func (p boatPainter) drawWake(speed, now float64) {
	for i := range 60 {
		age := math.Mod(now*0.6+float64(i)*0.381, 1) // from 0 to 1
		spread := 3.6 * math.Sqrt(age) * (1 + 0.25*math.Sin(float64(i*i)))
		if i%2 == 0 {
			spread = -spread
		}
		pose := poseAt(vec{6 - age*(11+speed), spread}, 0)
		p.pen.On(layerWater).Disc(pose, 0.25+0.7*age, foam.Fade((1-age)*min(speed/10, 0.6)))
	}
}

func (p boatPainter) drawHull() {
	var deck frames.Pose
	p.pen.On(layerWater).Polygon(poseAt(p.shade, 0), shadow, hullOutline...)
	rudder := poseAt(vec{-5, 0}, -0.6*p.rigging.Rudder)
	p.pen.Polygon(rudder, wood, vec{0, -0.3}, vec{0, 0.3}, vec{-1.4, 0})

	p.pen.Polygon(deck, render.RGB(0xd0a066), hullOutline...)
	for y := -1.5; y <= 1.5; y += 0.5 { // the seams between planks
		p.pen.Line(deck, 1, render.RGB(0xa57645), vec{-5, y}, vec{6.3 - 1.4*math.Abs(y), y})
	}
	p.pen.Outline(deck, pixels(p.canvas, 0.45), wood, hullOutline...)
	p.pen.Outline(deck, pixels(p.canvas, 0.16), p.color, hullOutline...)
}

func (p boatPainter) drawCannon() {
	for _, side := range []float64{port, starboard} {
		breech, muzzle := vec{0, side * muzzleOffset / 2}, vec{0, side * muzzleOffset}
		p.pen.Line(frames.Pose{}, pixels(p.canvas, 0.5), render.RGB(0x23262b), breech, muzzle)
	}
}

func (p boatPainter) drawWheel() {
	hub := helmSpot.Add(vec{1.2, 0})
	for spoke := range 4 {
		angle := 2*p.rigging.Rudder + math.Pi/4*float64(spoke)
		p.pen.Line(poseAt(hub, angle), pixels(p.canvas, 0.11), wood, vec{-0.75, 0}, vec{0.75, 0})
	}
	p.pen.Circle(poseAt(hub, 0), 0.5, pixels(p.canvas, 0.15), wood)
}

// drawChest uses sprites without a picture, which are plain rectangles.
func (p boatPainter) drawChest(full bool) {
	pose := poseAt(chestSpot, 0)
	p.pen.Sprite(render.Sprite{Pose: pose, Size: vec{0.9, 1.3}, Color: darkWood})
	if full {
		p.pen.Sprite(render.Sprite{Pose: pose, Size: vec{0.6, 1}, Color: render.RGB(puffGold)})
	}
}

// drawSail swings the yard to the wind, and fills the sail as far as it is set.
func (p boatPainter) drawSail() {
	yard := poseAt(vec{1, 0}, -0.6*math.Sin(p.heading))
	belly := 0.6 + 1.9*p.rigging.Sail
	sail := []vec{{0, -3.6}, {0.75 * belly, -2.1}, {belly, 0}, {0.75 * belly, 2.1}, {0, 3.6}}
	stripe := []vec{{0, -0.8}, {0.9 * belly, -0.8}, {belly, 0}, {0.9 * belly, 0.8}, {0, 0.8}}

	p.pen.Polygon(yard.Moved(p.shade), shadow, sail...)
	aloft := p.pen.On(layerAloft)
	aloft.Polygon(yard, render.RGB(0xfffaf0), sail...)
	aloft.Polygon(yard, p.color, stripe...)
	aloft.Line(yard, pixels(p.canvas, 0.2), wood, vec{0, -3.8}, vec{0, 3.8})
}
