package ui

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/render"
)

// Panel is a column of rows that is being filled.
type Panel struct {
	Kit *Kit

	slot  *slot
	y     float64 // of the next row, from the panel's top before scrolling
	items int     // that can take the focus, so far
	// A widget may use these up. What is left at the end moves the focus, and scrolls the panel.
	down  int // -1 for a step up
	wheel float64
}

func (p *Panel) inset() float64 {
	switch {
	case p.slot.side == Bottom:
		return padding / 2
	case p.slot.side == Middle && p.slot.box.W >= 400:
		return 2 * padding
	case p.slot.side == Middle:
		return 1.5 * padding
	}
	return padding
}

// keyed reports whether the panel has the keys and the gamepad.
func (p *Panel) keyed() bool {
	return (p.slot.side == Middle || p.slot.id == p.Kit.keyed) && p.slot.box.H > 0
}

func (p *Panel) begin() {
	s := p.slot
	k := p.Kit
	in := p.Kit.Input
	if s.box.H > 0 {
		k.Overlay.Panel(s.box, corner, render.RGB(Paper).Fade(0.9))
		k.Border(s.box, corner, 1, wash(0.14))
	}
	if s.id == k.keyed {
		k.Border(s.box, corner, 1, render.RGB(Sky))
	}
	if s.box.Contains(in.Cursor) {
		p.wheel = in.Wheel
	}
	if p.keyed() {
		p.down = in.step(ebiten.KeyArrowUp, PadUp, ebiten.KeyArrowDown, PadDown)
	}
	if s.typedIn { // the prompt is at the end
		s.scroll = s.height
	}
	s.scroll = fmath.Clamp(s.scroll, 0, max(s.height-s.box.H, 0))
	k.drawThumb(s.box, s.scroll, s.height)
	k.Clip(p.window())
	p.y = p.inset()
	s.takesClicks, s.typedIn = false, false
}

// window returns the part of the panel in which rows show.
func (p *Panel) window() render.Rect {
	box := p.slot.box
	return render.Rect{X: box.X, Y: box.Y + 2, W: box.W, H: max(box.H-4, 0)}
}

// drawThumb shows how far a box has scrolled, if it is not as high as what it holds.
func (k *Kit) drawThumb(box render.Rect, scroll, height float64) {
	if box.H > 0 && height > box.H {
		track := box.H - 2*corner
		k.Overlay.Panel(render.Rect{X: box.X + box.W - 6, Y: box.Y + corner + track*scroll/height, W: 3, H: track * box.H / height}, 1.5, wash(0.5))
	}
}

func (p *Panel) end() {
	s := p.slot
	k := p.Kit
	in := p.Kit.Input
	s.height, s.items = math.Ceil(p.y+p.inset()), p.items
	s.scroll -= wheelNotch * p.wheel
	k.Clip(k.Screen())
	if !p.keyed() {
		return
	}
	if in.KeyPressed(ebiten.KeyTab) {
		p.down = 1
		if in.KeyHeld(ebiten.KeyShift) {
			p.down = -1
		}
	}
	if s.items > 0 {
		s.focus = (min(s.focus, s.items-1) + p.down + s.items) % s.items
		s.reveal = s.reveal || p.down != 0
	}
	if s.id == k.keyed && (in.Back() || in.Click && !s.box.Contains(in.Cursor) || s.items == 0) {
		k.keyed = ""
	}
}

// Width returns the width of a row.
func (p *Panel) Width() float64 { return p.slot.box.W - 2*max(p.inset(), padding) }

// Row takes the next row, for the caller to draw in.
func (p *Panel) Row(height float64) render.Rect {
	box := p.slot.box
	row := render.Rect{X: box.X + max(p.inset(), padding), Y: box.Y + p.y - math.Round(p.slot.scroll), W: p.Width(), H: height}
	p.y += height
	return row
}

// RowHeight returns that of a row which the player can act on. A finger needs more than a mouse.
func (p *Panel) RowHeight() float64 {
	height := float64(rowHeight)
	if p.slot.side == Middle {
		height += 6
	}
	if p.Kit.Input.Touch.Shown {
		return max(height, math.Round(fingertip*p.Kit.point))
	}
	return height
}

// Hover reports whether the cursor is in a box, and on the part of the panel that shows.
func (p *Panel) Hover(box render.Rect) bool {
	return box.Contains(p.Kit.Input.Cursor) && p.slot.box.Contains(p.Kit.Input.Cursor)
}

// lit is Hover, less the place that a finger has left or where the mouse was put aside.
func (p *Panel) lit(box render.Rect) bool {
	in := p.Kit.Input
	return p.Hover(box) && (len(in.Touch.fingers) > 0 || in.pointing && !in.OnPad)
}

// Clicked reports whether a box was clicked.
func (p *Panel) Clicked(box render.Rect) bool {
	p.slot.takesClicks = true
	return p.Kit.Input.Click && p.Hover(box)
}

// Dragged reports whether the button that went down in a box is still down, and how far
// across the box the cursor is, from 0 to 1.
func (p *Panel) Dragged(box render.Rect) (share float64, held bool) {
	in := p.Kit.Input
	p.slot.takesClicks = true
	from := in.pressedAt
	if in.Click {
		from = in.Cursor
	}
	return fmath.Clamp((in.Cursor[0]-box.X)/box.W, 0, 1), (in.Drag || in.Click) && box.Contains(from) && p.slot.box.Contains(from)
}

// item takes a row that the player can act on, and reports whether it has the focus.
func (p *Panel) item(height float64) (row render.Rect, focused bool) {
	s := p.slot
	in := p.Kit.Input
	index := p.items
	p.items++
	row = p.Row(height)
	// A mouse that only passes by must not take the focus from a field that is being typed in.
	if p.Hover(row) && (in.Click || in.Moved && !in.typing) {
		s.focus = index
	}
	focused = p.keyed() && s.focus == index
	if focused && s.reveal {
		s.reveal = false
		p.scrollTo(row)
	}
	return row, focused
}

// scrollTo brings a box into view, with a little of what is around it.
func (p *Panel) scrollTo(box render.Rect) {
	s := p.slot
	around := fmath.Clamp((s.box.H-box.H)/2, 0, 2*rowHeight+2*padding)
	below, above := box.Y+box.H+around-(s.box.Y+s.box.H), s.box.Y-(box.Y-around)
	if above > 0 {
		s.scroll -= above
	} else if below > 0 {
		s.scroll += below
	}
}

// Focused reports whether the last widget has the focus.
func (p *Panel) Focused() bool { return p.keyed() && p.slot.focus == p.items-1 }

// HasWidgets reports whether any row so far can take the focus.
func (p *Panel) HasWidgets() bool { return p.items > 0 }

// showsFocus reports whether the focus is to be drawn. Fingers have no use for it.
func (p *Panel) showsFocus() bool { return !p.Kit.Input.Touch.Shown || p.Kit.Input.OnPad }

// highlight marks a row that has the focus, or the mouse over it.
func (p *Panel) highlight(row render.Rect, focused bool) {
	box := render.Rect{X: row.X - 5, Y: row.Y, W: row.W + 10, H: row.H}
	if focused && p.showsFocus() {
		p.Kit.Overlay.Panel(box, 4, render.RGB(Blue).Fade(0.6))
	} else if p.lit(row) {
		p.Kit.Overlay.Panel(box, 4, wash(0.08))
	}
}
