package physics

// Between these depths, in metres, a spring hardens. That holds up the few
// contacts that bear an arch's weight, while the rest stay soft enough to settle.
const hardFrom, hardTo = 0.003, 0.01

// spring says how a pass treats overlap. With only perSecond set, it keeps
// overlap from growing and undoes none.
type spring struct {
	perSecond float64 // substeps
	pushRate  float64 // m/s for each metre of overlap
	maxSpeed  float64 // m/s at which overlap is undone
	hardening float64 // the stiffness that it gains, in multiples of its own
	softness  float64 // its yield beside that of the bodies; zero is rigid
}

// newSpring returns an implicit damped spring for substeps of h seconds.
func newSpring(h float64) spring {
	const (
		// omega is in radians a substep. With two passes, a tall heap sways for ever from √2 up.
		omega   = 1.25
		damping = 5
	)
	return spring{
		perSecond: 1 / h, pushRate: omega / (2*damping + omega) / h, maxSpeed: 3,
		hardening: 5, softness: 1 / (omega * (2*damping + omega)),
	}
}

// miss returns the speed by which a joint's row misses its goal, given its
// error and the speed that its load cancels in a substep.
func (s *spring) miss(offset, speed, borne float64) float64 {
	goal := max(min(float64(offset*s.pushRate)+float64(borne*s.softness), s.maxSpeed), -s.maxSpeed)
	return (speed + goal) / (1 + s.softness)
}
