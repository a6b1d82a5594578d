package frames_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

// A ball rolls out of a moving ship, and keeps the ship's speed.
func Example() {
	world := frames.NewWorld(frames.Options{})
	ship, err := world.Root().NewFrame(frames.FrameDef{
		Name:   "ship",
		Bounds: frames.Bounds{Radius: 5},
		Script: frames.State{Velocity: mgl64.Vec2{100, 0}}.After,
	})
	if err != nil {
		log.Fatal(err)
	}
	ball, err := ship.Spawn(physics.BodyDef{
		Mass:   1,
		State:  physics.State{Velocity: mgl64.Vec2{0, 6}},
		Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, 0.2)},
	})
	if err != nil {
		log.Fatal(err)
	}
	const dt = 1.0 / 60
	for tick := 1; tick <= 60; tick++ {
		world.Step(float64(tick)*dt, dt)
		world.Cross()
		world.Recentre()
	}
	fmt.Printf("in the %s at %.0f m, doing %.0f m/s\n", ball.Frame().Name(), ball.State().Point(), ball.State().Velocity)
	// Output: in the root at [100 6] m, doing [100 6] m/s
}
