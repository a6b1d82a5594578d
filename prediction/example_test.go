package prediction_test

import (
	"fmt"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/prediction"
)

// One slow drawn frame runs several fixed steps inside one hold.
func Example() {
	world := frames.NewWorld(frames.Options{Renders: true})
	ship, _ := world.Root().NewFrame(frames.FrameDef{Name: "ship"})
	clock := prediction.NewClock(60, 1000, 0, 0)
	hold := prediction.Hold{Keep: true}

	steps := clock.Advance(time.Second / 15)
	for i := range steps.Count {
		hold.Begin(ship, ship.Origin())
		world.Step(float64(steps.First+uint64(i))/60, 1.0/60)
		hold.End()
	}
	fmt.Println(steps.Count, "steps, and the ship is", ship.Stance())
	fmt.Println(hold.Release(), "moves, and it is back at its", ship.Stance(), "pose")
	// Output:
	// 4 steps, and the ship is held
	// 2 moves, and it is back at its render pose
}
