package ui

import (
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
func (p *Panel) Bar(share float64, color uint32) { p.Gauge(share, render.RGB(color)) }

// Gauge is Bar in any colour.
func (p *Panel) Gauge(share float64, color render.Color) {
	row := p.Row(14)
	row.Y, row.H = row.Y+4, 6
	p.Kit.Overlay.Panel(row, 3, wash(0.15))
	if row.W *= min(share, 1); row.W > 0 {
		p.Kit.Overlay.Panel(row, min(3, row.W/2), color)
	}
}
