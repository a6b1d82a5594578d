package physics

// featureRolled marks the entry that holds a contact's impulse against rolling.
const featureRolled = 2

// roller is a resting contact's resistance to rolling.
type roller struct {
	record int32
	lever  float64 // m: the greatest torque for each N of push
	twist  float64 // N m s in this substep
}

// rollingLever returns how far ahead of the contact its push may act, in metres.
func (t *touch) rollingLever() float64 {
	return max(t.pieceA.rolling, t.pieceB.rolling) * max(t.pieceA.Radius, t.pieceB.Radius)
}

func (r *roller) push(c *constraint, motions []motion, twist float64) {
	a, b := &motions[c.a], &motions[c.b]
	a.spin -= float64(twist * a.invInertia)
	b.spin += float64(twist * b.invInertia)
}

func (r *roller) solve(c *constraint, motions []motion) {
	a, b := &motions[c.a], &motions[c.b]
	limit := float64(r.lever * (c.points[0].push + c.points[1].push))
	twist := max(min(r.twist-(b.spin-a.spin)/(a.invInertia+b.invInertia), limit), -limit)
	r.push(c, motions, twist-r.twist)
	r.twist = twist
}
