package frames

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// Cross moves each body to the deepest frame that holds its origin, wherever that is in the tree. It
// follows the whole path of the last step, so a fast body misses nothing. Static bodies stay where they
// are, and a carrier enters only a frame larger than its own. Where frames overlap, the smaller has the body.
func (w *World) Cross() {
	w.crossers = append(append(w.crossers[:0], w.unchecked...), w.near...)
	for _, b := range w.unchecked {
		b.unchecked = false
	}
	w.unchecked, w.near = emptied(w.unchecked), emptied(w.near)
	for _, z := range w.stepped {
		for _, b := range z.moving {
			if b.frame != nil && (b.vetoed != nil || b.hasLeft()) {
				w.crossers = append(w.crossers, b)
			}
		}
	}
	slices.SortFunc(w.crossers, byKey)
	for _, b := range slices.Compact(w.crossers) {
		if b.frame != nil && b.kind != physics.Static {
			b.settle()
		}
	}
	clear(w.crossers)
}

// recheck has the next Cross look at the body, moving or not.
func (b *Body) recheck() {
	if w := b.frame.world; !b.unchecked && b.kind != physics.Static {
		b.unchecked, w.unchecked = true, append(w.unchecked, b)
	}
}

func (b *Body) hasLeft() bool {
	f := b.frame
	return f.parent != nil && !f.bounds.IsZero() && f.bounds.outside(fmath.Add(b.zone.origin, b.sim.Position)) > f.world.options.Hysteresis
}

// settle takes the body out of each frame that it has left, and into each
// that it has entered.
func (b *Body) settle() {
	start := b.startState()
	var passed []*Frame // left in this step, so not to be entered again by it
	for b.frame != nil {
		from, to := b.frame, b.frame.parent
		leaves := b.hasLeft() && b.leads(to)
		if !leaves {
			to = b.firstEntered(start.Pose, passed)
		}
		if to == nil {
			b.dropVeto()
			return
		}
		if !b.crossTogether(to) {
			return
		}
		start = convertBefore(start, from, to)
		if !from.Contains(to) {
			passed = append(passed, from)
		}
	}
}

// leads reports whether the body decides when it, and what is joined to it, enter a frame.
func (b *Body) leads(to *Frame) bool {
	leader := b.leader()
	return leader == b || !to.Contains(b.frame) && !leader.canEnter(to)
}

func (b *Body) leader() *Body {
	if len(b.joints) == 0 {
		return b
	}
	return slices.MinFunc(b.appendJoined(nil), func(a, b *Body) int { return cmp.Or(cmp.Compare(b.MassData().Mass, a.MassData().Mass), byKey(a, b)) })
}

// crossTogether moves the body, and those that it leads, if the policy lets them all.
func (b *Body) crossTogether(to *Frame) bool {
	group := []*Body{b}
	if b.leader() == b {
		group = slices.DeleteFunc(b.appendJoined(nil), func(other *Body) bool { return !to.Contains(b.frame) && !other.canEnter(to) })
	}
	for _, member := range group {
		if !member.permitted(to) {
			if member.unchecked {
				b.recheck()
			}
			return false
		}
	}
	for _, member := range group {
		if member.frame != nil && member.MoveTo(to) != nil {
			return false
		}
	}
	return true
}

// firstEntered returns the frame that the body's path from start meets first, or nil.
func (b *Body) firstEntered(start Pose, passed []*Frame) (first *Frame) {
	var firstAt float64
	b.frame.around(probe{start, b.State().Pose, margin, true}, b.carried, func(f *Frame, p probe) bool {
		if f.bounds.IsZero() || slices.Contains(passed, f) || !b.frame.yieldsTo(f) || !b.canEnter(f) {
			return true
		}
		at, enters := f.bounds.entry(p.from.Point(), p.to.Point())
		if !enters || at == 0 && f.bounds.outside(p.to.Point()) > 0 || !b.leads(f) {
			return true
		}
		// Names break ties, since the order of children differs between peers.
		if first == nil || cmp.Or(cmp.Compare(at, firstAt), f.depth-first.depth, cmp.Compare(f.name, first.name)) < 0 {
			first, firstAt = f, at
		}
		return false
	})
	return first
}

// yieldsTo reports whether a body that is within both frames belongs to the other:
// that is inside this one, or is smaller than each frame that the body would leave.
func (f *Frame) yieldsTo(other *Frame) bool {
	if other.Contains(f) {
		return false
	}
	for ; !f.Contains(other); f = f.parent {
		if other.reach >= f.reach {
			return false
		}
	}
	return true
}

func (b *Body) canEnter(f *Frame) bool {
	return b.carried == nil || b.carried.reach < f.reach && b.carried.fits(f) == nil
}
