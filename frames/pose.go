package frames

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// Local is a point in a frame's own coordinates: metres, y up.
type Local mgl64.Vec2

// Sim is a point in a frame's physics scene: Local less the floating origin.
type Sim mgl64.Vec2

// Placed is a point as a frame's current Base places it.
type Placed mgl64.Vec2

// Pose is a place and a heading in some frame. The place is Position + Fine,
// summed exactly, so a pose far from its frame's origin keeps small steps.
// Leave Fine zero unless Position alone would round them away.
type Pose struct {
	Position Local
	Fine     mgl64.Vec2 // m
	Angle    float64    // rad, counter-clockwise
}

// Point returns the place, rounded to one float64 a coordinate.
func (p Pose) Point() Local { return fmath.Add(p.Position, p.Fine) }

// Moved returns the pose displaced by offset, losing nothing to rounding.
func (p Pose) Moved(offset mgl64.Vec2) Pose {
	// Written out, since a loop over arrays goes through memory, and every reading of a state comes here.
	x, fineX := moved(p.Position[0], p.Fine[0], offset[0])
	y, fineY := moved(p.Position[1], p.Fine[1], offset[1])
	return Pose{Local{x, y}, mgl64.Vec2{fineX, fineY}, p.Angle}
}

func moved(position, fine, offset float64) (float64, float64) {
	sum, lost := fmath.TwoSum(position, offset)
	return fmath.TwoSum(sum, lost+fine)
}

// From returns the displacement from other's place to p's, in their frame's axes.
func (p Pose) From(other Pose) mgl64.Vec2 {
	return mgl64.Vec2{(p.Position[0] - other.Position[0]) + (p.Fine[0] - other.Fine[0]), (p.Position[1] - other.Position[1]) + (p.Fine[1] - other.Fine[1])}
}

// Compose takes a pose given relative to p, and returns it in p's own frame.
func (p Pose) Compose(inner Pose) Pose {
	inner = inner.turned(p.Angle)
	p = p.Moved(mgl64.Vec2(inner.Position)).Moved(inner.Fine)
	p.Angle = inner.Angle
	return p
}

// Relative takes a pose in the same frame as p, and returns it relative to p.
// It undoes Compose.
func (p Pose) Relative(outer Pose) Pose {
	return outer.Moved(fmath.Scale(mgl64.Vec2(p.Position), -1)).Moved(fmath.Scale(p.Fine, -1)).turned(-p.Angle)
}

// turned rotates the whole pose about its frame's origin.
func (p Pose) turned(angle float64) Pose {
	if angle == 0 {
		return p
	}
	sin, cos := fmath.Sincos(angle)
	return Pose{fmath.Turn(p.Position, sin, cos), fmath.Turn(p.Fine, sin, cos), p.Angle + angle}
}

// State is a pose and how fast it changes, in some frame.
type State struct {
	Pose
	Velocity mgl64.Vec2 // m/s
	Spin     float64    // rad/s
}

// After returns the state some seconds later, at a steady velocity and spin.
// As a method value it is a Script.
func (s State) After(seconds float64) State {
	s.Pose = s.Moved(fmath.Scale(s.Velocity, seconds))
	s.Angle += float64(s.Spin * seconds)
	return s
}

// VelocityAt returns the velocity of a point fixed to the thing in this
// state. The point is in the thing's own coordinates, and the result in the
// enclosing frame's.
func (s State) VelocityAt(point Local) mgl64.Vec2 {
	return fmath.AddScaled(s.Velocity, fmath.Perp(fmath.Rotate(point, s.Angle)), s.Spin)
}

// atCentre returns the state of a point fixed to the thing in this state.
func (s State) atCentre(centre mgl64.Vec2) State {
	if centre == (mgl64.Vec2{}) {
		return s
	}
	return s.compose(State{Pose: Pose{Position: Local(centre)}})
}

func (s State) compose(inner State) State {
	return State{
		Pose:     s.Compose(inner.Pose),
		Velocity: fmath.Add(s.VelocityAt(inner.Point()), fmath.Rotate(inner.Velocity, s.Angle)),
		Spin:     s.Spin + inner.Spin,
	}
}

func (s State) relative(outer State) State {
	velocity := fmath.AddScaled(fmath.Sub(outer.Velocity, s.Velocity), fmath.Perp(outer.From(s.Pose)), -s.Spin)
	return State{s.Relative(outer.Pose), fmath.Rotate(velocity, -s.Angle), outer.Spin - s.Spin}
}

// Plain returns the state rounded to what a scene holds.
func (s State) Plain() physics.State {
	return physics.State{Position: mgl64.Vec2(s.Point()), Angle: s.Angle, Velocity: s.Velocity, Spin: s.Spin}
}

func (s State) finite() bool {
	return fmath.Finite(s.Position[0], s.Position[1], s.Fine[0], s.Fine[1], s.Angle, s.Velocity[0], s.Velocity[1], s.Spin)
}
