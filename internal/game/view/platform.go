package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

func init() { drawAs(rules.PlatformKind, (*pane).drawPlatform) }

type platformLook struct {
	size  mgl64.Vec2
	moves bool
}

func (p *pane) drawPlatform(t *thing, platform *rules.Platform) {
	pen, from := p.view.In(t.in, layerDoors), platform.Script.Position
	for _, to := range platform.Script.Path.Points { // its rail
		pen.Line(poseAt(from, 0), 0.22*p.zoom, render.RGB(art.Ink).Fade(0.8*t.opacity), mgl64.Vec2{}, to.Sub(from))
		pen.Line(poseAt(from, 0), 0.1*p.zoom, render.RGB(art.Steel).Fade(t.opacity), mgl64.Vec2{}, to.Sub(from))
		from = to
	}
	p.drawSlab(t, platformLook{platform.Size, len(platform.Script.Path.Points) > 0}, render.White().Fade(t.opacity))
	if platform.Belt != 0 && p.zoom > 4 {
		p.drawBelt(t, platform)
	}
}

// drawBelt runs chevrons along a conveyor, at its speed.
func (p *pane) drawBelt(t *thing, platform *rules.Platform) {
	const gap = 0.8 // m
	half, pen := platform.Size.Mul(0.5), p.view.In(t.in, layerProps)
	tall := min(half[1], 0.2)
	band, tip := boxCorners(mgl64.Vec2{-half[0], half[1] - 2*tall}, half), math.Copysign(0.1, platform.Belt)
	pen.Polygon(t.state.Pose, render.RGB(art.Ink).Fade(t.opacity), band[:]...)
	for x := math.Mod(platform.Belt*p.scene.client.Seconds(), gap) - half[0]; x < half[0]-0.12; x += gap {
		if y := half[1] - tall; x > 0.12-half[0] {
			pen.Line(t.state.Pose, 0.07*p.zoom, render.RGB(art.Amber).Fade(t.opacity), mgl64.Vec2{x - tip, y + 0.6*tall}, mgl64.Vec2{x + tip, y}, mgl64.Vec2{x - tip, y - 0.6*tall})
		}
	}
}

func (p *pane) drawSlab(t *thing, look platformLook, tint render.Color) {
	mesh := p.scene.platforms[look]
	if mesh == nil {
		mesh = look.build(p.scene.art)
		p.scene.platforms[look] = mesh
	}
	half, pen := look.size.Mul(0.5), p.view.In(t.in, layerProps)
	corners := boxCorners(half.Mul(-1), half)
	pen.Mesh(t.state.Pose, mesh, tint)
	pen.Outline(t.state.Pose, 0.06*p.zoom, render.RGB(art.Ink).Fade(t.opacity), corners[:]...)
}

// build plates a box. One that moves has a warning's stripes along it.
func (l platformLook) build(set *art.Set) *render.Mesh {
	const maxPlates = 32 // a side
	var b builder
	picture := &set.Plating
	half := l.size.Mul(0.5)
	turn := 0.0
	if l.moves && min(half[0], half[1]) < 0.5 {
		picture = &set.Door
		if half[0] > half[1] {
			half, turn = mgl64.Vec2{half[1], half[0]}, math.Pi/2
		}
	}
	var count [2]float64
	for i := range count {
		count[i] = fmath.Clamp(math.Round(2*half[i]/picture.Size()[i]), 1, maxPlates)
	}
	if picture == &set.Door {
		count[0] = 1
	}
	step := mgl64.Vec2{2 * half[0] / count[0], 2 * half[1] / count[1]}
	shown := picture.High
	if picture != &set.Door { // a thin box shows part of a plate, and not a squashed one
		shown = mgl64.Vec2{min(picture.High[0], picture.Low[0]+step[0]), min(picture.High[1], picture.Low[1]+step[1])}
	}
	for i := range int(count[0] * count[1]) {
		low := mgl64.Vec2{float64(i%int(count[0])) * step[0], float64(i/int(count[0])) * step[1]}.Sub(half)
		var corners [4]render.Vertex
		for k, at := range boxCorners(low, low.Add(step)) {
			corners[k] = corner(picture, fmath.Rotate(at, turn), boxCorners(picture.Low, shown)[k], render.RGB(0xd8dcec))
		}
		b.polygon(picture, corners[:]...)
	}
	if picture != &set.Door && half[0] > half[1] {
		for i := range int(min(math.Ceil(2*half[0]), 1024)) {
			width, up := 2*half[0]/min(math.Ceil(2*half[0]), 1024), mgl64.Vec2{0, 1}
			from := mgl64.Vec2{float64(i)*width - half[0], half[1]}
			b.strip(&set.Deck, section{from, up, 0}, section{from.Add(mgl64.Vec2{width, 0}), up, 1}, max(set.Deck.Low[1], -2*half[1]), 0, render.White())
		}
	}
	return b.mesh()
}

func (p *pane) drawButtons() {
	w, set := p.scene.client.World(), p.scene.art
	for i := range rules.Brief.Get(w).Buttons {
		button := &rules.Brief.Get(w).Buttons[i]
		in, foot := button.Place(w, (*sim.Entity).Drawn)
		if in == nil || in.Gone() || p.zoom < 2 || !p.view.Sees(in, foot, 2) {
			continue
		}
		pen := p.view.In(in, layerDoors)
		lamp := beside(foot, mgl64.Vec2{0, rules.ButtonHeight}, 0)
		color := render.RGB(art.Coral)
		if button.Lit(w) {
			color = render.RGB(art.Mint)
		}
		pen.Sprite(set.Button.At(foot, 1, 1, render.White()))
		pen.Sprite(set.Dot.At(lamp, 0.36, 0.36, color))
		pen.Sprite(set.Glow.At(lamp, 1.4, 1.4, color.Fade(0.5).Glow()))
	}
}

// drawGoal outlines the zone that the open goal is at.
func (p *pane) drawGoal() {
	goal := p.scene.advice.For
	if goal == nil || goal.At.Whole || p.canvas.Bare() {
		return
	}
	zone, in := &goal.At, goal.At.Frame(p.scene.client.World())
	if in == nil {
		return
	}
	pen, color := p.view.In(in, layerDoors), render.RGB(art.Amber).Fade(0.75+0.2*math.Sin(3*p.scene.now))
	switch goal.Do {
	case scenario.CutAway, scenario.Patch:
		p.drawSpots(goal, in)
		return
	case scenario.DigOut, scenario.FillIn:
		pen = pen.On(layerProps) // over the ground
	default:
	}
	if zone.Radius > 0 {
		pen.Circle(zone.Pose, zone.Radius, 2, color)
		return
	}
	corners := boxCorners(zone.Half.Mul(-1), zone.Half)
	pen.Polygon(zone.Pose, color.Fade(0.12), corners[:]...)
	pen.Outline(zone.Pose, 2, color, corners[:]...)
}
