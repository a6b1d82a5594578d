package game

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// jet returns the state after a tick of the jetpack.
func (w *World) jet(e *Entity, pawn *Pawn, state physics.State, gravity mgl64.Vec2) physics.State {
	input := pawn.Input
	if input.X == 0 && input.Y == 0 && !input.Brake {
		return state
	}
	reference, falling := w.JetReference(e)
	if falling {
		gravity = mgl64.Vec2{}
	}
	relative := fmath.Rotate(fmath.Sub(state.Velocity, reference), -state.Angle)
	pull := fmath.Rotate(gravity, -state.Angle)
	thrust := mgl64.Vec2{axis(input.X) * jetThrust, axis(input.Y) * jetThrust}
	var borne mgl64.Vec2 // the part of the pull that it hovers against
	for i := range thrust {
		speed := math.Copysign(1, thrust[i]) * relative[i]
		switch {
		case thrust[i] == 0 && input.Brake:
			borne[i] = fmath.Clamp(pull[i], -jetThrust, jetThrust)
			thrust[i] = fmath.Clamp(-relative[i]/w.Delta, borne[i]-jetThrust, borne[i]+jetThrust)
		case !input.Boost && speed > jetSpeed && speed < 5*jetSpeed:
			thrust[i] = fmath.Clamp(-pull[i], min(thrust[i], 0), max(thrust[i], 0))
		}
		pawn.Jet[i] = int8((thrust[i] - borne[i]) / jetThrust * Full)
	}
	state.Velocity = fmath.AddScaled(state.Velocity, fmath.Rotate(thrust, state.Angle), w.Delta)
	return w.cancel(state, fmath.Rotate(borne, state.Angle))
}

// JetReference returns the velocity that a pawn's jetpack brakes to: that of
// the nearest ship within JetRange, or else rest in its frame. It also says
// whether that ship is falling freely.
func (w *World) JetReference(pawn *Entity) (velocity mgl64.Vec2, falling bool) {
	var nearest *Entity
	distance := JetRange
	w.eachShip(func(e *Entity, ship *Ship) {
		if e.In() != pawn.In() {
			return
		}
		d := fmath.Len(fmath.Sub(e.Body.SimState().Position, pawn.Body.SimState().Position))
		if d < distance || d == distance && nearest != nil && e.ID < nearest.ID {
			nearest, distance, velocity = e, d, e.Body.SimState().Velocity
			falling = !ship.Flying && !e.Station && e.Manoeuvre == 0 && fmath.Len(velocity) > 1
		}
	})
	return velocity, falling
}
