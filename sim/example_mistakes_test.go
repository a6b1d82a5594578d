package sim_test

import (
	"fmt"
	"strings"

	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/simtest"
	"github.com/orrery/orrery/systems"
)

func Example_mistakes() {
	defer t.end()
	game, input, walkers := newWalkingGame()
	spins := 0 // wrong: going back does not undo this
	game.Predicted(systems.Tick, "twirl", "spins faster with each press", func(w *sim.World) {
		for walker := range walkers.Each(w) {
			if input.Of(walker).Use {
				spins++
				motion := walker.Motion()
				motion.Spin = float64(spins)
				walker.SetMotion(motion)
			}
		}
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "rtt=100ms")
	simtest.Controls(ada, input).Use = true
	s.Run(1)
	for _, words := range s.Mistakes() {
		fmt.Println(strings.ReplaceAll(words, ": ", ":\n"))
	}
	// Output:
	// the rule walk:twirl gives different results from the same state:
	// motion.Spin of walker 1 is 1 in one run and 3 in the next:
	// look for math/rand, the order of a map, a clock, or a variable that is not rewound
}
