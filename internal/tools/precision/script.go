package precision

import (
	"math"
	"math/big"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

const framesPerSecond = 60

// script is motion in an enclosing frame, at t = drawn frame / 60.
type script struct {
	Motion
	orbit float64 // rad/s
}

// travel returns rate × t as the sum of two float64 values.
func travel(rate float64, drawn int) (most, rest float64) {
	seconds := float64(drawn) / framesPerSecond
	lost := math.FMA(-seconds, framesPerSecond, float64(drawn)) / framesPerSecond
	most = float64(rate * seconds)
	return most, math.FMA(rate, seconds, -most) + rate*lost
}

// turned returns angle + spin × t within half a turn of zero, where float64 is finest.
func turned(angle, spin float64, drawn int) float64 {
	const turnHigh = 0x1.921fb54442d18p2
	most, rest := travel(spin, drawn)
	most, lost := fmath.TwoSum(angle, most)
	turns := math.Round(most / turnHigh)
	return math.FMA(-turns, turnHigh, most) + (lost + rest - turns*(2*math.Pi-turnHigh))
}

// pose is what the renderer is given.
func (s script) pose(drawn int) frames.Pose {
	x, restX := travel(s.Velocity[0], drawn)
	y, restY := travel(s.Velocity[1], drawn)
	start := frames.Local(fmath.Rotate(s.Position, turned(0, s.orbit, drawn)))
	pose := frames.Pose{Position: start, Angle: turned(s.Angle, s.Spin, drawn)}
	return pose.Moved([2]float64{x, y}).Moved([2]float64{restX, restY})
}

// exact is what the result is compared with.
func (s script) exact(drawn int) Exact {
	seconds := zero().Quo(number(float64(drawn)), number(framesPerSecond))
	after := func(rate float64) *big.Float { return mul(number(rate), seconds) }
	e := newExact(number(s.Position[0]), number(s.Position[1]), sum(number(s.Angle), after(s.Spin)))
	if s.orbit != 0 {
		round := newExact(zero(), zero(), after(s.orbit)).Compose(e)
		e.x, e.y = round.x, round.y
	}
	e.x, e.y = sum(e.x, after(s.Velocity[0])), sum(e.y, after(s.Velocity[1]))
	return e
}
