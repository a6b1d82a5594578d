package main

import (
	"math"
	"strconv"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

const (
	water render.Layer = iota
	decks
	people
	aloft
)

var rgb = render.RGB

func draw(c *play.Client, canvas *play.Canvas) {
	w, view, now := c.World(), canvas.View(), c.Seconds()
	low, high := view.Visible(w.Root())
	for y := 4 * math.Floor(low[1]/4-1); y < high[1]+4 && high[0]-low[0] < 300; y += 4 {
		for x := 6 * math.Floor(low[0]/6-1); x < high[0]+6; x += 6 {
			seed := x*12.9 + y*7.3 + math.Sin(x*y)
			crest := at(vec{x + 2*math.Sin(seed) + 0.6*math.Cos(now+seed), y + 1.5*math.Cos(3*seed)}, 0)
			view.In(w.Root(), water).Line(crest, 2, rgb(0x9fdcf0).Fade(0.25+0.25*math.Sin(now+seed)), vec{-0.8, 0.1}, vec{-0.4, 0}, vec{0, 0.25}, vec{0.4, 0}, vec{0.8, 0.1})
		}
	}
	for island := range islands.All(w) {
		pen, pose := canvas.Pen(island, water)
		r := *islands.Data(island)
		pen.Ring(pose, render.Ring{Relief: 0.8, Height: func(a, _ float64) float64 { return 0.5*math.Sin(3*a+r) + 0.3*math.Sin(7*a) }, Stops: []render.Stop{
			{Color: rgb(0x2f7a3d)}, {Radius: r - 2.2, Color: rgb(0x6fb44e), Follow: 1}, {Radius: r - 2.1, Color: rgb(0xf3e0a6), Follow: 1}, {Radius: r, Color: rgb(0xdcc184), Follow: 0.5},
			{Radius: r + 0.1, Color: rgb(0xeafcff), Follow: 0.5}, {Radius: r + 0.7 + 0.2*math.Sin(now), Color: rgb(0x4fc4cc), Follow: 0.5}, {Radius: r + 6, Follow: 1}}})
		for leaf := range 7 * int(r/2) {
			palm := pose.Moved(fmath.Rotate(vec{1.5 * math.Sqrt(float64(1+leaf/7*3)), 0}, 2.4*float64(leaf/7)))
			pen.Polygon(palm.Compose(at(vec{}, 0.9*float64(leaf))), rgb(0x1c5c30+0x1000*uint32(leaf%3)), vec{}, vec{0.9, -0.3}, vec{1.7, 0}, vec{0.9, 0.3})
		}
	}
	for barrel := range barrels.All(w) {
		pen, pose := canvas.Pen(barrel, water)
		pen.Circle(pose, 1.2+0.1*math.Sin(2*now+pose.Position[0]), 2, rgb(0xd8f4ff).Fade(0.5))
		for i, color := range []uint32{0x3a2414, 0xb5763a, 0xd6402c, 0xfff3dc} {
			pen.Disc(pose, 0.95-0.18*float64(i), rgb(color))
		}
	}
	for boat := range boats.All(w) {
		drawBoat(canvas, boat)
	}
	for sailor := range sailors.All(w) {
		pen, pose := canvas.Pen(sailor, people)
		pen.Disc(pose, 0.56, rgb(0x1b1410))
		pen.Disc(pose, 0.48, rgb(sailors.Data(sailor).Color))
		pen.Disc(pose, 0.25, rgb(0xffdcb8))
		if in, _ := sailor.Drawn(); sailor != c.Focus() {
			canvas.Label(view.ToScreen(in, pose), 14, sailor.Name(), rgb(sailors.Data(sailor).Color))
		}
	}
	for ball := range balls.All(w) {
		pen, pose := canvas.Pen(ball, aloft)
		pen.Disc(pose, 0.3, rgb(0x14161a))
	}
	for puff := range puffs.Shown(w) {
		for i := range 7 {
			view.In(puff.In, aloft).Disc(puff.Pose.Moved(fmath.Rotate(vec{1.6 * math.Sqrt(puff.Age), 0}, 0.9*float64(i))), 0.3+0.6*puff.Age, rgb(puff.Value).Fade(max(0.7-puff.Age, 0)))
		}
	}
}

func drawBoat(canvas *play.Canvas, boat *sim.Entity) {
	pen, deck := canvas.View().In(boat.Frame(), decks), frames.Pose{}
	_, state := boat.Drawn()
	rigging, _ := riggings.Drawn(boat)
	box := func(centre, size vec, color uint32) {
		pen.Sprite(render.Sprite{Pose: at(centre, 0), Size: size, Color: rgb(color)})
	}
	speed, color := state.Velocity.Len(), rgb(boats.Data(boat).Color)
	for _, side := range []float64{-1, 1} {
		pen.On(water).Polygon(deck, rgb(0xd8f4ff).Fade(speed/30), vec{6.8, 0}, vec{2, 2.7 * side}, vec{-5 - speed, 3.4 * side}, vec{-5, 0.6 * side})
	}
	pen.Polygon(deck, rgb(0xc4935a), outline...)
	for y := -1.5; y <= 1.5; y += 0.5 {
		pen.Line(deck, 1, rgb(0x96683a), vec{-5, y}, vec{6.3 - 1.4*math.Abs(y), y})
	}
	pen.Outline(deck, 0.35*canvas.View().Camera().Zoom, rgb(0x553318), outline...)
	box(vec{0, 2.1}, vec{0.5, 1.4}, 0x23262b)
	box(vec{0, -2.1}, vec{0.5, 1.4}, 0x23262b)
	box(wheel.Add(vec{0.8, 0}), vec{0.25, 1.4}, 0x553318)
	pen.Polygon(at(vec{-5, 0}, -0.6*rigging.Rudder), rgb(0x553318), vec{0, -0.2}, vec{0, 0.2}, vec{-1.2, 0})
	box(chest, vec{0.9, 1.3}, 0x3a2414)
	if full, _ := chests.Drawn(boat); full {
		box(chest, vec{0.6, 1}, 0xffd700)
	}
	yard, belly := at(vec{1.3, 0}, -0.6*math.Sin(state.Angle)), 0.3+1.3*rigging.Sail
	pen.On(aloft).Polygon(yard, rgb(0xfffaf0), vec{0, -3.2}, vec{0.75 * belly, -1.9}, vec{belly, 0}, vec{0.75 * belly, 1.9}, vec{0, 3.2})
	pen.On(aloft).Polygon(yard, color, vec{0, -0.8}, vec{0.9 * belly, -0.8}, vec{belly, 0}, vec{0.9 * belly, 0.8}, vec{0, 0.8})
	pen.On(aloft).Line(yard, 3, rgb(0x553318), vec{0, -3.4}, vec{0, 3.4})
}

func hud(c *play.Client, h *play.HUD) {
	h.Panel(play.Right, 170, func(p *play.Panel) {
		p.Title("Score")
		for _, score := range *scores.Get(c.World()) {
			p.Pair(score.Name, strconv.Itoa(score.Points))
		}
	})
	me := c.Focus()
	if me == nil {
		return
	}
	if boat := c.World().Owner(me.In()); boat == nil {
		h.Hint("Overboard", "Swim to any boat")
	} else if steered(me) != nil {
		h.Hint("A hit scores 1, and another boat's chest 5", "{up} {down} set the sail, {left} {right} steer, {fire} fires")
	} else {
		h.Hint("Walk to the stern to take the helm", "")
		h.Prompt(boat.Frame(), frames.Local(wheel.Add(vec{0, 1})), "helm", "Helm")
	}
	for boat := range boats.All(c.World()) {
		if in, state := boat.Drawn(); boat.Frame() != me.In() {
			distance := fmath.Len(frames.ConvertPoint(me.State().Point(), me.In(), boat.Frame()))
			h.Mark(play.Mark{Name: boat.Name(), In: in, At: state.Point(), Radius: boat.Reach(), Distance: distance})
		}
	}
}
