package physics

import (
	"math"

	"github.com/orrery/orrery/physics/internal/geom"
)

// lanes is how many constraints vector instructions solve at once, or in two halves.
const lanes = 8

// block holds constraints side by side, each of which keeps two bodies from
// closing at one or two points. constraint_amd64.s and constraint512_amd64.s
// repeat warmStart and solve operation for operation, so change all three together.
type block struct {
	a, b             [lanes]int32 // indices of motions
	normalX, normalY [lanes]float64
	p, q             blockPoint
	coupling         [lanes]float64 // m/s at one point for each N s at the other

	friction       [lanes]float64
	belt           [lanes]float64 // m/s at which the surfaces run past each other
	slideA, slideB [lanes]float64 // m: the lever of a drag about each body's centre
	dragMass       [lanes]float64 // kg
	drag           [lanes]float64 // N s in this substep, to the normal's left
}

type blockPoint struct {
	gap            [lanes]float64 // m, as the step began
	leverA, leverB [lanes]float64 // m, of a push about each body's centre
	yield          [lanes]float64 // m/s for each N s
	push           [lanes]float64 // N s in this substep, along the normal
}

// constraint is one lane of a block.
type constraint struct {
	*block
	lane uint8
}

// batch is a list of constraints.
type batch struct {
	blocks []block
	count  int32
}

func (b *batch) at(index int32) constraint {
	return constraint{&b.blocks[uint32(index)/lanes], uint8(index) % lanes}
}

// grow adds a constraint, which may hold anything, and returns its index.
func (b *batch) grow() int32 {
	if int(b.count) == lanes*len(b.blocks) {
		b.blocks = append(b.blocks, block{})
	}
	// A block is filled a lane at a time, by turns with others, which a processor does not foresee.
	if next := int(b.count/lanes) + 1; b.count%lanes == 0 && next < len(b.blocks) {
		fetchList(b.blocks[next : next+1])
	}
	b.count++
	return b.count - 1
}

func (b *batch) used() []block { return b.blocks[:(b.count+lanes-1)/lanes] }

// pad fills the last block with constraints that do nothing, if it is to be solved by vector instructions.
func (b *batch) pad() {
	if !b.isLong() {
		return
	}
	idle, unit := contact{}, motion{invMass: 1}
	for index := b.count; index%lanes != 0; index++ {
		b.at(index).set(&idle, 0, 0, &unit, &unit, 0)
	}
}

// isLong reports whether vector instructions are there, and would be quicker.
func (b *batch) isLong() bool { return vectorWidth > 0 && b.count > 2 }

// set takes up a contact between two motions, with a share of its impulses.
func (c constraint) set(from *contact, ia, ib int32, a, b *motion, share float64) {
	i := c.lane % lanes
	both := a.invMass + b.invMass
	turnsA := a.invInertia
	turnsB := b.invInertia
	yield := func(leversA, leversB float64) float64 {
		return both + float64(turnsA*leversA) + float64(turnsB*leversB)
	}
	c.a[i], c.b[i] = ia, ib
	c.normalX[i], c.normalY[i] = from.normal.X, from.normal.Y
	p, q := from.points[0], from.points[1]
	c.p.gap[i], c.p.push[i] = p.gap, p.push*share
	c.p.leverA[i], c.p.leverB[i] = p.leverA, p.leverB
	c.p.yield[i] = yield(p.leverA*p.leverA, p.leverB*p.leverB)
	c.q.gap[i], c.q.push[i] = q.gap, q.push*share
	c.q.leverA[i], c.q.leverB[i] = q.leverA, q.leverB
	c.q.yield[i] = yield(q.leverA*q.leverA, q.leverB*q.leverB)
	c.coupling[i] = float64(from.count>>1) * yield(p.leverA*q.leverA, p.leverB*q.leverB)
	c.friction[i], c.belt[i] = from.friction, from.belt
	c.slideA[i], c.slideB[i] = from.slideA, from.slideB
	c.dragMass[i] = 1 / yield(from.slideA*from.slideA, from.slideB*from.slideB)
	c.drag[i] = from.drag * share
}

func (c constraint) normal() geom.Vec {
	return geom.Vec{X: c.normalX[c.lane%lanes], Y: c.normalY[c.lane%lanes]}
}

// impulses returns the pushes of both points, and the drag.
func (c constraint) impulses() [3]float64 {
	i := c.lane % lanes
	return [3]float64{c.p.push[i], c.q.push[i], c.drag[i]}
}

func (c constraint) setImpulses(to [3]float64) {
	i := c.lane % lanes
	c.p.push[i], c.q.push[i], c.drag[i] = to[0], to[1], to[2]
}

func (c constraint) push() float64 { return c.p.push[c.lane%lanes] + c.q.push[c.lane%lanes] }

func (c constraint) ends(motions []motion) (a, b *motion) {
	return &motions[c.a[c.lane%lanes]], &motions[c.b[c.lane%lanes]]
}

// warmStart applies the last substep's impulses again.
func (c constraint) warmStart(motions []motion) {
	i := c.lane % lanes
	a, b := c.ends(motions)
	p, q, drag := c.p.push[i], c.q.push[i], c.drag[i]
	a.spin -= float64((float64(p*c.p.leverA[i]) + float64(q*c.q.leverA[i]) + float64(drag*c.slideA[i])) * a.invInertia)
	b.spin += float64((float64(p*c.p.leverB[i]) + float64(q*c.q.leverB[i]) + float64(drag*c.slideB[i])) * b.invInertia)
	normal := c.normal()
	impulse := normal.Scale(p+q).AddScaled(normal.Left(), drag)
	a.velocity, b.velocity = a.velocity.Sub(impulse.Scale(a.invMass)), b.velocity.AddScaled(impulse, b.invMass)
}

// aim returns the speed by which a point misses its goal, and how much that
// speed changes for each N s of push.
func (s *spring) aim(gap, speed, yield, push float64) (float64, float64) {
	if gap > 0 {
		return speed + float64(gap*s.perSecond), yield
	}
	give := float64(yield * s.softness)
	return speed + (geom.Greater(float64(gap*s.pushRate), -s.maxSpeed) + float64(give*push)), yield + give
}

// solve corrects the impulses once, and returns about how many m/s that changed. It works on the
// relative velocity along the normal and across it, and hands the sum to the bodies at the end.
func (c constraint) solve(motions []motion, spring *spring) float64 {
	i := c.lane % lanes
	a, b := c.ends(motions)
	normal, relative := c.normal(), b.velocity.Sub(a.velocity)
	parting, parted := relative.Dot(normal), b.move.Sub(a.move).Dot(normal)
	spinA, spinB := a.spin, b.spin
	p, q, coupling := &c.p, &c.q, c.coupling[i]

	missP, yieldP := spring.aim(p.gap[i]+parted+(float64(b.turn*p.leverB[i])-float64(a.turn*p.leverA[i])),
		parting+(float64(spinB*p.leverB[i])-float64(spinA*p.leverA[i])), p.yield[i], p.push[i])
	missQ, yieldQ := 1.0, 1.0
	if q.gap[i] != absent {
		missQ, yieldQ = spring.aim(q.gap[i]+parted+(float64(b.turn*q.leverB[i])-float64(a.turn*q.leverA[i])),
			parting+(float64(spinB*q.leverB[i])-float64(spinA*q.leverA[i])), q.yield[i], q.push[i])
	}
	// Most strikes are idle in most passes, and all that follows would come to nothing.
	if min(missP, missQ) > 0 && p.push[i]+q.push[i]+math.Abs(c.drag[i]) == 0 {
		return 0
	}
	// What is worked out is by how much each push eases.
	massP := 1 / yieldP
	easeP, easeQ := min(float64(missP*massP), p.push[i]), 0.0
	if q.gap[i] != absent {
		// Both points at once, since one after the other rocks a stack. That fails if one would pull, or if they are as good as one.
		both, massQ := float64(yieldP*yieldQ), 1/yieldQ
		if determinant := both - float64(coupling*coupling); determinant > both*1e-6 && coupling != 0 {
			easeP = min(float64((float64(yieldQ*missP)-float64(coupling*missQ))*(1/determinant)), p.push[i])
		}
		easeQ = float64((missQ - float64(coupling*easeP)) * massQ)
		if easeQ > q.push[i] {
			easeQ = q.push[i]
			easeP = min(float64((missP-float64(coupling*easeQ))*massP), p.push[i])
		}
	}
	p.push[i] -= easeP
	q.push[i] -= easeQ
	spinA += float64((float64(easeP*p.leverA[i]) + float64(easeQ*q.leverA[i])) * a.invInertia)
	spinB -= float64((float64(easeP*p.leverB[i]) + float64(easeQ*q.leverB[i])) * b.invInertia)
	eased := normal.Scale(easeP + easeQ)

	// Friction would hold on to the sideways speed that springs lend, and heaps would creep.
	if spring.softness == 0 {
		// Both points lie on one line across the normal, so one drag serves them.
		sliding := c.belt[i] + normal.Cross(relative) + (float64(spinB*c.slideB[i]) - float64(spinA*c.slideA[i]))
		limit := float64(c.friction[i] * (p.push[i] + q.push[i]))
		drag := max(min(c.drag[i]-float64(c.dragMass[i]*sliding), limit), -limit)
		ease := c.drag[i] - drag
		c.drag[i], eased = drag, eased.AddScaled(normal.Left(), ease)
		spinA += float64(ease * (c.slideA[i] * a.invInertia))
		spinB -= float64(ease * (c.slideB[i] * b.invInertia))
	}
	a.velocity, a.spin = a.velocity.AddScaled(eased, a.invMass), spinA
	b.velocity, b.spin = b.velocity.Sub(eased.Scale(b.invMass)), spinB
	return (math.Abs(easeP) + math.Abs(easeQ)) * yieldP
}

// warmStart starts all of a batch. It may take several at once if no two share a dynamic body,
// and is quicker if each has a single point.
func (b *batch) warmStart(motions []motion, apart, single bool) {
	if apart && b.isLong() {
		warmStartBlocks(b.used(), &motions[0], single)
		return
	}
	for i := range b.count {
		b.at(i).warmStart(motions)
	}
}

// solve is to solving what warmStart is to starting.
func (b *batch) solve(motions []motion, spring *spring, apart, single bool) {
	if apart && b.isLong() {
		solveBlocks(b.used(), &motions[0], spring, single)
		return
	}
	for i := range b.count {
		b.at(i).solve(motions, spring)
	}
}
