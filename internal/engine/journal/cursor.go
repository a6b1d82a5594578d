package journal

import (
	"iter"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

// Cursor is how far a side has got through one frame's systems and, if it repeats a journal, through that frame's events.
type Cursor struct {
	Step uint32 // systems begun
	Left []Event
}

// Due takes the events up to the present step.
func (c *Cursor) Due() iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		for len(c.Left) > 0 && c.Left[0].Step <= c.Step {
			event := &c.Left[0]
			c.Left = c.Left[1:]
			if !yield(event) {
				return
			}
		}
	}
}

// Verdict gives what a plugin said of a crossing in the running system.
func (c *Cursor) Verdict(crossing frames.Crossing) frames.Verdict {
	for i, event := range c.Left {
		if event.Step > c.Step {
			break
		}
		if command := event.Command; command != nil && command.Verdict != frames.Allow && physics.Key(command.Entity) == crossing.Body.Key() {
			c.Left = c.Left[i+1:]
			return command.Verdict
		}
	}
	return frames.Allow
}

// Mix adds words to a hash.
func Mix(hash uint64, words ...uint64) uint64 {
	for _, word := range words {
		hash = (hash ^ word) * 0x9e3779b97f4a7c15
		hash ^= hash >> 29
	}
	return hash
}
