package physics

import "github.com/orrery/orrery/physics/internal/geom"

// constraint keeps two bodies from closing at one or two points.
type constraint struct {
	a, b           int32 // indices of motions
	count          int32
	normal         geom.Vec
	points         [2]constraintPoint // the second is zero if unused
	coupling       float64            // m/s at one point for each N s at the other
	friction       float64
	belt           float64 // m/s at which the surfaces run past each other
	slideA, slideB float64 // m: the lever of a drag about each body's origin
	dragMass       float64 // kg
	drag           float64 // N s in this substep, to the normal's left
}

type constraintPoint struct {
	gap            float64 // m, as the step began
	leverA, leverB float64 // m, of a push about each body's origin
	pushYield      float64 // m/s for each N s
	push           float64 // N s in this substep, along the normal
}

func (c *constraint) set(t *touch) {
	a, b := t.a, t.b
	c.a, c.b, c.count = a.listed, b.listed, int32(t.count)
	c.normal, c.friction, c.drag = t.normal, t.pieceA.friction*t.pieceB.friction, 0
	c.belt = t.pieceA.belt + t.pieceB.belt
	yield := func(leversA, leversB float64) float64 {
		return a.invMass + b.invMass + float64(a.invInertia*leversA) + float64(b.invInertia*leversB)
	}
	c.points[1] = constraintPoint{}
	nearest := &t.points[0]
	for i := range t.count {
		from := &t.points[i]
		leverA, leverB := from.armA.Cross(t.normal), from.armB.Cross(t.normal)
		c.points[i] = constraintPoint{gap: from.gap, leverA: leverA, leverB: leverB, pushYield: yield(leverA*leverA, leverB*leverB)}
		if from.gap-float64(from.closing*t.fraction) < nearest.gap-float64(nearest.closing*t.fraction) {
			nearest = from
		}
	}
	p, q := &c.points[0], &c.points[1]
	c.coupling = yield(p.leverA*q.leverA, p.leverB*q.leverB)
	c.slideA, c.slideB = nearest.armA.Dot(t.normal), nearest.armB.Dot(t.normal)
	c.dragMass = 1 / yield(c.slideA*c.slideA, c.slideB*c.slideB)
}

// warmStart applies the last substep's impulses again.
func warmStart(batch []constraint, motions []motion) {
	for i := range batch {
		c := &batch[i]
		a, b, p, q := &motions[c.a], &motions[c.b], &c.points[0], &c.points[1]
		twistA := float64(p.push*p.leverA) + float64(q.push*q.leverA) + float64(c.drag*c.slideA)
		twistB := float64(p.push*p.leverB) + float64(q.push*q.leverB) + float64(c.drag*c.slideB)
		impulse := c.normal.Scale(p.push+q.push).AddScaled(c.normal.Left(), c.drag)
		a.velocity, a.spin = a.velocity.AddScaled(impulse, -a.invMass), a.spin-float64(twistA*a.invInertia)
		b.velocity, b.spin = b.velocity.AddScaled(impulse, b.invMass), b.spin+float64(twistB*b.invInertia)
	}
}

// aim returns the speed by which a point misses its goal, and how much that
// speed changes for each N s of push.
func (p *constraintPoint) aim(gap, speed float64, spring *spring) (miss, yield float64) {
	if gap > 0 {
		return speed + float64(gap*spring.perSecond), p.pushYield
	}
	if gap < -hardFrom {
		gap += float64(spring.hardening * (geom.Greater(gap, -hardTo) + hardFrom))
	}
	give := float64(p.pushYield * spring.softness)
	return speed + geom.Greater(float64(gap*spring.pushRate), -spring.maxSpeed) + float64(give*p.push), p.pushYield + give
}

// solve corrects the impulses once. It works on the relative velocity along
// the normal and across it, and hands the sum to the bodies at the end.
func (c *constraint) solve(motions []motion, spring *spring) {
	a, b := &motions[c.a], &motions[c.b]
	relative := b.velocity.Sub(a.velocity)
	parting, parted := relative.Dot(c.normal), b.move.Sub(a.move).Dot(c.normal)
	spinA, spinB := a.spin, b.spin
	p, q := &c.points[0], &c.points[1]
	missP, yieldP := p.aim(p.gap+parted+(float64(b.turn*p.leverB)-float64(a.turn*p.leverA)),
		parting+(float64(spinB*p.leverB)-float64(spinA*p.leverA)), spring)
	var changeP, changeQ float64
	if c.count == 1 {
		changeP = max(-missP/yieldP, -p.push)
	} else {
		missQ, yieldQ := q.aim(q.gap+parted+(float64(b.turn*q.leverB)-float64(a.turn*q.leverA)),
			parting+(float64(spinB*q.leverB)-float64(spinA*q.leverA)), spring)
		// Both points at once, since one after the other rocks a stack. That fails if one would pull, or if they are as good as one.
		both := float64(yieldP * yieldQ)
		determinant := both - float64(c.coupling*c.coupling)
		changeP = (float64(c.coupling*missQ) - float64(yieldQ*missP)) / determinant
		if !(determinant > both*1e-6) {
			changeP = -missP / yieldP
		}
		changeP = max(changeP, -p.push)
		changeQ = -(missQ + float64(c.coupling*changeP)) / yieldQ
		if changeQ < -q.push {
			changeQ = -q.push
			changeP = geom.Greater(-(missP+float64(c.coupling*changeQ))/yieldP, -p.push)
		}
		q.push += changeQ
	}
	p.push += changeP
	spinA -= float64((float64(changeP*p.leverA) + float64(changeQ*q.leverA)) * a.invInertia)
	spinB += float64((float64(changeP*p.leverB) + float64(changeQ*q.leverB)) * b.invInertia)
	impulse := c.normal.Scale(changeP + changeQ)
	// Friction would hold on to the sideways speed that springs lend, and heaps would creep.
	if spring.softness == 0 {
		// Both points lie on one line across the normal, so one drag serves them.
		sliding := c.belt + c.normal.Cross(relative) + (float64(spinB*c.slideB) - float64(spinA*c.slideA))
		limit := float64(c.friction * (p.push + q.push))
		drag := max(min(c.drag-float64(c.dragMass*sliding), limit), -limit)
		change := drag - c.drag
		c.drag, impulse = drag, impulse.AddScaled(c.normal.Left(), change)
		spinA -= float64(change * (c.slideA * a.invInertia))
		spinB += float64(change * (c.slideB * b.invInertia))
	}
	a.velocity, a.spin = a.velocity.AddScaled(impulse, -a.invMass), spinA
	b.velocity, b.spin = b.velocity.AddScaled(impulse, b.invMass), spinB
}
