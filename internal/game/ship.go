package game

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
)

// A ship's engines.
const (
	ShipThrust = 14.0 // m/s² along each of its axes
	ShipBoost  = 8.0  // times ShipThrust
	RollThrust = 0.9  // rad/s²

	// StationRange is how near a station must be, in metres, for the brake to keep pace with it.
	StationRange = 500.0

	fastestRoll = 1.0 // rad/s
	// openRoll is what a ship with no pilot and an open door slows to. Any faster, and nobody gets back in.
	openRoll = 0.25
)

// Ship is the state of a ship's controls and doors.
type Ship struct {
	Pilot    ID
	Controls Input
	Flying   bool    // its lift cancels gravity: from the first upward thrust until the pilot stands up
	Thrust   [2]int8 // what its engines did in the last tick, in its own axes; Full is full boost

	Opening uint8                    // a bit for each door that is open or opening
	Doors   [scenario.MaxDoors]uint8 // ticks of its travel that each door is open by
}

// DoorOpen returns how far a door is open, from 0 to 1.
func (s Ship) DoorOpen(door int) float64 { return float64(s.Doors[door]) / doorTicks }

func (w *World) eachShip(visit func(*Entity, *Ship)) {
	for batch := range ecs.Query2(w.Entities, w.Ships) {
		for i, e := range batch.A {
			if e.Simulated && e.In() != nil {
				visit(e, &batch.B[i])
			}
		}
	}
}

func (w *World) slideDoors(systems.Step) {
	w.eachShip(func(e *Entity, ship *Ship) {
		for i := range e.Hull.Doors {
			if ship.Opening>>i&1 != 0 {
				ship.Doors[i] = min(ship.Doors[i]+1, doorTicks)
			} else {
				ship.Doors[i] = max(ship.Doors[i], 1) - 1
			}
		}
		e.placeDoors(ship)
	})
}

func (e *Entity) placeDoors(ship *Ship) {
	for i, door := range e.Hull.Doors {
		if e.doors[i] != ship.Doors[i] {
			e.doors[i] = ship.Doors[i]
			must(e.Body.SetShape(i, doorShape(door, ship.Doors[i])))
		}
	}
}

func (w *World) flyShips(step systems.Step) {
	w.eachShip(func(e *Entity, ship *Ship) {
		if e.Station {
			// From the script's start of this tick, the solver carries it to the end.
			must(e.Body.SetState(e.Script.At(w.Time(step.Tick - 1))))
			return
		}
		state := e.Body.SimState()
		gravity := e.In().Gravity().At(mgl64.Vec2(e.Body.State().Point()))
		var thrust mgl64.Vec2
		spin, lifts := state.Spin, false
		switch {
		case ship.Pilot != 0:
			ship.Flying = ship.Flying || ship.Controls.Y > 0 || ship.Controls.Brake && fmath.Len(state.Velocity) > 1
			thrust, spin = steer(ship.Controls, state, w.restOf(e, state, gravity, step.Tick), step.Delta)
			lifts = ship.Flying
		case e.Manoeuvre > 0:
			thrust, spin = weave(e, w.Time(step.Tick))
			lifts = true
		case ship.Opening != 0:
			most := float64(RollThrust * step.Delta)
			spin += fmath.Clamp(fmath.Clamp(spin, -openRoll, openRoll)-spin, -most, most)
		}
		shown := fmath.Rotate(thrust, -state.Angle)
		for i := range shown {
			ship.Thrust[i] = int8(fmath.Clamp(shown[i]/(ShipThrust*ShipBoost), -1, 1) * Full)
		}
		if state.Velocity, state.Spin = fmath.AddScaled(state.Velocity, thrust, step.Delta), spin; lifts {
			state = w.cancel(state, gravity)
		}
		if state != e.Body.SimState() { // or it could never sleep
			must(e.Body.SetSimState(state))
		}
	})
}

// restOf returns the motion that a ship's brake aims for: turning with a station
// that is near, so that it can dock, or else still and level in its frame.
func (w *World) restOf(e *Entity, state physics.State, gravity mgl64.Vec2, tick uint64) physics.State {
	rest := physics.State{Angle: state.Angle}
	if fmath.Len(gravity) > 0.05 {
		rest.Angle = UpAngle(gravity)
	}
	point, nearest := e.Body.State().Point(), StationRange
	w.eachShip(func(other *Entity, _ *Ship) {
		if !other.Station || other.In() != e.In() {
			return
		}
		station := other.Script.At(w.Time(tick - 1))
		if lever := mgl64.Vec2(fmath.Sub(point, station.Point())); fmath.Len(lever) < nearest {
			velocity := fmath.AddScaled(station.Velocity, fmath.Perp(lever), station.Spin)
			rest, nearest = physics.State{Angle: station.Angle, Velocity: velocity, Spin: station.Spin}, fmath.Len(lever)
		}
	})
	return rest
}

// steer returns the acceleration, in the enclosing frame's axes, and the spin
// that a pilot's controls ask for. The brake brings the ship to rest.
func steer(controls Input, state, rest physics.State, dt float64) (thrust mgl64.Vec2, spin float64) {
	power := ShipThrust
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
	braking := fmath.Limit(fmath.Scale(fmath.Sub(rest.Velocity, state.Velocity), 0.1/dt), ShipThrust*ShipBoost)
	return fmath.Add(thrust, braking), spin + fmath.Clamp(wanted-spin, -2*most, 2*most)
}

// weave is a manoeuvre that swings about the ship's course and never leaves it.
func weave(e *Entity, seconds float64) (thrust mgl64.Vec2, spin float64) {
	pace := 1 + float64(e.ID%7)/20
	_, across := fmath.Sincos(0.7 * pace * seconds)
	_, along := fmath.Sincos(0.45 * pace * seconds)
	_, turn := fmath.Sincos(0.3 * pace * seconds)
	return fmath.Scale(mgl64.Vec2{across, along}, e.Manoeuvre), float64(0.5 * turn)
}
