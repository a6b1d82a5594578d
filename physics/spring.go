package physics

// spring says how a pass treats overlap. With only perSecond set, it keeps
// overlap from growing and undoes none.
type spring struct {
	perSecond float64 // substeps
	pushRate  float64 // m/s for each metre of overlap
	maxSpeed  float64 // m/s at which overlap is undone
	softness  float64 // its yield beside that of the bodies; zero is rigid
}

// stiffness is, for each level, the square of the springs' frequency in radians a substep. Two passes hold
// like a spring of 2, and a heap sways for ever from there up, so only shorter substeps make a spring stiffer.
// What falls short of 2 damps, and the heavy loads of the higher levels need more of that.
var stiffness = [levels]float64{1.5625, 1.5625, 1, 0.7, 0.5, 0.5, 0.5, 0.5}

// newSpring returns an implicit damped spring for a step of dt seconds.
func newSpring(dt float64, level int) spring {
	const undone = 4.0 / 9 // of an overlap in a step
	substeps := float64(int(leastSubsteps) << level)
	s := spring{perSecond: substeps / dt, pushRate: undone / dt, maxSpeed: 3, softness: undone / substeps / stiffness[level]}
	if level > 1 {
		// A heavy load keeps much of the speed at which it is pushed out.
		s.maxSpeed = 0.75
	}
	return s
}
