package main

import (
	"strconv"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/sim"
)

func drawHUD(c *play.Client, hud *play.HUD) {
	hud.Panel(play.Right, 170, func(panel *play.Panel) {
		panel.Title("Score")
		for _, score := range *scores.Get(c.World()) {
			panel.Pair(score.Name, strconv.Itoa(score.Points))
		}
	})
	if me := c.Focus(); me != nil { // it is nil until the sailor has arrived
		drawHint(hud, me)
		markBoats(hud, me)
	}
}

// drawHint says what to do next. A word in braces becomes that action's key.
func drawHint(hud *play.HUD, me *sim.Entity) {
	boat := boatUnder(me)
	switch {
	case boat == nil:
		hud.Hint("Overboard", "Swim to any boat")
	case steeredBy(me) != nil:
		hud.Hint("A hit scores 1, and another boat's chest 5", "{up} {down} set the sail, {left} {right} steer, {fire} fires")
	case standsBy(me, helmSpot):
		hud.Hint("Take the helm", "")
		hud.Prompt(boat.Frame(), frames.Local(helmSpot.Add(vec{0, 1})), "helm", "Helm")
	default:
		hud.Hint("Walk to the wheel, at the stern", "{up} {left} {down} {right} walk")
	}
}

// markBoats points at every boat but the one underfoot.
func markBoats(hud *play.HUD, me *sim.Entity) {
	for boat := range boats.All(me.World()) {
		if boat == boatUnder(me) {
			continue
		}
		in, state := boat.Drawn()
		distance := fmath.Len(frames.ConvertPoint(me.State().Point(), me.In(), boat.Frame()))
		hud.Mark(play.Mark{Name: boat.Name(), In: in, At: state.Point(), Radius: boat.Reach(), Distance: distance})
	}
}
