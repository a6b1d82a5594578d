package systems

import (
	"slices"

	"github.com/orrery/orrery/systems/ecs"
)

// Event passes values of one type to its subscribers. The zero value is ready to use.
type Event[T any] struct {
	handlers []*func(T) // never changed in place, so that Emit can range over it while handlers come and go
}

// Subscribe calls handler for every later Emit, until cancel is called.
func (e *Event[T]) Subscribe(handler func(T)) (cancel func()) {
	e.handlers = append(slices.Clip(e.handlers), &handler)
	return func() {
		handler = nil
		e.handlers = slices.DeleteFunc(slices.Clone(e.handlers), func(h *func(T)) bool { return h == &handler })
	}
}

// Emit calls the subscribers in the order in which they subscribed.
func (e *Event[T]) Emit(value T) {
	for _, h := range e.handlers {
		if *h != nil {
			(*h)(value)
		}
	}
}

// Events are what a world of frames tells its systems and plugins. The zero value is ready to use.
type Events struct {
	FrameCreated   Event[FrameCreated]
	FrameReleasing Event[FrameReleasing]
	FrameShifted   Event[FrameShifted]
	Crossed        Event[Crossed]
	Arrived        Event[Arrived]
	Joined         Event[Joined]
}

// FrameID identifies a frame, by the same number on the server and on its clients.
type FrameID uint64

// FrameCreated follows the creation of a frame.
type FrameCreated struct{ Frame, Parent FrameID }

// FrameReleasing comes just before a frame is taken down.
type FrameReleasing struct{ Frame FrameID }

// FrameShifted follows a move of a frame's floating origin.
type FrameShifted struct {
	Frame  FrameID
	Origin [2]float64 // the new origin, in frame-local metres
}

// Crossed follows an entity's move from one frame to another.
type Crossed struct {
	Entity   ecs.ID
	From, To FrameID
}

// Arrived follows a client's admission of a streamed entity.
type Arrived struct {
	Entity ecs.ID
	Frame  FrameID
}

// Joined follows a player's entry into the game.
type Joined struct {
	Pawn ecs.ID
	Name string
}
