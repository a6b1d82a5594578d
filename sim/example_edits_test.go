package sim_test

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/simtest"
	"github.com/orrery/orrery/systems"
)

func ExampleNewEdits() {
	defer t.end()
	game, input, walkers := newWalkingGame()
	// A blob is a row of 16 blocks, and its edits are the blocks that have been dug out.
	rock := sim.NewBlobs(game, "rock", 16, func(_ sim.Cell, solid *[16]bool) (shapes []physics.Shape) {
		for x := range 16 {
			if solid[x] {
				shapes = append(shapes, physics.NewBox(mgl64.Vec2{float64(x), -1}, mgl64.Vec2{float64(x + 1), 1}))
			}
		}
		return shapes
	})
	dug := sim.NewEdits(game, rock, func(_ sim.Cell, generated *[16]bool, dug *[]uint8) [16]bool {
		solid := *generated
		for _, x := range *dug {
			solid[x%16] = false
		}
		return solid
	})
	game.OnStart(func(w *sim.World) error {
		oneCell := func(_, _ mgl64.Vec2) []sim.Cell { return []sim.Cell{{}} }
		rock.Stream(w, w.Root(), 32, oneCell, func(sim.Cell) [16]bool { return [16]bool{3: true, 9: true} })
		return nil
	})
	game.Predicted(systems.PreTick, "dig", "digs out the first block", func(w *sim.World) {
		for walker := range walkers.Each(w) {
			solid := rock.Read(w, w.Root(), sim.Cell{})
			if !bool(input.Of(walker).Use) || solid == nil || !slices.Contains(solid[:], true) {
				continue
			}
			first := uint8(slices.Index(solid[:], true))
			check(dug.Edit(w, walker, w.Root(), sim.Cell{}, func(dug *[]uint8) { *dug = append(*dug, first) }))
		}
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "rtt=150ms")
	simtest.Controls(ada, input).Move = mgl64.Vec2{1, 0}
	s.Run(1)
	simtest.Controls(ada, input).Use = true
	s.Run(2)
	fmt.Printf("Ada is stopped at %.1f m, with %d corrections\n", ada.Entity().State().Position[0], ada.Corrections())
	s.Resume()
	late := s.Join("Grace", "").World()
	fmt.Printf("Grace finds dug: %d\n", *dug.Of(late, late.Root(), sim.Cell{}))
	// Output:
	// Ada is stopped at 8.5 m, with 0 corrections
	// Grace finds dug: [3]
}
