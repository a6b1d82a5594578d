package ui

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/render"
)

// secretShown is how many characters of a secret show: of an invite, less than all that precedes its token.
const secretShown = 40

// Field is a line of text that the player types.
type Field struct {
	Text    string
	Hint    string // shown while it is empty
	Limit   int    // characters; zero is 1,000
	Secret  bool   // only its start is shown
	Problem string // why the last paste failed
	// Selected says that what is typed or pasted next takes the text's place.
	Selected bool

	// The caret stands before the tail of the text. It is at the end of any other text that the owner puts in.
	tail   string
	scroll float64 // logical pixels of the text that are hidden at the left
	keys   padKeys
}

// Field adds a text field, and reports whether the player pressed Enter in it. A click on it gives a docked panel the keys.
func (p *Panel) Field(f *Field) (entered bool) {
	row, focused := p.item(max(p.RowHeight(), rowHeight+4))
	docked := p.slot.side != Middle
	if docked && p.Clicked(row) {
		p.Kit.keyed, focused = p.slot.id, true
	}
	entered = p.field(f, row, focused)
	if docked && entered {
		p.Kit.keyed = ""
	}
	return entered
}

// Prompt is Field for a panel that takes all typing for as long as it is shown.
func (p *Panel) Prompt(f *Field) (entered bool) {
	p.slot.typedIn = true
	return p.field(f, p.Row(max(p.RowHeight(), rowHeight+4)), true)
}

func (p *Panel) field(f *Field, row render.Rect, focused bool) (entered bool) {
	k, in := p.Kit, p.Kit.Input
	box := render.Rect{X: row.X, Y: row.Y + 2, W: row.W, H: row.H - 4}
	k.Overlay.Panel(box, 4, render.RGB(Paper))
	p.outline(box, focused)
	p.raiseKeyboardAt(row)
	f.keys.open = f.keys.open && focused && in.OnPad
	if focused {
		f.edit(k, p.itemStyle())
	}
	p.drawText(f, render.Rect{X: box.X + 8, Y: box.Y, W: box.W - 16, H: box.H}, focused)
	switch {
	case f.keys.open:
		entered = p.padKeyboard(f)
	case focused && in.padStruck[PadA]:
		f.keys.open = true
	default:
		entered = focused && in.Accept()
	}
	if f.Problem != "" {
		p.Text(Body(Orange), f.Problem)
	}
	return entered
}

// drawText draws the line with its caret in view, and puts the caret where the line is clicked.
func (p *Panel) drawText(f *Field, box render.Rect, focused bool) {
	k, style := p.Kit, p.itemStyle()
	before, after := f.Text[:f.caret()], f.Text[f.caret():]
	composing := ""
	if focused {
		composing = k.composing
	}
	text := f.shown(before + composing + after)
	clusters := slices.Collect(k.Clusters(style, text))
	width, caret := k.TextWidth(style, text), caretAt(clusters, len(f.shown(before+composing)))
	f.scroll = fmath.Clamp(fmath.Clamp(f.scroll, caret-box.W, caret), 0, max(width-box.W, 0))
	left := box.X - f.scroll
	if len(clusters) > 0 && clusters[0].RightToLeft {
		left += max(box.W-width, 0)
	}
	line := render.Rect{X: left, Y: box.Y + (box.H-style.LineHeight())/2, W: width, H: style.LineHeight()}

	k.Clip(intersection(box.Inset(-3), p.window()))
	if text == "" {
		k.Label(render.Rect{X: box.X + 4, Y: box.Y, W: box.W - 4, H: box.H}, Body(Faint), f.Hint)
	}
	if f.Selected {
		k.Fill(line, render.RGB(Sky).Fade(0.35))
	}
	k.Text(render.Point{line.X, line.Y}, style, text)
	if focused {
		k.field, k.caret = f, render.Rect{X: left + caret, Y: line.Y + 1, W: 1.5, H: line.H - 2}
		k.Fill(k.caret, render.RGB(Sky))
		start := caretAt(clusters, len(f.shown(before)))
		k.Fill(render.Rect{X: left + min(start, caret), Y: line.Y + line.H - 1, W: math.Abs(caret - start), H: 1}, render.RGB(Sky))
	}
	k.Clip(p.window())

	if p.Clicked(box.Inset(-4)) && composing == "" {
		miss := func(offset int) float64 {
			return math.Abs(left + caretAt(clusters, len(f.shown(f.Text[:offset]))) - k.Input.Cursor[0])
		}
		f.setCaret(slices.MinFunc(render.Characters(f.Text), func(a, b int) int { return cmp.Compare(miss(a), miss(b)) }))
	}
}

// caretAt returns how far from a line's left end the caret stands after some bytes.
func caretAt(clusters []render.Cluster, offset int) float64 {
	if len(clusters) == 0 {
		return 0
	}
	next, _ := slices.BinarySearchFunc(clusters, offset, func(c render.Cluster, offset int) int { return c.Start - offset })
	// It follows the character before it, which is the one that was last typed.
	cluster, atItsEnd := clusters[max(next-1, 0)], next > 0
	if cluster.RightToLeft == atItsEnd {
		return cluster.Left
	}
	return cluster.Right
}

// shown returns a text, or the start of one, as it is drawn.
func (f *Field) shown(text string) string {
	if letters := []rune(text); f.Secret && len(letters) > secretShown {
		return string(letters[:secretShown]) + strings.Repeat("•", (len(letters)-secretShown+3)/4)
	}
	return text
}

// caret returns the caret's place in the text's bytes.
func (f *Field) caret() int { return len(strings.TrimSuffix(f.Text, f.tail)) }

func (f *Field) setCaret(offset int) { f.tail, f.Selected = f.Text[offset:], false }

// neighbour returns the caret's place one character on, or with -1 back.
func (f *Field) neighbour(way int) int {
	starts := render.Characters(f.Text)
	i, between := slices.BinarySearch(starts, f.caret())
	if !between && way > 0 {
		way = 0
	}
	return starts[min(max(i+way, 0), len(starts)-1)]
}

// wordEnd returns the caret's place one word on, or with -1 back.
func (f *Field) wordEnd(way int) int {
	if way < 0 {
		return strings.LastIndexByte(strings.TrimRight(f.Text[:f.caret()], " "), ' ') + 1
	}
	rest := strings.TrimLeft(f.Text[f.caret():], " ")
	word, _, _ := strings.Cut(rest, " ")
	return len(f.Text) - len(rest) + len(word)
}

func (f *Field) edit(k *Kit, style render.TextStyle) {
	in := k.Input
	way := in.step(ebiten.KeyArrowLeft, 0, ebiten.KeyArrowRight, 0)
	for first := range k.Clusters(style, f.Text) {
		if first.RightToLeft {
			way = -way
		}
		break
	}
	switch {
	case in.Shortcut(ebiten.KeyV):
		f.PasteFrom(k)
	case in.Shortcut(ebiten.KeyA):
		f.Selected = true
	case in.KeyPressed(ebiten.KeyHome), f.Selected && way < 0:
		f.setCaret(0)
	case in.KeyPressed(ebiten.KeyEnd), f.Selected && way > 0:
		f.setCaret(len(f.Text))
	case way != 0 && (in.commanding() || in.KeyHeld(ebiten.KeyAlt)):
		f.setCaret(f.wordEnd(way))
	case way != 0:
		f.setCaret(f.neighbour(way))
	case in.commanding() && in.KeyPressed(ebiten.KeyBackspace):
		f.replace(0, f.caret(), "")
	case in.keyStepped(ebiten.KeyBackspace):
		f.backspace()
	case in.keyStepped(ebiten.KeyDelete):
		f.replace(f.caret(), f.neighbour(1), "")
	}
	if len(in.Typed) > 0 {
		f.add(string(in.Typed))
	}
}

// backspace takes a mark or a joiner off its letter, since each has a key of its own, and otherwise a whole character.
func (f *Field) backspace() {
	from := f.neighbour(-1)
	last, size := utf8.DecodeLastRuneInString(f.Text[:f.caret()])
	if isJoiner(last) || unicode.IsMark(last) && !unicode.Is(unicode.Variation_Selector, last) {
		from = f.caret() - size
	}
	f.replace(from, f.caret(), "")
}

// replace puts text in place of some bytes, or of all if they are selected, and the caret after it.
func (f *Field) replace(from, to int, text string) {
	if f.Selected {
		from, to = 0, len(f.Text)
	}
	f.Text, f.Problem = f.Text[:from]+text+f.Text[to:], ""
	f.setCaret(from + len(text))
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

// isJoiner reports whether a character is one of the two with which Persian, the Indic scripts and emoji are spelt.
func isJoiner(r rune) bool { return r == '\u200c' || r == '\u200d' }

func (f *Field) add(text string) {
	room := cmp.Or(f.Limit, 1000)
	if !f.Selected {
		room -= utf8.RuneCountInString(f.Text)
	}
	var letters []rune
	for _, r := range text {
		if unicode.IsSpace(r) {
			r = ' '
		}
		if (unicode.IsGraphic(r) || isJoiner(r)) && len(letters) < room {
			letters = append(letters, r)
		}
	}
	f.replace(f.caret(), f.caret(), string(letters))
}
