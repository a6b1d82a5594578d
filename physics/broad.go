package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

const (
	// elbowRoom, in metres, is how far a body strays before the tree hears of it.
	elbowRoom = 0.05
	// lookAhead is how many more steps of its motion a fat box has room for.
	lookAhead = 6
	// speedRoom, in seconds of travel, is how long a fat box may be before it is cut back.
	speedRoom = 0.25
	// fewActive is how many bodies are quicker to look through than the tree.
	fewActive = 64
)

// lists is the usual room for a moving body's neighbours and impulses. Bodies
// get theirs in the order of stepping, so that a step reads memory in order.
type lists struct {
	impulses [8]Impulse
	near     [40]*body
}

func byKey(a, b *body) int { return cmp.Compare(a.key, b.key) }

// mayMeet reports whether two bodies can have contacts.
func mayMeet(a, b *body) bool { return a != b && (a.kind == Dynamic || b.kind == Dynamic) }

// inBox returns the slots of the bodies whose fat boxes overlap box. The
// result is good until the next call.
func (s *scene) inBox(box geom.Box) []int32 {
	w := s.workspace()
	w.found = s.tree.AppendInBox(w.found[:0], box)
	if s.flights.count > 0 {
		for _, index := range w.found {
			s.catchUp(s.at(index))
		}
	}
	return w.found
}

// refit traces a body's path and makes its fat box suit it. It reports whether
// that box changed.
func (s *scene) refit(b *body) bool {
	b.trace()
	extent := b.path.Grow(b.ground)
	if b.inTree {
		speed := float64((taxicab(b.velocity) + float64(math.Abs(b.spin)*b.reach)) * speedRoom)
		if b.fat.Holds(&extent) && b.fat.Girth() <= extent.Girth()+16*elbowRoom+speed {
			return false
		}
		s.tree.Remove(int32(b.id.Index))
	}
	b.fat = extent.Sweep(b.move.Scale(lookAhead)).Grow(elbowRoom)
	b.inTree = true
	s.tree.Insert(int32(b.id.Index), b.fat)
	return true
}

// place updates the broad phase for a body that changed between steps.
func (s *scene) place(b *body) {
	s.hasSensors = s.hasSensors || b.hasSensor
	if !s.refit(b) {
		return
	}
	b.nearIsStale = true
	if len(s.active) <= fewActive && s.flights.count == 0 {
		for _, other := range s.active {
			other.nearIsStale = other.nearIsStale || other.fat.Overlaps(&b.fat)
		}
		return
	}
	for _, index := range s.inBox(b.fat) {
		if other := s.at(index); mayMeet(b, other) {
			s.land(other)
			other.nearIsStale = true
		}
	}
}

// follow updates the broad phase for a body that the step is moving.
func (s *scene) follow(b *body) {
	before := b.fat
	if !s.refit(b) && !b.nearIsStale {
		return
	}
	if b.near == nil {
		room := new(lists)
		b.near, b.impulses = room.near[:0], append(room.impulses[:0], b.impulses...)
	}
	b.near, b.owned, b.nearIsStale = b.near[:0], 0, false
	for _, index := range s.inBox(b.fat) {
		other := s.at(index)
		if !mayMeet(b, other) {
			continue
		}
		s.land(other)
		b.addNear(other)
		if other.listed != 0 && !other.nearIsStale && !other.fat.Overlaps(&before) {
			other.meet(b)
		}
	}
}

// meet adds a neighbour unless it is known. To make room, it drops those that have left.
func (b *body) meet(other *body) {
	if slices.Contains(b.near, other) {
		return
	}
	if len(b.near) == cap(b.near) {
		known := b.near
		b.near, b.owned = b.near[:0], 0
		for _, n := range known {
			if n.inTree && n.fat.Overlaps(&b.fat) {
				b.addNear(n)
			}
		}
	}
	b.addNear(other)
}

func (b *body) addNear(other *body) {
	b.near = append(b.near, other)
	if !b.owns(other) {
		return
	}
	near, at := b.near, b.owned
	near[len(near)-1] = near[at]
	for ; at > 0 && near[at-1].key > other.key; at-- {
		near[at] = near[at-1]
	}
	near[at] = other
	b.owned++
}

// nears reports whether a neighbour is still there, and its path meets b's.
func (b *body) nears(other *body) bool { return other.inTree && b.path.Overlaps(&other.path) }

func (s *scene) activate(b *body) {
	if b.listed != 0 {
		return
	}
	s.active = append(s.active, b)
	b.listed = int32(len(s.active))
	b.nearIsStale = true
	s.unsorted = true
}

func (s *scene) deactivate(b *body) {
	if b.listed == 0 {
		return
	}
	last := len(s.active) - 1
	moved := s.active[last]
	s.active[b.listed-1], moved.listed = moved, b.listed
	s.active[last] = nil
	s.active = s.active[:last]
	b.listed = 0
	s.unsorted = true
}

func (s *scene) sortActive() {
	if !s.unsorted {
		return
	}
	slices.SortFunc(s.active, byKey)
	for i, b := range s.active {
		b.listed = int32(i + 1)
	}
	s.unsorted = false
}
