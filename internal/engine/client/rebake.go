package client

import (
	"math"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/arrival"
)

const (
	// rebakeLayer marks the arrival keys of pictures that are built again. Their cell is a serial number.
	rebakeLayer = -1
	rebakeKind  = arrival.Kind(math.MaxUint8 / 2)
)

// Rebake has a worker build a picture for a client's world, and attaches it to a frame under the arrival budget.
// A replay has no budget, and does both at once. Done is told whether the picture is up: if not, it has been removed.
func Rebake(w *world.World, frame *frames.Frame, bake func() world.Picture, done func(attached bool)) {
	l := w.Side.(side).link
	if l == nil {
		attach(bake(), frame)
		done(true)
		return
	}
	var picture world.Picture
	begun := false
	id := w.FrameID(frame)
	l.arrivals.queue.Offer(offer{
		Key: arrivalKey{id, rebakeLayer, world.Cell{X: int64(l.arrivals.queue.Stats().Offered)}}, Parent: entityKey(id), Kind: rebakeKind,
		// What is being changed is watched, so it goes before what merely arrives.
		Position: l.arrivals.anchors[frame],
		Prepare: func([]byte) error {
			picture = bake()
			return nil
		},
		Admit: func(*waiting) (bool, error) {
			begun = picture != nil
			return picture == nil || frame.Gone() || picture.Attach(frame), nil
		},
		Done: func(outcome arrival.Outcome, _ error) {
			attached := outcome == arrival.Admitted && !frame.Gone()
			if !attached && begun {
				picture.Remove()
			}
			done(attached)
		},
	})
}
