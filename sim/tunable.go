package sim

import (
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
)

// Tunable is a number in the rules that the host can change while the game runs. It is the setting
// game.NAME, and a slider in the lab and in the console. It is sent, predicted, recorded and saved.
type Tunable opaque.Of[world.Tunable]

func (t *Tunable) open() *world.Tunable { return opaque.Open((*opaque.Of[world.Tunable])(t)) }

// Range is the values that a tunable may take, and their unit, such as "m/s". That may be empty.
type Range struct {
	Min, Max float64
	Unit     string
}

// NewTunable declares a tunable, with the value that it has until the host chooses another.
// Its name is of small letters, digits and '_'.
func NewTunable(g *Game, name, description string, value float64, r Range) *Tunable {
	return (*Tunable)(opaque.Hide(g.open().DeclareTunable(name, description, value, r.Min, r.Max, r.Unit)))
}

// Get returns the value in the tick that is running, or ran last. It is the same on every side, so
// any rule may use it. Call it where the value is needed: a copy would not follow the host's changes.
func (t *Tunable) Get(w *World) float64 { return t.open().Value(w.open()) }
