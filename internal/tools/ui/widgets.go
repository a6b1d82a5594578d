package ui

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/render"
)

func (p *Panel) itemStyle() render.TextStyle {
	style := Body(Ink)
	if p.slot.side == Middle {
		style.Size = 15
	}
	return style
}

// labelled takes an item's row, with its label wrapped to leave a width free at the right.
func (p *Panel) labelled(label string, free float64) (row render.Rect, focused bool) {
	style := p.itemStyle()
	lines := p.Kit.Wrap(style, label, p.Width()-free)
	row, focused = p.item(max(p.RowHeight(), float64(len(lines))*style.LineHeight()+4))
	p.highlight(row, focused)
	p.Kit.labelLines(render.Rect{X: row.X, Y: row.Y, W: row.W - free, H: row.H}, style, lines)
	return row, focused
}

// drawKey draws the face of something that can be pressed.
func (p *Panel) drawKey(box render.Rect, chosen bool) {
	face := render.RGB(keyFace)
	if chosen {
		face = render.RGB(Blue)
	}
	if p.lit(box) {
		face = face.Mix(render.White(), 0.1)
	}
	if p.lit(box) && p.Kit.Input.Drag {
		face = face.Mix(render.RGB(Paper), 0.4)
	}
	p.Kit.Overlay.Panel(box, 5, face)
	p.Kit.Border(box, 5, 1, wash(0.22))
}

// Button adds a button with a note at its right, and reports whether it was chosen.
func (p *Panel) Button(label, note string) bool {
	const gap, inset = 2, 8
	k := p.Kit
	style := p.itemStyle()
	noteStyle := Aligned(Body(Ink), render.Right)
	width, noteWidth := p.Width()-2*inset, 0.0
	var noteLines []string
	if note == "" {
		style.Align = render.Centre
	} else {
		noteWidth = min(k.TextWidth(noteStyle, note)+1, max(width-k.TextWidth(style, label)-margin-1, width/2))
		noteLines = k.Wrap(noteStyle, note, noteWidth)
		width -= noteWidth + margin
	}
	lines := k.Wrap(style, label, width)
	row, focused := p.item(max(p.RowHeight(), float64(max(len(lines), len(noteLines)))*style.LineHeight()+4*gap+2))
	p.drawKey(render.Rect{X: row.X, Y: row.Y + gap, W: row.W, H: row.H - 2*gap}, focused && p.showsFocus())
	k.labelLines(render.Rect{X: row.X + inset, Y: row.Y, W: width, H: row.H}, style, lines)
	noteStyle.Color = wash(0.8)
	k.labelLines(render.Rect{X: row.X + row.W - inset - noteWidth, Y: row.Y, W: noteWidth, H: row.H}, noteStyle, noteLines)
	return p.Clicked(row) || focused && k.Input.Accept()
}

// Toggle adds a switch, and reports whether the player flipped it.
func (p *Panel) Toggle(label string, on bool) bool {
	width, height := 28.0, 14.0
	if p.Kit.Input.Touch.Shown {
		width, height = 40, 22
	}
	row, focused := p.labelled(label, width+6)
	p.Kit.Switch(render.Rect{X: row.X + row.W - width, Y: row.Y + (row.H-height)/2, W: width, H: height}, on)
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
	return p.Kit.Input.step(ebiten.KeyArrowLeft, PadLeft, ebiten.KeyArrowRight, PadRight)
}

// Stepper adds a value between two arrows, and returns -1 or 1 if one of them was chosen.
func (p *Panel) Stepper(label, value string) (step int) {
	k, arrow := p.Kit, p.RowHeight()-2
	middle := min(84, max(p.Width()/4, k.TextWidth(Body(Ink), value)+4))
	row, focused := p.labelled(label, 2*arrow+middle+4)
	x := row.X + row.W - 2*arrow - middle
	k.Label(render.Rect{X: x + arrow, Y: row.Y, W: middle, H: row.H}, Aligned(Body(Ink), render.Centre), value)
	for i, sign := range [...]float64{-1, 1} {
		box := render.Rect{X: x + float64(i)*(arrow+middle), Y: row.Y + (row.H-arrow)/2, W: arrow, H: arrow}
		c := box.Centre()
		p.drawKey(box.Inset(1), false)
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

// Slider adds a knob on a track, under a label and a value. Its share runs from 0 to 1, and a key moves it by a step.
func (p *Panel) Slider(label, value string, share, step float64) (now float64, moved bool) {
	k, style := p.Kit, p.itemStyle()
	grip := p.RowHeight() - 8
	radius := min(grip/2-1, 11)
	row, focused := p.item(style.LineHeight() + 2 + grip)
	p.highlight(row, focused)
	head := render.Rect{X: row.X, Y: row.Y + 2, W: row.W, H: style.LineHeight()}
	head.W -= k.Label(head, Aligned(Body(Ink), render.Right), value) + margin
	k.Label(head, style, label)

	lane := render.Rect{X: row.X, Y: row.Y + row.H - grip, W: row.W, H: grip}
	track := render.Rect{X: lane.X + radius, Y: lane.Y + grip/2 - 2, W: lane.W - 2*radius, H: 4}
	now = share
	if _, held := p.Dragged(lane); held {
		now = fmath.Clamp((k.Input.Cursor[0]-track.X)/track.W, 0, 1)
	} else if focused && p.sideways() != 0 {
		now = fmath.Clamp(share+step*float64(p.sideways()), 0, 1)
	}
	k.Overlay.Panel(track, 2, wash(0.22))
	track.W *= fmath.Clamp(share, 0, 1)
	k.Overlay.Panel(track, 2, render.RGB(Sky))
	k.Disc(render.Point{track.X + track.W, track.Y + 2}, radius, render.RGB(Ink))
	return now, now != share
}

// Choice adds a row of buttons of which one, or none with -1, is lit. It returns the one that is lit now.
func (p *Panel) Choice(lit int, labels ...string) int {
	row := p.Row(p.RowHeight())
	chosen, width := lit, (row.W+2)/float64(len(labels))
	for i, label := range labels {
		box := render.Rect{X: row.X + float64(i)*width, Y: row.Y, W: width - 2, H: row.H}
		p.drawKey(render.Rect{X: box.X, Y: box.Y + 2, W: box.W, H: box.H - 4}, i == lit)
		p.Kit.Label(box, Aligned(Body(Ink), render.Centre), label)
		if p.Clicked(box) {
			chosen = i
		}
	}
	return chosen
}

// Bar adds a bar that is filled to a share from 0 to 1.
func (p *Panel) Bar(share float64, color uint32) { p.Gauge(share, render.RGB(color)) }

// Gauge is Bar in any colour.
func (p *Panel) Gauge(share float64, color render.Color) {
	row := p.Row(14)
	row.Y, row.H = row.Y+4, 6
	p.Kit.Overlay.Panel(row, 3, wash(0.15))
	row.W *= min(share, 1)
	if row.W > 0 {
		p.Kit.Overlay.Panel(row, min(3, row.W/2), color)
	}
}

// Picture adds a picture in the middle of a row of a height.
func (p *Panel) Picture(region render.Region, height float64) {
	p.Kit.fit(region, p.Row(height+4).Inset(2))
}

// fit draws a picture as large as it goes in a box, in its own proportions.
func (k *Kit) fit(region render.Region, box render.Rect) {
	w, h := region.Size()
	scale, middle := min(box.W/float64(w), box.H/float64(h)), box.Centre()
	width, height := scale*float64(w), scale*float64(h)
	if scale > 0 {
		k.Image(region, render.Rect{X: middle[0] - width/2, Y: middle[1] - height/2, W: width, H: height}, 0, render.White())
	}
}

// Closer adds a heading with a cross at its right, and reports whether the cross was clicked.
func (p *Panel) Closer(title string) bool {
	k, side := p.Kit, p.RowHeight()
	style := Heading(20)
	lines := k.Wrap(style, title, p.Width()-side-margin)
	row := p.Row(max(side, float64(len(lines))*style.LineHeight()))
	k.labelLines(row, style, lines)
	box := render.Rect{X: row.X + row.W - side, Y: row.Y, W: side, H: side}
	p.drawKey(box.Inset(2), false)
	c := box.Centre()
	k.Line(1.5, render.RGB(Ink), render.Point{c[0] - 5, c[1] - 5}, render.Point{c[0] + 5, c[1] + 5})
	k.Line(1.5, render.RGB(Ink), render.Point{c[0] - 5, c[1] + 5}, render.Point{c[0] + 5, c[1] - 5})
	p.Row(6)
	return p.Clicked(box)
}
