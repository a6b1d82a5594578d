package plugin

import (
	"image/color"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Dock is the edge of the screen that a panel stands at.
type Dock uint8

// The docks.
const (
	Right Dock = iota
	Left
	Top
	Bottom
)

// Panel is a part of the HUD. It is laid out clear of all other panels.
type Panel struct {
	Dock  Dock
	Title string
	Rows  []Row // at most 32
}

// Row is one row of a panel: a text, a value at its right, and a gauge below them. Each may be left out.
type Row struct {
	Text, Value string
	Gauge       float64    // from 0 to 1
	Color       color.RGBA // of the gauge; with the zero value there is none
}

var panels = codec.Of[Panel]()

// Show puts a panel on a client's screen until the next tick. All plugins together have at most 8.
func (c *Context) Show(panel Panel) { c.ask(putValue(c.begin(abi.Show), panels, panel)) }
