package physics

import (
	"fmt"
	"slices"
)

func (s *scene) Step(dt float64) {
	if !inRange(dt) || dt < 0 {
		panic(fmt.Sprintf("physics: a step must be finite and not negative, not %g s", dt))
	}
	s.events, s.pending = append(s.events[:0], s.pending...), s.pending[:0]
	s.impacts, s.broken = s.impacts[:0], s.broken[:0]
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
		s.keepJoints(dt)
		for i := range w.solver.blows {
			s.impacts = w.solver.blows[i].appendImpact(s.impacts)
		}
		s.impacts = mergeImpacts(s.impacts)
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
		b.move = b.velocity.AddScaled(b.force, b.invMass*dt/2).Scale(dt)
		b.turn = float64((b.spin + float64(b.torque*b.invInertia*dt/2)) * dt)
		for _, j := range b.joints {
			if other := j.other(b); other.asleep && !j.broken {
				other.asleep = false
				s.activate(other)
			}
		}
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
	for _, j := range b.joints {
		if !j.broken && b.owns(j.other(b)) {
			v := &w.solver
			v.links = append(v.links, link{joint: j, ia: j.a.listed, ib: j.b.listed, impulse: j.times(v.dt / substeps)})
			v.links[len(v.links)-1].measure(v.motions)
		}
	}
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
		if same > 0 || !t.passesThrough() {
			w.solver.add(t, b, name, earlier[:same])
		}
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

func (s *scene) keepJoints(dt float64) {
	v := &s.work.solver
	for i := range v.links {
		l := &v.links[i]
		l.jointLoads = l.impulse.times(substeps / dt)
		if l.breaks {
			l.jointMemory = jointMemory{broken: true}
			s.broken = append(s.broken, l.Key)
			continue
		}
		a, b := &v.members[l.ia], &v.members[l.ib]
		a.carried = a.carried || l.ib != 0 && l.b.kind == Kinematic || l.MotorForce > 0 && l.MotorSpeed != 0
		b.carried = b.carried || l.ia != 0 && l.a.kind == Kinematic || l.MotorForce > 0 && l.MotorSpeed != 0
	}
	slices.Sort(s.broken)
}

// advance moves the bodies as solved, and puts quiet islands to sleep.
func (s *scene) advance(dt float64) {
	drowsy := false
	for _, b := range s.active {
		m := &s.work.solver.motions[b.listed]
		if b.kind == Dynamic {
			b.countQuiet(&s.work.solver.members[b.listed], m, dt)
			drowsy = drowsy || b.quietSteps >= stepsToSleep
		}
		b.travel(m.velocity, m.spin)
		s.follow(b)
	}
	if drowsy {
		s.sleepIslands()
	}
}
