package prediction

import (
	"slices"

	"github.com/orrery/orrery/frames"
)

// Hold puts frames at their simulation pose for a client's fixed steps, so
// that predicted things run the server's code on the server's numbers.
//
// In each step call Begin for every frame that has something predicted, and
// End when the step is over. Call Release once, after a drawn frame's steps.
type Hold struct {
	// Keep leaves frames at their simulation pose from one step to the next.
	// However many steps and replays a drawn frame has, each frame then moves
	// in once and out once.
	Keep bool

	begun []begun
}

type begun struct {
	frame *frames.Frame
	moves int // the frame's count before this drawn frame
}

// Begin ends any drawing, moves the frame's floating origin to origin, and
// puts the frame at its simulation pose. Calling it again in a step is harmless.
func (h *Hold) Begin(frame *frames.Frame, origin frames.Local) {
	if !slices.ContainsFunc(h.begun, func(b begun) bool { return b.frame == frame }) {
		h.begun = append(h.begun, begun{frame, frame.Moves()})
	}
	frame.BeginSimulation()
	frame.SetOrigin(origin)
}

// End ends the step for every frame that began it: they are held if Keep is
// set, and go back to their render pose otherwise.
func (h *Hold) End() {
	for _, b := range h.begun {
		b.frame.EndSimulation(h.Keep)
	}
}

// Release returns every frame to its render pose. It reports the most times
// that one frame has changed pose since the last Release. With nothing held it
// does nothing.
func (h *Hold) Release() (maxMoves int) {
	for _, b := range h.begun {
		b.frame.EndSimulation(false)
		b.frame.Release()
		maxMoves = max(maxMoves, b.frame.Moves()-b.moves)
	}
	clear(h.begun)
	h.begun = h.begun[:0]
	return maxMoves
}
