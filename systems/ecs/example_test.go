package ecs_test

import (
	"fmt"

	"github.com/orrery/orrery/systems/ecs"
)

func Example() {
	world := ecs.NewWorld()
	height := ecs.Register[float64](world, "game:height")
	climb := ecs.Register[float64](world, "game:climb")

	balloon := world.Create()
	height.Set(balloon, 10)
	climb.Set(balloon, 2)
	fmt.Println(world.Alive(balloon))
	world.Flush()

	for chunk := range ecs.Query2(height, climb) {
		for i := range chunk.A {
			chunk.A[i] += chunk.B[i]
		}
	}
	fmt.Println(world.Alive(balloon), *height.Get(balloon))
	// Output:
	// false
	// true 12
}
