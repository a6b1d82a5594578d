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
	s.beginFlights(dt)
	sleepers := s.dynamics - s.flights.count
	for i := len(s.active) - 1; i >= 0; i-- {
		if b := s.active[i]; !b.moves() {
			s.deactivate(b)
		} else if b.kind == Dynamic {
			sleepers--
		}
	}
	if len(s.active) > 0 {
		s.foresee(dt, sleepers > 0)
		s.solve(dt)
		s.stopTunnelling()
		if s.hasSensors {
			s.sense()
		}
	}
	s.flights.fly()
	if len(s.active) > 0 {
		s.advance(dt)
		s.takeOff(dt)
	}
	slices.SortFunc(s.events, compareContacts)
}

// foresee traces where each body is heading, and wakes the sleepers in its way.
func (s *scene) foresee(dt float64, hasSleepers bool) {
	w := s.workspace()
	for i := 0; i < len(s.active); i++ {
		b := s.active[i]
		if far, near := s.ahead(i); far != nil {
			far.fetch()
			if hasSleepers {
				fetchList(near.near)
			}
		}
		b.move = b.velocity.AddScaled(b.force, b.invMass*dt/2).Scale(dt)
		b.turn = float64((b.spin + float64(b.torque*b.invInertia*dt/2)) * dt)
		for _, j := range b.joints {
			if other := j.other(b); other.asleep && !j.broken {
				other.asleep = false
				s.activate(other)
			}
		}
		s.follow(b)
		if !hasSleepers {
			continue
		}
		for _, other := range b.near {
			if other.asleep && b.nears(other) {
				w.touches = w.appendTouches(w.touches[:0], b, other)
				if len(w.touches) > 0 {
					// It keeps its quiet steps, and so sleeps again unless it is moved.
					other.asleep = false
					s.activate(other)
				}
			}
		}
	}
}

// solve finds the contacts and then solves the islands, each shared among the workers.
func (s *scene) solve(dt float64) {
	w := s.work
	s.sortActive()
	w.members = slices.Grow(w.members[:0], len(s.active)+1)[:len(s.active)+1]
	workers := w.pool.hire(s, len(s.active))
	for _, worker := range workers {
		worker.dt = dt
	}
	w.pool.run((*worker).collideShare)
	w.groupIslands(workers)
	w.pool.run((*worker).solveShare)
	for _, worker := range workers {
		s.events, s.impacts = append(s.events, worker.events...), append(s.impacts, worker.impacts...)
		s.broken = append(s.broken, worker.broken...)
	}
	s.impacts = mergeImpacts(s.impacts)
	slices.Sort(s.broken)
}

// collideShare changes no body, so it may look at any.
func (w *worker) collideShare(index int) {
	s := w.scene
	w.contacts = w.contacts[:0]
	w.strikes = w.strikes[:0]
	w.edges = w.edges[:0]
	start, end := index*len(s.active)/s.work.pool.busy, (index+1)*len(s.active)/s.work.pool.busy
	for _, b := range s.active[start:end] {
		if far, near := s.ahead(int(b.listed)); far != nil {
			far.fetch()
			fetchList(near.near)
			fetchList(near.impulses)
		}
		m := &s.work.members[b.listed]
		*m = member{}
		m.body, m.substeps = b, leastSubsteps<<b.load.level
		m.velocity = b.velocity
		m.spin = b.spin
		m.dynamic = b.kind == Dynamic
		w.collide(m)
	}
}

// solveShare changes only the bodies of the worker's own islands.
func (w *worker) solveShare(int) {
	w.events = w.events[:0]
	w.impacts = w.impacts[:0]
	w.broken = w.broken[:0]
	w.springs = w.springs[:0]
	for _, g := range w.groups {
		if g.first != 0 {
			w.solver.begin(w.scene, g)
			w.solver.run()
			w.finish()
		}
	}
}

// advance moves the bodies as solved, and puts quiet islands to sleep.
func (s *scene) advance(dt float64) {
	drowsy := false
	for _, b := range s.active {
		if far, _ := s.ahead(int(b.listed)); far != nil {
			far.fetch()
		}
		m := &s.work.members[b.listed]
		if b.kind == Dynamic {
			m.restless = !b.settles(m, dt)
			drowsy = drowsy || !m.restless
		}
		if s.mayTakeOff(b, m) {
			s.flights.hopeful = append(s.flights.hopeful, b)
		}
		b.travel(m.velocity, m.spin)
		s.follow(b)
	}
	for _, worker := range s.work.pool.workers[:s.work.pool.busy] {
		for _, spring := range worker.springs {
			spring.findSlip()
		}
	}
	if drowsy {
		s.enrolLanded()
		s.sleepIslands()
	}
}
