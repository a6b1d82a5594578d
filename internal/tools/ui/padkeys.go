package ui

import (
	"strings"

	"github.com/orrery/orrery/render"
)

// padKeys is the keyboard with which a gamepad types.
type padKeys struct {
	open, shifted bool
	selected      int
}

const (
	padColumns      = 10
	padLetters      = "1234567890qwertyuiopasdfghjkl-zxcvbnm,. "
	padLettersShift = `!?@#&+*/()QWERTYUIOPASDFGHJKL_ZXCVBNM:' `
)

// padKeyboard adds the keyboard under a field that has the focus, and reports whether the player is done.
func (p *Panel) padKeyboard(f *Field) (entered bool) {
	k := p.Kit
	in := p.Kit.Input
	keys := &f.keys
	letters := padLetters
	if keys.shifted {
		letters = padLettersShift
	}
	g := grid{count: len(letters), columns: padColumns, width: p.Width() / padColumns, height: rowHeight + 2}
	box := p.Row(float64(g.rows()) * g.height)
	p.moveIn(g, &keys.selected)
	p.down = 0
	for i, letter := range letters {
		p.drawKey(g.cell(box, i).Inset(1), i == keys.selected)
		k.Label(g.cell(box, i), Aligned(Body(Ink), render.Centre), strings.Replace(string(letter), " ", "sp", 1))
	}
	p.Text(Aligned(Small(Faint), render.Centre), "A types, X deletes, Y shifts\nLB and RB move, Start enters, B closes")
	box.Y, box.H = box.Y-p.RowHeight(), box.H+p.RowHeight() // with the field
	p.scrollTo(box)
	switch {
	case in.padStruck[PadA]:
		f.add(letters[keys.selected : keys.selected+1])
	case in.padStepped(PadX):
		f.backspace()
	case in.padStruck[PadY]:
		keys.shifted = !keys.shifted
	case in.padStepped(PadLB):
		f.setCaret(f.neighbour(-1))
	case in.padStepped(PadRB):
		f.setCaret(f.neighbour(1))
	case in.padStruck[PadStart], in.padStruck[PadB]:
		entered, keys.open = in.padStruck[PadStart], false
	}
	in.padStruck = [pads]bool{} // or B would close the panel too
	return entered
}
