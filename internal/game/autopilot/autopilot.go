// Package autopilot plays a scenario's route. It sees what the client
// predicts, and only presses the player's controls.
package autopilot

import (
	"fmt"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
)

// patience is the game seconds after which a step, beyond its own length, has failed.
const patience = 150.0

// Autopilot follows the route that a client's server gave it.
type Autopilot struct {
	client  *client.Client
	index   int
	seconds float64 // in this step
	err     error

	blocked   float64 // seconds for which something has been in the way
	quiet     float64 // seconds for which the step's goal has held
	teleports uint8   // the pawn's, as the step began
}

// New hands a client's controls to an autopilot.
func New(c *client.Client) *Autopilot {
	a := &Autopilot{client: c}
	c.Pilot = a.tick
	return a
}

// Done reports whether the route has been played to its end.
func (a *Autopilot) Done() bool { return !a.client.Loading() && a.index >= len(a.client.Welcome.Route) }

// Step returns the index of the step being played.
func (a *Autopilot) Step() int { return a.index }

// Err says why the route cannot be finished, or is nil.
func (a *Autopilot) Err() error { return a.err }

func (a *Autopilot) tick() client.Controls {
	pawn := a.client.Stage.Pawn
	if a.Done() || a.err != nil || pawn == nil {
		return client.Controls{}
	}
	step := a.client.Welcome.Route[a.index]
	if a.seconds == 0 {
		a.teleports = pawn.Teleports
	}
	controls, done := a.play(step, pawn.Entity)
	a.seconds += a.client.World.Delta
	switch {
	case done:
		a.index, a.seconds, a.blocked, a.quiet = a.index+1, 0, 0, 0
	case a.seconds > step.Seconds+patience:
		a.err = fmt.Errorf("the autopilot is stuck at step %d of the route, %q", a.index+1, step.Do)
	}
	return controls
}

func (a *Autopilot) play(step scenario.Step, pawn *game.Entity) (controls client.Controls, done bool) {
	const pause = 0.5 // s after a press, for it to take effect
	first := a.seconds == 0
	switch step.Do {
	case scenario.Wait:
		return controls, a.seconds >= step.Seconds
	case scenario.Jump:
		return client.Controls{Jump: first}, a.seconds >= pause
	case scenario.Use:
		return client.Controls{Use: first}, a.seconds >= pause
	case scenario.Travel:
		return client.Controls{Travel: first}, pawn.Teleports != a.teleports
	case scenario.Settle:
		return controls, a.held(a.client.Awaited() == 0, pause)
	case scenario.Wander:
		return Wander(a.seconds, a.client.World.Delta), a.seconds >= step.Seconds
	}
	frame := a.client.World.FrameNamed(step.Frame)
	if frame == nil || !pawn.Simulated {
		return controls, false
	}
	switch step.Do {
	case scenario.Walk:
		return a.walk(pawn, frame, frames.Local(step.Position))
	case scenario.Jet:
		return a.jet(pawn, frame, frames.Local(step.Position))
	}
	if ship := a.client.World.Piloted(pawn); ship != nil && ship.Simulated {
		return a.pilot(step, ship, frame)
	}
	return controls, false
}

// held reports whether a condition has been true for some seconds on end.
func (a *Autopilot) held(condition bool, seconds float64) bool {
	if a.quiet += a.client.World.Delta; !condition {
		a.quiet = 0
	}
	return a.quiet >= seconds
}
