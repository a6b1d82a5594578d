package rules

import (
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/sim"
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
	PressButton
	Unclip
	Undock
)

// Use is what pressing use would do now, and to what.
type Use struct {
	Verb   Verb
	Ship   *sim.Entity
	Door   int
	Button *Button
}

// Usable returns what a pawn could use.
func Usable(e *sim.Entity) Use {
	pawn := Pawns.Get(e)
	if pawn == nil || e.In() == nil {
		return Use{}
	}
	w := e.World()
	aboard := w.Owner(e.In())
	if pawn.Seated {
		return Use{Verb: LeaveSeat, Ship: aboard}
	}
	if button := buttonNear(e); button != nil && button.Tether > 0 && Tethered(e) {
		return Use{Verb: Unclip}
	} else if button != nil {
		return Use{Verb: PressButton, Button: button}
	}
	best, nearest := Use{}, doorReach
	if Tethered(e) {
		best.Verb = Unclip
	}
	if design := ShipKind.Data(aboard); design != nil && aboard.Simulated() {
		seat := HullOf(aboard).Seat
		if seat != nil && design.Station == nil && aboard.Driver() == 0 && fmath.Len(fmath.Sub(e.State().Point(), *seat)) < seatReach {
			return Use{Verb: TakeSeat, Ship: aboard}
		}
		best, nearest = nearerDoor(e, aboard, best, nearest)
	}
	for ship := range shipsIn(w, e.In()) {
		if ship.Simulated() && fmath.Len(ship.State().From(e.State().Pose)) < ship.Reach()+doorReach {
			best, nearest = nearerDoor(e, ship, best, nearest)
		}
	}
	return best
}

// nearerDoor returns the use of a ship's nearest door that a pawn can see, if that is nearer than the best so far.
func nearerDoor(pawn, ship *sim.Entity, best Use, nearest float64) (Use, float64) {
	at := frames.Convert(pawn.State(), pawn.In(), ship.Frame()).Point()
	for i, door := range HullOf(ship).Doors {
		closest := frames.Local{door.Foot[0], fmath.Clamp(at[1], door.Foot[1]+0.5, door.Foot[1]+door.Height-0.5)}
		if distance := fmath.Len(fmath.Sub(at, closest)); distance < nearest && seesDoor(ship, at, closest, i) {
			best, nearest = Use{Verb: OpenDoor, Ship: ship, Door: i}, distance
			if Ships.Get(ship).Opening>>i&1 != 0 {
				best.Verb = CloseDoor
			}
			if DockedAt(ship, door) != nil {
				best.Verb = Undock
			}
		}
	}
	return best, nearest
}

// seesDoor reports whether no wall, of this ship or another, is between two points of a ship's frame.
func seesDoor(ship *sim.Entity, from, to frames.Local, door int) bool {
	hit, blocked := ship.Frame().RaycastAcross(from, to, GroupHull)
	return !blocked || hit.Body == ship.Body() && hit.Shape == door
}

// Piloted returns the ship that a pawn flies, or nil.
func Piloted(e *sim.Entity) *sim.Entity {
	if e == nil {
		return nil
	}
	owner := e.World().Owner(e.In())
	if ship := Ships.Get(owner); ship != nil && ship.Pilot == e.ID() && HullOf(owner).Seat != nil {
		return owner
	}
	return nil
}

// readIntent turns each pawn's input into presses, and a pilot's into its ship's controls.
func readIntent(w *sim.World) {
	for e, pawn := range Pawns.Each(w) {
		input := Controls.Of(e)
		pawn.Held, pawn.Eager = input.Held, max(pawn.Eager, 1)-1
		if input.Jump {
			pawn.Eager = eagerTicks
		}
		pawn.Seated = Piloted(e) != nil
		if input.Use {
			use(e, pawn)
		}
		if ship := Piloted(e); ship != nil {
			Ships.Get(ship).Controls = input.Held
			if input.Jump {
				castOff(ship)
			}
		}
	}
}

func use(e *sim.Entity, pawn *Pawn) {
	switch use := Usable(e); use.Verb {
	case TakeSeat:
		Ships.Get(use.Ship).Pilot, pawn.Seated = e.ID(), true
		use.Ship.SetDriver(e)
		sittings.Fire(e, use.Ship.Name())
	case LeaveSeat:
		Unseat(e)
	case OpenDoor, CloseDoor:
		Ships.Get(use.Ship).Opening ^= 1 << use.Door
	case PressButton:
		use.Button.press(e)
	case Unclip:
		e.Unjoin(tetherKey)
	case Undock:
		undock(use.Ship, DockedAt(use.Ship, HullOf(use.Ship).Doors[use.Door]))
	case Nothing:
	}
}

// leaveHelm is for a pawn whose player has gone. It stays in its seat, so that a hovering
// ship holds for those aboard, but any of them can take the seat over.
func leaveHelm(e *sim.Entity) {
	if piloted := Piloted(e); piloted != nil {
		Ships.Get(piloted).Controls = Held{}
		piloted.SetDriver(nil)
	}
}

// retakeHelm is for a pawn whose player is back.
func retakeHelm(e *sim.Entity) {
	if piloted := Piloted(e); piloted != nil {
		piloted.SetDriver(e)
	}
}

// Unseat takes a pawn out of the pilot's seat, if it is in one. The engines stop.
func Unseat(e *sim.Entity) {
	if piloted := Piloted(e); piloted != nil {
		ship := Ships.Get(piloted)
		ship.Pilot = 0
		ship.Controls = Held{}
		ship.Flying = false
		piloted.SetDriver(nil)
		Pawns.Get(e).Seated = false
	}
}
