package rules

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// creeps holds what measureCreep finds for a world's engine.
var creeps = sim.NewLocal[*float64](Game)

// cancel returns a state in which a body does not feel some of its gravity for one tick.
//
// The whole change of velocity comes before the step, while the engine spreads
// gravity over it, so the body would creep upwards. It is set back by as much.
func cancel(w *sim.World, state physics.State, gravity mgl64.Vec2) physics.State {
	creep, dt := creeps.Of(w), w.Delta()
	if *creep == nil {
		*creep = new(measureCreep(w.Physics()))
	}
	state.Velocity = fmath.AddScaled(state.Velocity, gravity, -dt)
	state.Position = fmath.AddScaled(state.Position, gravity, **creep*dt*dt)
	return state
}

// measureCreep returns how far an engine moves a body, in units of g dt², in a
// step that begins with just the velocity that gravity takes away.
func measureCreep(engine physics.Engine) float64 {
	const dt = 1.0 / 64
	scene := engine.NewScene()
	defer scene.Clear()
	must(scene.SetGravity(physics.Gravity{Uniform: mgl64.Vec2{0, -1}}))
	id, err := scene.Add(physics.BodyDef{Key: 1, Mass: 1, State: physics.State{Velocity: mgl64.Vec2{0, dt}}, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, 1)}})
	must(err)
	scene.Step(dt)
	return scene.State(id).Position[1] / (dt * dt)
}
