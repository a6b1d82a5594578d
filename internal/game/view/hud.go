package view

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/sim"
)

func (s *side) drawHUD(c *play.Client, h *play.HUD) {
	w, advice := c.World(), s.scene.advice
	s.drawStatus(h)
	if !drawResult(w, h) {
		h.Hint(advice.Goal, advice.Now)
	}
	prompted := drawPrompts(w.Self().Entity(), h)
	for _, mark := range advice.Marks {
		if !prompted || mark.Radius > 0 || mark.Distance > 4 {
			h.Mark(play.Mark(mark))
		}
	}
}

// drawStatus gives the speed in the innermost frame that nobody can fly, and the height over the nearest planet.
func (s *side) drawStatus(h *play.HUD) {
	in, state := h.Eye()
	if in == nil {
		return
	}
	w := s.scene.client.World()
	h.Status(play.Speed(speedOutside(w, in, state)))
	height := math.Inf(1)
	for i := range s.scene.things {
		t := &s.scene.things[i]
		if planet := rules.PlanetKind.Data(t.Entity); planet != nil {
			over := fmath.Len(frames.ConvertShown(state.Pose, in, t.Frame()).Point()) - t.Reach() - rules.PawnHeight/2
			if over < 3*t.Reach() {
				height = min(height, over)
			}
		}
	}
	if !math.IsInf(height, 1) {
		h.Status(play.Distance(height) + " up")
	}
	if score := rules.Progress.Get(w); score.Ended == 0 && !math.IsInf(score.SecondsLeft(w), 1) {
		h.Status(clock(math.Ceil(score.SecondsLeft(w))) + " left")
	}
}

// speedOutside adds the motion of the ships around a point as they are drawn: a body that is not simulated has no velocity.
func speedOutside(w *sim.World, in *frames.Frame, state frames.State) float64 {
	for {
		carrier := w.Owner(in)
		if ship := rules.ShipKind.Data(carrier); ship == nil || ship.Station != nil {
			return state.Velocity.Len()
		}
		outer, hull := carrier.Drawn()
		if outer == nil || outer.Gone() {
			return state.Velocity.Len()
		}
		arm := fmath.Rotate(mgl64.Vec2(state.Point()), hull.Angle)
		state.Velocity = hull.Velocity.Add(fmath.Rotate(state.Velocity, hull.Angle)).Add(fmath.Perp(arm).Mul(hull.Spin))
		state.Pose, in = hull.Compose(state.Pose), outer
	}
}

func clock(seconds float64) string {
	whole := int(max(seconds, 0))
	return fmt.Sprintf("%d:%02d", whole/60, whole%60)
}

// drawResult shows how the goals went, for a while after the last one, and for good after running out of time.
func drawResult(w *sim.World, h *play.HUD) (drawn bool) {
	const shownFor = 25 // s
	brief, score := rules.Brief.Get(w), rules.Progress.Get(w)
	if score.Ended == 0 || len(score.Done) != len(brief.Goals) || !score.Late && w.Time(w.Tick())-w.Time(score.Ended) > shownFor {
		return false
	}
	title := "Done in " + clock(w.Time(score.Ended-score.Started))
	if score.Late {
		title = fmt.Sprintf("Out of time, with %d of %d done", score.Count(), len(score.Done))
	}
	h.Hint(title, "{restart} starts again")
	h.Panel(play.Right, 340, func(p *play.Panel) {
		p.Title("Result")
		for i, goal := range brief.Goals {
			at := "not done"
			if score.Done[i] != 0 {
				at = clock(w.Time(score.Done[i] - score.Started))
			}
			p.Pair(goal.Text, at)
		}
		if brief.Mission.Seconds > 0 {
			p.Space()
			p.Pair("Time to beat", clock(brief.Mission.Seconds))
		}
		if !score.Late && brief.Mission.Ending != "" {
			p.Space()
			p.Text(brief.Mission.Ending)
		}
	})
	return true
}

// drawPrompts says what the keys would do, over the things that they would act on.
func drawPrompts(pawn *sim.Entity, h *play.HUD) (drawn bool) {
	switch use := rules.Usable(pawn); use.Verb {
	case rules.TakeSeat:
		drawn = h.Prompt(use.Ship.Frame(), fmath.Add(*rules.HullOf(use.Ship).Seat, mgl64.Vec2{0, 1.3}), "use", "Take the seat")
	case rules.OpenDoor, rules.CloseDoor, rules.Undock:
		door, text := rules.HullOf(use.Ship).Doors[use.Door], "Open"
		if use.Verb == rules.CloseDoor {
			text = "Close"
		}
		if use.Verb == rules.Undock {
			text = "Undock"
		}
		drawn = h.Prompt(use.Ship.Frame(), fmath.Add(door.Foot, mgl64.Vec2{0, door.Height + 0.3}), "use", text)
	case rules.PressButton:
		in, pose := use.Button.Place(pawn.World(), (*sim.Entity).Drawn)
		drawn = in != nil && h.Prompt(in, beside(pose, mgl64.Vec2{0, 2.1}, 0).Point(), "use", cmp.Or(use.Button.Name, "Press"))
	case rules.Unclip:
		in, state := pawn.Drawn()
		drawn = h.Prompt(in, beside(state.Pose, mgl64.Vec2{0, 1.5}, 0).Point(), "use", "Unclip")
	case rules.Nothing, rules.LeaveSeat:
	}
	if prop := rules.Grabbable(pawn); prop != nil {
		in, state := prop.Drawn()
		pawnIn, figure := pawn.Drawn()
		if in == nil || pawnIn == nil { // it has yet to be drawn
			return drawn
		}
		at := overBoth(state.Pose, frames.ConvertShown(figure.Pose, pawnIn, in))
		drawn = h.Prompt(in, at, "grab", strings.TrimSpace("Pick up "+prop.Name())) || drawn
	}
	return drawn
}

// overBoth returns a place over a prop, that is also higher than a pawn who may be standing on it.
func overBoth(prop, pawn frames.Pose) frames.Local {
	const overProp, overHead = 1.5, rules.PawnHeight/2 + 0.2 // m from their middles
	prop.Angle = pawn.Angle
	higher := fmath.Rotate(pawn.From(prop), -pawn.Angle)[1]
	return beside(prop, mgl64.Vec2{0, max(overProp, higher+overHead)}, 0).Point()
}
