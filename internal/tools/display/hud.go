package display

import (
	"strconv"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// Situation is how the tools stand in one drawn frame.
type Situation struct {
	Guides    bool // the player is playing, and no tool wants quiet
	Aligned   bool // the Display's canvas fills the screen, so marks on it line up
	Autopilot bool
	// What the status line tells of. The frame may be nil.
	In    *frames.Frame
	State frames.State
}

// HUD takes what a game puts over the world in one drawn frame.
type HUD struct {
	Situation
	Kit     *ui.Kit
	Figures []string // for the status line

	display *Display
	panels  int
	hinted  bool
	taken   []render.Rect // by prompts and marks
}

// DrawHUD has the game draw its own, and returns its figures for the status line.
func (d *Display) DrawHUD(situation Situation) []string {
	h := &d.hud
	*h = HUD{Situation: situation, Kit: d.Kit, display: d, Figures: h.Figures[:0], taken: h.taken[:0]}
	if d.Game.HUD != nil {
		d.Game.HUD(d, h)
	}
	if !h.hinted && h.Autopilot {
		h.Hint("", "")
	}
	return h.Figures
}

// Hint shows a goal, and what to press for it.
func (h *HUD) Hint(goal, now string) {
	if h.Autopilot {
		now = "The autopilot has the controls"
	}
	if h.Guides && !h.hinted && goal+now != "" {
		h.hinted = true
		DrawHint(h.Kit, goal, now)
	}
}

// DrawHint draws the panel of HUD.Hint.
func DrawHint(k *ui.Kit, goal, now string) {
	k.Panel("hint", ui.Top, 440, func(p *ui.Panel) {
		if goal != "" {
			p.Text(ui.Aligned(ui.Heading(15), render.Centre), goal)
		}
		p.Prose(render.TextStyle{Size: 15, Color: render.RGB(ui.Yellow)}, now)
	})
}

// Panel docks one of the game's panels.
func (h *HUD) Panel(side ui.Side, width float64, fill func(*ui.Panel)) {
	h.panels++
	h.Kit.Panel("game "+strconv.Itoa(h.panels), side, width, fill)
}

// Prompt says what an action's key would do, over a place.
func (h *HUD) Prompt(in *frames.Frame, at frames.Local, action, text string) (drawn bool) {
	if !h.Guides || !h.Aligned || in.Gone() {
		return false
	}
	k, key := h.Kit, h.Kit.Input.Label(action)
	point := h.display.Canvas.View.ToScreen(in, frames.Pose{Position: at})
	width := k.KeycapWidth(key) + k.TextWidth(ui.Body(ui.Ink), text) + 18
	box := render.Rect{X: point[0] - width/2, Y: point[1] - 26, W: width, H: 26}
	if !k.Screen().Contains(point) || k.Covers(box) {
		return false
	}
	h.taken = append(h.taken, box)
	k.Overlay.Panel(box, 6, render.RGB(ui.Paper).Fade(0.86))
	box.X += 5
	box.X += k.Keycap(box, key) + 6
	k.Label(box, ui.Body(ui.Ink), text)
	return true
}
