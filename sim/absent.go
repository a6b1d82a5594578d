package sim

import (
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
)

// MoveAbsent is for a rule that moves all that is in a frame, as when a ship is cut in two. A server that saves its world
// keeps the entities of players who have long been away outside the world, where no rule finds them. Each of those that
// was in the frame will come back in the one that destination gives for its place. A client does nothing.
func (w *World) MoveAbsent(from *frames.Frame, destination func(at frames.Local) *frames.Frame) {
	if keeper, keeps := w.open().Side.(world.Keeper); keeps {
		keeper.MoveAbsent(from, destination)
	}
}
