// Package lowgravity is a plugin that stands in for a native system: every frame gets a sixth of its gravity.
//
// Clients predict "orrery:gravity", so load the plugin on the server and on each client.
package lowgravity

import (
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

const share = 1.0 / 6

// place has the layout of the engine's component "orrery:place".
type place struct {
	Frame   systems.FrameID
	Gravity plugin.Gravity // as the scenario gives it
}

// New returns the plugin.
func New() plugin.Plugin {
	return plugin.Plugin{Name: "LowGravity", Version: "1.0", Enable: enable}
}

func enable(c *plugin.Context) error {
	places, err := plugin.Read[place](c, "orrery:place")
	if err != nil {
		return err
	}
	_, err = c.Insert(systems.InsteadOf("orrery:gravity"), systems.System{
		Name:        "gravity",
		Description: "gives each frame a share of its scenario's gravity",
		Run: func(systems.Step) {
			for chunk := range places.Chunks() {
				for _, p := range chunk.A {
					p.Gravity.Uniform[0] *= share
					p.Gravity.Uniform[1] *= share
					p.Gravity.Surface *= share
					c.SetGravity(p.Frame, p.Gravity)
				}
			}
		},
	})
	return err
}
