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

// yield returns the speed that the row gains from a unit of impulse, if nothing else holds its bodies.
func (r *jointRow) yield(a, b *motion) float64 {
	return float64((a.invMass+b.invMass)*r.direction.Dot(r.direction)) +
		float64(a.invInertia*(r.leverA*r.leverA)) + float64(b.invInertia*(r.leverB*r.leverB))
}

// rows measures the joint, with its bodies moved as far as they have in the
// step. The first two rows are held at zero, and the third is its position.
// Sway is how its load can swing or slide, besides turning the bodies.
func (j *joint) rows(a, b *motion) (rows [3]jointRow, sway jointRow) {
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
		return [3]jointRow{along(geom.Vec{X: 1}, armA), along(geom.Vec{Y: 1}, armA), j.unwound(angle)}, sway
	case Slider:
		axis := rotA.Apply(geom.From(j.Axis).Unit())
		slide := along(axis, armA.Add(span))
		return [3]jointRow{along(axis.Left(), armA.Add(span)), j.unwound(angle), slide}, slide
	}
	line := geom.Vec{Y: 1}
	if span.Len() >= smallest {
		line = span.Unit()
	}
	return [3]jointRow{2: along(line, armA)}, along(line.Left(), armA)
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
