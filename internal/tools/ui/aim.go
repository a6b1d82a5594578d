package ui

import (
	"cmp"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/render"
)

// leastPush is how far a stick must be pushed to aim, so that one which springs back does not turn the aim.
const leastPush = 0.3

// aim is where a player points who has no mouse.
type aim struct {
	direction render.Point // of the last push of a stick, on the screen
	byLook    bool         // the right stick has aimed, so walking no longer does
	byFinger  bool         // a finger has pointed since the stick was last pushed
	// Something has asked for the aim in this drawn frame, and in the last. The right stick is then taken.
	asked, wasAsked bool
}

// Aim returns where the player points on the screen: at the mouse, at the last finger on the
// world, or some logical pixels from a point, the way that a stick was last pushed.
func (in *Input) Aim(from render.Point, reach float64) render.Point {
	in.aim.asked = true
	if !in.OnPad && (!in.Touch.Shown || in.aim.byFinger) {
		return in.Cursor
	}
	return fmath.AddScaled(from, cmp.Or(in.aim.direction, render.Point{1, 0}), reach)
}

// follow turns the aim with the sticks. While the game aims, the right stick zooms only when it is pressed in.
func (a *aim) follow(pad *PadState, pointing bool) {
	a.wasAsked, a.asked = a.asked, false
	look := render.Point{pad[PadLookRight] - pad[PadLookLeft], pad[PadLookDown] - pad[PadLookUp]}
	move := render.Point{pad[PadRight] - pad[PadLeft], pad[PadDown] - pad[PadUp]}
	looks := a.wasAsked && pad[PadLookPress] == 0
	switch {
	case pointing:
		a.byFinger = true
	case looks && fmath.Len(look) > leastPush:
		a.direction, a.byLook = fmath.Unit(look), true
	case !a.byLook && fmath.Len(move) > leastPush:
		a.direction, a.byFinger = fmath.Unit(move), false
	}
	if looks {
		pad[PadLookUp], pad[PadLookDown] = 0, 0
	}
}
