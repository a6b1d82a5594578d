package physics

import (
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
	"github.com/orrery/orrery/physics/internal/sparse"
)

const (
	// Equations change their states all at once for eagerRounds, which is quick and may go in circles.
	// Then only one changes in a round, and from lastRound on none is, so that the search ends.
	eagerRounds, lastRound = 6, 60
	// speedNoise, in m/s or rad/s, is too small a miss to free an equation for.
	speedNoise = 1e-9
)

// equationState says on which part of its curve an equation is, in order of impulse.
type equationState int8

const (
	atLeast  equationState = iota - 2 // the impulse is at its lower bound
	slowing                           // it holds the speed down to fastest
	idle                              // the speed is within its range, and there is no impulse
	speeding                          // it holds the speed up to slowest
	atMost                            // the impulse is at its upper bound
)

// equation keeps one speed between two bodies of a mechanism within a range, with a bounded impulse. That
// impulse is weight times the speed by which the range is missed, so it always works against the miss.
type equation struct {
	jointRow
	ia, ib int32 // indices of motions
	a, b   int32 // indices of the mechanism's parts, or sparse.None for a body that is not dynamic

	slowest, fastest float64 // m/s or rad/s
	least, most      float64 // N s or N m s
	weight           float64 // kg or kg m²; zero leaves the equation out
	impulse          float64 // as solved. Before that it is a guess, which only chooses the state.
	applied          float64 // what the bodies' velocities have of it already

	braces    bool // it only steadies the others
	state     equationState
	justBound bool          // its state changed after the last round
	ofA, ofB  sparse.Triple // the speed from each body's velocity and spin
	speed     float64       // as the solve began
	allowed   float64       // the last impulse that was within bounds, along with all the others
	reached   float64       // the speed as solved
}

// aim sets the range of speeds, and lifts the bounds.
func (e *equation) aim(slowest, fastest, weight float64) {
	e.slowest, e.fastest = slowest, fastest
	e.weight = weight
	e.least, e.most = math.Inf(-1), math.Inf(1)
}

// fix makes the equation give one impulse whatever the speed.
func (e *equation) fix(impulse float64) {
	e.least, e.most = impulse, impulse
	e.state = atLeast
}

// confine keeps the impulse between zero and some other.
func (e *equation) confine(impulse float64) {
	low, high := geom.Lesser(impulse, 0), geom.Greater(impulse, 0)
	e.least, e.most = min(max(e.least, low), high), min(max(e.most, low), high)
}

// limit bounds the impulse to either side.
func (e *equation) limit(most float64) {
	e.least, e.most = geom.Greater(e.least, -most), geom.Lesser(e.most, most)
}

// begin takes up the bodies' velocities, unless it is to mend their places, and guesses the state.
func (e *equation) begin(motions []motion, mending bool) {
	a, b := &motions[e.ia], &motions[e.ib]
	e.speed = 0
	if !mending {
		e.speed = e.jointRow.speed(a, b)
	}
	e.ofA = sparse.Triple{-e.direction.X, -e.direction.Y, -e.leverA}
	e.ofB = sparse.Triple{e.direction.X, e.direction.Y, e.leverB}
	if a.invInertia == 0 {
		e.ofA[2] = 0
	}
	if b.invInertia == 0 {
		e.ofB[2] = 0
	}
	// A stored impulse is rounded, and so may fall just short of its bound.
	guess := e.impulse * (1 + 1e-5)
	switch {
	case e.least == e.most || guess <= e.least:
		e.state = atLeast
	case guess >= e.most:
		e.state = atMost
	case guess > 0 && e.slowest > math.Inf(-1) || e.slowest == e.fastest && e.weight > 0:
		e.state = speeding
	case guess < 0 && e.fastest < math.Inf(1):
		e.state = slowing
	default:
		e.state = idle
	}
	if e.weight == 0 && e.isFree() {
		e.state = idle
	}
}

func (e *equation) isFree() bool { return e.state == speeding || e.state == slowing }

func (e *equation) goal() float64 {
	if e.state == slowing {
		return e.fastest
	}
	return e.slowest
}

// held returns the impulse of an equation that is not free.
func (e *equation) held() float64 {
	switch e.state {
	case atLeast:
		return e.least
	case atMost:
		return e.most
	}
	return 0
}

// bound returns the state that a free equation must take to keep its impulse within its bounds.
func (e *equation) bound() equationState {
	switch {
	case e.slowest < e.fastest && e.impulse*float64(e.state) < 0:
		return idle
	case e.impulse < e.least:
		return atLeast
	case e.impulse > e.most:
		return atMost
	}
	return e.state
}

// release returns the free state that a held equation asks for, and by what speed. That is not positive if it asks for none.
func (e *equation) release() (equationState, float64) {
	if e.weight == 0 || e.least == e.most {
		return e.state, 0
	}
	impulse := e.held()
	give := impulse / e.weight
	switch {
	case impulse < 0:
		return slowing, e.fastest - give - e.reached
	case impulse > 0:
		return speeding, e.reached + give - e.slowest
	case e.reached < e.slowest && e.most > 0:
		return speeding, e.slowest - e.reached
	case e.least < 0:
		return slowing, e.reached - e.fastest
	}
	return e.state, 0
}

// solve finds the impulses that meet all the equations at once, and leaves in each part what they
// change its velocity by. Of all velocities that meet them, those are the nearest by kinetic energy.
func (m *mechanism) solve(motions []motion) {
	for i := range m.equations {
		m.equations[i].begin(motions, m.mending)
	}
	for round := 0; ; round++ {
		m.solveFree()
		changed := m.bindEquations(round < eagerRounds || round >= lastRound)
		if round < eagerRounds || !changed {
			changed = m.releaseEquations(round) || changed
		}
		if !changed && (round >= lastRound || !m.followLoads()) {
			break
		}
	}
	if slices.ContainsFunc(m.parts, func(p part) bool { return math.IsNaN(p.change.Dot(&sparse.Triple{})) }) {
		m.giveUp()
	}
}

// giveUp drops a result that has overflowed, as only masses and speeds of absurd sizes make one.
func (m *mechanism) giveUp() {
	for i := range m.parts {
		m.parts[i].change = sparse.Triple{}
	}
	for i := range m.equations {
		m.equations[i].impulse = m.equations[i].applied
	}
}

// solveFree solves the equations as their states are.
func (m *mechanism) solveFree() {
	for i := range m.parts {
		m.parts[i].change = sparse.Triple{}
	}
	for i := range m.equations {
		e := &m.equations[i]
		if e.isFree() {
			continue
		}
		e.impulse = e.held()
		if extra := e.impulse - e.applied; extra != 0 {
			if e.a != sparse.None {
				m.parts[e.a].change.AddScaled(&e.ofA, extra)
			}
			if e.b != sparse.None {
				m.parts[e.b].change.AddScaled(&e.ofB, extra)
			}
		}
	}
	m.system.Clear()
	for i := range m.parts {
		p := &m.parts[i]
		m.system.Start(int32(i), p.mass, sparse.Triple{p.change[0] / p.mass[0], p.change[1] / p.mass[1], p.change[2] / p.mass[2]})
	}
	for _, index := range m.order {
		if e := &m.equations[index]; e.isFree() {
			m.system.Add(e.a, e.b, e.ofA, e.ofB, e.goal()-e.speed-e.applied/e.weight, e.weight)
		}
	}
	m.system.Solve()
	for i := range m.parts {
		m.parts[i].change = *m.system.Value(int32(i))
	}
	for i := range m.equations {
		e := &m.equations[i]
		var gain float64
		if e.a != sparse.None {
			gain = e.ofA.Dot(&m.parts[e.a].change)
		}
		if e.b != sparse.None {
			gain += e.ofB.Dot(&m.parts[e.b].change)
		}
		e.reached = e.speed + gain
		if e.isFree() {
			e.impulse = float64(e.weight * (e.goal() - e.speed - gain))
		}
	}
}

// bindEquations holds free equations that have passed their bounds, and reports whether there were any.
// Unless it is eager, it holds only the first to pass on the way from the last impulses that were within
// all bounds. Each round then lowers the energy, so no states come round again.
func (m *mechanism) bindEquations(eager bool) (changed bool) {
	first := 1.0
	for i := range m.equations {
		if e := &m.equations[i]; !eager && e.isFree() && e.bound() != e.state {
			first = min(first, e.wayToBound())
		}
	}
	for i := range m.equations {
		e := &m.equations[i]
		e.justBound = e.isFree() && e.bound() != e.state && (eager || e.wayToBound() <= first)
		if e.justBound {
			e.state, changed = e.bound(), true
		}
		if e.isFree() {
			e.allowed += float64(first * (e.impulse - e.allowed))
		} else {
			e.allowed = e.held()
		}
	}
	return changed
}

// wayToBound returns the share of the way from the allowed impulse to the solved one at which it passes a bound.
func (e *equation) wayToBound() float64 {
	bounded := equation{least: e.least, most: e.most, state: e.bound()}
	share := (bounded.held() - e.allowed) / (e.impulse - e.allowed)
	if !(share > 0) {
		return 0
	}
	return min(share, 1)
}

// releaseEquations frees held equations that ask for it, and reports whether it changed any.
func (m *mechanism) releaseEquations(round int) (changed bool) {
	var keenest *equation
	most := speedNoise
	for i := range m.equations {
		e := &m.equations[i]
		if e.isFree() || e.justBound {
			continue
		}
		switch state, need := e.release(); {
		case !(need > speedNoise):
		case round < eagerRounds:
			e.state, changed = state, true
		case round >= lastRound:
			// An impulse that is held too high would do work.
			if e.held() != 0 {
				e.state, changed = idle, true
			}
		case need > most:
			keenest, most = e, need
		}
	}
	if keenest != nil {
		keenest.state, _ = keenest.release()
	}
	return changed || keenest != nil
}
