package physics

import "github.com/orrery/orrery/physics/internal/geom"

// maxPushSpeed, in m/s, is the fastest that an overlap is undone.
const maxPushSpeed = 3.0

// constraint keeps two bodies from closing at one or two points.
type constraint struct {
	a, b     int32 // indices of motions
	count    int32
	normal   geom.Vec
	friction float64
	points   [2]constraintPoint
}

type constraintPoint struct {
	gap                float64 // m, as the step began
	leverA, leverB     float64 // m, of a push about each body's origin
	slideA, slideB     float64 // the same for a drag
	pushMass, dragMass float64 // kg
	push, drag         float64 // N s in this substep: along the normal, and to its left
}

func (c *constraint) set(t *touch) {
	a, b := t.a, t.b
	c.a, c.b, c.count = a.listed, b.listed, int32(t.count)
	c.normal, c.friction = t.normal, t.pieceA.friction*t.pieceB.friction
	mass := func(leverA, leverB float64) float64 {
		return 1 / (a.invMass + b.invMass + float64(a.invInertia*leverA*leverA) + float64(b.invInertia*leverB*leverB))
	}
	for i := range t.count {
		from, p := &t.points[i], &c.points[i]
		p.gap, p.push, p.drag = from.gap, 0, 0
		p.leverA, p.leverB = from.armA.Cross(t.normal), from.armB.Cross(t.normal)
		p.slideA, p.slideB = from.armA.Dot(t.normal), from.armB.Dot(t.normal)
		p.pushMass, p.dragMass = mass(p.leverA, p.leverB), mass(p.slideA, p.slideB)
	}
}

// warmStart applies the last substep's impulses again.
func warmStart(batch []constraint, motions []motion) {
	for i := range batch {
		c := &batch[i]
		a, b := &motions[c.a], &motions[c.b]
		var push, drag, twistA, twistB float64
		for j := range c.points[:c.count] {
			p := &c.points[j]
			push, drag = push+p.push, drag+p.drag
			twistA += float64(p.push*p.leverA) + float64(p.drag*p.slideA)
			twistB += float64(p.push*p.leverB) + float64(p.drag*p.slideB)
		}
		impulse := c.normal.Scale(push).AddScaled(c.normal.Left(), drag)
		a.velocity, a.spin = a.velocity.AddScaled(impulse, -a.invMass), a.spin-float64(twistA*a.invInertia)
		b.velocity, b.spin = b.velocity.AddScaled(impulse, b.invMass), b.spin+float64(twistB*b.invInertia)
	}
}

// solve corrects the impulses once. It works on the relative velocity along
// the normal and across it, and hands the sum to the bodies at the end.
func (c *constraint) solve(motions []motion, spring *spring) {
	a, b := &motions[c.a], &motions[c.b]
	relative := b.velocity.Sub(a.velocity)
	parting, sliding := relative.Dot(c.normal), c.normal.Cross(relative)
	parted := b.move.Sub(a.move).Dot(c.normal)
	spinA, spinB, invMass := a.spin, b.spin, a.invMass+b.invMass
	var pushed, dragged float64
	points := c.points[:c.count]
	for i := range points {
		p := &points[i]
		gap := p.gap + parted + (float64(b.turn*p.leverB) - float64(a.turn*p.leverA))
		speed := parting + (float64(spinB*p.leverB) - float64(spinA*p.leverA))
		var push float64
		if gap > 0 {
			push = p.push - float64(p.pushMass*(speed+float64(gap*spring.perSecond)))
		} else {
			speed += geom.Greater(float64(gap*spring.pushRate), -maxPushSpeed)
			push = p.push - float64(spring.impulseScale*p.push) - float64(p.pushMass*spring.massScale*speed)
		}
		push = geom.Greater(push, 0)
		change := push - p.push
		p.push, pushed = push, pushed+change
		parting += float64(change * invMass)
		spinA -= float64(change * (p.leverA * a.invInertia))
		spinB += float64(change * (p.leverB * b.invInertia))
	}
	for i := range points {
		p := &points[i]
		speed := sliding + (float64(spinB*p.slideB) - float64(spinA*p.slideA))
		limit := float64(c.friction * p.push)
		drag := geom.Greater(geom.Lesser(p.drag-float64(p.dragMass*speed), limit), -limit)
		change := drag - p.drag
		p.drag, dragged = drag, dragged+change
		sliding += float64(change * invMass)
		spinA -= float64(change * (p.slideA * a.invInertia))
		spinB += float64(change * (p.slideB * b.invInertia))
	}
	impulse := c.normal.Scale(pushed).AddScaled(c.normal.Left(), dragged)
	a.velocity, a.spin = a.velocity.AddScaled(impulse, -a.invMass), spinA
	b.velocity, b.spin = b.velocity.AddScaled(impulse, b.invMass), spinB
}

// part pushes at one point until the bodies part there at a speed, in m/s.
func (c *constraint) part(p *constraintPoint, motions []motion, target float64) {
	a, b := &motions[c.a], &motions[c.b]
	speed := b.velocity.Sub(a.velocity).Dot(c.normal) + float64(b.spin*p.leverB) - float64(a.spin*p.leverA)
	change := geom.Greater(float64(p.pushMass*(target-speed)), -p.push)
	p.push += change
	impulse := c.normal.Scale(change)
	a.velocity, a.spin = a.velocity.AddScaled(impulse, -a.invMass), a.spin-float64(change*p.leverA*a.invInertia)
	b.velocity, b.spin = b.velocity.AddScaled(impulse, b.invMass), b.spin+float64(change*p.leverB*b.invInertia)
}
