package sim_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/simtest"
	"github.com/orrery/orrery/systems"
)

func ExampleNewTunable() {
	defer t.end()
	game, _, walkers := newWalkingGame()

	current := sim.NewTunable(game, "current", "How fast the river runs", 1, sim.Range{Min: 0, Max: 5, Unit: "m/s"})
	game.Predicted(systems.Tick, "river", "carries walkers downstream", func(w *sim.World) {
		for walker := range walkers.Each(w) {
			motion := walker.Motion()
			motion.Velocity[0] += current.Get(w)
			walker.SetMotion(motion)
		}
	})

	s := simtest.New(t, game, "", "game.current=2.5 m/s")
	ada := s.Join("Ada", "rtt=100ms")
	s.Run(1)
	fmt.Println("Ada drifts at", ada.Entity().State().Velocity[0], "m/s, with", ada.Corrections(), "corrections")
	// Output: Ada drifts at 2.5 m/s, with 0 corrections
}

func ExampleNewEvent() {
	defer t.end()
	game, input, walkers := newWalkingGame()

	dug := sim.NewEvent(game, "dug a hole")
	crossed := sim.NewGoal(game, "Cross the field")
	game.Predicted(systems.PostTick, "notes", "tells the report what walkers do", func(w *sim.World) {
		for walker := range walkers.Each(w) {
			if input.Of(walker).Use {
				dug.Fire(walker, "with a spade")
			}
			if walker.State().Position[0] > 10 {
				crossed.Reach(walker)
			}
		}
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "rtt=100ms")
	*simtest.Controls(ada, input) = Controls{Move: mgl64.Vec2{1, 0}, Use: true}
	s.Run(3)
	fmt.Println("corrections:", ada.Corrections())
	// Output: corrections: 0
}
