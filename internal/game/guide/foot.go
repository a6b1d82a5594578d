package guide

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/autopilot"
)

// doorway is a ship's outermost door.
type doorway struct {
	index   int
	middle  mgl64.Vec2
	outward float64 // the sign of x that leads out
	open    bool
}

func (g *Guide) door() (door doorway, found bool) {
	for i, d := range g.ship.Hull.Doors {
		if !found || math.Abs(d.Foot[0]) > math.Abs(door.middle[0]) {
			middle := mgl64.Vec2{d.Foot[0], d.Foot[1] + d.Height/2}
			door, found = doorway{i, middle, math.Copysign(1, d.Foot[0]), g.ship.Extra.Ship().Opening>>i&1 != 0}, true
		}
	}
	return door, found
}

func (g *Guide) canUse(verb game.Verb) bool { return g.stage.World.Usable(g.pawn.Entity).Verb == verb }

func walk(towards float64) string {
	return pick(towards, "Walk left with {left}", "Walk right with {right}")
}

func (g *Guide) board(step Step, goal string) Advice {
	advice := Advice{Step: step, Goal: goal}
	door, found := g.door()
	if !found {
		return advice
	}
	pawn := stateIn(g.pawn, g.ship.Frame)
	mark := g.markSpot("Door", g.ship.Frame, door.middle)
	if mark.Distance < 3*g.ship.Reach() {
		advice.Marks = []Mark{mark}
	}
	way := door.middle.Sub(mgl64.Vec2(pawn.Point()))
	across := fmath.Rotate(way, -pawn.Angle)[0]
	landed := g.ship.State.Velocity.Len() < 1 && !g.ship.Extra.Ship().Flying && g.ship.Where.Gravity().At(mgl64.Vec2(g.ship.State.Point())).Len() > 0.05
	switch {
	case !door.open && g.canUse(game.OpenDoor):
		advice.Now = "Press {use} to open the door"
	case g.markThing(g.ship, false).Distance > 5000:
		advice.Now = "It is far away. Follow the pointer, or see the menu with {menu}"
	case !landed:
		advice.Goal, advice.Now = "Fly the jetpack to the door of "+g.ship.Name, g.jetToDoor(door, pawn)
	case way[0]*door.outward > 1.5:
		advice.Now = "The door is at the other end: fly over with {up} " + pick(across, "{left}", "{right}")
	case mark.Distance < 4:
		advice.Now = walk(-door.outward) + g.jumpHint()
	default:
		advice.Now = walk(across) + g.jumpHint()
	}
	return advice
}

// jetToDoor leads round the hull to the front of the door, and then in.
func (g *Guide) jetToDoor(door doorway, pawn frames.State) string {
	const pace = 4 // m/s
	at, radius := mgl64.Vec2(pawn.Point()), g.ship.Reach()+1.5
	offset := at.Sub(door.middle)
	goal := mgl64.Vec2{door.outward * (radius + 0.5), door.middle[1]}
	way := autopilot.Skirt(frames.Local(at), frames.Local(goal), radius)
	if out := offset[0] * door.outward; out > -1 && at.Len() < radius+4 && math.Abs(offset[1]) < 1.2+out/3 {
		way = mgl64.Vec2{-door.outward * 3, -2 * offset[1]}
	}
	// The brake matches the ship's middle, and not its roll.
	velocity, drift := pawn.Velocity, pawn.Velocity.Add(fmath.Perp(at).Mul(g.ship.State.Spin))
	// From afar, keeping up with the roll would be a chase in circles.
	if at.Len() > 2*radius {
		velocity = drift
	}
	wanted := fmath.Unit(way).Mul(max(pace, min(at.Len()/10, 25)))
	if at.Len() < game.JetRange && drift.Len() > 2*wanted.Len()+4 {
		return "Hold {brake} to match its speed"
	}
	return g.thrust(fmath.Rotate(wanted.Sub(velocity), -pawn.Angle), 1.5, 10, "Drift to the door")
}

func (g *Guide) sit(step Step) Advice {
	seat := mgl64.Vec2(*g.ship.Hull.Seat)
	way := seat.Sub(mgl64.Vec2(g.pawn.State.Point()))
	advice := Advice{Step: step, Goal: "Take the pilot's seat", Now: walk(way[0]), Marks: []Mark{g.markSpot("Seat", g.ship.Frame, seat)}}
	switch pilot := g.stage.Thing(g.ship.Extra.Ship().Pilot); {
	case pilot != nil && pilot != g.pawn:
		return Advice{Goal: pilot.Name + " is flying " + g.ship.Name, Now: "Walk about with {left} {right} and jump with {jump}"}
	case g.canUse(game.TakeSeat):
		advice.Now = "Press {use} to sit down"
	case way[1] < -2 && g.pawn.Extra.Pawn().Grounded:
		advice.Now = "It is on a lower deck: find the gap in the floor"
	case way[1] > 2:
		advice.Now = "It is on a higher deck: fly up with {up}"
	case math.Abs(way[0]) < 4:
		advice.Now = "Tap " + pick(way[0], "{left}", "{right}") + " to step up to it"
	default:
		advice.Now += g.jumpHint()
	}
	return advice
}

func (g *Guide) leave(step Step, goal string) Advice {
	door, found := g.door()
	if !found {
		return Advice{Step: step, Goal: goal}
	}
	advice := Advice{Step: step, Goal: goal, Now: walk(door.outward) + g.jumpHint(), Marks: []Mark{g.markSpot("Door", g.ship.Frame, door.middle)}}
	if !door.open && g.canUse(game.OpenDoor) {
		advice.Now = "Press {use} to open the door"
	}
	return advice
}

// jumpHint is for a pawn that walks and gets nowhere.
func (g *Guide) jumpHint() string {
	pawn := g.pawn.Extra.Pawn()
	switch {
	case pawn.Input.X == 0 || math.Abs(g.pawn.State.Velocity[0]) > game.WalkSpeed/2:
		g.blockedAt = g.stage.Seconds
	case g.stage.Seconds-g.blockedAt > 0.5:
		return " and jump with {jump}"
	}
	return ""
}
