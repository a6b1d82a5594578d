package ui

import (
	"math"
	"strings"

	"github.com/orrery/orrery/render"
)

// Label draws one line in the middle of a box's height, shortened if it is too wide.
func (k *Kit) Label(box render.Rect, style render.TextStyle, text string) (width float64) {
	return k.labelWhole(box, style, Shortened(k.Overlay, style, text, box.W))
}

// labelWhole is Label for a line that is known to fit.
func (k *Kit) labelWhole(box render.Rect, style render.TextStyle, text string) (width float64) {
	return k.Text(render.Point{box.X + box.W*float64(style.Align)/2, box.Y + (box.H-style.LineHeight())/2}, style, text)
}

// labelLines draws lines in the middle of a box's height.
func (k *Kit) labelLines(box render.Rect, style render.TextStyle, lines []string) {
	box.Y += (box.H - float64(len(lines))*style.LineHeight()) / 2
	box.H = style.LineHeight()
	for _, line := range lines {
		k.Label(box, style, line)
		box.Y += box.H
	}
}

// Named returns a sentence that starts with a player's name, and runs from the left whatever the name's script.
func Named(name, rest string) string {
	const leftToRight = "\u200e"
	if strings.IndexFunc(name, func(r rune) bool { return r >= '\u0590' }) < 0 { // no earlier script runs from the right
		return name + rest
	}
	return leftToRight + name + leftToRight + rest
}

// Shortened cuts a line to a width, with an ellipsis.
func Shortened(o *render.Overlay, style render.TextStyle, text string, width float64) string {
	if o.TextWidth(style, text) <= width {
		return text
	}
	return text[:fitting(o, style, text, width-o.TextWidth(style, "…"))] + "…"
}

// fitting returns how many bytes of a line fit in a width, in whole characters.
func fitting(o *render.Overlay, style render.TextStyle, text string, width float64) (end int) {
	left := width
	for cluster := range o.Clusters(style, text) {
		left -= cluster.Right - cluster.Left
		if left < 0 {
			break
		}
		end = cluster.End
	}
	// A letter that joins is wider at the end of a line than it was within its word.
	if end > 0 && end < len(text) && o.TextWidth(style, text[:end]) > width+1e-6 {
		return fitting(o, style, text[:end], width)
	}
	return end
}

// Wrap breaks text into lines of a width, between words where it can.
func (k *Kit) Wrap(style render.TextStyle, text string, width float64) (lines []string) {
	for line := range strings.SplitSeq(text, "\n") {
		for line != "" && k.TextWidth(style, line) > width {
			end := fitting(k.Overlay, style, line, width)
			if end == 0 {
				end = render.Characters(line)[1]
			}
			if space := strings.LastIndexByte(line[:min(end+1, len(line))], ' '); space > 0 {
				end = space
			}
			lines, line = append(lines, line[:end]), strings.TrimPrefix(line[end:], " ")
		}
		lines = append(lines, line)
	}
	return lines
}

// Keycap draws the name of a key on a cap, from the left of a row, and returns its width.
func (k *Kit) Keycap(row render.Rect, name string) (width float64) {
	box := render.Rect{X: row.X, Y: row.Y + (row.H-17)/2, W: k.KeycapWidth(name), H: 17}
	k.Overlay.Panel(box, 4, render.RGB(0x39445f))
	k.Border(box, 4, 1, wash(0.3))
	k.labelWhole(box, Aligned(Heading(11), render.Centre), name)
	return box.W
}

// KeycapWidth returns what Keycap would.
func (k *Kit) KeycapWidth(name string) float64 { return max(k.TextWidth(Heading(11), name)+10, 18) }

// Title adds a heading, with a note at its right.
func (p *Panel) Title(title, note string) {
	style := Heading(14)
	if p.slot.side == Middle {
		style = Heading(22)
	}
	if p.Kit.TextWidth(style, title)+p.Kit.TextWidth(Small(Faint), note) <= p.Width() {
		row := p.Row(style.LineHeight())
		p.Kit.Label(row, Aligned(Small(Faint), render.Right), note)
		p.Kit.Label(row, style, title)
	} else {
		p.Text(style, title)
		if note != "" {
			p.Text(Small(Faint), note)
		}
	}
	p.Row(style.Size / 2.5)
}

// Text adds text, wrapped to the panel.
func (p *Panel) Text(style render.TextStyle, text string) {
	for _, line := range p.Kit.Wrap(style, text, p.Width()) {
		p.Kit.Label(p.Row(style.LineHeight()), style, line)
	}
}

// Pair adds a name, and its value at the right.
func (p *Panel) Pair(name, value string) {
	k, height := p.Kit, Body(Ink).LineHeight()
	room := p.Width() - k.TextWidth(Body(Ink), value) - margin
	if room < min(k.TextWidth(Body(Faint), name), p.Width()/3) {
		p.Text(Body(Faint), name)
		p.Text(Aligned(Body(Ink), render.Right), value)
		return
	}
	for i, line := range k.Wrap(Body(Faint), name, room) {
		row := p.Row(height)
		k.Label(row, Body(Faint), line)
		if i == 0 {
			k.Label(row, Aligned(Body(Ink), render.Right), value)
		}
	}
}

// Keys adds a line of help: the keys of some actions, and what they do.
func (p *Panel) Keys(help string, actions ...string) {
	const indent = 52
	row, used := p.Row(20), 0.0
	for _, action := range actions {
		used += p.Kit.Keycap(render.Rect{X: row.X + used, Y: row.Y, H: row.H}, p.Kit.Input.Label(action)) + 2
	}
	used = max(used+4, indent)
	for i, line := range p.Kit.Wrap(Body(Ink), help, row.W-used) {
		if i > 0 {
			row = p.Row(16)
		}
		p.Kit.labelWhole(render.Rect{X: row.X + used, Y: row.Y, W: row.W - used, H: row.H}, Body(Ink), line)
	}
}

// Prose adds centred, wrapped text in which a word such as {jump} becomes the cap of that action's key.
func (p *Panel) Prose(style render.TextStyle, text string) {
	k := p.Kit
	space := math.Ceil(k.TextWidth(style, " "))
	key := func(word string) (label string, is bool) {
		if !strings.HasPrefix(word, "{") || !strings.HasSuffix(word, "}") {
			return "", false
		}
		return k.Input.Label(word[1 : len(word)-1]), true
	}
	measure := func(word string) float64 {
		if label, is := key(word); is {
			return k.KeycapWidth(label)
		}
		return k.TextWidth(style, word)
	}
	for words := strings.Fields(text); len(words) > 0; {
		count, width := 1, measure(words[0])
		for ; count < len(words) && width+space+measure(words[count]) <= p.Width(); count++ {
			width += space + measure(words[count])
		}
		row := p.Row(style.LineHeight() + 2)
		row.X += max(row.W-width, 0) / 2
		for _, word := range words[:count] {
			if label, is := key(word); is {
				row.X += k.Keycap(row, label) + space
			} else {
				row.X += math.Round(k.Label(row, style, word)) + space
			}
		}
		words = words[count:]
	}
}
