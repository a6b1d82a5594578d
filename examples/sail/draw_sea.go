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
	crestLine     = []vec{{-0.8, 0.1}, {-0.4, 0}, {0, 0.25}, {0.4, 0}, {0.8, 0.1}}
	leafOutline   = []vec{{0, 0}, {0.9, -0.3}, {1.7, 0}, {0.9, 0.3}}
	leafColors    = []uint32{0x1c5c30, 0x1c7030, 0x1c8430}
	barrelOutline = []vec{{-1, -0.55}, {0, -0.8}, {1, -0.55}, {1, 0.55}, {0, 0.8}, {-1, 0.55}}
	// barrelHoops goes over both hoops and round the edge in one stroke.
	barrelHoops = []vec{{-1, -0.55}, {-0.5, -0.7}, {-0.5, 0.7}, {0.5, 0.7}, {0.5, -0.7}, {1, -0.55}, {1, 0.55}, {0, 0.8}, {-1, 0.55}}
)

// drawSea puts a crest in each cell of a grid that is in view.
func drawSea(view *render.View, sea *frames.Frame, now float64) {
	const (
		cellWidth  = 6.0 // m
		cellHeight = 4.0
		margin     = 12.0  // for what reaches into view from outside
		widestView = 300.0 // past which crests are too small to see, and too many to draw
	)
	low, high := view.Visible(sea)
	if high[0]-low[0] >= widestView {
		return
	}
	left := cellWidth * math.Floor((low[0]-margin)/cellWidth)
	bottom := cellHeight * math.Floor((low[1]-margin)/cellHeight)
	for y := bottom; y < high[1]+margin; y += cellHeight {
		for x := left; x < high[0]+margin; x += cellWidth {
			drawCrest(view.In(sea, layerWater), x, y, now)
		}
	}
}

// drawCrest varies a crest by its cell alone, so that it stays put as the camera moves. A few lie over a shoal.
func drawCrest(pen render.Pen, x, y, now float64) {
	seed := x*12.9 + y*7.3 + math.Sin(x*y)
	sway := 0.6 * math.Cos(now+seed)
	pose := poseAt(vec{x + 2*math.Sin(seed) + sway, y + 1.5*math.Cos(3*seed)}, 0)
	if math.Sin(5*seed) > 0.97 {
		shoal := []render.Stop{{Color: render.RGB(0x2a9db5).Fade(0.4)}, {Radius: 11}}
		pen.On(layerDeeps).Ring(pose, render.Ring{Stops: shoal})
	}
	pen.Line(pose, 2, foam.Fade(0.2+0.2*math.Sin(now+seed)), crestLine...)
}

func drawIsland(canvas *play.Canvas, island *sim.Entity, now float64) {
	radius := *islands.Data(island)
	pen, pose := canvas.Pen(island, layerWater)
	surf := 0.7 + 0.2*math.Sin(now)
	pen.Ring(pose, render.Ring{
		// Height makes the coast uneven, and each stop follows that by its own share.
		Relief: 0.8,
		Height: func(angle, _ float64) float64 { return 0.5*math.Sin(3*angle+radius) + 0.3*math.Sin(7*angle) },
		Stops: []render.Stop{
			{Color: render.RGB(0x3c8a42)}, // grass
			{Radius: radius - 2.2, Color: render.RGB(0x7cbf54), Follow: 1},
			{Radius: radius - 2.1, Color: render.RGB(0xf3e0a6), Follow: 1}, // sand
			{Radius: radius, Color: render.RGB(0xdcc184), Follow: 0.5},
			{Radius: radius + 0.1, Color: render.RGB(0xeafcff), Follow: 0.5}, // surf
			{Radius: radius + surf, Color: render.RGB(0x4fd0cf), Follow: 0.5},
			{Radius: radius + 9, Follow: 1}, // shallows, fading to nothing
		},
	})
	palms := int(radius * radius / 14) // one for each 44 m²
	for palm := range palms {
		trunk := fmath.Rotate(vec{2.1 * math.Sqrt(0.5+float64(palm)), 0}, goldenAngle*float64(palm))
		drawPalm(pen, pose.Moved(trunk), palm, now)
	}
}

func drawPalm(pen render.Pen, trunk frames.Pose, number int, now float64) {
	const leaves = 7
	sway := 0.05 * math.Sin(now)
	for leaf := number * leaves; leaf < (number+1)*leaves; leaf++ {
		pose := trunk.Compose(frames.Pose{Angle: 0.9*float64(leaf) + sway})
		pen.Polygon(pose.Moved(shadowOffset), shadow, leafOutline...)
		pen.On(layerAloft).Polygon(pose, render.RGB(leafColors[leaf%len(leafColors)]), leafOutline...)
	}
}

// drawBarrel has each bob in its own time, which it takes from its place.
func drawBarrel(canvas *play.Canvas, barrel *sim.Entity, now float64) {
	pen, pose := canvas.Pen(barrel, layerWater)
	x, y := pose.Position[0], pose.Position[1]
	pose.Angle = x + 0.2*math.Sin(now+y)
	pen.Circle(pose, 1.4+0.1*math.Sin(2*now+x), 2, foam.Fade(0.5))
	pen.Polygon(pose, render.RGB(0xb5763a), barrelOutline...)
	pen.Outline(pose, pixels(canvas, 0.16), darkWood, barrelHoops...)
}
