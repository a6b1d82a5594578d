package play

import (
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// HUD draws over the world. Hints, prompts and marks are left out whenever the player is not
// playing: in a replay, in the lab, and while watching someone else.
type HUD opaque.Of[display.HUD]

// Hint shows a goal, and what to do for it now. There, a word such as {jump} becomes that action's key.
func (h *HUD) Hint(goal, now string) { h.open().Hint(goal, now) }

// Prompt says what an action's key would do, over a place, and reports whether that is in view.
func (h *HUD) Prompt(in *frames.Frame, at frames.Local, action, text string) bool {
	return h.open().Prompt(in, at, action, text)
}

// Mark is a place to point at.
type Mark struct {
	Name     string
	In       *frames.Frame
	At       frames.Local
	Radius   float64 // m; zero for a spot
	Distance float64 // m
	Closing  float64 // m/s; negative when it draws away
	Goal     bool    // it stands out from other marks
}

// Mark rings a place that is in view, and points from the edge at one that is not.
func (h *HUD) Mark(mark Mark) { h.open().Mark(display.Mark(mark)) }

// Eye returns what the status line tells of: the focus, or a tool's camera. The frame is nil if there is neither.
func (h *HUD) Eye() (*frames.Frame, frames.State) { return h.open().In, h.open().State }

// Status adds a short figure to the status line, to the left of the last.
func (h *HUD) Status(text string) { h.open().Figures = append(h.open().Figures, text) }

// Side is where a panel docks.
type Side uint8

// The sides.
const (
	Left   = Side(ui.Left)
	Right  = Side(ui.Right)
	Top    = Side(ui.Top)
	Bottom = Side(ui.Foot)
)

// Panel docks a panel of a width in logical pixels, clear of all others, and calls fill to put rows in it.
func (h *HUD) Panel(side Side, width float64, fill func(*Panel)) {
	h.open().Panel(ui.Side(side), width, func(p *ui.Panel) { fill(panelOf(p)) })
}

// Overlay returns what draws freely on the screen, in logical pixels. Its Image draws the pictures of the game's atlas.
func (h *HUD) Overlay() *render.Overlay { return h.open().Kit.Overlay }

// Free returns the space between the panels.
func (h *HUD) Free() render.Rect { return h.open().Kit.Free() }

// Panel is a column of rows.
type Panel opaque.Of[ui.Panel]

// Title adds a heading.
func (p *Panel) Title(text string) { p.open().Title(text, "") }

// Text adds text, wrapped to the panel.
func (p *Panel) Text(text string) { p.open().Text(ui.Body(ui.Ink), text) }

// Pair adds a name, and its value at the right.
func (p *Panel) Pair(name, value string) { p.open().Pair(name, value) }

// Keys adds the keys of some actions, and what they do.
func (p *Panel) Keys(help string, actions ...string) { p.open().Keys(help, actions...) }

// Gauge adds a bar that is filled to a share from 0 to 1.
func (p *Panel) Gauge(share float64, color render.Color) { p.open().Gauge(share, color) }

// Space adds a gap.
func (p *Panel) Space() { p.open().Row(6) }

// Button adds a button, and reports whether it was chosen.
func (p *Panel) Button(label string) bool { return p.open().Button(label, "") }

// Toggle adds a switch, and reports whether it was flipped.
func (p *Panel) Toggle(label string, on bool) bool { return p.open().Toggle(label, on) }

// Distance writes metres in a unit that suits them.
func Distance(metres float64) string { return ui.Distance(metres) }

// Speed writes metres a second in a unit that suits them.
func Speed(speed float64) string { return ui.Speed(speed) }
