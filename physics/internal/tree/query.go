package tree

import "github.com/orrery/orrery/physics/internal/geom"

// AppendInBox appends the items whose boxes overlap box, in no fixed order.
func (t *Tree) AppendInBox(dst []int32, box geom.Box) []int32 {
	if t.root == 0 {
		return dst
	}
	return t.appendUnder(dst, t.at(t.root), &box)
}

func (t *Tree) appendUnder(dst []int32, n *node, box *geom.Box) []int32 {
	for slot := range n.boxes[:n.count] {
		switch {
		case !n.boxes[slot].Overlaps(box):
		case n.height == 0:
			dst = append(dst, n.entries[slot])
		default:
			dst = t.appendUnder(dst, t.at(n.entries[slot]), box)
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
	for slot := range n.boxes[:n.count] {
		switch {
		case !n.boxes[slot].Crosses(from, delta.Scale(fraction)):
		case n.height == 0:
			fraction = visit(n.entries[slot])
		default:
			fraction = t.castUnder(t.at(n.entries[slot]), from, delta, fraction, visit)
		}
	}
	return fraction
}
