// Package witness logs, after two seconds, where the engine's components say that things are.
package witness

import (
	"time"

	"github.com/orrery/orrery/systems/plugin"
)

type player struct {
	Move                           [2]float64
	Boost, Brake, Grounded, Seated bool
}

// New returns the plugin.
func New() plugin.Plugin {
	return plugin.Plugin{Name: "Witness", Version: "1", Enable: func(c *plugin.Context) error {
		poses, err := plugin.Read[plugin.Motion](c, "orrery:pose")
		if err != nil {
			return err
		}
		players, err := plugin.Read[player](c, "orrery:player")
		c.After(2*time.Second, func() {
			for chunk := range poses.Chunks() {
				for i, m := range chunk.A {
					p, pawn := players.Get(chunk.IDs[i])
					c.Logf("%v sees pawn=%v grounded=%v x=%.0f vy=%.3f", c.Side(), pawn, p.Grounded, m.Position[0], m.Velocity[1])
				}
			}
		})
		return err
	}}
}
