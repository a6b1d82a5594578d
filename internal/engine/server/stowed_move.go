package server

import (
	"slices"

	"github.com/orrery/orrery/frames"
)

func (s side) MoveAbsent(from *frames.Frame, destination func(frames.Local) *frames.Frame) {
	w := s.World
	id := w.FrameID(from)
	for _, seat := range s.lobby.absent() {
		for i, stowed := range seat.Stowed {
			at := slices.IndexFunc(stowed.Places, func(place location) bool { return place.In == id })
			if at < 0 {
				continue
			}
			state := stowed.Places[at].State
			to := destination(state.Point())
			if to == from {
				continue
			}
			// A save that is being written may still read the old lists.
			stowed.Places = slices.Clone(stowed.Places[:at])
			for in := to; in != nil; in = in.Parent() {
				stowed.Places = append(stowed.Places, location{w.FrameID(in), frames.Convert(state, from, in)})
			}
			seat.Stowed = slices.Clone(seat.Stowed)
			seat.Stowed[i] = stowed
		}
	}
}
