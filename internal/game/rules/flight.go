package rules

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// A ship's engines.
const (
	ShipBoost  = 8.0 // times the usual thrust
	RollThrust = 0.9 // rad/s²

	// StationRange is how near a station must be, in metres, for the brake to keep pace with it.
	StationRange = 500.0

	fastestRoll = 1.0 // rad/s
	// openRoll is what a ship with no pilot and an open door slows to. Any faster, and nobody gets back in.
	openRoll = 0.25
)

func flyShips(w *sim.World) {
	for e, ship := range Ships.Each(w) {
		if design := ShipKind.Data(e); design.Station == nil {
			fly(e, design, ship)
		}
	}
}

// fly fires a ship's engines. They move all that is docked to it, about the centre of mass of the whole.
func fly(e *sim.Entity, design *Design, ship *Ship) {
	w, state := e.World(), e.Motion()
	ship.Matched = RingKind.Data(w.Owner(e.In())) != nil && (ship.Matched || ship.Controls.Brake || fmath.Len(state.Velocity) < 1)
	ship.Thrust = [2]int8{}
	if ship.Pilot == 0 && design.Manoeuvre == 0 && ship.Opening == 0 {
		return
	}
	group := Docked(e)
	if helm(group) != e {
		return
	}
	centre := hull.Centre(group, e.In())
	whole := physics.State{Angle: state.Angle, Velocity: centre.Velocity, Spin: centre.Spin}
	var thrust mgl64.Vec2
	spin, lifts := whole.Spin, false
	switch {
	case ship.Pilot != 0:
		ship.Flying = ship.Flying || ship.Controls.Y > 0 || ship.Controls.Brake && fmath.Len(state.Velocity) > 1
		thrust, spin = steer(w, ship.Controls, whole, restOf(e, whole, centre.Point()))
		lifts = ship.Flying
	case design.Manoeuvre > 0:
		thrust, spin = weave(e.ID(), design.Manoeuvre, w.Time(w.Tick()))
		lifts = true
	default:
		most := float64(RollThrust * w.Delta())
		spin += fmath.Clamp(fmath.Clamp(spin, -openRoll, openRoll)-spin, -most, most)
	}
	shown := fmath.Rotate(thrust, -state.Angle)
	for i := range shown {
		ship.Thrust[i] = int8(fmath.Clamp(shown[i]/FullBoost(w), -1, 1) * Full)
	}
	hull.Accelerate(group, e.In(), fmath.Scale(thrust, w.Delta()), spin-whole.Spin)
	if !lifts {
		return
	}
	for _, member := range group {
		if gravity := member.In().Gravity(); gravity != (physics.Gravity{}) {
			at := hull.Centre([]*sim.Entity{member}, member.In()).Point()
			member.SetMotion(cancel(w, member.Motion(), gravity.At(mgl64.Vec2(at))))
		}
	}
}

// helm returns the one of some docked ships that steers them all: the first with a pilot, or else the first.
// It is nil if they are held by something that nothing moves.
func helm(group []*sim.Entity) *sim.Entity {
	if slices.ContainsFunc(group, func(e *sim.Entity) bool { return e.Body().Kind() != physics.Dynamic }) {
		return nil
	}
	return group[max(slices.IndexFunc(group, func(e *sim.Entity) bool { return Ships.Get(e).Pilot != 0 }), 0)]
}

// restOf returns the motion that a ship's brake aims for, given its centre of mass: in line with a port that it is
// close to, or turning with a station that is near, so that it can dock, or else still and level in its frame.
func restOf(e *sim.Entity, state physics.State, point frames.Local) physics.State {
	if rest, near := lineUp(e, point); near {
		return rest
	}
	w, nearest := e.World(), StationRange
	rest := physics.State{Angle: state.Angle}
	if gravity := Weight(w, e.In(), point); fmath.Len(gravity) > 0.05 {
		rest.Angle = UpAngle(gravity)
	}
	for _, design := range shipsIn(w, e.In()) {
		if design.Station == nil {
			continue
		}
		station := design.Station.At(w.Time(w.Tick() - 1))
		if lever := mgl64.Vec2(fmath.Sub(point, station.Point())); fmath.Len(lever) < nearest {
			velocity := fmath.AddScaled(station.Velocity, fmath.Perp(lever), station.Spin)
			rest, nearest = physics.State{Angle: station.Angle, Velocity: velocity, Spin: station.Spin}, fmath.Len(lever)
		}
	}
	return rest
}

// steer returns the acceleration, in the enclosing frame's axes, and the spin
// that a pilot's controls ask for. The brake brings the ship to rest.
func steer(w *sim.World, controls Held, state, rest physics.State) (thrust mgl64.Vec2, spin float64) {
	power, dt := Thrusting.Get(w), w.Delta()
	if controls.Boost {
		power *= ShipBoost
	}
	thrust = fmath.Rotate(mgl64.Vec2{axis(controls.X) * power, axis(controls.Y) * power}, state.Angle)
	most := float64(RollThrust * dt)
	spin = state.Spin
	if controls.Roll != 0 {
		spin = fmath.Clamp(spin+float64(axis(controls.Roll)*most), min(-fastestRoll, spin), max(fastestRoll, spin))
	}
	if !controls.Brake {
		return thrust, spin
	}
	wanted := rest.Spin + fmath.Clamp(1.5*fmath.Wrap(rest.Angle-state.Angle), -0.6, 0.6)
	braking := fmath.Limit(fmath.Scale(fmath.Sub(rest.Velocity, state.Velocity), 0.1/dt), FullBoost(w))
	return fmath.Add(thrust, braking), spin + fmath.Clamp(wanted-spin, -2*most, 2*most)
}

// weave is a manoeuvre that swings about the ship's course and never leaves it.
func weave(id sim.ID, strength, seconds float64) (thrust mgl64.Vec2, spin float64) {
	pace := 1 + float64(id%7)/20
	_, across := fmath.Sincos(0.7 * pace * seconds)
	_, along := fmath.Sincos(0.45 * pace * seconds)
	_, turn := fmath.Sincos(0.3 * pace * seconds)
	return fmath.Scale(mgl64.Vec2{across, along}, strength), float64(0.5 * turn)
}
