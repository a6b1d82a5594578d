package autopilot

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
)

func (a *Autopilot) pilot(step scenario.Step, ship *sim.Entity, frame *frames.Frame) (controls, bool) {
	state := ship.State()
	switch step.Do {
	case scenario.Climb:
		return controls{Y: 1, Boost: a.seconds > 1}, fmath.Len(state.Velocity) >= step.Speed
	case scenario.Roll:
		return controls{Roll: 5 * (step.Speed - state.Spin) / rules.RollThrust}, math.Abs(step.Speed-state.Spin) < 0.01
	case scenario.Skim:
		return a.skim(step, ship), a.seconds >= step.Seconds
	case scenario.Touch:
		return a.land(step, ship)
	}
	if rules.RingKind.Data(a.world.Owner(ship.In())) != nil && ship.In() == frame && !rules.Ships.Get(ship).Matched {
		return controls{Brake: true}, false
	}
	return a.fly(step, ship, frame)
}

func (a *Autopilot) fly(step scenario.Step, ship *sim.Entity, frame *frames.Frame) (controls, bool) {
	state := frames.Convert(ship.State(), ship.In(), frame)
	goal := frames.Local(step.Position)
	way := mgl64.Vec2(fmath.Sub(goal, state.Point()))
	distance := fmath.Len(way)
	owner, heading := a.world.Owner(frame), 0.0
	if owner != ship && slices.Contains(rules.Docked(ship), owner) { // no thrust would now bring it any nearer
		return controls{}, true
	}
	if rules.RingKind.Data(owner) != nil {
		heading = rules.UpAngle(rules.Weight(a.world, frame, goal))
	}
	if owner != nil && owner.Body() != nil {
		way = fmath.Scale(fmath.Unit(Skirt(state.Point(), goal, owner.Reach()+ship.Reach()+5)), distance)
	}
	// As fast as it can go and still stop with two thirds of its engines.
	speed := min(step.Speed, math.Sqrt(2*distance*rules.FullBoost(a.world)*2/3), 1.5*distance)
	done := distance < 0.2+step.Speed/100 && fmath.Len(state.Velocity) < 0.2+step.Speed/100 && math.Abs(fmath.Wrap(state.Angle-heading)) < 0.02
	return a.steer(state, fmath.Scale(fmath.Unit(way), speed), heading), done
}

// land sinks until something stops the ship.
func (a *Autopilot) land(step scenario.Step, ship *sim.Entity) (controls, bool) {
	state := ship.State()
	down := fmath.Unit(rules.Weight(a.world, ship.In(), state.Point()))
	stopped := a.held(fmath.Dot(state.Velocity, down) < step.Speed/4, 0.5)
	return a.steer(state, fmath.Scale(down, step.Speed), rules.UpAngle(down)), stopped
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
func (a *Autopilot) skim(step scenario.Step, ship *sim.Entity) controls {
	const foresight = 4.0 // s
	planet := rules.PlanetKind.Data(a.world.Owner(ship.In()))
	if planet == nil {
		return controls{}
	}
	state := ship.State()
	point := mgl64.Vec2(state.Point())
	radius := fmath.Len(point)
	bearing := math.Atan2(point[1], point[0])
	up := fmath.Unit(point)
	peak := 0.0
	for t := 0.0; t <= foresight; t += 0.1 {
		peak = max(peak, planet.Ground.Height(bearing-t*step.Speed/radius, 0))
	}
	climb := fmath.Clamp(1.5*(peak+step.Position[1]-radius), -25, 150)
	speed := step.Speed * fmath.Clamp(a.seconds-1, 0, 1)
	return a.steer(state, fmath.AddScaled(fmath.Scale(up, climb), fmath.Perp(up), -speed), bearing-math.Pi/2)
}

// steer returns the controls that bring a ship to a velocity and a heading.
func (a *Autopilot) steer(state frames.State, velocity mgl64.Vec2, heading float64) controls {
	power, fullBoost := rules.Thrusting.Get(a.world), rules.FullBoost(a.world)
	thrust := fmath.Rotate(fmath.Limit(fmath.Scale(fmath.Sub(velocity, state.Velocity), 5), fullBoost), -state.Angle)
	spin := fmath.Clamp(1.2*fmath.Wrap(heading-state.Angle), -0.6, 0.6)
	c := controls{Roll: 5 * (spin - state.Spin) / rules.RollThrust, Boost: fmath.Len(thrust) > power}
	if c.Boost {
		power = fullBoost
	}
	c.X, c.Y = thrust[0]/power, thrust[1]/power
	return c
}
