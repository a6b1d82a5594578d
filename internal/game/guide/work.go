package guide

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/autopilot"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
)

// work leads to the nearest place where a goal needs the tool, and says which trigger to hold.
func (g *Guide) work(goal *rules.Goal) Advice {
	frame, spots := goal.At.Frame(g.world), goal.Spots(g.world)
	if len(spots) == 0 {
		return Advice{Marks: []Mark{}}
	}
	name, now := "Dig here", "Point at the marked rock, and hold a click or {cut}"
	switch goal.Do {
	case scenario.FillIn:
		name, now = "Fill here", "Point at the ground by the mark, and hold a right click or {build}"
	case scenario.CutAway:
		name, now = "Cut here", "Point at a marked tile, and hold a click or {cut}"
	case scenario.Patch:
		name, now = "Build here", "Point at a marked square, and hold a right click or {build}"
	default:
	}
	pawn := stateIn(g.pawn, frame)
	mark := g.markSpot(name, frame, mgl64.Vec2(autopilot.NextSpot(goal, spots, pawn.Point(), g.world)))
	// Once within reach a player may drift a little, or the advice would flicker.
	g.working = mark.Distance < rules.ToolReach-2 || g.working && mark.Distance < rules.ToolReach-0.5
	aboard := g.world.Owner(frameOf(g.pawn))
	advice := Advice{Now: now, Marks: []Mark{mark}}
	switch {
	case rules.Carried(g.pawn) != nil:
		advice.Now = "Press {grab} to free your hands"
	case !g.working || g.seated() || rules.HullOf(aboard) != nil && frame != frameOf(g.pawn):
		advice = g.hinted(func() Advice { return g.goTo(mark, frame) })
		if rules.Armed(g.pawn) && goal.Do == scenario.DigOut && g.digsTowards(mark) {
			advice.Now = "Point towards the mark, and dig your way there with a click or {cut}"
		}
	case !rules.Pawns.Get(g.pawn).Grounded && pawn.Velocity.Len() > 1:
		advice.Now = "Hold {brake} to stop"
	}
	advice.Spots = spots
	return advice
}

// digsTowards reports whether rock is close in the way to a mark.
func (g *Guide) digsTowards(mark Mark) bool {
	pawn := stateIn(g.pawn, mark.In)
	target := rules.TargetOf(g.pawn, false, rules.PointOf(fmath.Rotate(frames.Pose{Position: mark.At}.From(pawn.Pose), -pawn.Angle)))
	return target.Job == rules.Digging && target.Beam.Len() < 2
}

// helmFor returns the ship to fly for a goal: the goal's own if it has a seat, or else one that is docked to it,
// or else one that it is to dock to.
func (g *Guide) helmFor(goal *rules.Goal) *sim.Entity {
	for _, id := range [...]sim.ID{goal.Ship, goal.To} {
		if ship := g.world.Entity(id); flyable(ship) {
			return ship
		} else if present(ship) {
			group := rules.Docked(ship)
			if i := slices.IndexFunc(group, flyable); i >= 0 {
				return group[i]
			}
		}
	}
	return nil
}

// mate flies to the front of a port, has the brake line the ship up, and then closes in.
func (g *Guide) mate(goal *rules.Goal) Advice {
	own, other := rules.Docked(g.ship), g.world.Entity(goal.To)
	if slices.Contains(own, other) {
		other = g.world.Entity(goal.Ship)
	}
	if !present(other) {
		return Advice{Now: "It is out of sight"}
	}
	berth, found := rules.NearestBerth(own, rules.Docked(other))
	if !found || slices.Contains(own, other) {
		return Advice{Now: "No two free ports face each other"}
	}
	frame, out := berth.Other.Of.Frame(), fmath.Rotate(mgl64.Vec2{1, 0}, berth.Other.Facing)
	mark := g.markSpot("Port", frame, berth.Other.At.Add(mgl64.Vec2{0, 1.5}))
	gap, ahead := mgl64.Vec2(berth.Gap.Point()), berth.Ahead()
	mark.Distance = gap.Len()
	advice := Advice{Marks: []Mark{mark}}

	const standOff = 30 // m in front of the port, from where the way in is straight
	way := out.Mul(standOff).Sub(gap)
	wanted := fmath.Unit(way).Mul(min(4+way.Len()/6, 80))
	lined := ahead > math.Abs(gap[1])/2 && gap.Len() < 0.9*rules.LineUpRange
	if lined {
		wanted = out.Mul(-min(1.6+ahead/10, 5))
	}
	askew := lined && (math.Abs(gap[1]) > 0.5+ahead/30 || math.Abs(berth.Gap.Angle) > 0.08) || math.Abs(berth.Gap.Spin) > 0.1
	switch {
	case askew || berth.Gap.Velocity.Len() > 1.5*wanted.Len()+1.5:
		g.braking = true
	case berth.Gap.Velocity.Len() < 0.5 && (!lined || math.Abs(gap[1]) < 0.2 && math.Abs(berth.Gap.Angle) < 0.02):
		g.braking = false
	}
	switch {
	case g.braking && lined:
		advice.Now = "Hold {brake} to line up with the port"
	case g.braking:
		advice.Now = "Hold {brake} to slow down"
	default:
		advice.Now = g.thrust(fmath.Rotate(wanted.Sub(berth.Gap.Velocity), -berth.Gap.Angle), 1+wanted.Len()/6, math.Inf(1), "Let go and drift")
	}
	return advice
}
