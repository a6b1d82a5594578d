// Package tree is the broad phase: a balanced tree of bounding boxes.
package tree

import (
	"github.com/orrery/orrery/physics/internal/geom"
	"github.com/orrery/orrery/physics/internal/paged"
)

// Leaf names a box in a tree. Zero means none.
type Leaf = int32

// maxLean is how much two siblings' heights may differ. Some freedom keeps
// neighbours together, and the height stays logarithmic.
const maxLean = 3

type node struct {
	box      geom.Box
	children [2]int32
	parent   int32 // or the next free node
	height   int32 // zero for a leaf
	item     int32
}

// Tree holds boxes, each with the caller's number. The zero value is empty.
type Tree struct {
	nodes      paged.List[node]
	root, free int32
}

// Insert adds a box.
func (t *Tree) Insert(box geom.Box, item int32) Leaf {
	leaf := t.take()
	*t.nodes.At(leaf) = node{box: box, item: item}
	if t.root == 0 {
		t.root = leaf
		return leaf
	}
	sibling := t.siblingFor(box)
	branch, above := t.take(), t.nodes.At(sibling).parent
	*t.nodes.At(branch) = node{children: [2]int32{sibling, leaf}}
	t.replace(above, sibling, branch)
	t.nodes.At(sibling).parent, t.nodes.At(leaf).parent = branch, branch
	t.mend(branch)
	return leaf
}

// Remove takes a box out.
func (t *Tree) Remove(leaf Leaf) {
	branch := t.nodes.At(leaf).parent
	t.release(leaf)
	if branch == 0 {
		t.root = 0
		return
	}
	n := t.nodes.At(branch)
	above := n.parent
	t.replace(above, branch, n.children[0]^n.children[1]^leaf)
	t.release(branch)
	t.mend(above)
}

// Move adds delta to every box. Rounding keeps order, so each still holds its children.
func (t *Tree) Move(delta geom.Vec) {
	for i := range t.nodes.Len() {
		n := t.nodes.At(i)
		n.box = n.box.Move(delta)
	}
}

func (t *Tree) take() int32 {
	if index := t.free; index != 0 {
		t.free = t.nodes.At(index).parent
		return index
	}
	if t.nodes.Len() == 0 {
		t.nodes.Grow()
	}
	return t.nodes.Grow()
}

func (t *Tree) release(index int32) { t.nodes.At(index).parent, t.free = t.free, index }

// siblingFor descends toward the node whose pairing with box adds the least girth.
func (t *Tree) siblingFor(box geom.Box) int32 {
	index := t.root
	for {
		n := t.nodes.At(index)
		if n.height == 0 {
			return index
		}
		a, b := t.nodes.At(n.children[0]), t.nodes.At(n.children[1])
		costA, costB := a.costOf(box), b.costOf(box)
		if n.height <= maxLean && n.box.Girth() < min(costA, costB) {
			return index
		}
		index = n.children[0]
		if costB < costA || costB == costA && b.box.Girth() < a.box.Girth() {
			index = n.children[1]
		}
	}
}

// costOf is the least girth that putting box at or under n can add.
func (n *node) costOf(box geom.Box) float64 {
	girth := n.box.Union(box).Girth()
	if n.height == 0 {
		return girth
	}
	return girth - n.box.Girth() + box.Girth()
}

func (t *Tree) replace(parent, old, with int32) {
	t.nodes.At(with).parent = parent
	if parent == 0 {
		t.root = with
	} else if n := t.nodes.At(parent); n.children[0] == old {
		n.children[0] = with
	} else {
		n.children[1] = with
	}
}

// mend refits and rebalances from a branch upward, until nothing changes.
func (t *Tree) mend(index int32) {
	for index != 0 {
		n := t.nodes.At(index)
		box, height := n.box, n.height
		t.rotate(index, n)
		t.fit(n)
		if n.box == box && n.height == height {
			return
		}
		index = n.parent
	}
}

func (t *Tree) fit(n *node) {
	a, b := t.nodes.At(n.children[0]), t.nodes.At(n.children[1])
	n.box, n.height = a.box.Union(b.box), 1+max(a.height, b.height)
}

// rotate swaps a child of n with one of its nephews, if that restores the
// balance, or saves girth and keeps it.
func (t *Tree) rotate(index int32, n *node) {
	bestSide, bestNephew, bestSaving := -1, 0, 0.0
	for side := range 2 {
		child, sibling := t.nodes.At(n.children[side]), t.nodes.At(n.children[1-side])
		if sibling.height == 0 {
			continue
		}
		leaning := sibling.height-child.height > maxLean
		for nephew := range 2 {
			rises, stays := t.nodes.At(sibling.children[nephew]), t.nodes.At(sibling.children[1-nephew])
			if !balanced(child.height, stays.height) || !balanced(rises.height, 1+max(child.height, stays.height)) {
				continue
			}
			saving := sibling.box.Girth() - child.box.Union(stays.box).Girth()
			if saving > bestSaving || leaning && bestSide < 0 {
				bestSide, bestNephew, bestSaving = side, nephew, saving
			}
		}
	}
	if bestSide < 0 {
		return
	}
	sinks, siblingIndex := n.children[bestSide], n.children[1-bestSide]
	sibling := t.nodes.At(siblingIndex)
	rises := sibling.children[bestNephew]
	n.children[bestSide], sibling.children[bestNephew] = rises, sinks
	t.nodes.At(rises).parent, t.nodes.At(sinks).parent = index, siblingIndex
	t.fit(sibling)
}

func balanced(a, b int32) bool { return a-b <= maxLean && b-a <= maxLean }
