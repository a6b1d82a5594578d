package rules

import (
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
)

// origin is where a prop or a ship began, in a scenario with goals.
type origin struct {
	In    sim.ID // the frame's owner
	State frames.State
}

var origins = sim.NewComponent[origin](Game, "origin")

// restart puts all that has moved back where it began, and sets the goals afresh. Scripts go on.
// Where ships can be cut or docked, or the ground dug, the whole world begins again.
func restart(w *sim.World) {
	brief := Brief.Get(w)
	if len(brief.Tool) > 0 || slices.ContainsFunc(brief.Goals, func(g Goal) bool { return g.Do == scenario.Dock }) {
		w.Restart()
		return
	}
	nth := 0
	for pawn, last := range visits.Each(w) {
		last.Spawn = 0
		send(pawn, spawnPoint(w, 0, nth))
		nth++
	}
	// Each goes back by itself, and would take along what it is tied to.
	for e, joints := range rigging.Each(w) {
		for _, def := range *joints {
			e.Unjoin(def.Key)
		}
	}
	for e, from := range origins.Each(w) {
		if in := frameOf(w, from.In); in != nil && (e.In() != in || e.State() != from.State) && (e.Frame() == nil || !e.Frame().Contains(in)) {
			must(e.Teleport(in, from.State))
		}
	}
	for e, joints := range rigging.Each(w) {
		for _, def := range *joints {
			_ = e.Join(def) // what it was joined to may have gone
		}
	}
	for _, ship := range Ships.Each(w) {
		ship.Opening, ship.Doors = 0, [scenario.MaxDoors]uint8{}
	}
	for _, g := range gears.Each(w) {
		*g = gear{}
	}
	for _, lift := range Lifts.Each(w) {
		*lift = Lift{}
	}
	Progress.Set(w, Score{})
}
