package game

import (
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/systems"
)

const (
	seatReach = 1.4 // m
	doorReach = 3.0
)

// Verb is what pressing use does.
type Verb uint8

// The verbs.
const (
	Nothing Verb = iota
	TakeSeat
	LeaveSeat
	OpenDoor
	CloseDoor
)

// Use is what pressing use would do now, and to what.
type Use struct {
	Verb Verb
	Ship *Entity
	Door int
}

// Usable returns what a pawn could use.
func (w *World) Usable(e *Entity) Use {
	pawn := w.Pawns.Get(e.Handle)
	if pawn == nil || e.In() == nil {
		return Use{}
	}
	if pawn.Seated {
		return Use{Verb: LeaveSeat, Ship: w.owners[e.In()]}
	}
	var best Use
	nearest := doorReach
	w.eachShip(func(near *Entity, ship *Ship) {
		if near.Frame != e.In() && near.In() != e.In() || best.Verb == TakeSeat {
			return
		}
		at := frames.ConvertPoint(e.Body.State().Point(), e.In(), near.Frame)
		if seat := near.Hull.Seat; seat != nil && near.Frame == e.In() && !near.Station && ship.Pilot == 0 && fmath.Len(fmath.Sub(at, *seat)) < seatReach {
			best = Use{Verb: TakeSeat, Ship: near}
			return
		}
		for i, door := range near.Hull.Doors {
			closest := frames.Local{door.Foot[0], fmath.Clamp(at[1], door.Foot[1]+0.5, door.Foot[1]+door.Height-0.5)}
			if distance := fmath.Len(fmath.Sub(at, closest)); distance < nearest && seesDoor(near, at, closest, i) {
				best, nearest = Use{OpenDoor, near, i}, distance
				if ship.Opening>>i&1 != 0 {
					best.Verb = CloseDoor
				}
			}
		}
	})
	return best
}

// seesDoor reports whether no wall, of this ship or another, is between two points of a ship's frame.
func seesDoor(ship *Entity, from, to frames.Local, door int) bool {
	hit, blocked := ship.Frame.RaycastAcross(from, to, GroupHull)
	return !blocked || hit.Body == ship.Body && hit.Shape == door
}

// Piloted returns the ship that a pawn flies, or nil.
func (w *World) Piloted(e *Entity) *Entity {
	owner := w.owners[e.In()]
	if owner == nil {
		return nil
	}
	if ship := w.Ships.Get(owner.Handle); ship != nil && ship.Pilot == e.ID && owner.Hull.Seat != nil {
		return owner
	}
	return nil
}

// readIntent turns each pawn's input into presses, and a pilot's into its ship's controls.
func (w *World) readIntent(systems.Step) {
	w.eachPawn(func(e *Entity, pawn *Pawn) {
		last := pawn.Input
		pawn.Input = UnpackInput(pawn.Next.Pack())
		pawn.Eager, pawn.WantsTravel = max(pawn.Eager, 1)-1, pawn.Input.Travels != last.Travels
		if pawn.Input.Jumps != last.Jumps {
			pawn.Eager = eagerTicks
		}
		pawn.Seated = w.Piloted(e) != nil
		if pawn.Input.Uses != last.Uses {
			w.use(e, pawn)
		}
		if pawn.Seated {
			w.Ships.Get(w.owners[e.In()].Handle).Controls = pawn.Input.held()
		}
	})
}

func (w *World) use(e *Entity, pawn *Pawn) {
	use := w.Usable(e)
	switch use.Verb {
	case TakeSeat:
		w.Ships.Get(use.Ship.Handle).Pilot, pawn.Seated = e.ID, true
	case LeaveSeat:
		w.Unseat(e)
	case OpenDoor, CloseDoor:
		w.Ships.Get(use.Ship.Handle).Opening ^= 1 << use.Door
	case Nothing:
	}
}

// Unseat takes a pawn out of the pilot's seat, if it is in one. The engines stop.
func (w *World) Unseat(e *Entity) {
	if piloted := w.Piloted(e); piloted != nil {
		ship := w.Ships.Get(piloted.Handle)
		ship.Pilot, ship.Controls, ship.Flying = 0, Input{}, false
		w.Pawns.Get(e.Handle).Seated = false
	}
}
