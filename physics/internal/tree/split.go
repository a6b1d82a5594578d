package tree

import (
	"cmp"
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

// fewest is the least that a split leaves in a node.
const fewest = 4

// split shares a full node's entries with a new sibling, and returns their parent.
func (t *Tree) split(index int32) int32 {
	n := t.at(index)
	full := *n
	order, cut := full.bestCut()
	sibling := t.take(n.height)
	n.count = 0
	for i, slot := range order {
		if i < cut {
			t.put(index, full.entries[slot], full.boxes[slot])
		} else {
			t.put(sibling, full.entries[slot], full.boxes[slot])
		}
	}
	if n.parent == 0 {
		t.root = t.take(n.height + 1)
		t.put(t.root, index, n.bounds())
	} else {
		parent := t.at(n.parent)
		parent.boxes[parent.slotOf(index)] = n.bounds()
	}
	t.put(n.parent, sibling, t.at(sibling).bounds())
	return n.parent
}

// bestCut orders a full node's slots along x or y, and cuts them where the two
// halves have the least girth.
func (n *node) bestCut() (best [width]int, cut int) {
	least := math.Inf(1)
	for _, axis := range [2]geom.Vec{{X: 1}, {Y: 1}} {
		var order [width]int
		var middles [width]float64
		for slot, box := range &n.boxes {
			order[slot], middles[slot] = slot, box.Low.Add(box.High).Dot(axis)
		}
		slices.SortFunc(order[:], func(a, b int) int { return cmp.Compare(middles[a], middles[b]) })
		var girths [width]float64
		low, high := n.boxes[order[0]], n.boxes[order[width-1]]
		for i := 1; i < width; i++ {
			low, high = low.Union(n.boxes[order[i-1]]), high.Union(n.boxes[order[width-i]])
			girths[i] += low.Girth()
			girths[width-i] += high.Girth()
		}
		for i := fewest; i <= width-fewest; i++ {
			if cut == 0 || girths[i] < least {
				least, best, cut = girths[i], order, i
			}
		}
	}
	return best, cut
}
