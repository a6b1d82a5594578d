package rules

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

const (
	// JetRange is how near a ship must be, in metres, for the jetpack to take its speed from it.
	JetRange = 250.0

	jetSpeed = 6.0 // m/s against the frame or the nearest ship; boost lifts the limit
)

// jet returns the state after a tick of the jetpack.
func jet(e *sim.Entity, pawn *Pawn, state physics.State, gravity mgl64.Vec2) physics.State {
	w, input := e.World(), pawn.Held
	if input.X == 0 && input.Y == 0 && !input.Brake {
		return state
	}
	reference, falling := JetReference(e)
	if falling && RingKind.Data(w.Owner(e.In())) == nil {
		gravity = mgl64.Vec2{}
	}
	relative := fmath.Rotate(fmath.Sub(state.Velocity, reference), -state.Angle)
	pull := fmath.Rotate(gravity, -state.Angle)
	most := float64(jetting.Get(w) * burden(e))
	thrust := mgl64.Vec2{axis(input.X) * most, axis(input.Y) * most}
	var borne mgl64.Vec2 // the part of the pull that it hovers against
	for i := range thrust {
		speed := math.Copysign(1, thrust[i]) * relative[i]
		switch {
		case thrust[i] == 0 && input.Brake:
			borne[i] = fmath.Clamp(pull[i], -most, most)
			thrust[i] = fmath.Clamp(-relative[i]/w.Delta(), borne[i]-most, borne[i]+most)
		case !input.Boost && speed > jetSpeed && speed < 5*jetSpeed:
			thrust[i] = fmath.Clamp(-pull[i], min(thrust[i], 0), max(thrust[i], 0))
		}
		pawn.Jet[i] = int8((thrust[i] - borne[i]) / most * Full)
	}
	state.Velocity = fmath.AddScaled(state.Velocity, fmath.Rotate(thrust, state.Angle), w.Delta())
	return cancel(w, state, fmath.Rotate(borne, state.Angle))
}

// JetReference returns the velocity that a pawn's jetpack brakes to: that of the nearest ship
// within JetRange, or else rest in its frame. It also says whether that ship is falling freely.
func JetReference(pawn *sim.Entity) (velocity mgl64.Vec2, falling bool) {
	var nearest *sim.Entity
	distance, here := JetRange, pawn.State().Pose
	for e, design := range shipsIn(pawn.World(), pawn.In()) {
		d := fmath.Len(e.State().From(here))
		if (e.Simulated() || design.Station != nil) && (d < distance || d == distance && e.ID() < nearest.ID()) {
			nearest, distance, velocity = e, d, e.State().Velocity
			falling = !Ships.Get(e).Flying && design.Station == nil && design.Manoeuvre == 0 && fmath.Len(velocity) > 1
		}
	}
	return velocity, falling
}
