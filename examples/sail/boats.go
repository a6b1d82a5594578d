package main

import (
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// hulkName is that of the boat that is there to be boarded.
const hulkName = "The hulk"

// Places on a deck. The bow is along x.
var (
	hullOutline = []vec{{-5, -1.7}, {1.5, -2.3}, {4.6, -1.5}, {6.5, 0}, {4.6, 1.5}, {1.5, 2.3}, {-5, 1.7}}
	helmSpot    = vec{-3.6, 0}
	chestSpot   = vec{4.2, 0}
)

// wind is the way that it blows.
var wind = vec{1, 0}

// How a boat handles.
const (
	windSpeed = 3   // m/s more than the beamSpeed with the wind astern, and less with it ahead
	speedRate = 1.2 // 1/s at which it takes up that speed
	turnRate  = 3   // 1/s at which it answers the rudder
)

// Rigging is how a boat is set.
type Rigging struct {
	Sail   float64 // from 0, furled, to 1
	Rudder float64 // from -1 to 1; positive turns to port
}

// buildBoat makes a body that carries a frame. Whoever is on the deck moves with the boat, and no rule has to see to that.
func buildBoat(e *sim.Entity, flag *Flag) sim.Parts {
	riggings.Set(e, Rigging{})
	chests.Set(e, 0)
	hull := physics.Shape{Geometry: physics.Polygon, Points: hullOutline, Category: groupHulls}
	return sim.Parts{
		Name:  flag.Name,
		Body:  &physics.BodyDef{Mass: 4000, Shapes: []physics.Shape{hull}},
		Frame: &frames.FrameDef{Deck: true, Bounds: frames.PolygonBounds(hullOutline...)},
	}
}

// judgeCrossing lets only sailors on to a deck. Balls fly over it.
func judgeCrossing(e *sim.Entity, _, _ *frames.Frame) frames.Verdict {
	if sailors.Data(e) == nil {
		return frames.Veto
	}
	return frames.Allow
}

// sailBoats is predicted, so it must give the same bits on every machine. That is why it uses fmath,
// and why a product that is added to something stands in float64(): Go may otherwise fuse the two.
func sailBoats(w *sim.World) {
	for boat, rigging := range riggings.Each(w) {
		motion := boat.Motion()
		bow := fmath.Rotate(vec{1, 0}, motion.Angle)
		fullSpeed := beamSpeed.Get(w) + float64(windSpeed*fmath.Dot(bow, wind))
		wanted := fmath.Scale(bow, rigging.Sail*fullSpeed)

		shortfall := fmath.Sub(wanted, motion.Velocity)
		motion.Velocity = fmath.AddScaled(motion.Velocity, shortfall, speedRate*w.Delta())
		motion.Spin += float64((rigging.Rudder - motion.Spin) * turnRate * w.Delta())
		boat.SetMotion(motion)
	}
}

// feelBumps fires an effect on a boat that has run into an island or another boat.
func feelBumps(w *sim.World) {
	for _, impact := range w.Impacts() {
		boat, other := w.Of(impact.A.Key()), w.Of(impact.B.Key())
		if boats.Data(boat) == nil {
			boat, other = other, boat
		}
		if boats.Data(boat) != nil && sailors.Data(other) == nil {
			bumps.Fire(boat, impact.Impulse)
		}
	}
}

// freeBerth returns the first place south of the origin that has room for a boat.
func freeBerth(w *sim.World) vec {
	room := vec{7, 3} // on either side
	for berth := (vec{}); ; berth[1] -= 9 {
		low, high := frames.Local(berth.Sub(room)), frames.Local(berth.Add(room))
		if len(w.Root().AppendInBox(nil, low, high, groupHulls|groupFlotsam|groupLand)) == 0 {
			return berth
		}
	}
}

// clearAbandonedBoats removes a boat once its sailor has gone, which is a minute after their player.
func clearAbandonedBoats(w *sim.World) {
	owned := map[sim.ID]bool{}
	for sailor := range sailors.Each(w) {
		owned[sailors.Data(sailor).Boat] = true
	}
	for boat := range boats.Each(w) {
		if !owned[boat.ID()] && boat.Name() != hulkName {
			boat.Despawn()
		}
	}
}
