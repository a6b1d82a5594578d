package ui

import (
	"strings"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/render"
)

// Focused reports whether the last widget has a menu's focus.
func (p *Panel) Focused() bool { return p.slot.side == Middle && p.slot.focus == p.items-1 }

func (p *Panel) itemStyle() render.TextStyle {
	style := Body(Ink)
	if p.slot.side == Middle {
		style.Size = 15
	}
	return style
}

// Button adds a row with a note at its right, and reports whether it was chosen.
func (p *Panel) Button(label, note string) bool {
	row, focused := p.item()
	text := row
	text.W -= p.Kit.Label(row, Aligned(Body(Ink), render.Right), note) + margin
	p.Kit.Label(text, p.itemStyle(), label)
	return p.Clicked(row) || focused && p.Kit.Input.Accept()
}

// Toggle adds a switch, and reports whether the player flipped it.
func (p *Panel) Toggle(label string, on bool) bool {
	row, focused := p.item()
	p.Kit.Switch(render.Rect{X: row.X + row.W - 28, Y: row.Y + (row.H-14)/2, W: 28, H: 14}, on)
	p.Kit.Label(render.Rect{X: row.X, Y: row.Y, W: row.W - 34, H: row.H}, p.itemStyle(), label)
	return p.Clicked(row) || focused && (p.Kit.Input.Accept() || p.sideways() != 0)
}

// Switch draws a switch. The place of its knob tells on from off, as well as its colour.
func (k *Kit) Switch(box render.Rect, on bool) {
	track, knob := wash(0.2), box.X+box.H/2
	if on {
		track, knob = render.RGB(Green), box.X+box.W-box.H/2
	}
	k.Overlay.Panel(box, box.H/2, track)
	k.Disc(render.Point{knob, box.Y + box.H/2}, box.H/2-2, render.RGB(Ink))
}

func (p *Panel) sideways() int {
	switch in := p.Kit.Input; {
	case in.stepped(ebiten.KeyArrowLeft, PadLeft):
		return -1
	case in.stepped(ebiten.KeyArrowRight, PadRight):
		return 1
	}
	return 0
}

// Stepper adds a value between two arrows, and returns -1 or 1 if one of them was chosen.
func (p *Panel) Stepper(label, value string) (step int) {
	const arrow, middle = 22.0, 84.0
	row, focused := p.item()
	k, x := p.Kit, row.X+row.W-2*arrow-middle
	k.Label(render.Rect{X: row.X, Y: row.Y, W: x - row.X - 4, H: row.H}, p.itemStyle(), label)
	k.Label(render.Rect{X: x + arrow, Y: row.Y, W: middle, H: row.H}, Aligned(Body(Ink), render.Centre), value)
	for i, sign := range [...]float64{-1, 1} {
		box := render.Rect{X: x + float64(i)*(arrow+middle), Y: row.Y, W: arrow, H: row.H}
		c := box.Centre()
		k.Overlay.Panel(box.Inset(2), 4, wash(0.12))
		k.Polygon(render.RGB(Ink), render.Point{c[0] + 3*sign, c[1]}, render.Point{c[0] - 3*sign, c[1] - 4}, render.Point{c[0] - 3*sign, c[1] + 4})
		if p.Clicked(box) {
			step = int(sign)
		}
	}
	if focused && step == 0 {
		return p.sideways()
	}
	return step
}

// Choice adds a row of buttons of which one, or none with -1, is lit. It returns the one that is lit now.
func (p *Panel) Choice(lit int, labels ...string) int {
	row := p.Row(rowHeight)
	chosen, width := lit, (row.W+2)/float64(len(labels))
	for i, label := range labels {
		box, color := render.Rect{X: row.X + float64(i)*width, Y: row.Y + 2, W: width - 2, H: row.H - 4}, wash(0.1)
		if i == lit {
			color = render.RGB(Blue)
		} else if p.Hover(box) {
			color = wash(0.2)
		}
		p.Kit.Overlay.Panel(box, 4, color)
		p.Kit.Label(box, Aligned(Body(Ink), render.Centre), label)
		if p.Clicked(box) {
			chosen = i
		}
	}
	return chosen
}

// Bar adds a bar that is filled to a share from 0 to 1.
func (p *Panel) Bar(share float64, color uint32) {
	row := p.Row(14)
	row.Y, row.H = row.Y+4, 6
	p.Kit.Overlay.Panel(row, 3, wash(0.15))
	if row.W *= min(share, 1); row.W > 0 {
		p.Kit.Overlay.Panel(row, min(3, row.W/2), render.RGB(color))
	}
}

// secretShown is how many characters of a secret show: of an invite, less than all that precedes its token.
const secretShown = 40

// Field is a line of text that the player types in a Middle panel.
type Field struct {
	Text    string
	Hint    string // shown while it is empty
	Limit   int    // characters; zero is 1,000
	Secret  bool   // only its start is shown
	Problem string // why the last paste failed
	// Selected says that what is typed or pasted next takes the text's place.
	Selected bool
}

// Field adds a text field, and reports whether the player pressed Enter in it.
func (p *Panel) Field(f *Field) (entered bool) {
	row, focused := p.item()
	k, text, style := p.Kit, f.Text, p.itemStyle()
	if focused {
		f.edit(k)
	}
	k.Overlay.Panel(row.Inset(2), 3, render.RGB(Paper))
	k.Border(row.Inset(2), 3, 1, wash(0.3))
	if letters := []rune(text); f.Secret && len(letters) > secretShown {
		text = string(letters[:secretShown]) + strings.Repeat("•", (len(letters)-secretShown+3)/4)
	}
	row.X, row.W = row.X+8, row.W-18
	for letters := []rune(text); len(letters) > 0 && k.TextWidth(style, text) > row.W; {
		letters = letters[max(len(letters)/32, 1):]
		text = "…" + string(letters)
	}
	if text == "" {
		k.Label(render.Rect{X: row.X + 4, Y: row.Y, W: row.W, H: row.H}, Body(Faint), f.Hint)
	}
	if f.Selected {
		k.Fill(render.Rect{X: row.X, Y: row.Y + 5, W: k.TextWidth(style, text), H: row.H - 10}, render.RGB(Sky).Fade(0.35))
	}
	if width := k.Label(row, style, text); focused {
		k.Fill(render.Rect{X: row.X + width + 1, Y: row.Y + 6, W: 1.5, H: row.H - 12}, render.RGB(Sky))
	}
	if f.Problem != "" {
		p.Text(Body(Orange), f.Problem)
	}
	return focused && k.Input.Accept()
}

func (f *Field) edit(k *Kit) {
	in := k.Input
	command := in.KeyHeld(ebiten.KeyControl) || in.KeyHeld(ebiten.KeyMeta)
	switch letters := []rune(f.Text); {
	case command && in.KeyPressed(ebiten.KeyV):
		f.PasteFrom(k)
	case command && in.KeyPressed(ebiten.KeyA):
		f.Selected = true
	case (command || f.Selected) && in.KeyPressed(ebiten.KeyBackspace), f.Selected && in.KeyPressed(ebiten.KeyDelete):
		f.Text, f.Problem, f.Selected = "", "", false
	case in.stepped(ebiten.KeyBackspace, 0) && len(letters) > 0:
		f.Text, f.Problem = string(letters[:len(letters)-1]), ""
	case len(in.Typed) > 0:
		f.add(string(in.Typed))
	}
}

// PasteFrom adds the clipboard's text, or says in Problem why it cannot.
func (f *Field) PasteFrom(k *Kit) {
	if k.Paste == nil {
		f.Problem = "The clipboard cannot be read here."
	} else if text, err := k.Paste(); err != nil {
		f.Problem = Sentence(err.Error())
	} else {
		f.add(strings.Join(strings.Fields(text), " "))
	}
}

func (f *Field) add(text string) {
	if f.Selected {
		f.Text, f.Selected = "", false
	}
	letters, limit := []rune(f.Text), f.Limit
	if limit == 0 {
		limit = 1000
	}
	for _, r := range text {
		if unicode.IsGraphic(r) && len(letters) < limit {
			letters = append(letters, r)
		}
	}
	f.Text, f.Problem = string(letters), ""
}
