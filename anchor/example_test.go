package anchor_test

import (
	"fmt"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
)

// A millimetre on a planet a light-year out is still a millimetre.
func Example() {
	world := frames.NewWorld(frames.Options{Renders: true})
	planet, err := world.Root().NewFrame(frames.FrameDef{Pose: frames.Pose{Position: frames.Local{9.46e15, 0}}})
	if err != nil {
		panic(err)
	}
	rig := anchor.New(world, anchor.Settings{})
	rig.SetContent(anchor.Anchor{Frame: planet, Pose: frames.Pose{Position: frames.Local{205_000, 0}}})
	pebble := frames.Pose{Position: frames.Local{205_000.001, 0}}

	rig.Pose(64)
	origin, _ := rig.Placement(planet).Origin()
	fmt.Printf("render origin %v, pebble at %.3f m\n", origin.Point(), rig.Placement(planet).Place(pebble)[0])

	rig.Settings.Mode = anchor.Float64
	rig.Pose(64)
	fmt.Printf("through the root, at %.3f m\n", rig.Placement(planet).Place(pebble)[0])
	// Output:
	// render origin [205056 0], pebble at 0.001 m
	// through the root, at 0.000 m
}
