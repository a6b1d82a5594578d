package ui

import (
	"cmp"
	"math"
	"slices"

	"github.com/orrery/orrery/render"
)

// Side is where a panel docks. Panels of one side stack in the order of their calls.
type Side uint8

// The sides.
const (
	Left   Side = iota // in columns from the top left corner
	Right              // in columns from the top right corner
	Top                // centred, from the top down
	Foot               // centred, from above the Bottom strips up
	Bottom             // strips of the screen's width, from the bottom up
	Middle             // a menu, which takes the arrow keys and the gamepad
)

// leastGap is the narrowest space between the columns that Top and Foot panels go into.
const leastGap = 300

// shortScreen is the height under which Foot panels go to the Top, since at the foot they would cover the player.
const shortScreen = 420

// leastBand is the narrowest space between the stick and the buttons that Foot panels go into.
const leastBand = 200

// slot is what is remembered of a panel from one drawn frame to the next.
type slot struct {
	id            string
	side          Side
	width, height float64 // wanted
	box           render.Rect
	scroll        float64
	focus, items  int
	reveal        bool // the focus has been moved by a key, and is to be scrolled to
	typedIn       bool // it has a prompt, which must show whatever that covers
	takesClicks   bool
	lists         map[int]listState // by their places among the items
}

type column []*slot

func (c column) size() (width, height float64) {
	for _, s := range c {
		width, height = max(width, s.width), height+s.height+margin
	}
	return width + margin, height
}

// arrange gives each slot its box, clear of the touch controls, and returns the space that is left between them.
func arrange(screen render.Rect, slots []*slot, stick, buttons render.Rect) (free render.Rect) {
	var sides [Middle + 1]column
	for _, s := range slots {
		sides[s.side] = append(sides[s.side], s)
	}
	free = screen.Inset(margin)
	for _, s := range sides[Bottom] {
		s.width = free.W
	}
	stack(&free, sides[Bottom], true, screen)
	if len(sides[Middle]) > 0 {
		stack(&free, sides[Foot], true, screen)
		for _, s := range slices.Concat(sides[:Foot]...) {
			s.box.H = 0
		}
	}
	for _, s := range sides[Middle] {
		width, height := min(s.width, free.W), min(s.height, free.H)
		top := min(max((screen.H-height)/2, free.Y), free.Y+free.H-height)
		s.box = render.Rect{X: math.Round((screen.W - width) / 2), Y: math.Round(top), W: width, H: height}
		return free
	}
	if screen.H < shortScreen {
		sides[Top], sides[Foot] = slices.Concat(sides[Top], sides[Foot]), nil
	}
	between := render.Rect{X: stick.X + stick.W + margin, W: buttons.X - stick.X - stick.W - 2*margin, H: screen.H}
	if stick.W == 0 {
		between = screen
	} else if between.W < leastBand {
		free, between = above(free, stick, buttons), screen
	}
	room := free.W + margin
	for _, side := range sides[:Top] {
		if len(side) > 0 {
			width, _ := side.size()
			room -= width
		}
	}
	left, right := flow(sides[Left], free.H, &room), flow(sides[Right], free.H, &room)
	if room < leastGap {
		stack(&free, sides[Top], false, screen)
		stackFoot(&free, sides[Foot], between, screen)
		sides[Top], sides[Foot] = nil, nil
	}
	columns := slices.Concat(left, right)
	widest := widestColumn(columns, free.W+margin)
	for i, c := range columns {
		width, _ := c.size()
		width = min(width, widest)
		x := free.X + free.W + margin - width
		if i < len(left) {
			x, free.X = free.X, free.X+width
		}
		free.W -= width
		c.fill(above(render.Rect{X: x, Y: free.Y, W: width - margin, H: free.H}, stick, buttons))
	}
	stack(&free, sides[Top], false, screen)
	stackFoot(&free, sides[Foot], between, screen)
	return free
}

// widestColumn returns the width that no column may pass if all are to fit. So the widest give way, and a small one stays whole.
func widestColumn(columns []column, room float64) float64 {
	var widths []float64
	for _, c := range columns {
		width, _ := c.size()
		widths = append(widths, width)
	}
	slices.Sort(widths)
	for i, width := range widths {
		if share := math.Floor(room / float64(len(widths)-i)); width > share {
			return share
		}
		room -= width
	}
	return math.Inf(1)
}

// above shortens a box until it is clear of others that stand at its foot.
func above(box render.Rect, others ...render.Rect) render.Rect {
	for _, other := range others {
		if box.Overlaps(other) {
			box.H = max(other.Y-margin-box.Y, 0)
		}
	}
	return box
}

// stackFoot is stack for the Foot panels, which keep within a band.
func stackFoot(free *render.Rect, slots column, band, screen render.Rect) {
	within := intersection(*free, band)
	stack(&within, slots, true, screen)
	free.H = min(free.H, within.H)
}

// flow deals panels into columns, for as long as there is room for another and for the world between them.
func flow(slots column, height float64, room *float64) (columns []column) {
	width, _ := slots.size()
	for i, s := range slots {
		if i == 0 {
			columns = append(columns, nil)
		} else if _, used := columns[len(columns)-1].size(); used+s.height > height && *room-width >= leastGap {
			columns, *room = append(columns, nil), *room-width
		}
		columns[len(columns)-1] = append(columns[len(columns)-1], s)
	}
	return columns
}

// fill stacks a column's panels. If they do not fit, the tallest give way.
func (c column) fill(box render.Rect) {
	left := box.H + margin
	for i, s := range slices.SortedFunc(slices.Values(c), func(a, b *slot) int { return cmp.Compare(a.height, b.height) }) {
		s.box.H = max(min(s.height, math.Floor(left/float64(len(c)-i))-margin), 0)
		left -= s.box.H + margin
	}
	for _, s := range c {
		s.box.X = box.X
		s.box.Y = box.Y
		s.box.W = box.W
		box.Y += s.box.H + margin
	}
}

// stack takes panels off the top or the bottom of the free space, as near to the screen's middle as they go.
func stack(free *render.Rect, slots column, upwards bool, screen render.Rect) {
	for _, s := range slots {
		most := math.Floor(free.H / 2)
		if s.typedIn {
			most = free.H - margin
		}
		width, height := max(min(s.width, free.W), 0), max(min(s.height, most), 0)
		x := min(max(math.Round((screen.W-width)/2), free.X), free.X+free.W-width)
		s.box = render.Rect{X: x, Y: free.Y + free.H - height, W: width, H: height}
		if !upwards {
			s.box.Y, free.Y = free.Y, free.Y+height+margin
		}
		free.H -= height + margin
	}
}

// AppendCovered appends the boxes of the panels and the touch controls that show.
func (k *Kit) AppendCovered(dst []render.Rect) []render.Rect {
	if k.controls.stick.W > 0 {
		dst = append(dst, k.controls.stick, k.controls.buttons)
	}
	for _, s := range k.last {
		if s.box.H > 0 {
			dst = append(dst, s.box)
		}
	}
	return dst
}
