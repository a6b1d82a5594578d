package ui

import (
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/render"
)

// List adds rows of which one is selected, and at most a number show at once. It reports whether one was chosen.
func (p *Panel) List(selected *int, shown int, rows []string) (chosen bool) {
	k := p.Kit
	s := p.slot
	height := p.RowHeight()
	index := p.items
	row, focused := p.item(float64(max(min(shown, len(rows)), 1))*height + 4)
	box, whole := render.Rect{X: row.X, Y: row.Y + 2, W: row.W, H: row.H - 4}, float64(len(rows))*height
	k.Overlay.Panel(box, 4, render.RGB(Paper))
	defer p.outline(box, focused)
	if len(rows) == 0 {
		return false
	}
	if s.lists == nil {
		s.lists = map[int]listState{}
	}
	state, known := s.lists[index]
	*selected = min(max(*selected, 0), len(rows)-1)
	if next := *selected + p.down; focused && p.down != 0 && next >= 0 && next < len(rows) {
		*selected, p.down = next, 0
		s.reveal = true
	}
	if !known || state.selected != *selected {
		top := float64(*selected) * height
		state.scroll = fmath.Clamp(state.scroll, top+height-box.H, top)
	}
	// At either end the wheel goes on to the panel.
	from := state.scroll
	if p.Hover(box) {
		state.scroll -= wheelNotch * p.wheel
	}
	state.scroll = fmath.Clamp(state.scroll, 0, whole-box.H)
	if p.Hover(box) && state.scroll != from {
		p.wheel = 0
	}

	k.Clip(intersection(box, p.window()))
	for i := int(state.scroll / height); i < len(rows) && float64(i)*height < state.scroll+box.H; i++ {
		line := render.Rect{X: box.X, Y: box.Y + float64(i)*height - math.Round(state.scroll), W: box.W, H: height}
		if p.Clicked(intersection(line, box)) {
			*selected, chosen = i, true
		}
		if i == *selected {
			k.Overlay.Panel(line, 4, render.RGB(Blue))
		} else if p.lit(intersection(line, box)) {
			k.Overlay.Panel(line, 4, wash(0.08))
		}
		k.Label(render.Rect{X: line.X + 8, Y: line.Y, W: line.W - 18, H: line.H}, p.itemStyle(), rows[i])
	}
	k.drawThumb(box, state.scroll, whole)
	k.Clip(p.window())
	s.lists[index] = listState{*selected, state.scroll}
	return chosen || focused && k.Input.Accept()
}

type listState struct {
	selected int
	scroll   float64
}

// outline draws the edge of a box that holds text, brighter while it has the focus.
func (p *Panel) outline(box render.Rect, focused bool) {
	if focused && p.showsFocus() {
		p.Kit.Border(box, 4, 1.5, render.RGB(Sky))
	} else {
		p.Kit.Border(box, 4, 1, wash(0.3))
	}
}

func intersection(a, b render.Rect) render.Rect {
	x, y := max(a.X, b.X), max(a.Y, b.Y)
	return render.Rect{X: x, Y: y, W: max(min(a.X+a.W, b.X+b.W)-x, 0), H: max(min(a.Y+a.H, b.Y+b.H)-y, 0)}
}

// Icon is play.Icon.
type Icon struct {
	Picture render.Region
	Name    string
	Badge   string
}

// Icons adds a grid of pictures of which one is selected, and reports whether one was chosen.
func (p *Panel) Icons(selected *int, icons []Icon) (chosen bool) {
	const least = 48
	k, side := p.Kit, max(least, p.RowHeight())
	g := grid{count: len(icons), columns: max(int(p.Width()/side), 1)}
	g.width = p.Width() / float64(g.columns)
	g.height = min(g.width, 1.25*side)
	row, focused := p.item(float64(g.rows()) * g.height)
	if len(icons) == 0 {
		return false
	}
	*selected = min(max(*selected, 0), len(icons)-1)
	if focused && p.moveIn(g, selected) {
		p.scrollTo(g.cell(row, *selected))
	}
	named := *selected
	for i, icon := range icons {
		cell := g.cell(row, i)
		if p.Clicked(cell) {
			*selected, chosen = i, true
		}
		if p.lit(cell) {
			named = i
		}
		p.drawKey(cell.Inset(2), i == *selected)
		if i == *selected && focused && p.showsFocus() {
			k.Border(cell.Inset(2), 5, 2, render.RGB(Ink))
		}
		if icon.Picture != (render.Region{}) {
			k.fit(icon.Picture, cell.Inset(8))
		}
		if icon.Badge != "" {
			style := Aligned(Heading(11), render.Centre)
			width := min(k.TextWidth(style, icon.Badge)+6, cell.W-8)
			badge := render.Rect{X: cell.X + cell.W - width - 4, Y: cell.Y + cell.H - 18, W: width, H: 14}
			k.Overlay.Panel(badge, 4, render.RGB(Paper).Fade(0.85))
			k.Label(badge, style, icon.Badge)
		}
	}
	k.Label(p.Row(Body(Ink).LineHeight()+4), Body(Faint), icons[named].Name)
	return chosen || focused && k.Input.Accept()
}

// grid is cells that fill rows from the left.
type grid struct {
	count, columns int
	width, height  float64 // of a cell
}

func (g grid) rows() int { return (g.count + g.columns - 1) / g.columns }

func (g grid) cell(in render.Rect, index int) render.Rect {
	return render.Rect{X: in.X + float64(index%g.columns)*g.width, Y: in.Y + float64(index/g.columns)*g.height, W: g.width, H: g.height}
}

// moveIn moves a selection by the arrows, and reports whether it moved. A step off the top or the bottom is left to the panel.
func (p *Panel) moveIn(g grid, selected *int) bool {
	before := *selected
	if row := before/g.columns + p.down; p.down != 0 && row >= 0 && row < g.rows() {
		*selected += p.down * g.columns
		p.down = 0
	}
	*selected = min(max(*selected+p.sideways(), 0), g.count-1)
	return *selected != before
}
