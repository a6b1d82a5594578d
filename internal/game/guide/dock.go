package guide

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/autopilot"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
)

// dock leads round whatever the goal's place is in to the first of its zones, and from there straight through the rest.
func (g *Guide) dock(goal *rules.Goal) Advice {
	frame, owner := goal.At.Frame(g.world), g.world.Entity(goal.At.In)
	if frame == nil {
		return g.cruise(&goal.At)
	}
	if goal.At.Whole && goal.At.Holds(g.ship) {
		return g.settle(goal)
	}
	way, ship := g.wayIn(goal, frame), stateIn(g.ship, frame)
	at, inRing := mgl64.Vec2(ship.Point()), rules.RingKind.Data(owner) != nil
	if goal.At.Whole || way[0].at.Sub(at).Len() > 0.9*rules.StationRange || inRing && frameOf(g.ship) != frame {
		return g.cruise(&goal.At)
	}
	g.findLeg(way, at)
	next, last := way[g.leg], g.leg == len(way)-1
	mark := g.markSpot(next.name, frame, next.at)
	mark.Distance = next.at.Sub(at).Len()
	advice, wanted := Advice{Marks: []Mark{mark}}, g.wanted(goal, way, at, owner)
	if bump := rules.Progress.Get(g.world).Bump; bump != g.bump {
		if mark.Distance > 5 {
			g.bump = bump
		}
		advice.Now = fmt.Sprintf("Hold {up} and try again: %.1f m/s was too hard", bump)
		return advice
	}
	tilt, leeway := 0.0, 0.1 // rad
	if weight := rules.Weight(g.world, frame, ship.Point()); weight.Len() > 0.05 && (g.leg > 0 || !inRing) {
		tilt = math.Abs(fmath.Wrap(ship.Angle - rules.UpAngle(weight)))
	}
	if inRing && !last {
		leeway = 0.25
	}
	switch {
	case goal.Do == scenario.Stop && goal.At.Holds(g.ship) && mark.Distance < max(goal.At.Radius, min(goal.At.Half[0], goal.At.Half[1]))*0.8:
		advice.Now = "Hold {brake} to stop"
		return advice
	case tilt > leeway || ship.Velocity.Len() > 2*wanted.Len()+8 || inRing && (!rules.Ships.Get(g.ship).Matched || math.Abs(ship.Spin) > 0.08 && !g.braking):
		g.braking = true
	case tilt < 0.03 && ship.Velocity.Len() < 2 && math.Abs(ship.Spin) < 0.02:
		g.braking = false
	}
	advice.Now = "Hold {brake} to stop and level"
	if !g.braking {
		advice.Now = g.thrust(fmath.Rotate(wanted.Sub(ship.Velocity), -ship.Angle), 0.7+wanted.Len()/8, math.Inf(1), "Let go and drift")
	}
	return advice
}

// waypoint is a zone on the way in.
type waypoint struct {
	name   string
	at     mgl64.Vec2
	radius float64
}

func (g *Guide) wayIn(goal *rules.Goal, frame *frames.Frame) (way []waypoint) {
	for _, zone := range append(slices.Clip(goal.Via), goal.At) {
		if in := zone.Frame(g.world); in != nil {
			at := frames.ConvertShown(zone.Pose, in, frame).Point()
			way = append(way, waypoint{zone.Name, mgl64.Vec2(at), max(zone.Radius, min(zone.Half[0], zone.Half[1]))})
		}
	}
	// A landing comes straight down.
	if end := way[len(way)-1]; goal.Do == scenario.Land && len(way) == 1 {
		up := fmath.Unit(rules.Weight(g.world, frame, frames.Local(end.at))).Mul(-end.radius - 8)
		return []waypoint{{end.name, end.at.Add(up), 5}, end}
	}
	return way
}

// offLeg returns how far a point is along the leg that ends at a waypoint, and to its left.
func offLeg(way []waypoint, leg int, at mgl64.Vec2) (axis mgl64.Vec2, along, aside float64) {
	from := way[leg-1].at
	axis = fmath.Unit(way[leg].at.Sub(from))
	return axis, at.Sub(from).Dot(axis), at.Sub(from).Dot(fmath.Perp(axis))
}

// findLeg moves on to a later leg that the ship is lined up for, and back from one that it has strayed from.
func (g *Guide) findLeg(way []waypoint, at mgl64.Vec2) {
	within := func(leg int, margin float64) bool {
		_, along, aside := offLeg(way, leg, at)
		reach := way[leg-1].radius + margin
		return along > -reach && along < way[leg].at.Sub(way[leg-1].at).Len()+margin && math.Abs(aside) < reach
	}
	g.leg = min(g.leg, len(way)-1)
	for g.leg > 0 && !within(g.leg, 15) {
		g.leg--
	}
	for leg := g.leg + 1; leg < len(way); leg++ {
		if within(leg, 0) {
			g.leg = leg
		}
	}
}

// wanted returns the velocity that follows the present leg.
func (g *Guide) wanted(goal *rules.Goal, way []waypoint, at mgl64.Vec2, owner *sim.Entity) mgl64.Vec2 {
	to := way[g.leg].at
	if g.leg == 0 {
		heading := to.Sub(at)
		if owner != nil && owner.Body() != nil {
			heading = autopilot.Skirt(frames.Local(at), frames.Local(to), min(owner.Reach()+g.ship.Reach()+5, to.Len()-1))
		}
		return fmath.Unit(heading).Mul(min(to.Sub(at).Len()/4+2, 15))
	}
	axis, _, aside := offLeg(way, g.leg, at)
	forwards := math.Copysign(4, to.Sub(at).Dot(axis))
	if goal.Do == scenario.Land && g.leg == len(way)-1 {
		forwards = min(goal.Speed/2.5, 4)
	}
	return axis.Mul(forwards * fmath.Clamp(1.5-math.Abs(aside)/3, 0, 1)).Sub(fmath.Perp(axis).Mul(fmath.Clamp(aside*0.7, -3, 3)))
}

// settle is for a ship that may stop or land anywhere in the frame that it is in.
func (g *Guide) settle(goal *rules.Goal) Advice {
	in, state := g.ship.Drawn()
	down := fmath.Unit(rules.Weight(g.world, in, state.Point()))
	if goal.Do == scenario.Stop || math.Abs(fmath.Wrap(state.Angle-rules.UpAngle(down))) > 0.1 {
		return Advice{Now: "Hold {brake} to stop and level"}
	}
	return Advice{Now: "Sink with {down} and slow with {brake} to under " + strconv.FormatFloat(goal.Speed, 'g', 3, 64) + " m/s"}
}
