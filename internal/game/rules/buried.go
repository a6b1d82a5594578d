package rules

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// solidDepth is the metres of ground from which the solver itself brings a body up.
const solidDepth = 2

// unearthAll lifts out what is too deep in the ground for the solver to find the surface.
func unearthAll(w *sim.World) {
	const every = 16 // ticks
	var moving []*frames.Body
	for _, ground := range *grounds.Of(w) {
		frame := frameOf(w, ground.owner)
		if frame == nil {
			continue
		}
		moving = frame.AppendMoving(moving[:0])
		for _, body := range moving {
			if e := w.Of(body.Key()); e != nil && (uint64(e.ID())+w.Tick())%every == 0 && e.In() == frame && body.Kind() == physics.Dynamic {
				unearth(e, solidDepth)
			}
		}
	}
}

// unearth sets a body at rest on the surface, if its middle is over some metres under that.
func unearth(e *sim.Entity, deeper float64) {
	if pose := aboveGround(e.World(), e.In(), e.State().Pose, e.Reach(), deeper); pose != e.State().Pose {
		must(e.Teleport(e.In(), frames.State{Pose: pose}))
	}
}

// aboveGround returns a pose as it is or, if it is over some metres under the ground, where something of a reach clears that.
func aboveGround(w *sim.World, in *frames.Frame, pose frames.Pose, reach, deeper float64) frames.Pose {
	const maxLumps = 16 // that overlap on the way out
	var way mgl64.Vec2
	// The ground may be that of a frame which it has yet to cross into.
	for _, frame := range in.AppendNear(nil, pose, 0) {
		field := fieldOf(w, frame)
		for i := 0; field != nil && i < maxLumps; i++ {
			point := frames.Convert(frames.State{Pose: pose}, in, frame).Point()
			depth, out := field.Depth(mgl64.Vec2(point))
			if strokes.Of(w, frame, terrain.KeyAt(mgl64.Vec2(point))) != nil { // a tunnel is no burial, and a filling is one
				depth = GroundDepth(w, frame, point)
				out = cmp.Or(out, fmath.Unit(fmath.Scale(frame.Gravity().At(mgl64.Vec2(point)), -1)), mgl64.Vec2{0, 1})
			}
			if depth <= deeper {
				break
			}
			if i == 0 {
				way = frames.ConvertDirection(out, frame, in)
			}
			pose, deeper = pose.Moved(fmath.Scale(way, depth+reach+0.1)), 0
		}
	}
	return pose
}
