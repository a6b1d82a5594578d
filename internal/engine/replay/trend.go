package replay

import (
	"math"
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/world"
)

// Most updates go on as the last two of their entity did. Within a block they are stored as their departures from that,
// which are small round numbers, and pack to a third.

// trends has those of the entities that a block has updated so far.
type trends map[world.ID]trend

type trend struct {
	tick       uint64
	last, step [6]float64 // as numbersOf lists them
	sections   []uint64
}

func numbersOf(s *frames.State) [6]*float64 {
	return [6]*float64{&s.Position[0], &s.Position[1], &s.Angle, &s.Velocity[0], &s.Velocity[1], &s.Spin}
}

func (all trends) follow(updates []world.Update) {
	for i := range updates {
		u := &updates[i]
		t, known := all[u.ID]
		for j, number := range numbersOf(&u.State) {
			if known {
				t.step[j] = *number - t.last[j]
			}
			t.last[j] = *number
		}
		t.tick, t.sections = u.Tick, u.Sections
		all[u.ID] = t
	}
}

// flip exchanges an update's sections and tick for their departures, and those back.
func (t *trend) flip(u *world.Update) {
	u.Tick ^= t.tick
	u.Sections = slices.Clone(u.Sections)
	for i := range min(len(u.Sections), len(t.sections)) {
		u.Sections[i] ^= t.sections[i]
	}
}

// departures returns nil if rounding would keep any number from coming back to the bit.
func (all trends) departures(updates []world.Update) []world.Update {
	departures := slices.Clone(updates)
	for i := range departures {
		u := &departures[i]
		t := all[u.ID]
		for j, number := range numbersOf(&u.State) {
			expected := t.last[j] + t.step[j]
			departure := *number - expected
			if math.Float64bits(expected+departure) != math.Float64bits(*number) {
				return nil
			}
			*number = departure
		}
		t.flip(u)
	}
	return departures
}

// shrink returns a frame as it is stored, and leaves the one that it is given as it is.
func (all trends) shrink(frame *journal.Frame) *journal.Frame {
	if !slices.ContainsFunc(frame.Events, func(e journal.Event) bool { return len(e.Updates) > 0 }) {
		return frame
	}
	stored := *frame
	stored.Events = slices.Clone(frame.Events)
	for i := range stored.Events {
		event := &stored.Events[i]
		updates := event.Updates
		event.Departures = all.departures(updates)
		if event.Departures != nil {
			event.Updates = nil
		}
		all.follow(updates)
	}
	return &stored
}

// expand undoes shrink, in place.
func (all trends) expand(frame *journal.Frame) {
	for i := range frame.Events {
		event := &frame.Events[i]
		for j := range event.Departures {
			u := &event.Departures[j]
			t := all[u.ID]
			for k, number := range numbersOf(&u.State) {
				*number += t.last[k] + t.step[k]
			}
			t.flip(u)
		}
		if event.Departures != nil {
			event.Updates, event.Departures = event.Departures, nil
		}
		all.follow(event.Updates)
	}
}
