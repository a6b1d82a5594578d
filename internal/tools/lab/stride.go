package lab

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
)

// cause is a reason for a drawn step to differ from an even one.
type cause uint8

const (
	rounding cause = iota
	originSnap
	correction
	handover
	extrapolation
	steering // of the client's clocks, towards the server's
	pacing   // of drawn frames
	ownPath  // none of the others: the rules or the snapshots have it so
	causes
)

func (c cause) String() string {
	return [causes]string{
		"Rounding", "An origin's snap", "A correction", "A handover", "Extrapolation", "Clock steering", "Uneven drawn frames", "Its own path",
	}[c]
}

// move is a change of pose, in metres along x and y and in radians.
type move = mgl64.Vec3

func moveBetween(from, to frames.Pose) move {
	return to.From(from).Vec3(fmath.Wrap(to.Angle - from.Angle))
}

func velocityOf(s frames.State) move { return s.Velocity.Vec3(s.Spin) }

// beat is how time passed in one drawn frame, in seconds.
type beat struct {
	elapsed, usual float64
	render, remote float64 // by the clocks of what is predicted, and of what is not
	tick           float64
	halfLife       time.Duration // of fades
	replayed       bool          // the client went back to the server's state
}

// stride is one entity's step in its frame, from one drawn frame to the next.
type stride struct {
	even   move // what its velocity would make of a usual drawn frame
	uneven [causes]move
}

// measureStride takes the step from the drawn poses themselves, so a jump that no fade hid is in it too.
func measureStride(before, now world.Drawn, b beat) (s stride) {
	either := func(source world.PoseSource) bool { return before.Source == source || now.Source == source }
	ahead := now.Source == world.FromPrediction || now.Source == world.FromScript
	handed := either(world.FromHandover) || (before.Source == world.FromPrediction) != (now.Source == world.FromPrediction)
	seconds, sampled := b.remote, world.SnapshotInterval*b.tick
	if handed {
		seconds = b.elapsed
	} else if ahead {
		seconds, sampled = b.render, b.tick
	}
	velocity := velocityOf(now.State)
	s.even = velocity.Mul(b.usual)
	s.uneven[steering] = velocity.Mul(seconds - b.elapsed)
	s.uneven[pacing] = velocity.Mul(b.elapsed - b.usual)

	expected, gained := before.State.After(seconds).Pose, velocity.Sub(velocityOf(before.State))
	if before.In != now.In {
		expected = frames.ConvertShown(expected, before.In, now.In)
		gained = move{}
		handed = true
	}
	rest := moveBetween(expected, now.State.Pose)
	if b.halfLife > 0 && now.Cause != world.NoJump {
		faded := now.Fade.Offset.Vec3(now.Fade.Angle).Mul(1 - math.Exp2(min(b.elapsed/b.halfLife.Seconds(), 30)))
		s.uneven[fadeCause(now.Cause)], rest = faded, rest.Sub(faded)
	}

	// When in the step its velocity changed is not known, so a bounce or a push is no unevenness.
	why, leeway := ownPath, max(seconds, sampled)
	switch {
	case handed:
		why = handover
	case either(world.FromExtrapolation):
		why, leeway = extrapolation, seconds
	case ahead && b.replayed:
		why = correction
	}
	s.uneven[why] = s.uneven[why].Add(beyond(rest, gained.Mul(leeway)))
	return s
}

func fadeCause(c world.Cause) cause {
	switch c {
	case world.Correction:
		return correction
	case world.Extrapolation:
		return extrapolation
	}
	return handover
}

// beyond returns what is left of a move once it has been shortened by as much as another.
func beyond(m, leeway move) move {
	share := func(size, less float64) float64 {
		if size <= less {
			return 0
		}
		return 1 - less/size
	}
	return m.Vec2().Mul(share(m.Vec2().Len(), leeway.Vec2().Len())).Vec3(m[2] * share(math.Abs(m[2]), math.Abs(leeway[2])))
}
