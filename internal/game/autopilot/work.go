package autopilot

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
)

// NextSpot returns the one of a goal's spots to work on from a point: the nearest, of those that have a tile to build on.
func NextSpot(goal *rules.Goal, spots []frames.Local, from frames.Local, w *sim.World) frames.Local {
	cost := func(spot frames.Local) float64 {
		distance := fmath.Len(fmath.Sub(spot, from))
		if goal.Do == scenario.Patch && rules.JobAt(w.Entity(goal.At.In), spot, true) == rules.Idle {
			return distance + 1e6
		}
		return distance
	}
	return slices.MinFunc(spots, func(a, b frames.Local) int { return cmp.Compare(cost(a), cost(b)) })
}

// work uses the tool for the first open goal that needs it, and goes nearer when that is out of reach.
func (a *Autopilot) work(pawn *sim.Entity) (input rules.Input, done bool) {
	brief, score := rules.Brief.Get(a.world), rules.Progress.Get(a.world)
	for i := 0; a.goal == 0 && i < len(brief.Goals); i++ {
		if brief.Goals[i].Do.Worked() && score.Open(brief, i) {
			a.goal = i + 1
		}
	}
	if a.goal == 0 || !pawn.Simulated() {
		return input, false
	}
	goal := &brief.Goals[a.goal-1]
	frame, spots := goal.At.Frame(a.world), goal.Spots(a.world)
	input.Brake = true
	if len(spots) == 0 {
		return input, !score.Open(brief, a.goal-1)
	}
	state := frames.Convert(pawn.State(), pawn.In(), frame)
	spot := NextSpot(goal, spots, state.Point(), a.world)
	way := frames.Pose{Position: spot}.From(state.Pose)
	switch {
	case fmath.Len(way) < rules.ToolReach/2:
	case rules.Pawns.Get(pawn).Grounded && fmath.Len(rules.Weight(a.world, pawn.In(), pawn.State().Point())) > 0.5:
		input, _ = a.walk(pawn, frame, spot)
	default:
		input, _ = a.jet(pawn, frame, spot)
	}
	if fmath.Len(way) < rules.ToolReach-0.5 {
		input.Point = rules.PointOf(fmath.Rotate(way, -state.Angle))
		input.Build = goal.Do == scenario.Patch || goal.Do == scenario.FillIn
		input.Cut = !input.Build
		// A ship in the way of the drill is left alone.
		if target := rules.TargetOf(pawn, input.Build, input.Point); (target.Ship == nil) != (goal.Do == scenario.DigOut || goal.Do == scenario.FillIn) {
			input.Cut, input.Build = false, false
		}
	}
	return input, false
}
