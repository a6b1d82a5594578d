package anchor

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

// Placement is where one frame stands in the drawn world: metres from the
// anchor, along the anchor's axes.
type Placement struct {
	rig    *Rig
	look   uint64
	parent *Placement

	eye      frames.Pose
	sin, cos float64 // of the frame's angle in the drawn world
	origin   frames.Pose
	snaps    int
	crude
}

func (p *Placement) set(f *frames.Frame, parent *Placement, eye frames.Pose) {
	if p.rig.readsBases {
		base := f.Base()
		eye = frames.Pose{Position: base.Pivot, Angle: -base.Angle}.Moved(fmath.Rotate(mgl64.Vec2{-base.At[0], -base.At[1]}, -base.Angle))
	}
	p.look = p.rig.looks
	p.parent = parent
	p.eye = eye
	p.crude = crude{}
	p.sin, p.cos = fmath.Sincos(-eye.Angle)
	if !p.rig.scaled.Mode.UsesOrigins() {
		p.step = linkOf(f.Shown())
	}
	if origin := nextOrigin(p.origin, eye, f.Bounds(), p.rig.scaled); origin != p.origin {
		p.origin = origin
		p.snaps++
		p.rig.snaps++
	}
}

// nextOrigin keeps a render origin until the anchor is the threshold away from it.
func nextOrigin(origin, eye frames.Pose, bounds frames.Bounds, s Settings) frames.Pose {
	if !s.Mode.UsesOrigins() || math.IsInf(s.Threshold, 1) {
		return frames.Pose{}
	}
	if within := bounds.Clamp(eye.Point()); within != eye.Point() {
		eye = frames.Pose{Position: within}
	}
	switch {
	case !(fmath.Len(eye.From(origin)) > s.Threshold): // a NaN moves nothing
		return origin
	case fmath.Len(eye.Point()) <= s.Threshold:
		return frames.Pose{}
	}
	// In two parts, because far out one float64 is coarser than the grid.
	coarse := frames.Pose{Position: snap(eye.Position, s.Step)}
	return coarse.Moved(snap(eye.From(coarse), s.Step))
}

func snap[V fmath.Pair](v V, step float64) V {
	return V{math.Round(v[0]/step) * step, math.Round(v[1]/step) * step}
}

// Eye returns the anchor's pose in this frame.
func (p *Placement) Eye() frames.Pose { return p.eye }

// Origin returns the frame's render origin, and whether it has one. Without
// one, the frame is drawn about its own origin.
func (p *Placement) Origin() (origin frames.Pose, has bool) {
	return p.origin, p.origin != frames.Pose{}
}

// Snaps returns how often this frame's render origin has moved.
func (p *Placement) Snaps() int { return p.snaps }

// Turn returns the sine and cosine of the frame's angle in the drawn world.
func (p *Placement) Turn() (sin, cos float64) { return p.sin, p.cos }

// Base returns the frame's render pose, which is the same in every mode.
func (p *Placement) Base() frames.Base {
	pivot := frames.Pose{Position: p.origin.Position}
	if fmath.Len(p.eye.From(pivot)) > 1024*p.rig.scaled.Step { // with no origin near, At would round the anchor's place away
		pivot.Position = p.eye.Position
	}
	return frames.Base{Pivot: pivot.Position, At: p.Exact(pivot), Angle: -p.eye.Angle}
}

// Exact returns where a pose belongs, whatever the mode.
func (p *Placement) Exact(pose frames.Pose) frames.Placed {
	// Spelt out, because this is called for every thing drawn and arrays do not stay in registers.
	x := (pose.Position[0] - p.eye.Position[0]) + (pose.Fine[0] - p.eye.Fine[0])
	y := (pose.Position[1] - p.eye.Position[1]) + (pose.Fine[1] - p.eye.Fine[1])
	return frames.Placed{p.cos*x - p.sin*y, p.sin*x + p.cos*y}
}

// Unplace returns the pose in this frame that belongs at a place, upright on the screen.
func (p *Placement) Unplace(at frames.Placed) frames.Pose {
	return p.eye.Moved(fmath.Turn(mgl64.Vec2(at), -p.sin, p.cos))
}

// Place returns where the rig's mode draws a pose.
func (p *Placement) Place(pose frames.Pose) frames.Placed {
	switch p.rig.scaled.Mode {
	case Origin:
		return fmath.Add(p.Exact(summedInFloat32(pose)), p.drift)
	case Float64:
		return throughRoot[float64](p, pose)
	case Float32:
		return throughRoot[float32](p, pose)
	}
	return p.Exact(pose)
}

// Pivot returns where the render origin is drawn.
func (p *Placement) Pivot() frames.Placed { return fmath.Add(p.Exact(p.origin), p.drift) }

// Shift returns a child's offset from the render origin, in the frame's axes.
// Turned by Turn and added to Pivot, it gives the child's place.
func (p *Placement) Shift(child frames.Pose) mgl64.Vec2 {
	if p.rig.scaled.Mode == Origin {
		child = summedInFloat32(child)
	}
	return child.From(p.origin)
}
