package physics

import (
	"math"

	"github.com/orrery/orrery/physics/internal/geom"
)

// jointRow is one measure of a joint, and how the bodies' motions change it.
type jointRow struct {
	direction      geom.Vec // zero for an angle
	leverA, leverB float64
	position       float64 // m or rad
}

func (r *jointRow) speed(a, b *motion) float64 {
	return b.velocity.Sub(a.velocity).Dot(r.direction) + (float64(b.spin*r.leverB) - float64(a.spin*r.leverA))
}

// yield returns the speed that this row gains from a unit of impulse on another.
func (r *jointRow) yield(other *jointRow, a, b *motion) float64 {
	return float64((a.invMass+b.invMass)*r.direction.Dot(other.direction)) +
		float64(a.invInertia*(r.leverA*other.leverA)) + float64(b.invInertia*(r.leverB*other.leverB))
}

func (r *jointRow) push(a, b *motion, impulse float64) {
	a.kick(r.direction.Scale(-impulse), -float64(impulse*r.leverA))
	b.kick(r.direction.Scale(impulse), float64(impulse*r.leverB))
}

// rows measures the joint, with its bodies moved as far as they have in the
// step. The first two rows are held at zero, and the third is its position.
func (j *joint) rows(a, b *motion) [3]jointRow {
	rotA := j.a.rotAfter(a.turn)
	armA := rotA.Apply(geom.From(j.AnchorA).Sub(j.a.centre))
	armB := j.b.rotAfter(b.turn).Apply(geom.From(j.AnchorB).Sub(j.b.centre))
	span := j.b.position.Sub(j.a.position).Add(b.move.Sub(a.move)).Add(armB.Sub(armA))
	along := func(direction, armA geom.Vec) jointRow {
		return jointRow{direction, armA.Cross(direction), armB.Cross(direction), span.Dot(direction)}
	}
	angle := jointRow{leverA: 1, leverB: 1, position: (j.b.angle - j.a.angle - j.Angle) + (b.turn - a.turn)}
	switch j.Kind {
	case Hinge, Weld:
		// Acting at one point keeps angular momentum even while the anchors are apart.
		armA = armA.Add(span)
		return [3]jointRow{along(geom.Vec{X: 1}, armA), along(geom.Vec{Y: 1}, armA), j.unwound(angle)}
	case Slider:
		axis := rotA.Apply(geom.From(j.Axis).Unit())
		return [3]jointRow{along(axis.Left(), armA.Add(span)), j.unwound(angle), along(axis, armA.Add(span))}
	}
	if span.Len() < smallest {
		return [3]jointRow{2: along(geom.Vec{Y: 1}, armA)}
	}
	return [3]jointRow{2: along(span.Unit(), armA)}
}

// unwound drops whole turns from an angle that is held within less than one,
// since either body's angle may be set a turn away with no change of pose.
func (j *joint) unwound(angle jointRow) jointRow {
	var middle float64
	if j.Kind == Hinge {
		if !j.Limited || j.Max-j.Min >= 2*math.Pi {
			return angle
		}
		middle = float64((j.Min + j.Max) / 2)
	}
	angle.position -= float64(2 * math.Pi * math.RoundToEven((angle.position-middle)/(2*math.Pi)))
	return angle
}

// link is a joint as the solver sees it. Its three rows are solved at once, so
// a motor or a stop holds however far the mass is from the anchor.
type link struct {
	*joint
	owner   *member
	ia, ib  int32      // indices of motions
	impulse jointLoads // in this substep
	rows    [3]jointRow
	yields  [3][3]float64
	breaks  bool
}

// measure brings the rows up to date with the bodies' poses.
func (l *link) measure(motions []motion) {
	a, b := &motions[l.ia], &motions[l.ib]
	l.rows = l.joint.rows(a, b)
	for i := range l.rows {
		for j := range i + 1 {
			yield := l.rows[i].yield(&l.rows[j], a, b)
			l.yields[i][j], l.yields[j][i] = yield, yield
		}
	}
}

func (l *link) push(motions []motion, first, second, third float64) {
	a, b := &motions[l.ia], &motions[l.ib]
	l.rows[0].push(a, b, first)
	l.rows[1].push(a, b, second)
	l.rows[2].push(a, b, third)
}

func (l *link) warmStart(motions []motion) {
	l.push(motions, l.impulse.held[0], l.impulse.held[1], l.impulse.along())
}

// strain ends a substep of h seconds. A joint that it overloads lets go from then on.
func (l *link) strain(h float64) {
	if l.BreakForce+l.BreakTorque == 0 {
		return
	}
	l.jointLoads = l.impulse.times(1 / h)
	if l.overloaded(&l.rows) {
		l.breaks, l.impulse = true, jointLoads{}
	}
}

// hold returns the impulses that change the speeds of the first two rows by so much.
func (l *link) hold(first, second float64) (float64, float64) {
	k := &l.yields
	both := float64(k[0][0] * k[1][1])
	determinant := both - float64(k[0][1]*k[0][1])
	switch {
	case determinant > both*1e-12:
		return (float64(k[1][1]*first) - float64(k[0][1]*second)) / determinant,
			(float64(k[0][0]*second) - float64(k[0][1]*first)) / determinant
	case k[0][0] > 0:
		return first / k[0][0], 0
	}
	return 0, 0
}

// borne returns the speed that the joint's impulses give a row in a substep.
func (l *link) borne(row int) float64 {
	k := &l.yields[row]
	return float64(k[0]*l.impulse.held[0]) + float64(k[1]*l.impulse.held[1]) + float64(k[2]*l.impulse.along())
}

func (l *link) solve(motions []motion, spring *spring) {
	if l.breaks {
		return
	}
	a, b := &motions[l.ia], &motions[l.ib]
	k := &l.yields
	first, second := l.hold(
		-spring.miss(l.rows[0].position, l.rows[0].speed(a, b), l.borne(0)),
		-spring.miss(l.rows[1].position, l.rows[1].speed(a, b), l.borne(1)))
	// The third row is solved as it moves with the first two held.
	perFirst, perSecond := l.hold(k[0][2], k[1][2])
	yield := k[2][2] - float64(k[0][2]*perFirst) - float64(k[1][2]*perSecond)
	var third float64
	if yield > k[2][2]*1e-12 {
		speed := l.rows[2].speed(a, b) + float64(k[0][2]*first) + float64(k[1][2]*second)
		third = l.drive(speed, yield, spring)
	}
	first, second = first-float64(perFirst*third), second-float64(perSecond*third)
	l.impulse.held[0] += first
	l.impulse.held[1] += second
	l.push(motions, first, second, third)
}

// drive solves the spring, the motor and the stops, and returns their change of impulse.
func (l *link) drive(speed, yield float64, spring *spring) (total float64) {
	set := func(load *float64, to float64) {
		change := to - *load
		*load, speed, total = to, speed+float64(yield*change), total+change
	}
	h, position, loads := 1/spring.perSecond, l.rows[2].position, &l.impulse
	if spring.softness > 0 {
		stretch := position
		if l.spans() {
			stretch -= l.Length
		}
		// Only what is too stiff for a substep is taken implicitly, since that costs energy.
		stiffness := float64(l.Stiffness * h)
		drag := float64(l.Damping*h) + max(float64(stiffness*h)-1/yield, 0)
		free := speed - float64(yield*loads.spring)
		set(&loads.spring, -(float64(stiffness*stretch)+float64(drag*free))/(1+float64(drag*yield)))
	}
	pull := float64(l.MotorForce * h)
	push := pull
	if l.Kind == Rope {
		push = 0
	}
	set(&loads.motor, min(max(loads.motor-(speed-l.MotorSpeed)/yield, -pull), push))

	low, high := l.stops()
	if low == high {
		set(&loads.stop, loads.stop-spring.miss(position-low, speed, float64(yield*loads.stop))/yield)
		return total
	}
	// against returns what a stop pushes with, for a gap that opens in the direction of sign.
	against := func(gap, sign float64) float64 {
		miss := float64(sign*speed) + float64(gap*spring.perSecond)
		if gap <= 0 {
			miss = spring.miss(gap, float64(sign*speed), float64(sign*yield*loads.stop))
		}
		return max(float64(sign*loads.stop)-miss/yield, 0)
	}
	set(&loads.stop, against(position-low, 1)-against(high-position, -1))
	return total
}
