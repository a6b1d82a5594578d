package physics

import (
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

// gripSlop, in metres, is the overlap that a mechanism leaves alone, so that what rests stays in touch.
const gripSlop = 0.0002

// grip is a contact as a mechanism sees it.
type grip struct {
	*contact
	lane   constraint // where its impulses are kept
	strike *strike    // nil if it rests
	ia, ib int32      // indices of motions
	// Its equations are one for each point from first on, and then those of friction.
	first, drag, roll int32
}

// list adds the contact's equations, each like a blank one, and guesses a share of its last impulses.
func (g *grip) list(m *mechanism, blank equation, share float64) {
	g.first, g.roll = int32(len(m.equations)), absentEquation
	for _, p := range g.points[:g.count] {
		blank.jointRow = jointRow{direction: g.normal, leverA: p.leverA, leverB: p.leverB}
		m.add(blank, p.push*share)
	}
	blank.jointRow = jointRow{direction: g.normal.Left(), leverA: g.slideA, leverB: g.slideB}
	g.drag = m.add(blank, g.contact.drag*share)
	if g.rolling > 0 {
		blank.jointRow = jointRow{leverA: 1, leverB: 1}
		g.roll = m.add(blank, g.twist*share)
	}
}

// gap returns a point's, in metres, and how fast it grows.
func (g *grip) gap(point int, motions []motion) (gap, speed float64) {
	parted, speed := g.points[point].parted(g.normal, &motions[g.ia], &motions[g.ib])
	return g.points[point].gap + parted, speed
}

func (g *grip) pushes(m *mechanism) []equation { return m.equations[g.first:g.drag] }

func (g *grip) misses(m *mechanism, motions []motion) bool {
	pushes := g.pushes(m)
	return g.strike != nil && pushes[0].applied+pushes[len(pushes)-1].applied == 0 && g.strike.misses(motions)
}

// aimAtSpeeds sets the equations for a solve of velocities.
func (g *grip) aimAtSpeeds(m *mechanism, motions []motion) {
	misses, pushes := g.misses(m, motions), g.pushes(m)
	weight := m.firmWeight(&pushes[0], motions)
	for i := range pushes {
		e := &pushes[i]
		gap, _ := g.gap(i, motions)
		e.aim(-geom.Greater(gap, 0)/m.h, math.Inf(1), weight)
		e.least = 0
		if misses {
			e.fix(0)
		}
	}
	m.equations[g.drag].aim(-g.belt, -g.belt, weight)
	if g.roll != absentEquation {
		m.equations[g.roll].aim(0, 0, m.firmWeight(&m.equations[g.roll], motions))
	}
	g.followPush(m)
}

// followPush bounds friction by the push as it now is, and reports whether that makes a difference.
func (g *grip) followPush(m *mechanism) (changed bool) {
	var push float64
	for i := range g.pushes(m) {
		push += geom.Greater(g.pushes(m)[i].impulse, 0)
	}
	bound := func(e *equation, most float64) {
		const tolerance = 0.02
		if e.isFree() {
			changed = changed || math.Abs(e.impulse) > float64(most*(1+tolerance))
		} else {
			changed = changed || math.Abs(most-e.most) > float64(most*tolerance)
		}
		if e.most == 0 && most > 0 && e.weight > 0 {
			e.state = speeding
		}
		e.least, e.most = -most, most
	}
	bound(&m.equations[g.drag], float64(g.friction*push))
	if g.roll != absentEquation {
		bound(&m.equations[g.roll], float64(g.rolling*push))
	}
	return changed
}

// yieldToDriver bounds the push of a moving kinematic body.
func (g *grip) yieldToDriver(m *mechanism, motions []motion) {
	if g.fixed || !motions[g.ia].isDriven() {
		return
	}
	for i := range g.pushes(m) {
		e := &g.pushes(m)[i]
		e.limit(m.driveLimit(e, motions))
	}
}

// aimAtGaps sets the equations for mend, in which nothing has friction.
func (g *grip) aimAtGaps(m *mechanism, motions []motion) {
	misses, pushes := g.misses(m, motions), g.pushes(m)
	weight := m.firmWeight(&pushes[0], motions)
	if !g.fixed && motions[g.ia].isDriven() {
		weight /= 1e4 // a crusher gives before a joint does, and long before the ground
	} else if !g.joins && !g.ground {
		weight /= 10
	}
	for i := range pushes {
		e := &pushes[i]
		gap, speed := g.gap(i, motions)
		e.aim(geom.Lesser(-(gap+gripSlop)/m.h, mendSpeed)-speed, math.Inf(1), weight)
		e.least, e.impulse = 0, 0
		switch {
		case misses:
			e.fix(0)
		case e.slowest > 0:
			e.impulse = smallest
		}
	}
	m.equations[g.drag].fix(0)
	if g.roll != absentEquation {
		m.equations[g.roll].fix(0)
	}
}

// keep puts the impulses where those of any other contact are.
func (g *grip) keep(m *mechanism) {
	impulses := [3]float64{2: m.equations[g.drag].impulse}
	for i := range g.pushes(m) {
		impulses[i] = geom.Greater(g.pushes(m)[i].impulse, 0)
	}
	g.lane.setImpulses(impulses)
	if g.roll != absentEquation {
		g.twist = m.equations[g.roll].impulse * m.substeps
	}
}

func (g *grip) bounces() bool { return g.strike != nil && g.strike.bounces() }

// bounce is [solver.bounce] for the strikes of a mechanism, which feel all of it.
func (m *mechanism) bounce(motions []motion) {
	if !slices.ContainsFunc(m.grips, func(g grip) bool { return g.bounces() }) {
		return
	}
	for i := range m.grips {
		if g := &m.grips[i]; g.bounces() {
			g.friction, m.equations[g.drag].applied = 0, 0
		}
	}
	m.aimAtSpeeds(motions, true)
	for i := range m.grips {
		g := &m.grips[i]
		for point := 0; point < int(g.count) && g.bounces(); point++ {
			e, total := &g.pushes(m)[point], g.strike.total[point]
			e.aim(g.strike.rebounds[point], math.Inf(1), e.weight)
			// A lever could make any speed cost any energy, so it also gives back no more than it took.
			e.least, e.most = 0, float64(total*(1+g.strike.restitution()))
			e.applied, e.impulse = total, total
		}
	}
	m.solveAndBreak(motions)
	m.apply(motions)
	for i := range m.grips {
		if g := &m.grips[i]; g.bounces() {
			g.keep(m)
		}
	}
}
