package physics

import (
	"math"

	"github.com/orrery/orrery/physics/internal/geom"
	"github.com/orrery/orrery/physics/internal/sparse"
)

// A load on an arm swings its body into line, as it does a pendulum. With a heavy load and a light body that swing is
// far quicker than a substep, and following it in straight lines would overshoot by more each time. A brace gives such a
// swing the inertia with which a substep can follow it. It resists only a speed that grows, so it does no work on
// the bodies, and leaves a steady turn alone.
const (
	// steady is the share of a body's own inertia up to which a swing needs no brace.
	steady = 0.25
	// maxFollows bounds how often one solve adjusts braces and friction to the loads that it has found.
	maxFollows = 6
)

// aimBraces sets the braces for a solve, by the impulses that the equations have so far.
func (m *mechanism) aimBraces(motions []motion) {
	m.followed = 0
	for i := range m.equations {
		e := &m.equations[i]
		if !e.braces {
			continue
		}
		var speed float64
		if !m.mending {
			a, b := motions[e.ia], motions[e.ib]
			if e.a != sparse.None {
				a.setSpeeds(m.parts[e.a].last)
			}
			if e.b != sparse.None {
				b.setSpeeds(m.parts[e.b].last)
			}
			speed = e.jointRow.speed(&a, &b)
		}
		e.aim(geom.Lesser(speed, 0), geom.Greater(speed, 0), 0)
		e.applied, e.impulse = 0, 0
	}
	m.stiffenBraces()
}

// stiffenBraces makes each brace as heavy as the joints' loads ask, and reports whether any was much too light.
func (m *mechanism) stiffenBraces() (changed bool) {
	for i := range m.parts {
		m.parts[i].strain = 0
	}
	stiffen := func(e *equation, strain float64) {
		yield := e.yield(&m.motions[e.ia], &m.motions[e.ib])
		if float64(strain*yield) > steady && strain > 1.5*e.weight {
			e.weight, changed = 2*strain, true
		}
	}
	for _, l := range m.links {
		if sway := l.strain(m); sway > 0 {
			stiffen(&m.equations[l.sway], sway)
		}
	}
	for i := range m.parts {
		if p := &m.parts[i]; p.strain > 0 && p.brace != 0 {
			stiffen(&m.equations[p.brace], p.strain)
		}
	}
	return changed
}

// strain adds to the link's parts how stiffly its load turns them, and returns the same for its sway.
func (l *link) strain(m *mechanism) (sway float64) {
	loads := l.loads(m)
	force, _ := loads.reaction(l.Kind, &l.rows)
	load := float64(force.Len() * m.h) // kg m: the force times a substep squared
	turnA, turnB := float64(load*l.arms[0]), float64(load*l.arms[1])
	a, b := &m.motions[l.ia], &m.motions[l.ib]
	switch {
	case l.spans():
		sway = load / geom.Greater(l.rows[2].position, sweepTolerance)
	case l.Kind == Slider && a.invInertia > 0:
		// Sliding lengthens the load's lever on the rail, and turning the rail tips the load along it.
		gyration := math.Sqrt((a.invMass + b.invMass) / a.invInertia)
		sway = load / gyration
		turnA += float64(load * (gyration + math.Abs(l.rows[2].position)))
	}
	if l.Kind == Weld || l.Kind == Slider {
		// They turn as one, so the greater inertia serves both.
		turnA, turnB = turnA+turnB, 0
		if b.invInertia < a.invInertia {
			turnA, turnB = 0, turnA
		}
	}
	e := &m.equations[l.first]
	if e.a != sparse.None {
		m.parts[e.a].strain += turnA
	}
	if e.b != sparse.None {
		m.parts[e.b].strain += turnB
	}
	return sway
}

// followLoads adjusts friction and the braces to the impulses just solved, and reports whether that calls for another round.
func (m *mechanism) followLoads() (again bool) {
	if m.followed == maxFollows {
		return false
	}
	m.followed++
	if m.stiffenBraces() {
		for i := range m.equations {
			e := &m.equations[i]
			if !e.braces {
				continue
			}
			if state, need := e.release(); !e.isFree() && need > speedNoise {
				e.state = state
			}
			again = again || e.isFree()
		}
	}
	for i := range m.grips {
		if !m.mending && m.grips[i].followPush(m) {
			again = true
		}
	}
	return again
}
