package physics

import (
	"cmp"
	"slices"
)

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

func distinct(pairs []Overlap) []Overlap {
	slices.SortFunc(pairs, Overlap.Compare)
	return slices.Compact(pairs)
}

// eachChange calls visit for the pairs that are in only one of two ordered lists.
func eachChange(before, after []Overlap, visit func(pair Overlap, began bool)) {
	for len(before)+len(after) > 0 {
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Compare(after[0]) < 0:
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
func (s *scene) shapePairs(dst []Overlap, b *body, impulses []Impulse) []Overlap {
	dst = dst[:0]
	for _, impulse := range impulses {
		if other := s.find(impulse.Other); other != nil {
			dst = append(dst, Overlap{other.key, b.shapeOf(impulse.Piece), other.shapeOf(impulse.OtherPiece)})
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
		eachChange(w.before, w.after, func(pair Overlap, began bool) {
			w.events = append(w.events, pair.contact(b.key, began, false))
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

// endTouches ends the contacts of a shape that is about to be removed, or of all a body's.
func (s *scene) endTouches(b *body, shape int) {
	ends := func(index int) bool { return shape == everyShape || index == shape }
	b.sensed = slices.DeleteFunc(b.sensed, func(pair Overlap) bool {
		if ends(pair.Shape) {
			s.pending = append(s.pending, pair.contact(b.key, false, true))
			s.mirror(b, pair, false)
		}
		return ends(pair.Shape)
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
	eachChange(w.before, w.after, func(pair Overlap, _ bool) {
		s.pending = append(s.pending, pair.contact(b.key, false, false))
	})
}

func (s *scene) AppendContacts(dst []Contact) []Contact { return append(dst, s.events...) }
