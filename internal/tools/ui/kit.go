package ui

import (
	"cmp"
	"image"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/render"
)

// Sizes of the screen, in logical pixels.
const (
	// All the panels fit in this. A smaller screen shows the world smaller, and with a mouse the panels too.
	roomyWidth, roomyHeight = 800, 600
	// Larger text never leaves less than this.
	leastWidth, leastHeight = 260, 220
)

// leastShrink is how far the panels shrink in a small window. Past that it is better to scroll than to squint.
const leastShrink = 0.85

// Kit draws panels. Its Overlay is free for anything else, in logical pixels.
type Kit struct {
	*render.Overlay
	Input    *Input
	TextSize float64 // the player's factor on the size of all that the kit draws; zero means 1
	// These serve text fields, and may be nil.
	Paste       func() (string, error)
	InputMethod InputMethod
	Copy        func(string) error

	scale, worldScale float64
	point             float64 // logical pixels to one of the system's, by which fingers are measured
	slots, last       []*slot // of this drawn frame so far, and of the one before
	free              render.Rect
	controls          touchControls
	focuses           map[string]int // of the pages of an open menu
	keyed             string         // the docked panel that has the keys, if any
	field             *Field         // that has had the focus in this drawn frame
	caret             render.Rect
	composing         string
	keyboardSpots     []image.Rectangle
}

// NewKit returns a kit whose widgets answer to an input.
func NewKit(input *Input) *Kit {
	return &Kit{Overlay: render.NewOverlay(render.NewAtlas()), Input: input, focuses: map[string]int{}}
}

// Begin starts a drawn frame on a screen of a size in device pixels, with density of those to one of the system's.
// Panels are placed by the sizes that they had in the last drawn frame, so a new panel shows one drawn frame late.
func (k *Kit) Begin(width, height, density float64) {
	k.chooseScale(width, height, density)
	k.Overlay.Begin(render.Rect{W: width / k.scale, H: height / k.scale}, k.scale)
	k.last, k.slots = k.slots, k.last[:0]
	k.keyboardSpots = k.keyboardSpots[:0]
	if menu := k.menu(); menu != nil {
		k.focuses[menu.id] = menu.focus
	} else {
		clear(k.focuses)
	}
	if k.menu() != nil || k.slotOf(k.keyed) == nil {
		k.keyed = ""
	}
	k.controls = k.layOutControls()
	k.free = arrange(k.Screen(), k.last, k.controls.stick, k.controls.buttons)
}

func (k *Kit) chooseScale(width, height, density float64) {
	textSize, fit := cmp.Or(k.TextSize, 1), min(width/roomyWidth, height/roomyHeight)
	usual := fmath.Clamp(fit, leastShrink*density, density)
	if k.Input.Touch.Shown { // a phone is held closer, and fingers need room
		usual, fit = density, 1.5*fit
	}
	k.scale = min(usual*textSize, width/leastWidth, height/leastHeight)
	k.worldScale = min(density*textSize, fit, k.scale) / k.scale
	k.point = density / k.scale
}

// End paints on dst. With a nil dst it only fills the vertices.
func (k *Kit) End(dst *ebiten.Image) { k.Submit(dst) }

// Scale returns the device pixels to a logical one.
func (k *Kit) Scale() float64 { return k.scale }

// WorldScale returns the factor on the world's zoom with which a small screen still shows enough of it.
func (k *Kit) WorldScale() float64 { return cmp.Or(k.worldScale, 1) }

// Free returns the space between the docked panels. Its corners may lie under the touch controls.
func (k *Kit) Free() render.Rect { return k.free }

// Cramped reports whether a panel of a side has to scroll.
func (k *Kit) Cramped(side Side) bool {
	return slices.ContainsFunc(k.last, func(s *slot) bool { return s.side == side && s.box.H > 0 && s.box.H < s.height })
}

// Hovered reports whether the cursor is over a panel.
func (k *Kit) Hovered() bool { return k.onPanel(k.Input.Cursor) }

func (k *Kit) onPanel(at render.Point) bool {
	return slices.ContainsFunc(k.last, func(s *slot) bool { return s.box.Contains(at) })
}

// Covers reports whether any panel or touch control reaches into a box.
func (k *Kit) Covers(box render.Rect) bool {
	return k.controls.stick.Overlaps(box) || k.controls.buttons.Overlaps(box) ||
		slices.ContainsFunc(k.last, func(s *slot) bool { return s.box.Overlaps(box) })
}

func (k *Kit) menu() *slot {
	if i := slices.IndexFunc(k.last, func(s *slot) bool { return s.side == Middle }); i >= 0 {
		return k.last[i]
	}
	return nil
}

func (k *Kit) slotOf(id string) *slot {
	if i := slices.IndexFunc(k.last, func(s *slot) bool { return s.id == id }); i >= 0 {
		return k.last[i]
	}
	return nil
}

// Showing reports whether a panel was there in the last drawn frame.
func (k *Kit) Showing(id string) bool { return k.slotOf(id) != nil }

// Keyed reports whether a docked panel has the keys and the gamepad.
func (k *Kit) Keyed() bool { return k.keyed != "" }

// PassKeys gives the keys and the gamepad to the next docked panel that has widgets, and after the last one takes them back.
func (k *Kit) PassKeys() {
	after := slices.IndexFunc(k.last, func(s *slot) bool { return s.id == k.keyed })
	k.keyed = ""
	for _, s := range k.last[after+1:] {
		if s.items > 0 && s.box.H > 0 && s.side != Middle {
			k.keyed = s.id
			return
		}
	}
}

// Panel docks a panel of a width, and calls fill to put rows in it. The id keeps
// its scroll and focus from one drawn frame to the next. Bottom panels ignore the width.
func (k *Kit) Panel(id string, side Side, width float64, fill func(*Panel)) {
	s := k.slotOf(id)
	if s == nil {
		s = &slot{id: id, box: render.Rect{W: min(width, k.Screen().W-2*margin)}, focus: k.focuses[id]}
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
