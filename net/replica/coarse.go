package replica

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

// Coarse positions are multiples of 2^-13 m, or 0.12 mm: under 0.01 px at 64 px/m.
const (
	positionBits = 13
	velocityBits = 8
	spinBits     = 12
)

// CoarseWords is how many words a Coarse takes.
const CoarseWords = 10

// ErrBadRecord is a record that has the wrong length, or a number that is not finite.
var ErrBadRecord = errors.New("the record is malformed")

// Coarse is the state of an entity that a client only draws.
type Coarse struct {
	Frame ID
	frames.State
	// Reach is the entity's radius in metres. Its angle travels finely enough
	// that its rim is as good as its position. It comes back as a power of two.
	Reach     float64
	Extra     [2]uint64 // the game's own, unchanged
	Teleports uint8     // counts the moves that must not be drawn as motion
}

// AppendWords appends the state, rounded, as a record's words.
func (c Coarse) AppendWords(dst []uint64) []uint64 {
	_, size := math.Frexp(max(c.Reach, 1))
	size = min(size, 37)
	point := c.Point()
	return append(dst, uint64(c.Frame), uint64(size)<<8|uint64(c.Teleports),
		quantise(point[0], positionBits), quantise(point[1], positionBits), quantise(fmath.Wrap(c.Angle), positionBits+size),
		quantise(c.Velocity[0], velocityBits), quantise(c.Velocity[1], velocityBits), quantise(c.Spin, spinBits),
		c.Extra[0], c.Extra[1])
}

// ReadCoarse undoes AppendWords.
func ReadCoarse(words []uint64) (Coarse, error) {
	if len(words) != CoarseWords || words[0] > math.MaxUint32 || words[1]>>8 > 37 {
		return Coarse{}, ErrBadRecord
	}
	size := int(words[1] >> 8)
	c := Coarse{Frame: ID(words[0]), Reach: math.Ldexp(0.5, size), Extra: [2]uint64(words[8:]), Teleports: uint8(words[1])}
	c.Position = frames.Local{restore(words[2], positionBits), restore(words[3], positionBits)}
	c.Velocity = mgl64.Vec2{restore(words[5], velocityBits), restore(words[6], velocityBits)}
	c.Angle, c.Spin = restore(words[4], positionBits+size), restore(words[7], spinBits)
	if !sane(c.Position[0], c.Position[1], c.Velocity[0], c.Velocity[1], c.Angle, c.Spin) {
		return Coarse{}, ErrBadRecord
	}
	return c, nil
}

// Rounded returns a pose as fine as a coarse record's, and no finer.
func Rounded(pose frames.Pose) frames.Pose {
	round := func(value float64) float64 { return restore(quantise(value, positionBits), positionBits) + 0 }
	place := frames.Local{round(pose.Position[0]), round(pose.Position[1])}
	rest := pose.From(frames.Pose{Position: place})
	return frames.Pose{Position: place, Fine: mgl64.Vec2{round(rest[0]), round(rest[1])}, Angle: round(fmath.Wrap(pose.Angle))}
}

// Creeps reports whether two records' words differ only as those of a body that is all but at rest:
// by up to three steps of its place and its rim, which is 0.4 mm, at a speed of up to two, which is 8 mm/s.
func Creeps(before, now []uint64) bool {
	if len(before) != CoarseWords || len(now) != CoarseWords {
		return false
	}
	within := func(difference, steps uint64) bool { return difference+steps <= 2*steps }
	slow := func(words []uint64) bool {
		return within(words[5], 2) && within(words[6], 2) && within(words[7], 64>>(words[1]>>8))
	}
	return [2]uint64(before) == [2]uint64(now) && [2]uint64(before[8:]) == [2]uint64(now[8:]) &&
		within(now[2]-before[2], 3) && within(now[3]-before[3], 3) && within(now[4]-before[4], 3) &&
		slow(before) && slow(now)
}

// sane refuses NaN, and numbers so large that arithmetic on them could overflow.
func sane(values ...float64) bool {
	for _, v := range values {
		if !(math.Abs(v) < 1e30) {
			return false
		}
	}
	return true
}

// quantise counts steps of 2^-fraction. From 2^52 steps on, where float64 is
// coarser than that, it counts float64 values instead, so any size fits.
func quantise(value float64, fraction int) uint64 {
	steps := float64(math.Abs(value) * float64(uint64(1)<<fraction))
	count := math.Float64bits(steps) - math.Float64bits(1<<52) + 1<<52
	if steps < 1<<52 {
		count = uint64(math.RoundToEven(steps))
	}
	if value < 0 {
		return -count
	}
	return count
}

func restore(word uint64, fraction int) float64 {
	if int64(word) < 0 && word != -word {
		return -restore(-word, fraction)
	}
	steps := float64(word)
	if word >= 1<<52 {
		steps = math.Float64frombits(word - 1<<52 + math.Float64bits(1<<52))
	}
	return math.Ldexp(steps, -fraction)
}
