package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// The radii of the tool's strokes, in metres.
const (
	DigRadius  = 1.5
	FillRadius = 1.0
)

// strokes is all that has been dug and filled in each chunk.
var strokes = sim.NewEdits(Game, Ground, func(cell sim.Cell, generated *terrain.Packed, strokes *[]terrain.Stroke) terrain.Packed {
	untouched := chunkOf(generated, cell)
	return terrain.Packed{Key: cell, Chunk: untouched.Edited(*strokes), Untouched: untouched}
})

func chunkOf(packed *terrain.Packed, key terrain.Key) *terrain.Chunk {
	if packed == nil {
		return terrain.Sky(key)
	}
	return packed.Chunk
}

// GroundDepth returns about how far a point is under a frame's ground, as it has been dug and filled. It is negative in the air.
func GroundDepth(w *sim.World, in *frames.Frame, at frames.Local) float64 {
	key := terrain.KeyAt(mgl64.Vec2(at))
	if packed := Ground.Read(w, in, key); packed != nil {
		return packed.Chunk.DepthAt(mgl64.Vec2(fmath.Sub(at, key.Corner())))
	}
	return -terrain.MaxDepth
}

func brush(at frames.Local, fill bool) terrain.Disc {
	if fill {
		return terrain.Disc{Centre: mgl64.Vec2(at), Radius: FillRadius, Fill: true}
	}
	return terrain.Disc{Centre: mgl64.Vec2(at), Radius: DigRadius}
}

// Carve makes a stroke in each chunk of a frame's ground that it changes. By is the pawn that makes it, or nil.
func Carve(w *sim.World, by *sim.Entity, in *frames.Frame, disc terrain.Disc) error {
	for _, key := range disc.Keys() {
		stroke := disc.In(key)
		if !chunkOf(Ground.Read(w, in, key), key).ChangedBy(stroke) {
			continue
		}
		err := strokes.Edit(w, by, in, key, func(made *[]terrain.Stroke) { *made = append(*made, stroke) })
		if err != nil {
			return err
		}
	}
	return nil
}

func digCaves(w *sim.World, caves []scenario.Cave) error {
	for _, cave := range caves {
		way := fmath.Sub(cave.To, cave.Position)
		steps := math.Ceil(fmath.Len(way) / (cave.Radius / 2))
		for i := 0.0; i <= steps; i++ {
			disc := terrain.Disc{Centre: fmath.AddScaled(cave.Position, way, i/max(steps, 1)), Radius: cave.Radius}
			if err := Carve(w, nil, w.FrameNamed(cave.Frame), disc); err != nil {
				return fmt.Errorf("the cave at %v: %w", cave.Position, err)
			}
		}
	}
	return nil
}

// groundTarget follows a tool's beam to the first ground within its reach. It reads the voxels, and casts no ray,
// since a server has colliders only for the ground that something is about to touch.
func groundTarget(e *sim.Entity, fill bool, aim mgl64.Vec2) Target {
	const step, graze = 0.25, 0.15 // m; what the beam passes so closely counts, or the last slivers could not be hit
	w, best := e.World(), Target{Beam: aim}
	if fill && !allowed(w, scenario.Fill) || !fill && !allowed(w, scenario.Dig) || aim == (mgl64.Vec2{}) {
		return best
	}
	near := e.In().AppendNear(nil, e.State().Pose, ToolReach)
	slices.SortFunc(near, func(a, b *frames.Frame) int { return cmp.Compare(w.Owner(a).ID(), w.Owner(b).ID()) })
	reach := ToolReach
	for _, frame := range near {
		pose := frames.Convert(e.State(), e.In(), frame).Pose
		way := fmath.Rotate(fmath.Unit(aim), pose.Angle)
		for distance := step; distance <= reach; distance += step {
			if at := pose.Moved(fmath.Scale(way, distance)).Point(); GroundDepth(w, frame, at) > -graze {
				best = Target{Job: Digging, Beam: fmath.Scale(fmath.Unit(aim), distance), In: frame, At: at}
				reach = distance - step
			}
		}
	}
	if fill && best.Job != Idle {
		best.Job = Filling
		if buries(best.In, best.At) {
			best.Job = Blocked
		}
	}
	return best
}

// buries reports whether filling at a point would put ground into a body.
func buries(in *frames.Frame, at frames.Local) bool {
	const bulge = 0.5 // m by which the surface may stand out from the disc, where it joins other ground
	disc := physics.NewCircle(mgl64.Vec2{}, FillRadius+bulge)
	found, err := in.AppendOverlapping(nil, disc, frames.Pose{Position: at}, ^GroupGround)
	return err != nil || len(found) > 0
}
