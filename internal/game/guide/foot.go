package guide

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/autopilot"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/sim"
)

func (g *Guide) goToArea(area *rules.Area) Advice {
	mark, found := g.markArea(area)
	if !found {
		return Advice{Now: "It is out of sight"}
	}
	return g.goTo(mark, area.Frame(g.world))
}

// goTo leads a pawn to a mark, out of the ship that it is in and into the one whose frame it must reach.
func (g *Guide) goTo(mark Mark, into *frames.Frame) Advice {
	here := frameOf(g.pawn)
	aboard, bound := g.world.Owner(here), g.world.Owner(into)
	switch {
	case g.seated() && mark.Distance > 300 && g.goal.At.Name != "" && g.ship == aboard:
		return g.cruise(&g.goal.At)
	case g.seated():
		return Advice{Now: "Press {use} to stand up"}
	case rules.ShipKind.Data(aboard) != nil && !here.Contains(into) && mark.Distance > 300 && flyable(aboard) && g.ship == aboard:
		return titled("Take the pilot's seat", g.sit())
	case rules.ShipKind.Data(aboard) != nil && !here.Contains(into):
		return g.leave(aboard, frames.ConvertShown(frames.Pose{Position: mark.At}, mark.In, here).Point())
	case rules.ShipKind.Data(bound) != nil && here != into && present(bound):
		return g.board(bound)
	}
	return Advice{Now: g.approach(mark), Marks: []Mark{mark}}
}

// approach says how to walk or jet the rest of the way to a mark.
func (g *Guide) approach(mark Mark) string {
	pawn := stateIn(g.pawn, mark.In)
	way := fmath.Rotate(frames.Pose{Position: mark.At}.From(pawn.Pose), -pawn.Angle)
	in, own := g.pawn.Drawn()
	switch {
	case fmath.Len(rules.Weight(g.world, in, own.Point())) < 0.5:
		wanted := fmath.Limit(way.Mul(0.5), max(4, min(mark.Distance/10, 25)))
		return g.thrust(wanted.Sub(fmath.Rotate(pawn.Velocity, -pawn.Angle)), 1, 10, "Drift")
	case way[1] > 2 && math.Abs(way[0]) < 2:
		return "It is higher up: fly with {up}"
	case way[1] < -2 && math.Abs(way[0]) < 2 && rules.Pawns.Get(g.pawn).Grounded:
		return "It is lower down: find a gap in the floor"
	case math.Abs(way[0]) < 4:
		return "Tap " + pick(way[0], "{left}", "{right}") + g.jumpHint() + " to step up to it"
	}
	return walk(way[0]) + g.jumpHint()
}

// doorway is the door by which to board or leave a ship.
type doorway struct {
	middle  mgl64.Vec2
	outward float64 // the sign of x that leads out
	open    bool
}

// doorOf returns a ship's port that is nearest to a point of its frame, or without one its outermost door.
func doorOf(ship *sim.Entity, near frames.Local) (door doorway, found bool) {
	least := math.Inf(1)
	for i, d := range rules.HullOf(ship).Doors {
		cost := 1e9 - math.Abs(d.Foot[0])
		if d.Outward != 0 {
			cost = min(fmath.Len(fmath.Sub(near, d.Foot)), 1e8)
		}
		if cost < least {
			middle := mgl64.Vec2{d.Foot[0], d.Foot[1] + d.Height/2}
			door = doorway{middle, cmp.Or(d.Outward, math.Copysign(1, d.Foot[0])), rules.Ships.Get(ship).Opening>>i&1 != 0}
			found, least = true, cost
		}
	}
	return door, found
}

func (g *Guide) canUse(verb rules.Verb) bool { return rules.Usable(g.pawn).Verb == verb }

func walk(towards float64) string {
	return pick(towards, "Walk left with {left}", "Walk right with {right}")
}

func (g *Guide) board(ship *sim.Entity) (advice Advice) {
	door, found := doorOf(ship, stateIn(g.pawn, ship.Frame()).Point())
	if !found {
		return advice
	}
	pawn := stateIn(g.pawn, ship.Frame())
	mark := g.markSpot("Door", ship.Frame(), door.middle)
	whole := g.markEntity(ship)
	whole.Goal = true
	advice.Marks = []Mark{whole}
	if mark.Distance < 3*ship.Reach() {
		advice.Marks[0] = mark
	}
	way := door.middle.Sub(mgl64.Vec2(pawn.Point()))
	across := fmath.Rotate(way, -pawn.Angle)[0]
	in, state := ship.Drawn()
	landed := state.Velocity.Len() < 1 && !rules.Ships.Get(ship).Flying && fmath.Len(rules.Weight(g.world, in, state.Point())) > 0.05
	switch {
	case !door.open && g.canUse(rules.OpenDoor):
		advice.Now = "Press {use} to open the door"
	case whole.Distance > 5000:
		advice.Now = "It is far away. Follow the pointer, or see the menu with {menu}"
	case !landed:
		advice.Goal, advice.Now = "Fly the jetpack to the door of "+ship.Name(), g.jetToDoor(ship, door, pawn)
	case way[0]*door.outward > 1.5:
		advice.Now = "The door is at the other end: fly over with {up} " + pick(across, "{left}", "{right}")
	case way[1] > 5 && math.Abs(way[0]) < 6:
		advice.Now = "It is higher up: find a way, or fly with {up}"
	case mark.Distance < 4:
		advice.Now = walk(-door.outward) + g.jumpHint()
	default:
		advice.Now = walk(across) + g.jumpHint()
	}
	return advice
}

// jetToDoor leads round the hull to the front of the door, and then in.
func (g *Guide) jetToDoor(ship *sim.Entity, door doorway, pawn frames.State) string {
	const pace = 4 // m/s
	at, radius := mgl64.Vec2(pawn.Point()), ship.Reach()+1.5
	offset := at.Sub(door.middle)
	goal := mgl64.Vec2{door.outward * (radius + 0.5), door.middle[1]}
	way := autopilot.Skirt(frames.Local(at), frames.Local(goal), radius)
	if out := offset[0] * door.outward; out > -1 && at.Len() < radius+4 && math.Abs(offset[1]) < 1.2+out/3 {
		way = mgl64.Vec2{-door.outward * 3, -2 * offset[1]}
	}
	// The brake matches the ship's middle, and not its roll.
	_, state := ship.Drawn()
	velocity, drift := pawn.Velocity, pawn.Velocity.Add(fmath.Perp(at).Mul(state.Spin))
	// From afar, keeping up with the roll would be a chase in circles.
	if at.Len() > 2*radius {
		velocity = drift
	}
	wanted := fmath.Unit(way).Mul(max(pace, min(at.Len()/10, 25)))
	if at.Len() < rules.JetRange && drift.Len() > 2*wanted.Len()+4 {
		return "Hold {brake} to match its speed"
	}
	return g.thrust(fmath.Rotate(wanted.Sub(velocity), -pawn.Angle), 1.5, 10, "Drift to the door")
}

func (g *Guide) sit() Advice {
	mark := g.markSpot("Seat", g.ship.Frame(), mgl64.Vec2(*rules.HullOf(g.ship).Seat))
	switch pilot := g.world.Entity(rules.Ships.Get(g.ship).Pilot); {
	case pilot != nil && pilot != g.pawn && g.ship.Driver() != 0:
		return Advice{Goal: pilot.Name() + " is flying " + g.ship.Name(), Now: "Walk about with {left} {right} and jump with {jump}"}
	case pilot == g.pawn:
		return Advice{}
	case g.canUse(rules.TakeSeat):
		return Advice{Now: "Press {use} to sit down", Marks: []Mark{mark}}
	}
	return Advice{Now: g.approach(mark), Marks: []Mark{mark}}
}

// leave leads out of a ship, towards a point of its frame.
func (g *Guide) leave(ship *sim.Entity, towards frames.Local) Advice {
	door, found := doorOf(ship, towards)
	if !found || !g.aboard(ship) {
		return Advice{}
	}
	advice := Advice{Now: walk(door.outward) + g.jumpHint(), Marks: []Mark{g.markSpot("Door", ship.Frame(), door.middle)}}
	if !door.open && g.canUse(rules.OpenDoor) {
		advice.Now = "Press {use} to open the door"
	}
	return advice
}

// jumpHint is for a pawn that walks and gets nowhere.
func (g *Guide) jumpHint() string {
	switch now := g.world.Time(g.world.Tick()); {
	case rules.Pawns.Get(g.pawn).Held.X == 0 || math.Abs(fmath.Rotate(g.pawn.State().Velocity, -g.pawn.State().Angle)[0]) > rules.Walking.Get(g.world)/2:
		g.blockedAt = now
	case now-g.blockedAt > 0.5:
		return " and jump with {jump}"
	}
	return ""
}
