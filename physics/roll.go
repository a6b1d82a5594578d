package physics

import "github.com/orrery/orrery/physics/internal/geom"

// featureRolled marks the entry that holds a contact's impulse against rolling.
const featureRolled = 2

// roller is a resting contact's resistance to rolling.
type roller struct {
	contact *contact
	twist   float64 // N m s in this substep
}

// rollingLever returns how far ahead of the contact its push may act, in metres.
func (t *touch) rollingLever() float64 {
	return geom.Greater(t.pieceA.rolling, t.pieceB.rolling) * geom.Greater(t.pieceA.Radius, t.pieceB.Radius)
}

func (r *roller) push(c constraint, motions []motion, twist float64) {
	a, b := c.ends(motions)
	a.spin -= float64(twist * a.invInertia)
	b.spin += float64(twist * b.invInertia)
}

func (r *roller) solve(c constraint, motions []motion) {
	a, b := c.ends(motions)
	limit := float64(r.contact.rolling * c.push())
	twist := max(min(r.twist-(b.spin-a.spin)/(a.invInertia+b.invInertia), limit), -limit)
	r.push(c, motions, twist-r.twist)
	r.twist = twist
}
