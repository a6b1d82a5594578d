package tree

import "github.com/orrery/orrery/physics/internal/geom"

// AppendInBox appends the items whose boxes overlap box, in no fixed order.
func (t *Tree) AppendInBox(dst []int32, box geom.Box) []int32 {
	if t.root == 0 {
		return dst
	}
	var room [64]int32
	stack := append(room[:0], t.root)
	for len(stack) > 0 {
		n := t.nodes.At(stack[len(stack)-1])
		stack = stack[:len(stack)-1]
		switch {
		case !n.box.Overlaps(&box):
		case n.height == 0:
			dst = append(dst, n.item)
		default:
			stack = append(stack, n.children[0], n.children[1])
		}
	}
	return dst
}

// Raycast visits the items whose boxes lie on the way from a point along delta.
// visit returns the fraction of the way that is still of interest.
func (t *Tree) Raycast(from, delta geom.Vec, visit func(item int32) float64) {
	if t.root == 0 {
		return
	}
	var room [64]int32
	stack, way := append(room[:0], t.root), delta
	for len(stack) > 0 {
		n := t.nodes.At(stack[len(stack)-1])
		stack = stack[:len(stack)-1]
		switch {
		case !n.box.Crosses(from, way):
		case n.height == 0:
			way = delta.Scale(visit(n.item))
		default:
			// The nearer child goes first, since a hit in it shortens the way.
			near, far := n.children[0], n.children[1]
			if t.nodes.At(far).box.Low.Sub(t.nodes.At(near).box.Low).Dot(delta) < 0 {
				near, far = far, near
			}
			stack = append(stack, far, near)
		}
	}
}
