package physics

import (
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
	"github.com/orrery/orrery/physics/internal/sparse"
)

// Solving joints one at a time, each from its last impulse, fails where a light body lies between heavy
// ones or at the end of a long arm: the old impulses meet levers that have turned since, and throw it. So joined
// bodies are solved together, from nothing, as a mechanism. A substep has three solves:
//
//  1. hold takes from the velocities what the joints and contacts forbid. That can only lose energy.
//  2. mend finds the least displacement that closes the gaps which moving on in straight lines would open.
//  3. settle is hold again, as the bodies then stand. Turning costs energy there, and the displacement
//     may give that back, but no more.
const (
	// firmness is an equation's weight over the mechanism's mass. It is finite so that joints which
	// repeat or contradict each other share the load.
	firmness = 1e6
	// maxFirmness is the same over the lighter body's mass. Beyond it, that body's impulses are lost in rounding.
	maxFirmness = 1e13
	// maxTouches is how many contacts between dynamic bodies an island may have and be one mechanism.
	// In a larger heap those are solved as any others are.
	maxTouches = 12
	// maxNeighbours bounds the cost of a mechanism that is a net, which is cut into trees instead.
	maxNeighbours = 8
	// mendSpeed, in m/s, is how fast an old gap or overlap is undone, and maxMendTurn, in radians, how far that turns a body in a substep.
	mendSpeed, maxMendTurn = 3, 0.25
)

// mechanism is some dynamic bodies, with joints and contacts that are solved at once.
type mechanism struct {
	parts     []part
	links     []*link
	grips     []grip
	equations []equation
	held      []equation // a second set: those of hold while mend has its own, and then those of mend
	order     []int32    // of the equations, for the system
	system    sparse.System
	motions   []motion // the solver's

	mass, inertia float64 // kg and kg m²: no less than any equation has to move
	h             float64 // s in a substep
	substeps      float64
	pressure      float64 // m/s that forces give it in a substep
	shared        bool    // other mechanisms have some of its bodies
	mended        float64 // the share of mend's solve that has moved the bodies in this substep
	mending       bool    // the solve under way is mend's
	// followed counts how often this solve has followed its loads.
	followed int
}

// part is a body of a mechanism.
type part struct {
	motion int32
	brace  int32         // the index of the equation that steadies its spin, or zero
	mass   sparse.Triple // along x and y, and turning
	change sparse.Triple // of velocity and spin, by the last solve
	strain float64       // kg m²: how stiffly its joints' loads turn it, times a substep squared

	last   sparse.Triple // its velocity as the last substep ended
	mend   sparse.Triple // the displacement over a substep
	before sparse.Triple // its velocity as hold ended, and then as settle began
	kicked sparse.Triple // what settle changes that by, with the displacement
}

func (m *motion) speeds() sparse.Triple { return sparse.Triple{m.velocity.X, m.velocity.Y, m.spin} }

func (m *motion) setSpeeds(to sparse.Triple) {
	m.velocity, m.spin = geom.Vec{X: to[0], Y: to[1]}, to[2]
}

// isDriven reports whether it is that of a moving kinematic body.
func (m *motion) isDriven() bool { return m.invMass == 0 && m.speeds() != sparse.Triple{} }

// add appends an equation, and returns its index.
func (m *mechanism) add(e equation, guess float64) int32 {
	e.impulse = guess
	m.equations = append(m.equations, e)
	return int32(len(m.equations) - 1)
}

// firmWeight returns the weight with which an equation holds fast.
func (m *mechanism) firmWeight(e *equation, motions []motion) float64 {
	a, b := &motions[e.ia], &motions[e.ib]
	if e.direction != (geom.Vec{}) {
		return geom.Lesser(firmness*m.mass, maxFirmness/(a.invMass+b.invMass))
	}
	if a.invInertia+b.invInertia == 0 {
		return 0
	}
	return geom.Lesser(firmness*m.inertia, maxFirmness/(a.invInertia+b.invInertia))
}

// aimAtSpeeds sets all the equations for a solve of velocities.
func (m *mechanism) aimAtSpeeds(motions []motion, moved bool) {
	// pressure, in N s, is what all but the mechanism's own equations give it in a substep.
	var pressure float64
	for _, l := range m.links {
		pressure += l.aimAtSpeeds(m, motions, moved)
	}
	for i := range m.grips {
		m.grips[i].aimAtSpeeds(m, motions)
	}
	for i := range m.parts {
		p, now := &m.parts[i], &motions[m.parts[i].motion]
		pressure += float64(p.mass[0] * (math.Abs(now.velocity.X-p.last[0]) + math.Abs(now.velocity.Y-p.last[1])))
	}
	if !moved {
		m.pressure = pressure / m.mass
	}
	for _, l := range m.links {
		l.yieldToDriver(m, motions)
	}
	for i := range m.grips {
		m.grips[i].yieldToDriver(m, motions)
	}
	m.aimBraces(motions)
}

// driveLimit returns the most impulse that a moving kinematic body gives through an equation: enough
// to carry the whole mechanism along. Nothing stops such a body, so in a jam its force has no
// other bound, and a wedge would turn that into any speed.
func (m *mechanism) driveLimit(e *equation, motions []motion) float64 {
	const leverage, spare = 8, 0.1 // times, and m/s
	speed := e.jointRow.speed(&motions[e.ia], &motions[e.ib])
	miss := max(e.slowest-speed, speed-e.fastest, 0)
	load := float64(leverage*m.pressure) + spare
	if e.direction == (geom.Vec{}) {
		return math.Abs(e.applied) + float64(2*miss*m.inertia) + float64(load*math.Sqrt(m.mass*m.inertia))
	}
	return geom.Greater(math.Abs(e.applied), float64(load*m.mass)) + float64(2*miss*m.mass)
}

// apply gives the bodies the result of a solve.
func (m *mechanism) apply(motions []motion) {
	for i := range m.parts {
		p, b := &m.parts[i], &motions[m.parts[i].motion]
		b.velocity = b.velocity.Add(geom.Vec{X: p.change[0], Y: p.change[1]})
		b.spin += p.change[2]
	}
	for i := range m.equations {
		m.equations[i].applied = m.equations[i].impulse
	}
}

// solveAndBreak solves, and lets the weakest joint give way for as long as any is overloaded. It reports whether one did.
func (m *mechanism) solveAndBreak(motions []motion) (broke bool) {
	for {
		m.solve(motions)
		weakest, overload := m.weakest()
		if weakest == nil {
			return broke
		}
		weakest.giveWay(m, overload)
		broke = true
	}
}

// weakest returns the joint that bears the most times its strength, or nil if all hold.
func (m *mechanism) weakest() (weakest *link, overload float64) {
	overload = 1
	for _, l := range m.links {
		if times := l.overload(m); times > overload {
			weakest, overload = l, times
		}
	}
	return weakest, overload
}

// begin starts a substep. A mechanism that shares its bodies with others needs their last impulses to start from.
func (m *mechanism) begin(motions []motion) {
	for i := range m.equations {
		m.equations[i].applied = 0
	}
	for _, l := range m.links {
		l.parting = [5]float64{}
		if m.shared {
			l.warmStart(m, motions)
		}
	}
}

// hold solves the velocities at which the bodies move in this substep.
func (m *mechanism) hold(motions []motion) {
	m.aimAtSpeeds(motions, false)
	m.solveAndBreak(motions)
	m.apply(motions)
	for i := range m.parts {
		m.parts[i].before = motions[m.parts[i].motion].speeds()
	}
}

// holdAgain answers what other contacts have done to the bodies since hold.
func (m *mechanism) holdAgain(motions []motion) {
	if slices.ContainsFunc(m.parts, func(p part) bool { return p.before != motions[p.motion].speeds() }) {
		m.hold(motions)
	}
}

// mend moves the bodies so that, once they have drifted, the joints are whole and the contacts do not overlap.
func (m *mechanism) mend(motions []motion) {
	m.held = append(m.held[:0], m.equations...)
	m.mended = 0
	var worst float64 // m/s or rad/s
	for _, l := range m.links {
		l.aimAtGaps(m, motions)
	}
	for i := range m.grips {
		m.grips[i].aimAtGaps(m, motions)
	}
	for i := range m.equations {
		e := &m.equations[i]
		e.applied = 0
		if e.weight > 0 && e.least < e.most && !e.braces {
			worst = max(worst, e.slowest, -e.fastest)
		}
	}
	for i := range m.parts {
		m.parts[i].mend = sparse.Triple{}
	}
	if worst > 100*speedNoise {
		m.displace(motions, worst)
	}
	m.equations, m.held = m.held, m.equations
}

// displace is the solve of mend, whose equations ask for at most some speed.
func (m *mechanism) displace(motions []motion, asked float64) {
	m.mending = true
	m.aimBraces(motions)
	m.solve(motions)
	m.mending = false
	// Near a dead point a small gap asks for a great move, which straight levers do not describe.
	const leverage = 4
	share := 1.0
	for _, p := range m.parts {
		speed := geom.Vec{X: p.change[0], Y: p.change[1]}.Len()
		share = min(share, (float64(leverage*asked)+mendSpeed)/speed, maxMendTurn/m.h/math.Abs(p.change[2]))
	}
	m.mended = share
	for i := range m.parts {
		p, b := &m.parts[i], &motions[m.parts[i].motion]
		p.mend.AddScaled(&p.change, share)
		b.move = b.move.AddScaled(geom.Vec{X: p.mend[0], Y: p.mend[1]}, m.h)
		b.turn += float64(p.mend[2] * m.h)
	}
}

// gain returns the kinetic energy that the last solve adds to that which the bodies had as settle began, and
// leaves in each part the whole change since then.
func (m *mechanism) gain(kicked bool) (joules float64) {
	for i := range m.parts {
		p := &m.parts[i]
		if kicked {
			p.change.AddScaled(&p.mend, 1)
		}
		for axis, change := range p.change {
			joules += float64(p.mass[axis] * change * (p.before[axis] + float64(change/2)))
		}
	}
	return joules
}

// settle solves the velocities with which the substep ends.
func (m *mechanism) settle(motions []motion) {
	for _, l := range m.links {
		l.measure(m, motions)
	}
	for i := range m.parts {
		m.parts[i].before = motions[m.parts[i].motion].speeds()
	}
	if m.mended > 0 && !m.shared {
		m.settleMended(motions)
	} else {
		m.aimAtSpeeds(motions, true)
		m.solveAndBreak(motions)
	}
	m.apply(motions)
	for i := range m.parts {
		m.parts[i].last = motions[m.parts[i].motion].speeds()
	}
	for _, l := range m.links {
		l.keep(m)
	}
	for i := range m.grips {
		m.grips[i].keep(m)
	}
}

// settleMended counts the displacement as velocity, as it is for what swings round a joint. Without
// it, all that turns would slow down, and what is held back would gather speed. It takes only as much of it as leaves the energy no greater.
func (m *mechanism) settleMended(motions []motion) {
	m.aimAtSpeeds(motions, true)
	for i := range m.equations {
		e, mending := &m.equations[i], &m.held[i]
		pushed := float64(mending.impulse * m.mended)
		*mending = *e
		if !e.braces && e.least < e.most {
			e.applied += pushed
		}
	}
	for i := range m.parts {
		kicked := m.parts[i].before
		kicked.AddScaled(&m.parts[i].mend, 1)
		motions[m.parts[i].motion].setSpeeds(kicked)
	}
	m.solve(motions)
	with := m.gain(true)
	for i := range m.parts {
		p := &m.parts[i]
		p.kicked = p.change
		motions[p.motion].setSpeeds(p.before)
	}
	overloaded, _ := m.weakest()
	if with <= 0 && overloaded == nil {
		return
	}
	m.equations, m.held = m.held, m.equations
	broke := m.solveAndBreak(motions)
	without := m.gain(false)
	if broke || overloaded != nil || without >= 0 {
		return
	}
	// Energy is convex, so this much of the way from one result to the other gains none.
	share := without / (without - with)
	for i := range m.parts {
		p := &m.parts[i]
		p.kicked.AddScaled(&p.change, -1)
		p.change.AddScaled(&p.kicked, share)
	}
}
