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

const deeps, water, decks, people, aloft render.Layer = 0, 1, 2, 3, 4

var rgb, foam, shadow, sun = render.RGB, render.RGB(0xd8f4ff), render.RGB(0x04182a).Fade(0.3), vec{0.45, -0.55}

func draw(c *play.Client, canvas *play.Canvas) {
	w, view, now := c.World(), canvas.View(), c.Seconds()
	drawSea(view, w.Root(), now)
	for island := range islands.All(w) {
		pen, pose := canvas.Pen(island, water)
		r := *islands.Data(island)
		pen.Ring(pose, render.Ring{Relief: 0.8, Height: func(a, _ float64) float64 { return 0.5*math.Sin(3*a+r) + 0.3*math.Sin(7*a) }, Stops: []render.Stop{
			{Color: rgb(0x3c8a42)}, {Radius: r - 2.2, Color: rgb(0x7cbf54), Follow: 1}, {Radius: r - 2.1, Color: rgb(0xf3e0a6), Follow: 1}, {Radius: r, Color: rgb(0xdcc184), Follow: 0.5},
			{Radius: r + 0.1, Color: rgb(0xeafcff), Follow: 0.5}, {Radius: r + 0.7 + 0.2*math.Sin(now), Color: rgb(0x4fd0cf), Follow: 0.5}, {Radius: r + 9, Follow: 1}}})
		for leaf := range 7 * int(r*r/14) {
			palm := pose.Moved(fmath.Rotate(vec{2.1 * math.Sqrt(0.5+float64(leaf/7)), 0}, 2.4*float64(leaf/7))).Compose(at(vec{}, 0.9*float64(leaf)+0.05*math.Sin(now)))
			pen.Polygon(palm.Moved(sun), shadow, vec{}, vec{0.9, -0.3}, vec{1.7, 0}, vec{0.9, 0.3})
			pen.On(aloft).Polygon(palm, rgb(0x1c5c30+0x1400*uint32(leaf%3)), vec{}, vec{0.9, -0.3}, vec{1.7, 0}, vec{0.9, 0.3})
		}
	}
	for barrel := range barrels.All(w) {
		pen, pose := canvas.Pen(barrel, water)
		pose.Angle = pose.Position[0] + 0.2*math.Sin(now+pose.Position[1])
		pen.Circle(pose, 1.4+0.1*math.Sin(2*now+pose.Position[0]), 2, foam.Fade(0.5))
		pen.Polygon(pose, rgb(0xb5763a), vec{-1, -0.55}, vec{0, -0.8}, vec{1, -0.55}, vec{1, 0.55}, vec{0, 0.8}, vec{-1, 0.55})
		pen.Outline(pose, 0.16*view.Camera().Zoom, rgb(0x3a2414), vec{-1, -0.55}, vec{-0.5, -0.7}, vec{-0.5, 0.7}, vec{0.5, 0.7}, vec{0.5, -0.7}, vec{1, -0.55}, vec{1, 0.55}, vec{0, 0.8}, vec{-1, 0.55})
	}
	for boat := range boats.All(w) {
		drawBoat(canvas, boat, now)
	}
	for sailor := range sailors.All(w) {
		pen, pose := canvas.Pen(sailor, people)
		for i, color := range []render.Color{shadow, rgb(0xffffff), rgb(sailors.Data(sailor).Color), rgb(0x1b1410)} {
			pen.Disc(pose, 0.72-0.12*float64(i), color)
		}
		if in, _ := sailor.Drawn(); sailor != c.Focus() {
			canvas.Label(view.ToScreen(in, pose), 14, sailor.Name(), rgb(sailors.Data(sailor).Color))
		}
	}
	for ball := range balls.All(w) {
		pen, pose := canvas.Pen(ball, aloft)
		pen.Disc(pose, 0.3, rgb(0x14161a))
	}
	for puff := range puffs.Shown(w) {
		for i := range 12 {
			drift := fmath.Rotate(vec{math.Sqrt(puff.Age * float64(i) / 2), 0}, 2.4*float64(i))
			view.In(puff.In, aloft).Disc(puff.Pose.Moved(drift), 0.35+0.7*puff.Age, rgb(puff.Value).Fade(max(0.7-0.8*puff.Age, 0)))
		}
	}
}

// drawSea scatters crests and deeps by their place alone, so that they stay put as the camera moves.
func drawSea(view *render.View, sea *frames.Frame, now float64) {
	low, high := view.Visible(sea)
	for y := 4 * math.Floor(low[1]/4-3); y < high[1]+12 && high[0]-low[0] < 300; y += 4 {
		for x := 6 * math.Floor(low[0]/6-2); x < high[0]+12; x += 6 {
			seed := x*12.9 + y*7.3 + math.Sin(x*y)
			crest := at(vec{x + 2*math.Sin(seed) + 0.6*math.Cos(now+seed), y + 1.5*math.Cos(3*seed)}, 0)
			if math.Sin(5*seed) > 0.97 {
				view.In(sea, deeps).Ring(crest, render.Ring{Stops: []render.Stop{{Color: rgb(0x2a9db5).Fade(0.4)}, {Radius: 11}}})
			}
			view.In(sea, water).Line(crest, 2, foam.Fade(0.2+0.2*math.Sin(now+seed)), vec{-0.8, 0.1}, vec{-0.4, 0}, vec{0, 0.25}, vec{0.4, 0}, vec{0.8, 0.1})
		}
	}
}

func drawBoat(canvas *play.Canvas, boat *sim.Entity, now float64) {
	pen, deck, metre := canvas.View().In(boat.Frame(), decks), frames.Pose{}, canvas.View().Camera().Zoom
	_, state := boat.Drawn()
	rigging, _ := riggings.Drawn(boat)
	speed, color, wood := state.Velocity.Len(), rgb(boats.Data(boat).Color), rgb(0x553318)
	for i := range 60 {
		age, side := math.Mod(now*0.6+float64(i)*0.381, 1), math.Copysign(1+0.25*math.Sin(float64(i*i)), float64(i%2)-0.5)
		pen.On(water).Disc(at(vec{6 - age*(11+speed), side * 3.6 * math.Sqrt(age)}, 0), 0.25+0.7*age, foam.Fade((1-age)*min(speed/10, 0.6)))
	}
	pen.On(water).Polygon(at(fmath.Rotate(sun, -state.Angle), 0), shadow, outline...)
	pen.Polygon(at(vec{-5, 0}, -0.6*rigging.Rudder), wood, vec{0, -0.3}, vec{0, 0.3}, vec{-1.4, 0})
	pen.Polygon(deck, rgb(0xd0a066), outline...)
	for y := -1.5; y <= 1.5; y += 0.5 {
		pen.Line(deck, 1, rgb(0xa57645), vec{-5, y}, vec{6.3 - 1.4*math.Abs(y), y})
	}
	pen.Outline(deck, 0.45*metre, wood, outline...)
	pen.Outline(deck, 0.16*metre, color, outline...)
	pen.Line(at(vec{0, 1.4}, 0), 0.5*metre, rgb(0x23262b), vec{}, vec{0, 1.4})
	pen.Line(at(vec{0, -1.4}, 0), 0.5*metre, rgb(0x23262b), vec{}, vec{0, -1.4})
	for spoke := range 4 {
		pen.Line(at(wheel.Add(vec{1.2, 0}), 2*rigging.Rudder+math.Pi/4*float64(spoke)), 0.11*metre, wood, vec{-0.75, 0}, vec{0.75, 0})
	}
	pen.Circle(at(wheel.Add(vec{1.2, 0}), 0), 0.5, 0.15*metre, wood)
	pen.Sprite(render.Sprite{Pose: at(chest, 0), Size: vec{0.9, 1.3}, Color: rgb(0x3a2414)})
	if rich(boat) {
		pen.Sprite(render.Sprite{Pose: at(chest, 0), Size: vec{0.6, 1}, Color: rgb(0xffd700)})
	}
	yard, belly := at(vec{1, 0}, -0.6*math.Sin(state.Angle)), 0.6+1.9*rigging.Sail
	pen.Polygon(yard.Moved(fmath.Rotate(sun, -state.Angle)), shadow, vec{0, -3.6}, vec{0.75 * belly, -2.1}, vec{belly, 0}, vec{0.75 * belly, 2.1}, vec{0, 3.6})
	pen.On(aloft).Polygon(yard, rgb(0xfffaf0), vec{0, -3.6}, vec{0.75 * belly, -2.1}, vec{belly, 0}, vec{0.75 * belly, 2.1}, vec{0, 3.6})
	pen.On(aloft).Polygon(yard, color, vec{0, -0.8}, vec{0.9 * belly, -0.8}, vec{belly, 0}, vec{0.9 * belly, 0.8}, vec{0, 0.8})
	pen.On(aloft).Line(yard, 0.2*metre, wood, vec{0, -3.8}, vec{0, 3.8})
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
