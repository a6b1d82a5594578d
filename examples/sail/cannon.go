package main

import (
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

const (
	reloadTicks  = 70
	flightTicks  = 50
	muzzleOffset = 2.8 // m from the keel
)

// The sides of a boat, along its y axis.
const (
	port      = 1
	starboard = -1
)

// buildBall makes a body that collides with nothing. The rule landShots finds what it hits.
func buildBall(e *sim.Entity, _ *Flag) sim.Parts {
	fuses.Set(e, flightTicks)
	return sim.Parts{Body: roundBody(physics.Dynamic, 0.25, groupShot, everyGroup)}
}

// workCannon reloads, and fires both cannon of the boat that a sailor is on.
func workCannon(sailor *sim.Entity, wantsToFire bool) {
	reloading := fuses.Get(sailor)
	*reloading = max(*reloading-1, 0)
	boat := boatUnder(sailor)
	if wantsToFire && boat != nil && *reloading == 0 {
		*reloading = reloadTicks
		fire(sailor, boat, port)
		fire(sailor, boat, starboard)
		broadsides.Fire(sailor, "")
	}
}

// fire uses SpawnBy, so the ball is on its player's screen in the tick of the key.
func fire(sailor, boat *sim.Entity, side float64) {
	speed := muzzleSpeed.Get(sailor.World())
	onDeck := frames.State{Pose: poseAt(vec{0, muzzleOffset * side}, 0), Velocity: vec{0, speed * side}}
	// Converting it adds the boat's own speed and turning.
	overSea := frames.Convert(onDeck, boat.Frame(), boat.In())
	ball, err := balls.SpawnBy(sailor, Flag{Name: sailor.Name(), Boat: boat.ID()}, sim.Place{State: overSea})
	if err != nil {
		return // a misfire, and the server will say if it disagrees
	}
	puffs.Fire(ball, puffSmoke)
}

// landShots ends each ball that has hit something, or flown its time.
func landShots(w *sim.World) {
	for ball := range balls.Each(w) {
		flight := fuses.Get(ball)
		*flight--
		if strike(ball) {
			puffs.Fire(ball, puffHit)
			ball.Despawn()
		} else if *flight <= 0 {
			puffs.Fire(ball, puffSplash)
			ball.Despawn()
		}
	}
}

// strike reports whether a ball is over a barrel or another boat. A client shows the hit at once, but the server decides what comes of it.
func strike(ball *sim.Entity) (hit bool) {
	w, flag := ball.World(), balls.Data(ball)
	for _, body := range w.Root().AppendAtPoint(nil, ball.State().Point(), groupHulls|groupFlotsam) {
		target := w.Of(body.Key())
		if target.ID() == flag.Boat {
			continue
		}
		hit = true
		if !w.Server() {
			continue
		}
		award(w, flag.Name, hitPoints)
		scoredAHit.Reach(ball)
		if barrels.Data(target) != nil {
			sinkings.Fire(ball, "")
			replaceBarrel(target)
		} else {
			hits.Fire(ball, target.Name())
		}
	}
	return hit
}
