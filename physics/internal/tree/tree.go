// Package tree is the broad phase: an R-tree of bounding boxes. Its wide nodes
// keep it shallow, since in a large scene each level costs a cache miss.
package tree

import (
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
	"github.com/orrery/orrery/physics/internal/paged"
)

const width = 12

type node struct {
	count   int32
	height  int32        // zero if the entries are items, not nodes
	parent  int32        // or the next free node
	entries [width]int32 // items or nodes
	boxes   [width]geom.Box
}

func (n *node) bounds() geom.Box {
	box := n.boxes[0]
	for _, other := range n.boxes[1:n.count] {
		box = box.Union(other)
	}
	return box
}

func (n *node) slotOf(entry int32) int { return slices.Index(n.entries[:n.count], entry) }

// Tree holds one box for each of some items, which are small numbers from
// zero. The zero value is empty.
type Tree struct {
	nodes      paged.List[node]  // numbered from one, so that zero means none
	homes      paged.List[int32] // by item, the node that holds it
	root, free int32
}

func (t *Tree) at(index int32) *node { return t.nodes.At(index - 1) }

// Insert adds an item that is not in the tree.
func (t *Tree) Insert(item int32, box geom.Box) {
	for t.homes.Len() <= item {
		t.homes.Grow()
	}
	if t.root == 0 {
		t.root = t.take(0)
	}
	index := t.root
	for n := t.at(index); n.height > 0; n = t.at(index) {
		slot := n.bestFor(box)
		n.boxes[slot], index = n.boxes[slot].Union(box), n.entries[slot]
	}
	t.put(index, item, box)
	for t.at(index).count == width {
		index = t.split(index)
	}
}

// bestFor returns the slot that box would stretch least. Counting a little of
// each one's size keeps small things from gathering beside one huge thing.
func (n *node) bestFor(box geom.Box) (best int) {
	least := math.Inf(1)
	for slot := range n.boxes[:n.count] {
		have := &n.boxes[slot]
		if cost := have.Union(box).Girth() - float64(0.95*have.Girth()); cost < least {
			least, best = cost, slot
		}
	}
	return best
}

// Remove takes out an item that is in the tree.
func (t *Tree) Remove(item int32) {
	index, entry := *t.homes.At(item), item
	for {
		n := t.at(index)
		slot := n.slotOf(entry)
		n.count--
		n.entries[slot], n.boxes[slot] = n.entries[n.count], n.boxes[n.count]
		if n.count > 0 {
			break
		}
		entry, index = index, n.parent
		t.release(entry)
		if index == 0 {
			t.root = 0
			return
		}
	}
	for n := t.at(index); n.parent != 0; index, n = n.parent, t.at(n.parent) {
		parent := t.at(n.parent)
		box, bounds := &parent.boxes[parent.slotOf(index)], n.bounds()
		if *box == bounds {
			break
		}
		*box = bounds
	}
	for root := t.at(t.root); root.height > 0 && root.count == 1; root = t.at(t.root) {
		t.release(t.root)
		t.root = root.entries[0]
		t.at(t.root).parent = 0
	}
}

// Move adds delta to every box. Rounding keeps order, so each still holds those under it.
func (t *Tree) Move(delta geom.Vec) {
	for i := range t.nodes.Len() {
		n := t.nodes.At(i)
		for slot := range n.count {
			n.boxes[slot] = n.boxes[slot].Move(delta)
		}
	}
}

func (t *Tree) take(height int32) int32 {
	index := t.free
	if index != 0 {
		t.free = t.at(index).parent
	} else {
		index = t.nodes.Grow() + 1
	}
	n := t.at(index)
	n.count, n.height, n.parent = 0, height, 0
	return index
}

func (t *Tree) release(index int32) { t.at(index).parent, t.free = t.free, index }

func (t *Tree) put(index, entry int32, box geom.Box) {
	n := t.at(index)
	n.entries[n.count], n.boxes[n.count] = entry, box
	n.count++
	if n.height == 0 {
		*t.homes.At(entry) = index
	} else {
		t.at(entry).parent = index
	}
}
