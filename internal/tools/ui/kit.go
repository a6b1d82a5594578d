package ui

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/render"
)

// The least logical size of the screen. In a smaller window everything shrinks.
const (
	leastWidth  = 800
	leastHeight = 600
)

// Kit draws panels. Its Overlay is free for anything else, in logical pixels.
type Kit struct {
	*render.Overlay
	Input *Input
	// These serve text fields, and may be nil.
	Paste       func() (string, error)
	InputMethod InputMethod
	Copy        func(string) error

	scale       float64
	slots, last []*slot // of this drawn frame so far, and of the one before
	free        render.Rect
	focuses     map[string]int // of the pages of an open menu
	field       *Field         // that has had the focus in this drawn frame
	caret       render.Rect
	composing   string
}

// NewKit returns a kit whose widgets answer to an input.
func NewKit(input *Input) *Kit {
	return &Kit{Overlay: render.NewOverlay(render.NewAtlas()), Input: input, focuses: map[string]int{}}
}

// Begin starts a drawn frame on a screen of a size in device pixels. Panels are
// placed by the sizes that they had in the last one, so a new panel shows one drawn frame late.
func (k *Kit) Begin(width, height, scale float64) {
	room := min(width/leastWidth, height/leastHeight)
	if k.Input.Touch.Shown { // on a phone it is better to scroll than to squint
		room *= 1.5
	}
	k.scale = min(scale, room)
	k.Overlay.Begin(render.Rect{W: width / k.scale, H: height / k.scale}, k.scale)
	k.last, k.slots = k.slots, k.last[:0]
	if i := slices.IndexFunc(k.last, func(s *slot) bool { return s.side == Middle }); i >= 0 {
		k.focuses[k.last[i].id] = k.last[i].focus
	} else {
		clear(k.focuses)
	}
	k.free = arrange(k.Screen(), k.last)
}

// End paints on dst. With a nil dst it only fills the vertices.
func (k *Kit) End(dst *ebiten.Image) { k.Submit(dst) }

// Scale returns the device pixels to a logical one.
func (k *Kit) Scale() float64 { return k.scale }

// Free returns the space between the docked panels.
func (k *Kit) Free() render.Rect { return k.free }

// Cramped reports whether a panel of a side has to scroll.
func (k *Kit) Cramped(side Side) bool {
	return slices.ContainsFunc(k.last, func(s *slot) bool { return s.side == side && s.box.H > 0 && s.box.H < s.height })
}

// Hovered reports whether the cursor is over a panel.
func (k *Kit) Hovered() bool {
	return k.Covers(render.Rect{X: k.Input.Cursor[0], Y: k.Input.Cursor[1]})
}

// Covers reports whether any panel reaches into a box.
func (k *Kit) Covers(box render.Rect) bool {
	return slices.ContainsFunc(k.last, func(s *slot) bool { return s.box.Overlaps(box) })
}

// Panel docks a panel of a width, and calls fill to put rows in it. The id keeps
// its scroll and focus from one drawn frame to the next. Bottom panels ignore the width.
func (k *Kit) Panel(id string, side Side, width float64, fill func(*Panel)) {
	var s *slot
	if i := slices.IndexFunc(k.last, func(s *slot) bool { return s.id == id }); i >= 0 {
		s = k.last[i]
	} else {
		s = &slot{id: id, box: render.Rect{W: width}, focus: k.focuses[id]}
		if side == Bottom {
			s.box.W = k.Screen().W - 2*margin
		}
	}
	s.side, s.width = side, width
	k.slots = append(k.slots, s)
	p := Panel{Kit: k, slot: s}
	p.begin()
	fill(&p)
	p.end()
}

// Panel is a column of rows that is being filled.
type Panel struct {
	Kit *Kit

	slot  *slot
	y     float64 // of the next row, from the panel's top before scrolling
	items int     // that can take the focus, so far
	keyed bool    // the focus has moved by a key in this drawn frame
}

func (p *Panel) inset() float64 {
	switch p.slot.side {
	case Bottom:
		return padding / 2
	case Middle:
		return 2 * padding
	}
	return padding
}

func (p *Panel) begin() {
	s, k, in := p.slot, p.Kit, p.Kit.Input
	if s.box.H > 0 {
		k.Overlay.Panel(s.box, corner, render.RGB(Paper).Fade(0.9))
		k.Border(s.box, corner, 1, wash(0.14))
	}
	if s.box.Contains(in.Cursor) {
		s.scroll -= 2 * rowHeight * in.Wheel
	}
	hidden := max(s.height-s.box.H, 0)
	if s.scroll = max(min(s.scroll, hidden), 0); hidden > 0 && s.box.H > 0 {
		track := s.box.H - 2*corner
		thumb := render.Rect{X: s.box.X + s.box.W - 6, Y: s.box.Y + corner + track*s.scroll/s.height, W: 3, H: track * s.box.H / s.height}
		k.Overlay.Panel(thumb, 1.5, wash(0.5))
	}
	if s.side == Middle && s.items > 0 {
		before := s.focus
		if in.stepped(ebiten.KeyArrowDown, PadDown) || in.KeyPressed(ebiten.KeyTab) {
			s.focus++
		} else if in.stepped(ebiten.KeyArrowUp, PadUp) {
			s.focus--
		}
		s.focus, p.keyed = (s.focus+s.items)%s.items, s.focus != before
	}
	k.Clip(render.Rect{X: s.box.X, Y: s.box.Y + 2, W: s.box.W, H: max(s.box.H-4, 0)})
	p.y = p.inset()
}

func (p *Panel) end() {
	p.slot.height, p.slot.items = math.Ceil(p.y+p.inset()), p.items
	p.Kit.Clip(p.Kit.Screen())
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

// Hover reports whether the cursor is in a box, and on the part of the panel that shows.
func (p *Panel) Hover(box render.Rect) bool {
	return box.Contains(p.Kit.Input.Cursor) && p.slot.box.Contains(p.Kit.Input.Cursor)
}

// Clicked reports whether a box was clicked.
func (p *Panel) Clicked(box render.Rect) bool { return p.Kit.Input.Click && p.Hover(box) }

// Dragged reports whether the button that went down in a box is still down, and how far
// across the box the cursor is, from 0 to 1.
func (p *Panel) Dragged(box render.Rect) (share float64, held bool) {
	in := p.Kit.Input
	from := in.pressedAt
	if in.Click {
		from = in.Cursor
	}
	return max(0, min((in.Cursor[0]-box.X)/box.W, 1)), (in.Drag || in.Click) && box.Contains(from) && p.slot.box.Contains(from)
}

// item takes a row that the player can act on, and reports whether it has a menu's focus.
func (p *Panel) item() (row render.Rect, focused bool) {
	s, index, height := p.slot, p.items, float64(rowHeight)
	if p.items++; s.side == Middle {
		height += 4
	}
	row = p.Row(height)
	if in := p.Kit.Input; p.Hover(row) && (in.Moved || in.Click) {
		s.focus = index
	}
	focused = s.side == Middle && s.focus == index && s.box.H > 0
	if focused && p.keyed {
		s.scroll = min(max(s.scroll, p.y+3*height-s.box.H), p.y-4*height)
	}
	if lit := (render.Rect{X: row.X - 5, Y: row.Y, W: row.W + 10, H: row.H}); focused {
		p.Kit.Overlay.Panel(lit, 4, render.RGB(Blue).Fade(0.75))
	} else if s.side != Middle && p.Hover(row) {
		p.Kit.Overlay.Panel(lit, 4, wash(0.08))
	}
	return row, focused
}
