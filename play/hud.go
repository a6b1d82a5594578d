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

// Status adds a short figure to the status line, to the left of the last. One that does not fit stands above the line.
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
// Its widgets take the mouse and fingers. The action use_panels gives it the keys and the gamepad.
func (h *HUD) Panel(side Side, width float64, fill func(*Panel)) {
	h.open().Panel(ui.Side(side), width, func(p *ui.Panel) { fill(panelOf(p)) })
}

// Dialog shows a panel in the middle of the screen, in place of the docked ones, for as long as it is called in each drawn
// frame. It takes the keys and the gamepad, and Game.Controls is not called. The game goes on behind it. It returns
// false once the player has closed it: with its cross, with Esc, or with a gamepad's B. If the game goes on showing it,
// the menu opens.
func (h *HUD) Dialog(title string, width float64, fill func(*Panel)) (open bool) {
	return h.open().Dialog(title, width, func(p *ui.Panel) { fill(panelOf(p)) })
}

// Overlay returns what draws freely on the screen, in logical pixels. Its Image draws the pictures of the game's atlas.
func (h *HUD) Overlay() *render.Overlay { return h.open().Kit.Overlay }

// Free returns the space between the panels.
func (h *HUD) Free() render.Rect { return h.open().Kit.Free() }

// Distance writes metres in a unit that suits them.
func Distance(metres float64) string { return ui.Distance(metres) }

// Speed writes metres a second in a unit that suits them.
func Speed(speed float64) string { return ui.Speed(speed) }
