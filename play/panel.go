package play

import (
	"math"
	"strconv"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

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

// Picture adds a picture of the game's atlas, as large as fits a row of a height in logical pixels.
func (p *Panel) Picture(picture render.Region, height float64) { p.open().Picture(picture, height) }

// Field is a line of text that the player types. Keep it from one drawn frame to the next: it also holds the caret.
type Field struct {
	Text  string
	Hint  string // shown while it is empty
	Limit int    // characters; zero is 1,000

	editor ui.Field
}

// Field adds a text field, and reports whether the player entered it. While it has the focus, keys do no actions.
// For a gamepad it opens a keyboard of its own.
func (p *Panel) Field(f *Field) (entered bool) {
	f.editor.Text = f.Text
	f.editor.Hint, f.editor.Limit = f.Hint, f.Limit
	entered = p.open().Field(&f.editor)
	f.Text = f.editor.Text
	return entered
}

// Slider adds a knob that sets a value from low to high, in steps from low, and reports whether the player changed it.
// It panics unless low is below high and the step is positive.
func (p *Panel) Slider(label string, value *float64, low, high, step float64) (changed bool) {
	if !fmath.Finite(low, high, step) || low >= high || step <= 0 {
		panic("play: the slider " + strconv.Quote(label) + " needs low below high, and a positive step")
	}
	decimals := max(decimalsOf(step), decimalsOf(low), decimalsOf(high))
	share, moved := p.open().Slider(label, strconv.FormatFloat(*value, 'f', decimals, 64), (*value-low)/(high-low), step/(high-low))
	if !moved {
		return false
	}
	next := high
	if share < 1 {
		// Rounded to its decimals, so that three steps of 0.1 are 0.3.
		power := math.Pow10(decimals)
		next = min(math.Round((low+step*math.Round(share*(high-low)/step))*power)/power, high)
	}
	changed = next != *value
	*value = next
	return changed
}

// decimalsOf returns how many digits a number has after its point, up to nine.
func decimalsOf(value float64) (decimals int) {
	for decimals < 9 && math.Abs(value-math.Round(value)) > 1e-9 {
		value *= 10
		decimals++
	}
	return decimals
}

// List adds rows of which one is selected. It shows up to a number of them, and scrolls for the rest.
// It reports whether the player chose the selected one: with a click or a tap, with Enter, or with a gamepad's A.
func (p *Panel) List(selected *int, shown int, rows ...string) (chosen bool) {
	return p.open().List(selected, shown, rows)
}

// Icon is one cell of a grid.
type Icon struct {
	Picture render.Region // the zero value leaves the cell empty
	Name    string        // shown under the grid while the icon is selected, or under the mouse
	Badge   string        // in its corner, such as a count
}

// Icons adds a grid of as many columns as fit, and is otherwise like [Panel.List].
func (p *Panel) Icons(selected *int, icons ...Icon) (chosen bool) {
	cells := make([]ui.Icon, len(icons))
	for i, icon := range icons {
		cells[i] = ui.Icon(icon)
	}
	return p.open().Icons(selected, cells)
}
