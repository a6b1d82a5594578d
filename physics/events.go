package physics

import (
	"cmp"
	"slices"
)

// shapePair is a touch between two shapes, as one of their bodies sees it.
type shapePair struct {
	other             Key
	shape, otherShape int
}

func compareShapePairs(a, b shapePair) int {
	return cmp.Or(cmp.Compare(a.other, b.other), a.shape-b.shape, a.otherShape-b.otherShape)
}

func compareContacts(a, b Contact) int {
	switch {
	case a.A != b.A:
		return cmp.Compare(a.A, b.A)
	case a.B != b.B:
		return cmp.Compare(a.B, b.B)
	case a.ShapeA != b.ShapeA || a.ShapeB != b.ShapeB || a.Began == b.Began:
		return cmp.Or(a.ShapeA-b.ShapeA, a.ShapeB-b.ShapeB)
	case a.Began:
		return 1
	}
	return -1
}

func (p shapePair) contact(of *body, began, sensor bool) Contact {
	if of.key < p.other {
		return Contact{A: of.key, B: p.other, ShapeA: p.shape, ShapeB: p.otherShape, Began: began, Sensor: sensor}
	}
	return Contact{A: p.other, B: of.key, ShapeA: p.otherShape, ShapeB: p.shape, Began: began, Sensor: sensor}
}

func distinct(pairs []shapePair) []shapePair {
	slices.SortFunc(pairs, compareShapePairs)
	return slices.Compact(pairs)
}

// eachChange calls visit for the pairs that are in only one of two ordered lists.
func eachChange(before, after []shapePair, visit func(pair shapePair, began bool)) {
	for len(before)+len(after) > 0 {
		switch {
		case len(after) == 0 || len(before) > 0 && compareShapePairs(before[0], after[0]) < 0:
			visit(before[0], false)
			before = before[1:]
		case len(before) == 0 || before[0] != after[0]:
			visit(after[0], true)
			after = after[1:]
		default:
			before, after = before[1:], after[1:]
		}
	}
}

// shapePairs fills dst with the pairs of shapes that some of a body's impulses are between.
func (s *scene) shapePairs(dst []shapePair, b *body, impulses []Impulse) []shapePair {
	dst = dst[:0]
	for _, impulse := range impulses {
		if other := s.find(impulse.Other); other != nil {
			dst = append(dst, shapePair{other.key, b.shapeOf(impulse.Piece), other.shapeOf(impulse.OtherPiece)})
		}
	}
	return distinct(dst)
}

// reportChanges reports how a body's impulses differ from those that it had.
func (w *worker) reportChanges(b *body, before []Impulse) {
	for after := b.impulses; len(before)+len(after) > 0; {
		key := ^Key(0)
		if len(before) > 0 {
			key = before[0].Other
		}
		if len(after) > 0 {
			key = min(key, after[0].Other)
		}
		var had, has []Impulse
		had, before = cutImpulses(before, key)
		has, after = cutImpulses(after, key)
		if len(had) > 0 && len(has) > 0 && had[0].name() == has[len(has)-1].name() && has[0].name() == had[len(had)-1].name() {
			continue
		}
		w.before, w.after = w.scene.shapePairs(w.before, b, had), w.scene.shapePairs(w.after, b, has)
		eachChange(w.before, w.after, func(pair shapePair, began bool) {
			w.events = append(w.events, pair.contact(b, began, false))
		})
	}
}

// cutImpulses splits off the impulses against one body from the start of a list.
func cutImpulses(impulses []Impulse, other Key) (against, rest []Impulse) {
	end := 0
	for end < len(impulses) && impulses[end].Other == other {
		end++
	}
	return impulses[:end], impulses[end:]
}

// sense finds the overlaps in this step that involve a sensor and a moving body.
func (s *scene) sense(b *body) {
	w := s.work
	p := &w.pair
	found := w.after[:0]
	for _, other := range b.near {
		if !b.hasSensor && !other.hasSensor || !b.nears(other) {
			continue
		}
		p.set(b, other)
		for i := range p.b.pieces {
			pieceB := &p.b.pieces[i]
			w.pieces = p.appendNear(w.pieces[:0], pieceB)
			for _, pieceA := range w.pieces {
				if !pieceA.sensor && !pieceB.sensor || !pieceA.meets(pieceB) {
					continue
				}
				if p.measure(pieceA); !p.sweep(pieceA, 0) {
					continue
				}
				pair := shapePair{other.key, int(pieceA.shape), int(pieceB.shape)}
				if p.b == b {
					pair.shape, pair.otherShape = pair.otherShape, pair.shape
				}
				found = append(found, pair)
			}
		}
	}
	w.after = distinct(found)
	eachChange(b.sensed, w.after, func(pair shapePair, began bool) {
		s.events = append(s.events, pair.contact(b, began, true))
		s.mirror(b, pair, began)
	})
	b.sensed = append(b.sensed[:0], w.after...)
}

// mirror tells the other body of a change in what b senses, so that it is reported once.
func (s *scene) mirror(b *body, pair shapePair, began bool) {
	other, seen := s.find(pair.other), shapePair{b.key, pair.otherShape, pair.shape}
	at, _ := slices.BinarySearchFunc(other.sensed, seen, compareShapePairs)
	if began {
		other.sensed = slices.Insert(other.sensed, at, seen)
	} else {
		other.sensed = slices.Delete(other.sensed, at, at+1)
	}
}

// endTouches ends the contacts of a shape that is about to be removed, or of all a body's.
func (s *scene) endTouches(b *body, shape int) {
	ends := func(index int) bool { return shape == everyShape || index == shape }
	b.sensed = slices.DeleteFunc(b.sensed, func(pair shapePair) bool {
		if ends(pair.shape) {
			s.pending = append(s.pending, pair.contact(b, false, true))
			s.mirror(b, pair, false)
		}
		return ends(pair.shape)
	})
	s.dropImpulses(b, func(i Impulse) bool { return ends(b.shapeOf(i.Piece)) })
	for _, index := range s.inBox(b.fat) {
		s.dropImpulses(s.at(index), func(i Impulse) bool { return i.Other == b.key && ends(b.shapeOf(i.OtherPiece)) })
	}
}

// dropImpulses ends some of the contacts that a body owns.
func (s *scene) dropImpulses(b *body, drops func(Impulse) bool) {
	if !slices.ContainsFunc(b.impulses, drops) {
		return
	}
	w := s.work
	w.before = s.shapePairs(w.before, b, b.impulses)
	b.impulses = slices.DeleteFunc(b.impulses, drops)
	w.after = s.shapePairs(w.after, b, b.impulses)
	eachChange(w.before, w.after, func(pair shapePair, _ bool) {
		s.pending = append(s.pending, pair.contact(b, false, false))
	})
}

func (s *scene) AppendContacts(dst []Contact) []Contact { return append(dst, s.events...) }
