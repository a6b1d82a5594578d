package terrain

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// span is a rectangle of chunks, with both ends included.
type span struct{ low, high Key }

func (s span) within(t span) span {
	return span{Key{max(s.low.X, t.low.X), max(s.low.Y, t.low.Y)}, Key{min(s.high.X, t.high.X), min(s.high.Y, t.high.Y)}}
}

func (s span) with(t span) span {
	return span{Key{min(s.low.X, t.low.X), min(s.low.Y, t.low.Y)}, Key{max(s.high.X, t.high.X), max(s.high.Y, t.high.Y)}}
}

func (s span) touches(t span) bool {
	both := s.within(t)
	return both.low.X <= both.high.X && both.low.Y <= both.high.Y
}

// span covers every chunk that has a sample which the body affects.
func (b *body) span() span {
	middle := KeyAt(b.centre)
	x := -b.offset(0, middle.X*ChunkSize)
	y := -b.offset(1, middle.Y*ChunkSize)
	reach := b.outer + maxAltitude + 2
	low, high := KeyAt(mgl64.Vec2{x - reach, y - reach}), KeyAt(mgl64.Vec2{x + reach, y + reach})
	return span{Key{middle.X + low.X, middle.Y + low.Y}, Key{middle.X + high.X, middle.Y + high.Y}}
}

// index is a k-d tree laid out in a slice: the middle of each range is its root.
type index struct {
	bodies []body
	spans  []span // of each root's whole range
}

func newIndex(bodies []body) index {
	t := index{bodies, make([]span, len(bodies))}
	t.arrange(0)
	return t
}

func (t index) halves() (middle int, before, after index) {
	m := len(t.bodies) / 2
	return m, index{t.bodies[:m], t.spans[:m]}, index{t.bodies[m+1:], t.spans[m+1:]}
}

func (t index) arrange(axis int) {
	if len(t.bodies) == 0 {
		return
	}
	slices.SortStableFunc(t.bodies, func(a, b body) int { return cmp.Compare(a.centre[axis], b.centre[axis]) })
	middle, before, after := t.halves()
	t.spans[middle] = t.bodies[middle].span()
	for _, half := range [...]index{before, after} {
		half.arrange(1 - axis)
		if len(half.spans) > 0 {
			t.spans[middle] = t.spans[middle].with(half.spans[len(half.spans)/2])
		}
	}
}

// visit calls found for each body that touches the box, always in the same order.
func (t index) visit(box span, found func(*body)) {
	if len(t.bodies) == 0 {
		return
	}
	middle, before, after := t.halves()
	if !t.spans[middle].touches(box) {
		return
	}
	before.visit(box, found)
	if b := &t.bodies[middle]; b.span().touches(box) {
		found(b)
	}
	after.visit(box, found)
}
