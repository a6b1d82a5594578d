package world

import (
	"fmt"
	"maps"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

// runawayQuiet is how many ticks the log says no more of an entity that keeps running away.
const runawayQuiet = 3600

// reportRunaways names the bodies that have been put back, and has them shown there with no motion between.
func (w *World) reportRunaways() {
	runaways := w.Frames.TakeRunaways(nil)
	if len(runaways) > 0 {
		maps.DeleteFunc(w.quietUntil, func(_ ID, until uint64) bool { return until <= w.Step.Tick })
	}
	for _, runaway := range runaways {
		e := w.Owner(runaway.Frame)
		if runaway.Body != nil {
			e = w.Of(runaway.Body.Key())
		}
		if e == nil || e.In() == nil {
			continue
		}
		if e.Script == nil {
			e.noteTeleport()
		}
		if w.Step.Replaying || w.Step.Tick < w.quietUntil[e.ID] {
			continue
		}
		if w.quietUntil == nil {
			w.quietUntil = map[ID]uint64{}
		}
		w.quietUntil[e.ID] = w.Step.Tick + runawayQuiet
		state := runaway.State
		w.log.Warn("a body ran away, and was put back", "entity", e.String(), "name", e.Name, "frame", e.In().Name(), "tick", w.Step.Tick,
			"place", fmt.Sprintf("%.3g", state.Position), "velocity", fmt.Sprintf("%.3g", state.Velocity), "spin", fmt.Sprintf("%.3g", state.Spin))
	}
}

// stopIfImpossible reports whether a state that a game's code has for the body is impossible, and then stops the body instead.
func (e *Entity) stopIfImpossible(state physics.State) bool {
	defer e.World.as(engine)()
	return e.Body.StopIfImpossible(state)
}

// placeByScript gives a body the state that its script has for it.
func (e *Entity) placeByScript(state frames.State) {
	if !e.stopIfImpossible(state.Plain()) {
		must(e.Body.SetState(state))
	}
}
