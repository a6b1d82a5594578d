package prediction

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

// Fade is the part of a correction that the picture has not made yet. It is
// frame-local, so it rides along with the frame. The zero value is no error.
type Fade struct {
	Offset mgl64.Vec2 // m
	Angle  float64    // rad
}

// Add hides a jump between two poses in one frame.
func (f *Fade) Add(before, after frames.Pose) {
	f.Offset = fmath.Add(f.Offset, before.From(after))
	f.Angle = fmath.Wrap(f.Angle + before.Angle - after.Angle)
}

// Cross carries the error into another frame's axes.
func (f *Fade) Cross(from, to *frames.Frame) { f.Offset = frames.ConvertDirection(f.Offset, from, to) }

// Decay shrinks the error by what some time takes off it, the same at any frame rate.
func (f *Fade) Decay(elapsed, halfLife time.Duration) {
	const unseen = 1e-9 // m and rad
	if halfLife <= 0 || fmath.Len(f.Offset) < unseen && math.Abs(f.Angle) < unseen {
		*f = Fade{}
		return
	}
	left := math.Exp2(-elapsed.Seconds() / halfLife.Seconds())
	f.Offset, f.Angle = fmath.Scale(f.Offset, left), f.Angle*left
}

// Apply returns where to draw something whose corrected pose this is.
func (f Fade) Apply(pose frames.Pose) frames.Pose {
	pose = pose.Moved(f.Offset)
	pose.Angle += f.Angle
	return pose
}
