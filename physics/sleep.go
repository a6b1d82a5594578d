package physics

import (
	"math"

	"github.com/orrery/orrery/physics/internal/geom"
)

const (
	stepsToSleep = 30
	// A slow body may be at the top of its path, or rolling on. So it sleeps only once it
	// is under stillSpeed, in m/s, and stillGain, in m/s², or else after stepsToTire.
	stillSpeed, stillGain = 0.005, 0.0005
	stepsToTire           = 1800
	// quietSpeed, in m/s, is slow enough to sleep for a body that touches something.
	quietSpeed = 0.02
	// adriftSpeed is the same for one that touches nothing, which no friction would stop.
	adriftSpeed = 1e-6
	// hangingSpeed is the same for one on a joint, which never holds it quite still.
	hangingSpeed = 1e-4

	everyShape = -1
)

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
			if shape == everyShape || b.shapeOf(w.touches[i].name(b).piece) == shape {
				s.wake(other)
				break
			}
		}
	}
}

// settles counts the steps for which a body has been slow, and reports whether it is ready to sleep.
func (b *body) settles(m *member, dt float64) bool {
	limit := adriftSpeed
	if m.touching {
		limit = quietSpeed
	} else if b.isJoined() {
		limit = hangingSpeed
	}
	size := func(v geom.Vec, turn float64) float64 { return v.Len() + float64(math.Abs(turn)*b.reach) }
	// Being pushed out of an overlap moves a body and leaves it no velocity.
	if b.neverSleeps || m.carried || size(m.velocity, m.spin) > limit || size(b.move, b.turn) > limit*dt {
		b.quietSteps = 0
		return false
	}
	b.quietSteps = min(b.quietSteps, stepsToTire-1) + 1
	return b.quietSteps == stepsToTire || b.quietSteps >= stepsToSleep &&
		size(m.velocity, m.spin) < stillSpeed && size(m.velocity.Sub(b.velocity), m.spin-b.spin) < stillGain*dt
}

// sleepIslands puts to sleep each set of touching or joined bodies that are all ready.
func (s *scene) sleepIslands() {
	w := s.work
	w.part()
	for _, b := range s.active {
		contacts := w.members[b.listed].contacts()
		for i := range contacts {
			if c := &contacts[i]; c.touching && c.joins {
				w.join(c.a, c.b)
			}
		}
		for _, j := range b.joints {
			if !j.broken && j.a.kind == Dynamic && j.b.kind == Dynamic {
				w.join(j.a.listed, j.b.listed)
			}
		}
	}
	for _, b := range s.active {
		if w.members[b.listed].restless {
			w.members[w.root(b.listed)].restless = true
		}
	}
	for _, b := range s.active {
		if b.kind == Dynamic && !w.members[w.root(b.listed)].restless {
			b.asleep = true
			b.setVelocity(geom.Vec{}, 0)
		}
	}
}
