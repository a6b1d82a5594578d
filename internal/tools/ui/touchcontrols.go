package ui

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/render"
)

// Lengths, in the system's pixels: a thumb does not grow with the size of text.
const (
	stickReach   = 52
	buttonRadius = 26
	buttonPitch  = 2*buttonRadius + 6
)

// statusRoom is the logical pixels that the controls leave under them, for the status line.
const statusRoom = 44

// touchControls is where the stick and the buttons stand. The zero value is for when they are not there.
type touchControls struct {
	stick, buttons render.Rect
	centres        []render.Point // of Touch.Buttons
}

// layOutControls fills rows of buttons from the bottom right corner: long rows on a wide screen, to keep them low.
func (k *Kit) layOutControls() (c touchControls) {
	t, screen := &k.Input.Touch, k.Screen()
	if !t.Shown || !t.Playing {
		return c
	}
	pitch := buttonPitch * k.point
	side := (2*stickReach + 16) * k.point
	floor := screen.H - statusRoom
	c.stick = render.Rect{X: margin, Y: floor - side, W: side, H: side}
	columns := int((screen.W - c.stick.W - 3*margin) / pitch)
	columns = min(max(columns, 2), 5, max(len(t.Buttons), 1))
	c.centres = k.controls.centres[:0]
	rows := 0
	for _, cell := range buttonCells(t.Buttons, columns) {
		column, row := float64(cell%columns), cell/columns
		c.centres = append(c.centres, render.Point{screen.W - margin - (column+0.5)*pitch, floor - (float64(row)+0.5)*pitch})
		rows = max(rows, row+1)
	}
	width, height := float64(columns)*pitch, float64(rows)*pitch
	c.buttons = render.Rect{X: screen.W - margin - width, Y: floor - height, W: width, H: height}
	return c
}

// buttonCells gives each action a cell, counted from the right of the lowest row.
// Two such as "roll_left" and "roll_right" stand side by side, the way round that they say.
func buttonCells(actions []string, columns int) []int {
	cells := slices.Repeat([]int{-1}, len(actions))
	free := func(cell int) bool { return !slices.Contains(cells, cell) }
	for i, action := range actions {
		if cells[i] >= 0 {
			continue
		}
		left, right := slices.Index(actions, strings.Replace(action, "right", "left", 1)), slices.Index(actions, strings.Replace(action, "left", "right", 1))
		paired := left >= 0 && right >= 0 && left != right && columns > 1
		cell := 0
		for !free(cell) || paired && (!free(cell+1) || (cell+1)%columns == 0) {
			cell++
		}
		if paired {
			cells[right], cells[left] = cell, cell+1
		} else {
			cells[i] = cell
		}
	}
	return cells
}

// TouchButton returns the middle of an action's button, and false if that is not on the screen.
func (k *Kit) TouchButton(action string) (render.Point, bool) {
	i := slices.Index(k.Input.Touch.Buttons, action)
	if i < 0 || i >= len(k.controls.centres) {
		return render.Point{}, false
	}
	return k.controls.centres[i], true
}

// DrawTouch draws the stick and the buttons, if they are in use.
func (k *Kit) DrawTouch() {
	t := &k.Input.Touch
	if !t.Shown || !t.Playing || k.controls.stick.W == 0 {
		return
	}
	disc := func(at render.Point, radius float64, lit bool) {
		fill := render.RGB(Paper).Fade(0.45)
		if lit {
			fill = render.RGB(Blue).Fade(0.8)
		}
		k.Disc(at, radius*k.point, fill)
		k.Circle(at, radius*k.point, 1.5, wash(0.5))
	}
	stick := finger{from: k.controls.stick.Centre(), at: k.controls.stick.Centre()}
	if i := slices.IndexFunc(t.fingers, func(f finger) bool { return f.stick }); i >= 0 {
		stick = t.fingers[i]
	}
	disc(stick.from, stickReach, false)
	disc(fmath.Add(stick.from, fmath.Limit(fmath.Sub(stick.at, stick.from), stickReach*k.point)), 22, stick.stick)
	for i, at := range k.controls.centres[:min(len(k.controls.centres), len(t.Buttons))] {
		disc(at, buttonRadius, t.holds(t.Buttons[i]))
		k.drawCaption(at, k.Input.Keymap[t.Buttons[i]].Button)
	}
}

// drawCaption writes a word to a line, smaller if the longest would not fit on its button.
func (k *Kit) drawCaption(at render.Point, caption string) {
	style, room := Aligned(Heading(11*k.point), render.Centre), (2*buttonRadius-4)*k.point
	words := strings.SplitN(caption, " ", 2)
	if widest := k.TextWidth(style, strings.Join(words, "\n")); widest > room {
		style.Size *= max(0.97*room/widest, 0.7)
	}
	k.labelLines(render.Rect{X: at[0] - room/2, Y: at[1] - room/2, W: room, H: room}, style, words)
}
