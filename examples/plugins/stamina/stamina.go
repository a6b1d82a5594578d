// Package stamina is a plugin with a component of its own. Running drains a pawn's stamina, rest recovers
// it, and a gauge over the pawn's head shows what is left.
//
// Run it with `client --plugin examples/plugins/stamina`, change a constant and save. The levels outlast the
// reload, because a component of plain data passes to the successor.
package stamina

import (
	"errors"
	"fmt"
	"image/color"

	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

// Shares of a full gauge per second.
const (
	drainRate    = 0.25
	recoveryRate = 0.1
)

// player has the layout of the engine's component "orrery:player".
type player struct {
	Move                           [2]float64
	Boost, Brake, Grounded, Seated bool
}

func (p player) running() bool { return p.Boost && !p.Seated && p.Move != [2]float64{} }

type stamina struct {
	*plugin.Context
	players plugin.View[player]
	levels  *plugin.Component[float64] // from 0 to 1
}

// New returns the plugin.
func New() plugin.Plugin {
	return plugin.Plugin{Name: "Stamina", Version: "1.0", Enable: enable}
}

func enable(c *plugin.Context) error {
	players, err := plugin.Read[player](c, "orrery:player")
	if err != nil {
		return err
	}
	s := stamina{c, players, plugin.Define[float64](c, "level")}
	_, drainErr := c.Add(systems.System{Name: "drain", Description: "tires the pawns that run", Run: s.drain})
	_, recoverErr := c.Add(systems.System{Name: "recover", Description: "gives stamina back to the pawns that rest", Run: s.rest})
	if c.Side() == plugin.Client {
		_, err = c.Add(systems.System{Name: "gauge", Description: "draws each pawn's stamina", Phase: systems.PostTick, Run: s.gauge})
	}
	return errors.Join(drainErr, recoverErr, err)
}

func (s stamina) drain(step systems.Step) {
	for chunk := range s.players.Chunks() {
		for i, pawn := range chunk.IDs {
			switch level := s.levels.Get(pawn); {
			case level == nil:
				s.levels.Set(pawn, 1)
			case chunk.A[i].running():
				*level = max(0, *level-float64(drainRate*step.Delta))
			}
		}
	}
}

func (s stamina) rest(step systems.Step) {
	for chunk := range s.levels.Chunks() {
		for i, pawn := range chunk.IDs {
			if p, _ := s.players.Get(pawn); !p.running() {
				chunk.A[i] = min(1, chunk.A[i]+float64(recoveryRate*step.Delta))
			}
		}
	}
}

func (s stamina) gauge(systems.Step) {
	const left, height = -0.5, 1.15 // m from the pawn's centre
	for chunk := range s.levels.Chunks() {
		for i, level := range chunk.A {
			s.Draw(plugin.Gizmo{
				On: chunk.IDs[i], From: [2]float64{left, height}, To: [2]float64{left + level, height},
				Color: color.RGBA{R: uint8(min(255, 400-290*level)), G: uint8(min(255, 110+290*level)), B: 110, A: 255},
				Label: fmt.Sprintf("%.0f%%", 100*level),
			})
		}
	}
}
