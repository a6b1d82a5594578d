package display

import (
	"slices"
	"strconv"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// Situation is how the tools stand in one drawn frame.
type Situation struct {
	Playing   bool // the picture is of the player's own entity, in a game that is going on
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

	display           *Display
	panels            int
	hinted            bool
	dialog            string        // the id of the one that has been drawn, if any
	closed, wasClosed bool          // the player has closed a dialog in this drawn frame, and in the last
	widgets           bool          // a docked panel has some
	taken             []render.Rect // by prompts and marks
}

// DrawHUD has the game draw its own, and returns its figures for the status line.
func (d *Display) DrawHUD(situation Situation) []string {
	h, covered := &d.hud, d.DialogOpen()
	*h = HUD{Situation: situation, Kit: d.Kit, display: d, wasClosed: h.closed, Figures: h.Figures[:0], taken: h.taken[:0]}
	h.Guides = h.Guides && !covered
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
	h.Kit.Panel("game "+strconv.Itoa(h.panels), side, width, func(p *ui.Panel) {
		fill(p)
		h.widgets = h.widgets || p.HasWidgets()
	})
}

// Dialog is play.HUD.Dialog.
func (h *HUD) Dialog(title string, width float64, fill func(*ui.Panel)) (open bool) {
	if h.dialog != "" || !h.Playing {
		return true
	}
	h.dialog = "dialog " + title
	// The press that opened it must not close it.
	wasOpen, crossed := h.Kit.Showing(h.dialog), false
	h.Kit.Panel(h.dialog, ui.Middle, width, func(p *ui.Panel) {
		crossed = p.Closer(title)
		fill(p)
	})
	h.closed = wasOpen && (crossed || h.Kit.Input.Back())
	return !h.closed
}

// DialogOpen reports whether the game showed a dialog in the last drawn frame.
func (d *Display) DialogOpen() bool { return d.hud.dialog != "" && d.Kit.Showing(d.hud.dialog) }

// DialogStays reports whether the game has gone on showing a dialog that the player closed.
func (d *Display) DialogStays() bool { return d.hud.wasClosed && d.DialogOpen() }

// HasWidgets reports whether a docked panel of the game's had something to act on in the last drawn frame.
func (d *Display) HasWidgets() bool { return d.hud.widgets }

// Prompt says what an action's key would do, over a place.
func (h *HUD) Prompt(in *frames.Frame, at frames.Local, action, text string) (drawn bool) {
	if !h.Guides || !h.Aligned || in.Gone() {
		return false
	}
	k, key := h.Kit, h.Kit.Input.Label(action)
	point := h.display.Canvas.View.ToScreen(in, frames.Pose{Position: at})
	width := k.KeycapWidth(key) + 10
	if text == key { // as the caption of a touch button may be
		text = ""
	} else {
		width += k.TextWidth(ui.Body(ui.Ink), text) + 8
	}
	box := render.Rect{X: point[0] - width/2, Y: point[1] - 26, W: width, H: 26}
	if !k.Screen().Contains(point) {
		return false
	}
	box.X = max(min(box.X, k.Screen().W-box.W-2), 2)
	// Prompts for things that stand together go above one another, or below where a panel is in the way.
	box, found := h.findRoom(box, render.Point{0, -box.H - 3}, 3)
	if !found {
		return false
	}
	h.taken = append(h.taken, box)
	k.Overlay.Panel(box, 6, render.RGB(ui.Paper).Fade(0.86))
	box.X += 5
	box.X += k.Keycap(box, key) + 6
	k.Label(box, ui.Body(ui.Ink), text)
	return true
}

// findRoom returns the nearest box on the screen that nothing covers, up to some steps to either side of one.
func (h *HUD) findRoom(box render.Rect, step render.Point, most int) (_ render.Rect, found bool) {
	screen := h.Kit.Screen()
	for i := range 2*most + 1 {
		steps := float64((i + 1) / 2 * (2*(i%2) - 1)) // 0, 1, -1, 2, …
		tried := render.Rect{X: box.X + steps*step[0], Y: box.Y + steps*step[1], W: box.W, H: box.H}
		inside := tried.X >= 0 && tried.Y >= 0 && tried.X+tried.W <= screen.W && tried.Y+tried.H <= screen.H
		if inside && !h.Kit.Covers(tried) && !slices.ContainsFunc(h.taken, tried.Overlaps) {
			return tried, true
		}
	}
	return box, false
}
