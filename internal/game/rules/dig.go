package rules

import (
	"errors"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/sim"
)

// DigRadius is that of the tool's strokes, in metres.
const DigRadius = 1.5

// GroundDepth returns how far a point is under a frame's ground, on the server.
func GroundDepth(w *sim.World, in *frames.Frame, at frames.Local) (depth float64) {
	if field := fieldOf(w, in); field != nil {
		depth, _ = field.Depth(mgl64.Vec2(at))
	}
	return depth
}

// Blobs cannot be edited yet, so the tool finds no ground to work on.

func groundTarget(_ *sim.Entity, _ bool, aim mgl64.Vec2) Target { return Target{Beam: aim} }

func brush(at frames.Local, fill bool) terrain.Disc {
	return terrain.Disc{Centre: mgl64.Vec2(at), Radius: DigRadius, Fill: fill}
}

func carve(*sim.World, *sim.Entity, *frames.Frame, terrain.Disc) error { return errors.ErrUnsupported }
