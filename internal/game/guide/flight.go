package guide

import (
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/autopilot"
)

const (
	dockingRange = game.StationRange / 2 // m
	cruiseSpeed  = 1800.0                // m/s
	reaction     = 0.8                   // s that a player is given to act on advice
)

// cruise leads to the station in legs of thrust, coasting and a full stop, each shorter than the last.
func (g *Guide) cruise() Advice {
	const standOff = 120 // m
	advice := Advice{Step: Travel, Goal: "Fly to " + g.station.Name}
	ship := stateIn(g.ship, g.station.Where)
	way := g.station.State.From(ship.Pose)
	distance, towards, velocity := way.Len()-standOff, fmath.Unit(way), ship.Velocity.Sub(g.station.State.Velocity)
	closing := velocity.Dot(towards)
	stopping := closing*closing/(2*game.ShipThrust*game.ShipBoost) + closing*reaction
	own := g.ship.State
	switch {
	case way.Len() < game.StationRange: // here the brake turns the ship with the station, and so never stops it
		g.braking = stopping > distance && closing > 30
	case closing > 0 && stopping > distance, math.Abs(own.Spin) > 0.05:
		g.braking = true
	case own.Velocity.Len() < 5 && math.Abs(own.Spin) < 0.01:
		g.braking = false
	}
	if g.braking {
		advice.Now = "Hold {brake} until the ship stops"
		return advice
	}
	speed := max(min(cruiseSpeed, distance/8+10), closing)
	advice.Now = g.thrust(fmath.Rotate(towards.Mul(speed).Sub(velocity), -ship.Angle), speed/10+3, 90, "Let go and coast, ready to brake")
	return advice
}

// dock leads round the station to the first of the route's berths, and from there straight to the last.
func (g *Guide) dock() Advice {
	if g.station.Frame.Gone() {
		return g.cruise()
	}
	ship := stateIn(g.ship, g.station.Frame)
	at, gate, berth := mgl64.Vec2(ship.Point()), g.berths[0], g.berths[min(1, len(g.berths)-1)]
	axis := fmath.Unit(berth.Sub(gate))
	along, aside := at.Sub(gate).Dot(axis), at.Sub(gate).Dot(fmath.Perp(axis))
	left := berth.Sub(at).Dot(axis)

	advice := Advice{Step: Dock, Goal: "Fly round to the hangar's mouth", Marks: []Mark{g.markSpot("Line up here", g.station.Frame, gate)}}
	way := autopilot.Skirt(frames.Local(at), frames.Local(gate), min(g.station.Reach()+g.ship.Reach()+5, gate.Len()-1))
	wanted := fmath.Unit(way).Mul(min(gate.Sub(at).Len()/4+2, 15))
	if g.inStation(g.ship) || along > -25 && left > 0 && math.Abs(aside) < 12 {
		advice.Goal, advice.Marks = "Ease into the hangar", []Mark{g.markSpot("Berth", g.station.Frame, berth)}
		forwards := math.Copysign(4, left) * fmath.Clamp(1.5-math.Abs(aside)/3, 0, 1)
		wanted = axis.Mul(forwards).Sub(fmath.Perp(axis).Mul(fmath.Clamp(aside*0.7, -3, 3)))
	}
	advice.Marks[0].Distance = mgl64.Vec2(advice.Marks[0].At).Sub(at).Len()

	tilt := math.Abs(fmath.Wrap(ship.Angle))
	switch {
	case g.inStation(g.ship) && math.Abs(left) < 4:
		advice.Now = "Hold {brake} to stop"
		return advice
	case tilt > 0.1 || ship.Velocity.Len() > 2*wanted.Len()+8:
		g.braking = true
	case tilt < 0.03 && ship.Velocity.Len() < 2:
		g.braking = false
	}
	if advice.Now = "Hold {brake} to stop, and to turn with the station"; !g.braking {
		advice.Now = g.thrust(fmath.Rotate(wanted.Sub(ship.Velocity), -ship.Angle), 0.7+wanted.Len()/8, math.Inf(1), "Let go and drift")
	}
	return advice
}

// thrust names the keys that make a change of velocity, given in the player's axes, and says idle
// if it is within a tolerance. A key that was advised stays so until half of that, or the advice would flicker.
func (g *Guide) thrust(change mgl64.Vec2, tolerance, boostFrom float64, idle string) string {
	const tapBelow = 6 // m/s
	var keys []string
	most := 0.0
	for i, names := range [2][2]string{{"{left}", "{right}"}, {"{down}", "{up}"}} {
		size := math.Abs(change[i])
		if g.pressing[i] = size > tolerance || g.pressing[i] && size > tolerance/2; g.pressing[i] {
			keys, most = append(keys, pick(change[i], names[0], names[1])), max(most, size)
		}
	}
	switch {
	case len(keys) == 0:
		return idle
	case most > boostFrom:
		return "Hold {boost} " + strings.Join(keys, " ")
	case most < tapBelow:
		return "Tap " + strings.Join(keys, " ")
	}
	return "Hold " + strings.Join(keys, " ")
}
