package chipmunk_test

import (
	"fmt"

	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/physics/chipmunk"
)

// A game can use Chipmunk2D in the builds that have it.
func ExampleNew() {
	engine, err := chipmunk.New()
	if err != nil {
		engine = physics.Builtin{}
	}
	scene := engine.NewScene()
	id, err := scene.Add(physics.BodyDef{Key: 1, Mass: 1, State: physics.State{Spin: 2}})
	if err != nil {
		fmt.Println(err)
		return
	}
	scene.Step(0.25)
	fmt.Println(scene.State(id).Angle)
	// Output: 0.5
}
