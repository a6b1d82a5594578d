package plugin_test

import (
	"fmt"

	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

// A plugin that gives each player a hop when they join, and keeps count of their hops.
func Example() {
	hop := plugin.Plugin{Name: "Hop", Version: "1.0", Enable: func(c *plugin.Context) error {
		hops := plugin.Define[int](c, "hops")
		plugin.Subscribe(c, func(e systems.Joined) { hops.Set(e.Pawn, 0) })
		_, err := c.Add(systems.System{Name: "hop", Run: func(step systems.Step) {
			if step.Tick%120 != 0 {
				return
			}
			for chunk := range hops.Chunks() {
				for i, pawn := range chunk.IDs {
					c.Push(pawn, [2]float64{0, 3})
					chunk.A[i]++
				}
			}
		}})
		return err
	}}
	fmt.Println(hop.Name, hop.Version)
	// Output: Hop 1.0
}
