package physics

import (
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

// collide finds the contacts that a body owns, in the order of its impulses.
func (w *worker) collide(m *member) {
	b := m.body
	touches, nearGround := w.touches[:0], false
	// Which neighbours count is too irregular for a processor to guess, so this loop has no branch.
	met, count := slices.Grow(w.met[:0], b.owned)[:b.owned], 0
	for _, other := range b.near[:b.owned] {
		nearGround = nearGround || other.ground > 0
		met[count] = other
		count += int(geom.Bit(b.path.Overlaps(&other.path)) & geom.Bit(other.inTree) & geom.Bit(!other.asleep))
	}
	met = met[:count]
	plains := met[:0]
	for _, other := range met {
		if b.isPlain() && other.isPlain() {
			plains = append(plains, other)
			continue
		}
		if other.isClearOf(b) {
			continue
		}
		start := len(touches)
		touches = w.appendTouches(touches, b, other)
		sortTouches(touches[start:], b)
	}
	if nearGround {
		touches = w.unearth(b, touches)
	}
	if w.deep {
		w.deep = false
		w.dislodge(touches)
	}
	if len(touches) > 1 {
		hideSeams(touches)
	}
	w.touches, w.met = touches, met

	m.worker, m.first = w, int32(len(w.contacts))
	w.earlier, w.changed = b.impulses, false
	for _, other := range plains {
		for ; len(touches) > 0 && touches[0].name(b).other < other.key; touches = touches[1:] {
			w.addContact(&touches[0], b)
		}
		if !w.collidePlain(b, other) {
			if found := w.appendTouches(w.spare[:0], b, other); len(found) > 0 {
				w.addContact(&found[0], b)
			}
		}
	}
	for i := range touches {
		w.addContact(&touches[i], b)
	}
	m.last, m.changed = int32(len(w.contacts)), w.changed || len(w.earlier) > 0
	for _, j := range b.joints {
		if other := j.other(b); !j.broken && b.owns(other) {
			w.edges = append(w.edges, edge{a: other.listed, b: b.listed, joins: other.kind == Dynamic, isJoint: true})
		}
	}
}

// isClearOf is a quick test for walls around a heap, most of which is near the whole and none of the pieces.
func (b *body) isClearOf(other *body) bool {
	if b.building != nil || len(b.pieces) == 1 || len(b.groups) > 0 || b.kind == Dynamic {
		return false
	}
	box := other.path.Move(b.position.Neg()).Grow(touchDistance + float64(math.Abs(b.turn)*b.reach))
	if b.move != (geom.Vec{}) {
		box = box.Sweep(b.move.Neg())
	}
	if b.angle != 0 {
		box = box.Turn(b.rot.Inverse())
	}
	for i := range b.pieces {
		if b.pieces[i].box.Overlaps(&box) {
			return false
		}
	}
	return true
}

func sortTouches(touches []touch, owner *body) {
	if len(touches) > 1 {
		slices.SortFunc(touches, func(x, y touch) int { return x.name(owner).compare(y.name(owner)) })
	}
}

// takeEarlier moves on through the body's impulses, and returns those between two pieces.
func (w *worker) takeEarlier(name pieceName) []Impulse {
	earlier := w.earlier
	for len(earlier) > 0 && earlier[0].name() != name && earlier[0].name().compare(name) < 0 {
		earlier, w.changed = earlier[1:], true
	}
	same := 0
	for same < len(earlier) && earlier[same].name() == name {
		same++
	}
	w.earlier, w.changed = earlier[same:], w.changed || same == 0
	return earlier[:same]
}

// nextContact returns room for a contact, which may hold anything, and which counts once it is kept.
func (w *worker) nextContact() *contact {
	if len(w.contacts) == cap(w.contacts) {
		w.contacts = slices.Grow(w.contacts, 1)
	}
	return &w.contacts[:len(w.contacts)+1][len(w.contacts)]
}

// keepContact counts the next contact, which asks for so many substeps.
func (w *worker) keepContact(c *contact, substeps uint16, frees bool) {
	w.contacts, w.edges = w.contacts[:len(w.contacts)+1], append(w.edges, edge{})
	// Filling it in place is quicker than copying one, whose small fields the processor would wait for.
	e := &w.edges[len(w.edges)-1]
	e.a, e.b = c.a, c.b
	e.substeps = substeps
	e.joins, e.frees = c.joins, frees
}

func (w *worker) addContact(t *touch, owner *body) {
	if t.hidden {
		return
	}
	name := t.name(owner)
	earlier := w.takeEarlier(name)
	if len(earlier) == 0 && t.passesThrough() {
		return
	}
	c := w.nextContact()
	c.set(t, name)
	p, q := t.points[0].closing, t.points[t.count-1].closing
	if fast := impactSpeed * w.dt; t.swept || math.Abs(p) > fast || math.Abs(q) > fast {
		w.strikes = append(w.strikes, strike{touch: *t})
		c.strike = int32(len(w.strikes))
		c.rolling = 0
		w.changed = w.changed || t.swept
	} else {
		c.recall(earlier)
	}
	var substeps uint16
	if c.joins {
		substeps = substepsToStop(t.a.invMass, t.b.invMass, geom.Greater(p, q))
	} else if c.touching {
		w.scene.work.members[owner.listed].supports.add(supports{first: t.a, driven: t.a.moves()})
	}
	w.keepContact(c, substeps, t.frees)
}
