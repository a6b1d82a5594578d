package autopilot

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/sim"
)

func (a *Autopilot) walk(pawn *sim.Entity, frame *frames.Frame, goal frames.Local) (rules.Input, bool) {
	const (
		near    = 0.2  // m
		pushFor = 0.35 // s, before it jumps over
	)
	state := frames.Convert(pawn.State(), pawn.In(), frame)
	way := goal[0] - state.Point()[0]
	push := fmath.Clamp(1.5*way, -1, 1) * math.Copysign(1, math.Cos(state.Angle))
	if at := state.Point(); rules.RingKind.Data(a.world.Owner(frame)) != nil {
		way = math.Atan2(fmath.Cross(at, goal), fmath.Dot(at, goal)) * fmath.Len(at)
		push = 1.5 * way
	}
	input := controls{X: push}.input()

	body := pawn.Body().SimState()
	shin := fmath.Add(frames.Sim(body.Position), fmath.Rotate(mgl64.Vec2{0, -0.6}, body.Angle))
	ahead := fmath.Add(shin, fmath.Rotate(mgl64.Vec2{math.Copysign(0.5, push), 0}, body.Angle))
	hit, found := pawn.In().Raycast(shin, ahead, ^(rules.GroupPawn | rules.GroupCarried))
	wall := found && math.Abs(fmath.Rotate(hit.Normal, -body.Angle)[1]) < 0.6
	a.blocked += a.world.Delta()
	if !wall || math.Abs(way) < 1 {
		a.blocked = 0
	}
	if a.blocked > pushFor {
		input.Jump, a.blocked = true, 0
	}
	return input, a.held(math.Abs(way) < near, 0.15)
}

// grab first walks to the nearest prop of the frame, if it has none and none is within reach. A flight may have moved it.
func (a *Autopilot) grab(pawn *sim.Entity) (input rules.Input) {
	if a.pressed {
		return input
	}
	var nearest *sim.Entity
	least := 10.0 // m
	for prop := range rules.PropKind.All(a.world) {
		if prop.In() != pawn.In() {
			continue
		}
		if distance := fmath.Len(prop.State().From(pawn.State().Pose)); distance < least {
			nearest, least = prop, distance
		}
	}
	if nearest != nil && rules.Carried(pawn) == nil && rules.Grabbable(pawn) == nil {
		input, _ = a.walk(pawn, pawn.In(), nearest.State().Point())
		return input
	}
	a.pressed = true
	return rules.Input{Grab: true}
}

func (a *Autopilot) jet(pawn *sim.Entity, frame *frames.Frame, goal frames.Local) (rules.Input, bool) {
	const (
		near   = 0.5  // m
		pace   = 3.0  // m/s
		thrust = 18.0 // m/s² at full
	)
	state := frames.Convert(pawn.State(), pawn.In(), frame)
	way := mgl64.Vec2(fmath.Sub(goal, state.Point()))
	push := fmath.Scale(fmath.Sub(fmath.Limit(fmath.Scale(way, 2.5), pace), state.Velocity), 8)
	if pawn.In() == frame {
		push = fmath.Sub(push, frame.Gravity().At(mgl64.Vec2(state.Point())))
	}
	push = fmath.Scale(fmath.Rotate(push, -state.Angle), 1/thrust)
	landed := buried(a.world, goal, frame, pawn.In()) && fmath.Len(state.Velocity) < near
	return controls{X: push[0], Y: push[1], Boost: true}.input(), a.held(landed, 1) || fmath.Len(way) < near
}

// buried reports whether a point of a frame is under the ground of a planet, so that nothing can get there.
func buried(w *sim.World, point frames.Local, frame, planet *frames.Frame) bool {
	at, ground := frames.ConvertPoint(point, frame, planet), rules.PlanetKind.Data(w.Owner(planet))
	return ground != nil && fmath.Len(at) < ground.Ground.Height(math.Atan2(at[1], at[0]), 0)
}
