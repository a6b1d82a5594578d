package ui

import (
	"image"
	"strings"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/render"
)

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
	return p.field(f, row, focused)
}

// Prompt is Field for a panel that is no menu. It takes all typing for as long as it is shown.
func (p *Panel) Prompt(f *Field) (entered bool) { return p.field(f, p.Row(rowHeight+4), true) }

func (p *Panel) field(f *Field, row render.Rect, focused bool) (entered bool) {
	k, text, style := p.Kit, f.Text, p.itemStyle()
	if focused {
		f.edit(k)
		text = f.Text + k.composing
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
	width := k.Label(row, style, text)
	if focused {
		k.field, k.caret = f, render.Rect{X: row.X + width + 1, Y: row.Y + 6, W: 1.5, H: row.H - 12}
		k.Fill(k.caret, render.RGB(Sky))
		unsettled := k.TextWidth(style, k.composing)
		k.Fill(render.Rect{X: k.caret.X - unsettled, Y: row.Y + row.H - 6, W: unsettled, H: 1}, render.RGB(Sky))
	}
	if f.Problem != "" {
		p.Text(Body(Orange), f.Problem)
	}
	return focused && k.Input.Accept()
}

func (f *Field) edit(k *Kit) {
	in := k.Input
	switch letters := []rune(f.Text); {
	case in.Shortcut(ebiten.KeyV):
		f.PasteFrom(k)
	case in.Shortcut(ebiten.KeyA):
		f.Selected = true
	case (in.commanding() || f.Selected) && in.KeyPressed(ebiten.KeyBackspace), f.Selected && in.KeyPressed(ebiten.KeyDelete):
		f.Text, f.Problem, f.Selected = "", "", false
	case in.stepped(ebiten.KeyBackspace, 0) && len(letters) > 0:
		f.Text, f.Problem = string(letters[:len(letters)-1]), ""
	}
	if len(in.Typed) > 0 {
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
		if unicode.IsSpace(r) {
			r = ' '
		}
		if unicode.IsGraphic(r) && len(letters) < limit {
			letters = append(letters, r)
		}
	}
	f.Text, f.Problem = string(letters), ""
}

// InputMethod takes text through the system's input method, which composes the characters that no key has.
type InputMethod interface {
	// Type is called in each drawn frame in which a field has the focus, with its caret in device pixels. It returns
	// the text that is new and that which is being composed, and whether the input method has used the keys.
	Type(caret image.Rectangle) (typed, composing string, usedKeys bool)
	// Stop is called in each other one.
	Stop()
}

// compose has the input method serve the field that had the focus in the last drawn frame.
func (k *Kit) compose() {
	in, field := k.Input, k.field
	k.field, k.composing = nil, ""
	if k.InputMethod == nil {
		return
	}
	if field == nil {
		k.InputMethod.Stop()
		return
	}
	c, s := k.caret, k.scale
	typed, composing, usedKeys := k.InputMethod.Type(image.Rect(int(c.X*s), int(c.Y*s), int((c.X+c.W)*s)+1, int((c.Y+c.H)*s)))
	k.composing = composing
	if usedKeys {
		in.Struck, in.Down = in.Struck[:0], in.Down[:0]
	}
	if typed != "" || usedKeys { // or else it would come twice
		in.Typed = []rune(typed)
	}
}
