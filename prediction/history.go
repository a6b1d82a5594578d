package prediction

// HistoryTicks is how many ticks a History reaches back, and so the longest replay.
const HistoryTicks = 512

// History keeps one value for each recent tick. The zero value is empty.
type History[T any] struct {
	ticks  [HistoryTicks]uint64 // one more than the tick, so that zero is none
	values [HistoryTicks]T
}

// Put returns the place for a tick's value. It still holds the value that it
// had for an older tick, so that slices can be reused.
func (h *History[T]) Put(tick uint64) *T {
	h.ticks[tick%HistoryTicks] = tick + 1
	return &h.values[tick%HistoryTicks]
}

// At returns a tick's value, or nil if there is none.
func (h *History[T]) At(tick uint64) *T {
	if h.ticks[tick%HistoryTicks] != tick+1 {
		return nil
	}
	return &h.values[tick%HistoryTicks]
}

// Clear forgets every tick.
func (h *History[T]) Clear() { clear(h.ticks[:]) }
