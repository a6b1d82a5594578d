package autopilot

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
)

const fullBoost = game.ShipThrust * game.ShipBoost // m/s²

func (a *Autopilot) pilot(step scenario.Step, ship *game.Entity, frame *frames.Frame) (client.Controls, bool) {
	state := ship.Body.State()
	switch step.Do {
	case scenario.Climb:
		return client.Controls{Y: 1, Boost: a.seconds > 1}, fmath.Len(state.Velocity) >= step.Speed
	case scenario.Roll:
		return client.Controls{Roll: 5 * (step.Speed - state.Spin) / game.RollThrust}, math.Abs(step.Speed-state.Spin) < 0.01
	case scenario.Skim:
		return a.skim(step, ship), a.seconds >= step.Seconds
	}
	return a.fly(step, ship, frame)
}

func (a *Autopilot) fly(step scenario.Step, ship *game.Entity, frame *frames.Frame) (client.Controls, bool) {
	state := frames.Convert(ship.Body.State(), ship.In(), frame)
	goal := frames.Local(step.Position)
	way := mgl64.Vec2(fmath.Sub(goal, state.Point()))
	distance := fmath.Len(way)
	if owner := a.client.World.Owner(frame); owner != nil && owner.Hull != nil {
		way = fmath.Scale(fmath.Unit(Skirt(state.Point(), goal, owner.Reach()+ship.Reach()+5)), distance)
	}
	// As fast as it can go and still stop with two thirds of its engines.
	speed := min(step.Speed, math.Sqrt(2*distance*fullBoost*2/3), 1.5*distance)
	done := distance < 0.2+step.Speed/100 && fmath.Len(state.Velocity) < 0.2+step.Speed/100 && math.Abs(fmath.Wrap(state.Angle)) < 0.02
	return steer(state, fmath.Scale(fmath.Unit(way), speed), 0), done
}

// Skirt returns the way to a goal that keeps out of a circle about the origin, unless the goal is in it.
func Skirt(from, goal frames.Local, radius float64) mgl64.Vec2 {
	way := mgl64.Vec2(fmath.Sub(goal, from))
	closest := fmath.AddScaled(from, way, fmath.Clamp(-fmath.Dot(from, way)/max(fmath.Dot(way, way), 1e-9), 0, 1))
	if fmath.Len(goal) < radius || fmath.Len(closest) >= radius {
		return way
	}
	tangent := math.Asin(min(radius/fmath.Len(from), 1)) + 0.15
	return fmath.Rotate(mgl64.Vec2(fmath.Scale(from, -1)), -math.Copysign(tangent, fmath.Cross(from, goal)))
}

// skim follows the ground of the planet that the ship is over.
func (a *Autopilot) skim(step scenario.Step, ship *game.Entity) client.Controls {
	const foresight = 4.0 // s
	owner := a.client.World.Owner(ship.In())
	if owner == nil || owner.Kind != game.KindPlanet {
		return client.Controls{}
	}
	state := ship.Body.State()
	point := mgl64.Vec2(state.Point())
	radius, bearing, up := fmath.Len(point), math.Atan2(point[1], point[0]), fmath.Unit(point)
	peak := 0.0
	for t := 0.0; t <= foresight; t += 0.1 {
		peak = max(peak, owner.Planet().Height(bearing-t*step.Speed/radius, 0))
	}
	climb := fmath.Clamp(1.5*(peak+step.Position[1]-radius), -25, 150)
	speed := step.Speed * fmath.Clamp(a.seconds-1, 0, 1)
	return steer(state, fmath.AddScaled(fmath.Scale(up, climb), fmath.Perp(up), -speed), bearing-math.Pi/2)
}

// steer returns the controls that bring a ship to a velocity and a heading.
func steer(state frames.State, velocity mgl64.Vec2, heading float64) client.Controls {
	thrust := fmath.Rotate(fmath.Limit(fmath.Scale(fmath.Sub(velocity, state.Velocity), 5), fullBoost), -state.Angle)
	spin := fmath.Clamp(1.2*fmath.Wrap(heading-state.Angle), -0.6, 0.6)
	controls := client.Controls{Roll: 5 * (spin - state.Spin) / game.RollThrust, Boost: fmath.Len(thrust) > game.ShipThrust}
	power := game.ShipThrust
	if controls.Boost {
		power = fullBoost
	}
	controls.X, controls.Y = thrust[0]/power, thrust[1]/power
	return controls
}
