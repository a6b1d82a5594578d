package main

import (
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/sim"
)

// winningPoints is the score at which the autopilot is done.
const winningPoints = 25

// autopilot plunders the hulk whenever that has gold, and otherwise hunts barrels.
// It only makes controls, as a player does, so it may use any arithmetic.
func autopilot(c *play.Client) (input Controls, done bool, err error) {
	w, me := c.World(), c.Focus()
	boat := ownBoat(me)
	hulk := w.Owner(w.FrameNamed(hulkName))

	course := huntingCourse(boat)
	if hasGold(hulk) {
		southOfHulk := fmath.Rotate(vec{0, -5.5}, -boat.State().Angle)
		course = bearing(boat, hulk).Add(southOfHulk)
	}
	alongside := hasGold(hulk) && course.Len() < 10
	steering := steeredBy(me) != nil

	switch {
	case alongside && steering: // furl the sail, and then leave the helm
		input.Move = vec{0, -1}
		input.Use = riggings.Get(boat).Sail == 0
	case alongside:
		input.Move = wayTo(me, hulk, chestSpot)
	case steering:
		input.Move = vec{-2 * math.Atan2(course[1], course[0]), 1}
	default:
		input.Move = wayTo(me, boat, helmSpot)
		input.Use = sim.Press(boatUnder(me) == boat && standsBy(me, helmSpot))
	}
	input.Fire = sim.Press(barrelAbeam(boat))
	return input, pointsOf(w, me.Name()) >= winningPoints, nil
}

// bearing returns where something lies from a boat, with x ahead and y to port.
func bearing(boat, target *sim.Entity) vec {
	return fmath.Rotate(target.State().From(boat.State().Pose), -boat.State().Angle)
}

// huntingCourse returns the bearing that passes a near barrel at a good range. With none ahead, it leads back to the middle of the sea.
func huntingCourse(boat *sim.Entity) vec {
	const firingRange, far = 7, 999 // m
	home := fmath.Rotate(vec(boat.State().Point()), math.Pi-boat.State().Angle)
	course := home.Add(vec{0.1, 0}).Normalize().Mul(far) // in the very middle, that is straight on
	for barrel := range barrels.All(boat.World()) {
		way := bearing(boat, barrel)
		if way[0] > 3 && way.Len() < course.Len() {
			course = way.Sub(vec{0, math.Copysign(firingRange, way[1])})
		}
	}
	return course
}

func barrelAbeam(boat *sim.Entity) bool {
	for barrel := range barrels.All(boat.World()) {
		if way := bearing(boat, barrel); math.Abs(way[0]) < 0.5 && way.Len() < 20 {
			return true
		}
	}
	return false
}

// wayTo returns the way from a sailor to a spot on any deck, in the screen's axes.
func wayTo(sailor, boat *sim.Entity, spot vec) vec {
	target := frames.ConvertPoint(frames.Local(spot), boat.Frame(), sailor.In())
	way := vec(fmath.Sub(target, sailor.State().Point()))
	return frames.ConvertDirection(way, sailor.In(), sailor.World().Root())
}
