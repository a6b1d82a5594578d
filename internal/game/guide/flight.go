package guide

import (
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
)

const (
	cruiseSpeed = 1800.0 // m/s
	reaction    = 0.8    // s that a player is given to act on advice
)

// cruise leads to an area in legs of thrust, coasting and a full stop, each shorter than the last.
func (g *Guide) cruise(area *rules.Area) Advice {
	mark, found := g.markArea(area)
	if !found {
		return Advice{Now: "It is out of sight"}
	}
	// What turns is flown to in the frame around it.
	in := mark.In
	target := frames.State{Pose: frames.Pose{Position: mark.At}}
	standOff := 0.0
	owner := g.world.Entity(area.In)
	if present(owner) && (mark.Radius > 0 || owner.Body() != nil) {
		in, target = owner.Drawn()
		standOff = max(owner.Reach()+25, area.Radius/2)
	}
	ship := stateIn(g.ship, in)
	way := target.From(ship.Pose)
	distance := way.Len() - standOff
	towards := fmath.Unit(way)
	velocity := ship.Velocity.Sub(target.Velocity)
	closing := velocity.Dot(towards)
	stopping := closing*closing/(2*rules.FullBoost(g.world)) + closing*reaction
	_, own := g.ship.Drawn()
	switch {
	case way.Len() < rules.StationRange && owner != nil && owner.Body() != nil: // the brake may turn the ship with it, and so never stop it
		g.braking = stopping > distance && closing > 30
	case closing > 0 && stopping > distance, math.Abs(own.Spin) > 0.05:
		g.braking = true
	case own.Velocity.Len() < 5 && math.Abs(own.Spin) < 0.01:
		g.braking = false
	}
	if g.braking {
		return Advice{Now: "Hold {brake} until the ship stops", Marks: []Mark{mark}}
	}
	speed := max(min(cruiseSpeed, distance/8+min(10, (distance+standOff)/2)), closing)
	change := fmath.Rotate(towards.Mul(speed).Sub(velocity), -ship.Angle)
	return Advice{Now: g.thrust(change, speed/10+min(3, 1+distance/10), 90, "Let go and coast, ready to brake"), Marks: []Mark{mark}}
}

// thrust names the keys that make a change of velocity, given in the player's axes, and says idle
// if it is within a tolerance. A key that was advised stays so until half of that, or the advice would flicker.
func (g *Guide) thrust(change mgl64.Vec2, tolerance, boostFrom float64, idle string) string {
	const tapBelow = 6 // m/s
	var keys []string
	most := 0.0
	for i, names := range [2][2]string{{"{left}", "{right}"}, {"{down}", "{up}"}} {
		size := math.Abs(change[i])
		g.pressing[i] = size > tolerance || g.pressing[i] && size > tolerance/2
		if g.pressing[i] {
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
