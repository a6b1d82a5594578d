package frames

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

// Shared returns the innermost frame that holds both a and b. Conversions go
// through it, so what lies outside it adds no error.
func Shared(a, b *Frame) *Frame {
	if a.world != b.world {
		panic("frames: " + a.name + " and " + b.name + " are in different worlds")
	}
	for a != b {
		if a.depth > b.depth {
			a = a.parent
		} else {
			b = b.parent
		}
	}
	return a
}

// Convert returns a state in one frame as seen from another: its point, angle,
// velocity and spin. The velocity gains that of each frame left, with its
// ω × r, and loses that of each frame entered.
func Convert(state State, from, to *Frame) State {
	switch {
	case from == to:
		return state
	case from.world != to.world:
		Shared(from, to)
	case from.depth > to.depth:
		return Convert(from.state.compose(state), from.parent, to)
	}
	return to.state.relative(Convert(state, from, to.parent))
}

// convertBefore is Convert with the frames as they were when the last step began.
func convertBefore(state State, from, to *Frame) State {
	switch {
	case from == to:
		return state
	case from.depth > to.depth:
		return convertBefore(from.before.compose(state), from.parent, to)
	}
	return to.before.relative(convertBefore(state, from, to.parent))
}

// ConvertPoint returns a point of one frame in another's coordinates.
func ConvertPoint(point Local, from, to *Frame) Local {
	return Convert(State{Pose: Pose{Position: point}}, from, to).Point()
}

// ConvertSim returns a point of one frame's scene in another's scene.
func ConvertSim(point Sim, from, to *Frame) Sim {
	return to.toSim(Convert(State{Pose: from.fromSim(point)}, from, to).Pose)
}

// ConvertAngle returns a heading in one frame as another sees it.
func ConvertAngle(angle float64, from, to *Frame) float64 {
	shared := Shared(from, to)
	for ; from != shared; from = from.parent {
		angle += from.state.Angle
	}
	for ; to != shared; to = to.parent {
		angle -= to.state.Angle
	}
	return angle
}

// ConvertDirection returns a vector of one frame in another's axes.
func ConvertDirection(direction mgl64.Vec2, from, to *Frame) mgl64.Vec2 {
	return fmath.Rotate(direction, ConvertAngle(0, from, to))
}

// ConvertShown returns a pose in one frame as seen from another, with the
// frames where they are shown and not where they are simulated.
func ConvertShown(pose Pose, from, to *Frame) Pose {
	switch {
	case from == to:
		return pose
	case from.world != to.world:
		Shared(from, to)
	case from.depth > to.depth:
		return ConvertShown(from.Shown().Compose(pose), from.parent, to)
	}
	return to.Shown().Relative(ConvertShown(pose, from, to.parent))
}
