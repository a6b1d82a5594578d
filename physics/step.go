package physics

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

func (s *scene) Step(dt float64) {
	if !inRange(dt) || dt < 0 {
		panic(fmt.Sprintf("physics: a step must be finite and not negative, not %g s", dt))
	}
	s.events, s.pending = append(s.events[:0], s.pending...), s.pending[:0]
	if dt < smallest {
		return
	}
	for i := len(s.active) - 1; i >= 0; i-- {
		if b := s.active[i]; !b.moves() {
			s.deactivate(b)
		}
	}
	if len(s.active) > 0 {
		w := s.workspace()
		s.foresee(dt)
		s.sortActive()
		w.solver.begin(s.active, dt)
		// A tight loop fetches scattered memory much faster than the work on it would.
		w.earlier = w.earlier[:0]
		for _, b := range s.active {
			w.earlier = append(w.earlier, b.impulses...)
		}
		earlier := w.earlier
		for _, b := range s.active {
			s.collide(b, earlier[:len(b.impulses)])
			earlier = earlier[len(b.impulses):]
		}
		w.solver.run(s.gravity)
		s.keepImpulses()
		s.stopTunnelling()
		s.advance(dt)
	}
	slices.SortFunc(s.events, compareContacts)
}

// foresee traces where each body is heading, and wakes the sleepers in its way.
func (s *scene) foresee(dt float64) {
	w := s.work
	for i := 0; i < len(s.active); i++ {
		b := s.active[i]
		b.move, b.turn = b.velocity.Scale(dt), float64(b.spin*dt)
		s.follow(b)
		for _, other := range b.near {
			if other.asleep && b.nears(other) {
				if w.touches = w.appendTouches(w.touches[:0], b, other); len(w.touches) > 0 {
					// It keeps its quiet steps, and so sleeps again unless it is moved.
					other.asleep = false
					s.activate(other)
				}
			}
		}
	}
}

// collide hands the solver the touches that a body owns, in the order of its impulses.
func (s *scene) collide(b *body, earlier []Impulse) {
	w := s.work
	touches, senses := w.touches[:0], len(b.sensed) > 0 || b.hasSensor
	for _, other := range b.near {
		senses = senses || other.hasSensor
		if !b.owns(other) || !b.nears(other) || other.asleep {
			continue
		}
		start := len(touches)
		if touches = w.appendTouches(touches, b, other); len(touches) > start+1 {
			slices.SortFunc(touches[start:], func(x, y touch) int {
				first, second := x.name(b), y.name(b)
				return comparePieces(&first, &second)
			})
		}
	}
	w.touches = touches
	if len(touches) > 1 {
		hideSeams(touches)
	}
	for i := range touches {
		t := &touches[i]
		if t.hidden {
			continue
		}
		name := t.name(b)
		for len(earlier) > 0 && comparePieces(&earlier[0], &name) < 0 {
			earlier = earlier[1:]
		}
		same := 0
		for same < len(earlier) && comparePieces(&earlier[same], &name) == 0 {
			same++
		}
		w.solver.add(t, b, name, earlier[:same])
	}
	if senses {
		s.sense(b)
	}
}

// keepImpulses stores what each contact pushed with, and reports those that began or ended.
func (s *scene) keepImpulses() {
	w := s.work
	records, earlier := w.solver.records, w.earlier
	for _, b := range s.active {
		kept := w.impulses[:0]
		for ; len(records) > 0 && records[0].owner == b.listed; records = records[1:] {
			kept = w.solver.appendImpulses(kept, &records[0])
		}
		w.impulses = kept
		if !samePieces(earlier[:len(b.impulses)], kept) {
			s.reportChanges(b, kept)
		}
		earlier = earlier[len(b.impulses):]
		if len(kept) > cap(b.impulses) {
			b.impulses = make([]Impulse, 0, len(kept)+usualNeighbours/2)
		}
		b.impulses = append(b.impulses[:0], kept...)
	}
}

// advance moves the bodies as solved, and puts quiet islands to sleep.
func (s *scene) advance(dt float64) {
	drowsy := false
	for _, b := range s.active {
		if b.kind == Dynamic {
			// Adding zero turns -0 into 0, which a contact that never pushed may or may not have done.
			m := &s.work.solver.motions[b.listed]
			b.velocity, b.spin = m.velocity.Add(geom.Vec{}), m.spin+0
			b.countQuiet(&s.work.solver.members[b.listed], dt)
			drowsy = drowsy || b.quietSteps >= stepsToSleep
		}
		b.position = b.position.Add(b.move)
		if b.turn != 0 {
			b.angle += b.turn
			b.rot = geom.NewRot(b.angle)
		}
		b.move, b.turn = geom.Vec{}, 0
		s.follow(b)
	}
	if drowsy {
		s.sleepIslands()
	}
}
