package physics

import (
	"math"

	"github.com/orrery/orrery/physics/internal/geom"
	"github.com/orrery/orrery/physics/internal/sparse"
)

// absentEquation is the index of one that a link or a grip does not need.
const absentEquation = -1

// link is a joint as a mechanism sees it.
type link struct {
	*joint
	owner   *member
	ia, ib  int32      // indices of motions
	impulse jointLoads // in the last substep
	rows    [3]jointRow
	arms    [2]float64 // m from each body's centre to its anchor
	// stretch is that of its spring, less the slip, in m or rad. Only a stiff spring has any slip.
	stretch float64
	stiff   bool
	breaks  bool
	parting [5]float64 // the most impulse that each equation gives in the substep in which it breaks

	// Its equations are those from first up to end. Unless it spans, the first two hold it together.
	first, end                int32
	stop, motor, spring, sway int32
}

// list adds the link's equations, each like a blank one.
func (l *link) list(m *mechanism, blank equation, motions []motion) {
	l.arms = [2]float64{geom.From(l.AnchorA).Sub(l.a.centre).Len(), geom.From(l.AnchorB).Sub(l.b.centre).Len()}
	addIf := func(needed bool, guess float64) int32 {
		if !needed {
			return absentEquation
		}
		return m.add(blank, guess)
	}
	low, high := l.stops()
	l.first = int32(len(m.equations))
	addIf(!l.spans(), l.impulse.held[0])
	addIf(!l.spans(), l.impulse.held[1])
	l.stop = addIf(!math.IsInf(low, -1) || !math.IsInf(high, 1), l.impulse.stop)
	l.motor = addIf(l.MotorForce > 0, l.impulse.motor)
	l.spring = addIf(l.Stiffness+l.Damping > 0, l.impulse.spring)
	l.end = int32(len(m.equations))

	blank.braces = true
	l.sway = addIf(l.spans() || l.Kind == Slider, 0)
	for side, index := range [2]int32{blank.a, blank.b} {
		if index != sparse.None && m.parts[index].brace == 0 && (l.arms[0]+l.arms[1] > 0 || l.Kind == Slider) {
			spin := equation{jointRow: jointRow{leverB: 1}, a: sparse.None, b: index, ib: [2]int32{l.ia, l.ib}[side], braces: true}
			m.parts[index].brace = m.add(spin, 0)
		}
	}
	l.measure(m, motions)
	l.stretch = l.joint.stretch(l.rows[2].position) - l.slip
}

// measure brings the equations up to date with the bodies' poses.
func (l *link) measure(m *mechanism, motions []motion) {
	var across jointRow
	l.rows, across = l.joint.rows(&motions[l.ia], &motions[l.ib])
	for i := l.first; i < l.end; i++ {
		m.equations[i].jointRow = l.rows[l.rowOf(i)]
	}
	if l.sway != absentEquation {
		m.equations[l.sway].jointRow = across
	}
}

// rowOf returns which of the joint's rows an equation acts on.
func (l *link) rowOf(equation int32) int32 {
	if l.spans() {
		return 2
	}
	return min(equation-l.first, 2)
}

// loads returns the impulses that the equations have.
func (l *link) loads(m *mechanism) (loads jointLoads) {
	of := func(index int32) float64 {
		if index == absentEquation {
			return 0
		}
		return m.equations[index].impulse
	}
	if !l.spans() {
		loads.held = [2]float64{of(l.first), of(l.first + 1)}
	}
	loads.stop = of(l.stop)
	loads.motor = of(l.motor)
	loads.spring = of(l.spring)
	return loads
}

// warmStart applies the impulses that held the joint together in the last substep.
func (l *link) warmStart(m *mechanism, motions []motion) {
	for i := l.first; i < l.end && !l.breaks; i++ {
		if e := &m.equations[i]; i != l.motor && i != l.spring {
			e.applied = e.impulse
			motions[e.ia].kick(e.direction.Scale(-e.applied), -float64(e.applied*e.leverA))
			motions[e.ib].kick(e.direction.Scale(e.applied), float64(e.applied*e.leverB))
		}
	}
}

// aimAtSpeeds sets the equations for a solve of velocities, before or after the bodies have moved. It returns
// the most N s that its motor and its spring give.
func (l *link) aimAtSpeeds(m *mechanism, motions []motion, moved bool) (driven float64) {
	for i := l.first; i < l.end; i++ {
		e := &m.equations[i]
		e.aim(0, 0, m.firmWeight(e, motions))
		switch {
		case i == l.spring && moved:
			e.fix(e.applied)
		case i == l.stop:
			if low, high := l.stops(); low < high {
				e.slowest, e.fastest = geom.Lesser(low-e.position, 0)/m.h, geom.Greater(high-e.position, 0)/m.h
			}
		case i == l.motor:
			e.slowest, e.fastest = l.MotorSpeed, l.MotorSpeed
			e.limit(l.MotorForce * m.h)
			if l.Kind == Rope {
				e.most = 0
			}
			driven -= e.least
		case i == l.spring:
			driven += l.aimSpring(e, m.h, motions)
		}
		if l.breaks {
			e.confine(l.parting[i-l.first])
		}
	}
	if l.Kind == Hinge {
		return driven / math.Sqrt(m.inertia/m.mass)
	}
	return driven
}

// aimSpring sets the equation of a spring and its damper, and returns the size of the spring's impulse.
func (l *link) aimSpring(e *equation, h float64, motions []motion) float64 {
	// Only what swings by more than a tenth of a radian in a substep is taken implicitly, since that costs energy.
	const explicit = 0.1 * 0.1
	stiffness := float64(l.Stiffness * h)
	implicit := float64(stiffness*h) - explicit/e.yield(&motions[l.ia], &motions[l.ib])
	l.stiff = implicit > 0
	if !l.stiff {
		l.stretch = l.joint.stretch(e.position)
	}
	pull := -float64(stiffness * l.stretch)
	drag := float64(l.Damping*h) + max(implicit, 0)
	if drag > 1e-9*math.Abs(pull) {
		e.aim(pull/drag, pull/drag, drag)
	} else {
		e.fix(pull)
	}
	return math.Abs(pull)
}

// yieldToDriver bounds what holds the link to a moving kinematic body.
func (l *link) yieldToDriver(m *mechanism, motions []motion) {
	if l.breaks || !motions[l.ia].isDriven() && !motions[l.ib].isDriven() {
		return
	}
	// A jam still breaks what can break.
	strength := float64(2 * max(l.BreakForce, l.BreakTorque) * m.h)
	for i := l.first; i < l.end; i++ {
		if e := &m.equations[i]; i != l.motor && i != l.spring {
			e.limit(max(m.driveLimit(e, motions), strength))
		}
	}
}

// aimAtGaps sets the equations for mend.
func (l *link) aimAtGaps(m *mechanism, motions []motion) {
	ends := [2]motion{motions[l.ia], motions[l.ib]}
	drift(ends[:], m.h)
	ahead, _ := l.joint.rows(&ends[0], &ends[1])
	for i := l.first; i < l.end; i++ {
		e := &m.equations[i]
		if l.breaks || i == l.motor || i == l.spring && !l.stiff {
			e.fix(0)
			continue
		}
		// The position belongs from low to high, and that range moves on by travel.
		var low, high, travel float64
		switch i {
		case l.stop:
			low, high = l.stops()
		case l.spring:
			low = e.position - l.joint.stretch(e.position) + l.stretch
			high, travel = low, float64(e.jointRow.speed(&motions[l.ia], &motions[l.ib])*m.h)
			l.stretch += travel
		}
		// What the substep itself opens is closed at once, and an older error at a bounded speed.
		old := e.position - min(max(e.position, low), high)
		left := old - min(max(old, -mendSpeed*m.h), mendSpeed*m.h)
		if low == high {
			low += left
			high = low
		} else {
			low, high = low+min(left, 0), high+max(left, 0)
		}
		position := ahead[l.rowOf(i)].position - travel
		// Where a joint and a contact cannot both be met, the joint gives.
		e.aim((low-position)/m.h, (high-position)/m.h, m.firmWeight(e, motions)/100)
	}
}

// overload returns how many times its strength the joint bears, or zero if it cannot break or has broken.
func (l *link) overload(m *mechanism) (times float64) {
	if l.breaks || l.BreakForce+l.BreakTorque == 0 {
		return 0
	}
	loads := l.loads(m)
	force, torque := loads.reaction(l.Kind, &l.rows)
	if l.BreakForce > 0 {
		times = force.Len() / (l.BreakForce * m.h)
	}
	if l.BreakTorque > 0 {
		times = max(times, math.Abs(torque)/(l.BreakTorque*m.h))
	}
	return times
}

// giveWay breaks the joint. It gives at most its strength in this substep, and nothing afterwards.
func (l *link) giveWay(m *mechanism, overload float64) {
	l.breaks = true
	for i := l.first; i < l.end; i++ {
		e := &m.equations[i]
		l.parting[i-l.first] = e.impulse / overload
		e.confine(l.parting[i-l.first])
	}
	m.aimBraces(m.motions)
}

func (l *link) keep(m *mechanism) { l.impulse = l.loads(m) }
