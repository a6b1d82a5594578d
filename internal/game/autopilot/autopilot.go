// Package autopilot plays a scenario's route. It sees what the client
// predicts, and only presses the player's controls.
package autopilot

import (
	"fmt"
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
)

// patience is the game seconds after which a step, beyond its own length, has failed.
const patience = 150.0

// Autopilot follows the route in its world's briefing. The zero value is at the start.
type Autopilot struct {
	world   *sim.World
	index   int
	seconds float64 // in this step
	blocked float64 // seconds for which something has been in the way
	quiet   float64 // seconds for which the step's goal has held
	goal    int     // that the tool is used for, counted from one
	pressed bool    // its key, in this step

	sight Sight
	began Sight // as the step began
}

// Sight is what a client knows besides its world.
type Sight struct {
	Awaited   int   // entities and blobs that are still to come in
	Teleports uint8 // of the pawn
}

// controls is rules.Input before it is rounded.
type controls struct {
	X, Y, Roll   float64
	Boost, Brake bool
}

func (c controls) input() rules.Input {
	return rules.Input{Held: rules.Held{X: rules.Axis(c.X), Y: rules.Axis(c.Y), Roll: rules.Axis(c.Roll), Boost: c.Boost, Brake: c.Brake}}
}

// Tick returns the controls for one tick, and whether the route has been played to its end.
func (a *Autopilot) Tick(w *sim.World, sight Sight) (input rules.Input, done bool, err error) {
	route, pawn := rules.Brief.Get(w).Route, w.Self().Entity()
	if a.index >= len(route) || pawn == nil || pawn.In() == nil {
		return input, a.index >= len(route), nil
	}
	a.world, a.sight = w, sight
	if a.seconds == 0 {
		a.began = sight
	}
	step := route[a.index]
	input, stepDone := a.play(step, pawn)
	a.seconds += w.Delta()
	switch {
	case stepDone:
		*a = Autopilot{index: a.index + 1}
	case a.seconds > step.Seconds+patience:
		err = fmt.Errorf("the autopilot is stuck at step %d of the route, %q", a.index+1, step.Do)
	}
	return input, a.index == len(route), err
}

func (a *Autopilot) play(step scenario.Step, pawn *sim.Entity) (input rules.Input, done bool) {
	const pause = 0.5 // s after a press, for it to take effect
	first := sim.Press(a.seconds == 0)
	switch step.Do {
	case scenario.Wait:
		return input, a.seconds >= step.Seconds
	case scenario.Jump:
		return rules.Input{Jump: first}, a.seconds >= pause
	case scenario.Use:
		return rules.Input{Use: first}, a.seconds >= pause
	case scenario.Grab:
		return a.grab(pawn), a.held(a.pressed, pause)
	case scenario.Labour:
		return a.work(pawn)
	case scenario.Travel:
		return rules.Input{Travel: first}, a.sight.Teleports != a.began.Teleports
	case scenario.Settle:
		return input, a.held(a.sight.Awaited == 0, pause)
	case scenario.Wander:
		return rules.Wander(a.seconds, a.world.Delta()), a.seconds >= step.Seconds
	}
	frame := a.world.FrameNamed(step.Frame)
	if frame == nil || !pawn.Simulated() {
		return input, false
	}
	goal, state := frames.Local(step.Position), frames.Convert(pawn.State(), pawn.In(), frame)
	switch way := fmath.Sub(goal, state.Point()); step.Do {
	case scenario.Walk:
		return a.walk(pawn, frame, goal)
	case scenario.Jet:
		return a.jet(pawn, frame, goal)
	case scenario.Await:
		return input, fmath.Len(way) < 1
	case scenario.Throw:
		return rules.Input{Throw: first, Aim: rules.Aim(math.Atan2(way[1], way[0]) - state.Angle)}, a.seconds >= pause
	}
	if ship := rules.Piloted(pawn); ship != nil && ship.Simulated() {
		controls, done := a.pilot(step, ship, frame)
		return controls.input(), done
	}
	return input, false
}

// held reports whether a condition has been true for some seconds on end.
func (a *Autopilot) held(condition bool, seconds float64) bool {
	a.quiet += a.world.Delta()
	if !condition {
		a.quiet = 0
	}
	return a.quiet >= seconds
}
