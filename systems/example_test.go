package systems_test

import (
	"fmt"

	"github.com/orrery/orrery/systems"
)

func Example() {
	say := func(text string) func(systems.Step) {
		return func(step systems.Step) { fmt.Println(step.Tick, text) }
	}
	registry := systems.NewRegistry(systems.Options{Delta: 1.0 / 60})
	registry.MustAdd(systems.System{Name: "game:gravity", Run: say("fall")})
	registry.MustAdd(systems.System{Name: "game:input", Phase: systems.PreTick, Run: say("read input")})

	moon := registry.NewScope("Moon")
	handle, err := moon.Insert(systems.InsteadOf("game:gravity"), systems.System{Name: "gravity", Run: say("float")})
	fmt.Println(handle.Name(), err)
	registry.Run(1)

	moon.Close()
	registry.Run(2)
	// Output:
	// Moon:gravity <nil>
	// 1 read input
	// 1 float
	// 2 read input
	// 2 fall
}
