package physics

import (
	"math"

	"github.com/orrery/orrery/physics/internal/geom"
)

// plain is all that contacts need of a dynamic body that is one box or one disc about its centre, with an
// ordinary surface. Heaps are made of those, so they have a short cut. It is zero for any other body.
type plain struct {
	half              geom.Vec // of a box
	radius            float64  // of a disc
	friction          float64
	category, ignores Category
}

func newPlain(pieces []piece) plain {
	if len(pieces) != 1 {
		return plain{}
	}
	p := &pieces[0]
	if p.half.X == 0 && len(p.Corners) > 1 || p.centre != (geom.Vec{}) || p.sensor || p.rolling != 0 || p.belt != 0 || p.oneWay != (geom.Vec{}) {
		return plain{}
	}
	return plain{p.half, p.Radius, p.friction, p.category, p.ignores}
}

func (b *body) isPlain() bool { return b.plain.category != 0 && b.kind == Dynamic }

// collidePlain adds the contact, if any, between two plain bodies that rest on each other or stay apart.
// It reports false, and does nothing, if they may strike.
func (w *worker) collidePlain(owner, other *body) bool {
	a, b := owner, other
	if a.plain.radius > 0 {
		a, b = b, a
	}
	if a.plain.category&b.plain.ignores != 0 || b.plain.category&a.plain.ignores != 0 || len(owner.joints) > 0 && owner.passes(other) {
		return true
	}
	offset, move := a.rot.Undo(b.position.Sub(a.position)), a.rot.Undo(b.move.Sub(a.move))
	var m geom.Manifold
	var gap, swing float64
	if b.plain.radius > 0 {
		gap = m.ToDisc(a.plain.half, a.plain.radius, offset, b.plain.radius)
	} else {
		gap = m.BetweenBoxes(geom.Vec{}, a.plain.half, b.plain.half, &geom.Pose{At: offset, Rot: b.rot.Less(a.rot)}, touchDistance)
		swing = float64(math.Abs(b.turn) * b.reach)
	}
	if a.plain.radius == 0 {
		swing += float64(math.Abs(a.turn) * a.reach)
	}
	approach, travel := -move.Dot(m.Normal), taxicab(move)+swing
	if gap > touchDistance || m.Count == 0 {
		return travel <= touchDistance || gap-sweepTolerance > geom.Greater(approach+swing, 0)
	}
	if travel > 2*deepest || travel > touchDistance && m.Side == geom.Corners {
		return false
	}

	c := w.nextContact()
	c.count, c.points[1] = 0, contactPoint{gap: absent}
	across, fast := offset.Cross(m.Normal), impactSpeed*w.dt
	nearest := &m.Points[0]
	least := math.Inf(1)
	most := math.Inf(-1)
	for i := range m.Points[:m.Count] {
		p := &m.Points[i]
		leverA := p.At.Cross(m.Normal)
		leverB := leverA - across
		closing := float64(a.turn*leverA) - float64(b.turn*leverB) + approach
		if p.Gap > touchDistance && p.Gap-closing > touchDistance {
			continue
		}
		if math.Abs(closing) > fast {
			return false
		}
		to := &c.points[c.count&1]
		to.gap = p.Gap
		to.leverA = leverA
		to.leverB = leverB
		to.push = 0
		c.features[c.count&1] = uint8(i)
		c.count, most = c.count+1, geom.Greater(most, closing)
		if p.Gap < least {
			nearest, least = p, p.Gap
		}
	}
	if least > touchDistance {
		return travel <= touchDistance && c.count == 0
	}
	c.a, c.b, c.normal, c.name = a.listed, b.listed, a.rot.Apply(m.Normal), pieceName{other: other.key}
	c.slideA = nearest.At.Dot(m.Normal)
	c.slideB = c.slideA - offset.Dot(m.Normal)
	c.friction = a.plain.friction * b.plain.friction
	c.belt = 0
	c.drag = 0
	c.touching = true
	c.skids = false
	c.joins = true
	c.strike = 0
	c.rolling = 0
	c.recall(w.takeEarlier(c.name))
	w.keepContact(c, substepsToStop(a.invMass, b.invMass, most), false)
	return true
}
