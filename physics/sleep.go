package physics

import (
	"math"

	"github.com/orrery/orrery/physics/internal/geom"
)

const (
	stepsToSleep = 30
	// quietSpeed, in m/s, is slow enough to sleep for a body that touches something.
	quietSpeed = 0.02
	// adriftSpeed is the same for one that touches nothing, which no friction would stop.
	adriftSpeed = 1e-6

	everyShape = -1
	noShape    = -2
)

// island is a node of a union-find over the active bodies.
type island struct {
	parent   int32
	restless bool
}

func (s *scene) wake(b *body) {
	b.asleep, b.quietSteps = false, 0
	s.activate(b)
}

// wakeAround wakes the bodies that touch one of b's shapes, or any of them.
func (s *scene) wakeAround(b *body, shape int) {
	w := s.workspace()
	for _, index := range s.inBox(b.path) {
		other := s.at(index)
		if other == b || other.kind != Dynamic || !b.nears(other) || !other.asleep && other.quietSteps == 0 {
			continue
		}
		w.touches = w.appendTouches(w.touches[:0], b, other)
		for i := range w.touches {
			if shape == everyShape || b.shapeOf(w.touches[i].name(b).Piece) == shape {
				s.wake(other)
				break
			}
		}
	}
}

func (b *body) countQuiet(m *member, solved *motion, dt float64) {
	limit := adriftSpeed
	if m.touching {
		limit = quietSpeed
	}
	speed := solved.velocity.Len() + float64(math.Abs(solved.spin)*b.reach)
	// Being pushed out of an overlap moves a body and leaves it no velocity.
	moved := b.move.Len() + float64(math.Abs(b.turn)*b.reach)
	if b.neverSleeps || m.carried || speed > limit || moved > limit*dt {
		b.quietSteps = 0
	} else {
		b.quietSteps = min(b.quietSteps, stepsToSleep-1) + 1
	}
}

// sleepIslands puts to sleep each set of touching bodies that have all been quiet for long enough.
func (s *scene) sleepIslands() {
	w := s.work
	w.islands = append(w.islands[:0], island{})
	for _, b := range s.active {
		w.islands = append(w.islands, island{b.listed, b.quietSteps < stepsToSleep})
	}
	islands := w.islands
	root := func(i int32) *island {
		for islands[i].parent != i {
			islands[i].parent = islands[islands[i].parent].parent
			i = islands[i].parent
		}
		return &islands[i]
	}
	for i := range w.solver.records {
		if r := &w.solver.records[i]; r.touching && r.joins {
			a, b := root(r.owner), root(r.other)
			b.parent, a.restless = a.parent, a.restless || b.restless
		}
	}
	for i := range w.solver.links {
		if l := &w.solver.links[i]; !l.broken && l.a.kind == Dynamic && l.b.kind == Dynamic {
			a, b := root(l.ia), root(l.ib)
			b.parent, a.restless = a.parent, a.restless || b.restless
		}
	}
	for _, b := range s.active {
		if b.kind == Dynamic && !root(b.listed).restless {
			b.asleep = true
			b.setVelocity(geom.Vec{}, 0)
		}
	}
}
