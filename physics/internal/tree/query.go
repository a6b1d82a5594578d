package tree

import (
	"math"
	"math/bits"

	"github.com/orrery/orrery/physics/internal/geom"
)

// AppendInBox appends the items whose boxes overlap box, in no fixed order.
func (t *Tree) AppendInBox(dst []int32, box geom.Box) []int32 {
	if t.root == 0 {
		return dst
	}
	return t.appendUnder(dst, t.at(t.root), &box)
}

func (t *Tree) appendUnder(dst []int32, n *node, box *geom.Box) []int32 {
	for overlapping := n.overlapping(box); overlapping != 0; overlapping &= overlapping - 1 {
		entry := n.entries[bits.TrailingZeros16(overlapping)]
		if n.height == 0 {
			dst = append(dst, entry)
		} else {
			dst = t.appendUnder(dst, t.at(entry), box)
		}
	}
	return dst
}

// Raycast visits the items whose boxes lie on the way from a point along delta.
// visit returns the fraction of the way that is still of interest.
func (t *Tree) Raycast(from, delta geom.Vec, visit func(item int32) float64) {
	if t.root != 0 {
		t.castUnder(t.at(t.root), from, delta, 1, visit)
	}
}

func (t *Tree) castUnder(n *node, from, delta geom.Vec, fraction float64, visit func(item int32) float64) float64 {
	// Most rays are short, and their box rules out nearly all. It is widened, since Crosses rounds otherwise.
	margin := float64(1e-9 * (math.Abs(from.X) + math.Abs(from.Y) + math.Abs(delta.X) + math.Abs(delta.Y)))
	around := geom.Around(from, margin).Sweep(delta)
	for overlapping := n.overlapping(&around); overlapping != 0; overlapping &= overlapping - 1 {
		switch slot := bits.TrailingZeros16(overlapping); {
		case !n.boxes[slot].Crosses(from, delta.Scale(fraction)):
		case n.height == 0:
			fraction = visit(n.entries[slot])
		default:
			fraction = t.castUnder(t.at(n.entries[slot]), from, delta, fraction, visit)
		}
	}
	return fraction
}

// overlapping returns a bit for each box that overlaps one. Which do is too irregular for a processor to guess, so it has no branch.
func (n *node) overlapping(box *geom.Box) (slots uint16) {
	for slot := n.count - 1; slot >= 0; slot-- {
		slots = slots<<1 | uint16(geom.Bit(n.boxes[slot].Overlaps(box)))
	}
	return slots
}
