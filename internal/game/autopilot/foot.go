package autopilot

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/game"
)

// Wander returns the controls, at a time, of someone who walks to and fro and jumps.
func Wander(seconds, tick float64) client.Controls {
	const jumpEvery = 1.7 // s
	controls := client.Controls{Jump: math.Mod(seconds, jumpEvery) < tick}
	if swing := math.Sin(seconds * 1.9); math.Abs(swing) > 0.3 {
		controls.X = math.Copysign(1, swing)
	}
	return controls
}

func (a *Autopilot) walk(pawn *game.Entity, frame *frames.Frame, goal frames.Local) (client.Controls, bool) {
	const (
		near    = 0.2  // m
		pushFor = 0.35 // s, before it jumps over
	)
	state := frames.Convert(pawn.Body.State(), pawn.In(), frame)
	way := goal[0] - state.Point()[0]
	controls := client.Controls{X: fmath.Clamp(1.5*way, -1, 1) * math.Copysign(1, math.Cos(state.Angle))}

	sim := pawn.Body.SimState()
	shin := fmath.Add(frames.Sim(sim.Position), fmath.Rotate(mgl64.Vec2{0, -0.6}, sim.Angle))
	ahead := fmath.Add(shin, fmath.Rotate(mgl64.Vec2{math.Copysign(0.5, controls.X), 0}, sim.Angle))
	hit, found := pawn.In().Raycast(shin, ahead, ^game.GroupPawn)
	wall := found && math.Abs(fmath.Rotate(hit.Normal, -sim.Angle)[1]) < 0.6
	if a.blocked += a.client.World.Delta; !wall || math.Abs(way) < 1 {
		a.blocked = 0
	}
	if a.blocked > pushFor {
		controls.Jump, a.blocked = true, 0
	}
	return controls, a.held(math.Abs(way) < near, 0.15)
}

func (a *Autopilot) jet(pawn *game.Entity, frame *frames.Frame, goal frames.Local) (client.Controls, bool) {
	const (
		near   = 0.5  // m
		pace   = 3.0  // m/s
		thrust = 18.0 // m/s² at full
	)
	state := frames.Convert(pawn.Body.State(), pawn.In(), frame)
	way := mgl64.Vec2(fmath.Sub(goal, state.Point()))
	push := fmath.Scale(fmath.Sub(fmath.Limit(fmath.Scale(way, 2.5), pace), state.Velocity), 8)
	if pawn.In() == frame {
		push = fmath.Sub(push, frame.Gravity().At(mgl64.Vec2(state.Point())))
	}
	push = fmath.Scale(fmath.Rotate(push, -state.Angle), 1/thrust)
	return client.Controls{X: push[0], Y: push[1], Boost: true}, fmath.Len(way) < near
}
