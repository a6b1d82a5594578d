package main

import (
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

const (
	armsReach = 1.2 // m
	helmPull  = 8   // 1/s at which whoever steers is drawn to the helm
)

// playerColors are handed out in turn.
var playerColors = []uint32{0xe4572e, 0xf3c623, 0x9d6bdc, 0x49c46b, 0xff8fc0}

// buildSailor makes a body that collides only with other sailors.
func buildSailor(e *sim.Entity, flag *Flag) sim.Parts {
	fuses.Set(e, 0)
	return sim.Parts{Name: flag.Name, Body: roundBody(physics.Dynamic, 0.4, groupCrew, everyGroup&^groupCrew)}
}

// join gives a new player a boat, and a sailor on its deck.
func join(p *sim.Player) error {
	w := p.World()
	color := playerColors[len(*scores.Get(w))%len(playerColors)]
	boat, err := boats.Spawn(w, Flag{Name: p.Name() + "'s boat", Color: color}, atSea(freeBerth(w)))
	if err != nil {
		return err
	}
	sailor, err := sailors.Spawn(w, Flag{Name: p.Name(), Color: color, Boat: boat.ID()}, sim.Place{In: boat.Frame()})
	if err != nil {
		return err
	}
	award(w, p.Name(), 0) // to have a line on the board
	return p.Control(sailor)
}

// leave furls the sail of a player whose sailor and boat now wait for them.
func leave(p *sim.Player) {
	riggings.Set(ownBoat(p.Entity()), Rigging{})
}

// moveCrew does what each player asks. A client runs it too, ahead of the server, so a key acts at once.
func moveCrew(w *sim.World) {
	for boat := range boats.Each(w) {
		releaseHelm(boat)
	}
	for sailor := range sailors.Each(w) {
		input := controls.Of(sailor)
		if input.Use {
			useHelm(sailor)
		}
		if boat := steeredBy(sailor); boat != nil {
			steer(sailor, boat, input.Move)
		} else {
			walk(sailor, input.Move)
		}
		workCannon(sailor, bool(input.Fire))
	}
}

// releaseHelm centres the rudder of a boat that nobody aboard is steering.
func releaseHelm(boat *sim.Entity) {
	driver := boat.World().Entity(boat.Driver())
	if driver == nil || steeredBy(driver) != boat {
		boat.SetDriver(nil)
		riggings.Get(boat).Rudder = 0
	}
}

// useHelm has a sailor leave the helm, or take one that is free and within reach.
func useHelm(sailor *sim.Entity) {
	boat := boatUnder(sailor)
	switch {
	case boat == nil:
	case boat.Driver() == sailor.ID():
		boat.SetDriver(nil)
	case boat.Driver() == 0 && standsBy(sailor, helmSpot):
		boat.SetDriver(sailor)
		tookTheHelm.Reach(sailor)
	}
}

// steer clamps what it reads, since a client can send any numbers.
func steer(sailor, boat *sim.Entity, move vec) {
	rigging := riggings.Get(boat)
	hoisted := float64(move[1] * sailor.World().Delta()) // the whole sail takes a second
	rigging.Sail = fmath.Clamp(rigging.Sail+hoisted, 0, 1)
	rigging.Rudder = fmath.Clamp(-move[0], -1, 1)

	toHelm := fmath.Sub(helmSpot, sailor.State().Point())
	setVelocity(sailor, fmath.Scale(toHelm, helmPull))
}

// walk turns the keys' direction into the deck's axes, so that up is up on the screen however the boat lies.
func walk(sailor *sim.Entity, move vec) {
	way := frames.ConvertDirection(fmath.Limit(move, 1), sailor.World().Root(), sailor.In())
	setVelocity(sailor, fmath.Scale(way, walkSpeed.Get(sailor.World())))
}

func setVelocity(e *sim.Entity, velocity vec) {
	motion := e.Motion()
	motion.Velocity = velocity
	e.SetMotion(motion)
}

// ownBoat returns the boat that a sailor was given.
func ownBoat(sailor *sim.Entity) *sim.Entity {
	return sailor.World().Entity(sailors.Data(sailor).Boat)
}

// boatUnder returns the boat whose deck a sailor is on, or nil for one in the water.
func boatUnder(sailor *sim.Entity) *sim.Entity {
	return sailor.World().Owner(sailor.In())
}

// steeredBy returns the boat whose helm a sailor has, or nil.
func steeredBy(sailor *sim.Entity) *sim.Entity {
	if boat := boatUnder(sailor); boat != nil && boat.Driver() == sailor.ID() {
		return boat
	}
	return nil
}

// standsBy reports whether a sailor is on a deck, and can reach a spot on it.
func standsBy(sailor *sim.Entity, spot vec) bool {
	distance := fmath.Len(fmath.Sub(spot, sailor.State().Point()))
	return boatUnder(sailor) != nil && distance <= armsReach
}
