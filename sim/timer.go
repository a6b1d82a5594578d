package sim

import (
	"iter"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/orrery/orrery/internal/engine/world"
)

// Timer is work that the server does later. Those that wait are saved with the world.
type Timer[T any] struct{ waiting *Global[[]alarm[T]] }

// alarm is one start of a timer.
type alarm[T any] struct {
	Due   uint64 // the tick
	Value T
}

// NewTimer declares a timer. Fire runs on the server, at the start of the tick that is due, with the value given to Start.
func NewTimer[T any](g *Game, name string, fire func(w *World, value T)) *Timer[T] {
	t := &Timer[T]{NewGlobal[[]alarm[T]](g, "timer-"+name).ServerOnly()}
	game := g.changing()
	game.Timers = append(game.Timers, func(inner *world.World) {
		w := hideWorld(inner)
		for waiting := t.waiting.Get(w); len(*waiting) > 0 && (*waiting)[0].Due <= w.Tick(); {
			due := (*waiting)[0]
			*waiting = (*waiting)[1:]
			inner.Run(game.Name+":timer-"+name, func() { fire(w, due.Value) })
		}
	})
	return t
}

// Start has the timer fire once, in the first later tick by which some game time has passed. It may be started any number
// of times at once. A client does nothing.
func (t *Timer[T]) Start(w *World, delay time.Duration, value T) {
	if !w.Server() {
		return
	}
	const slack = 1e-3 // of a tick: a sixtieth of a second is no whole number of nanoseconds
	due := w.Tick() + uint64(max(math.Ceil(delay.Seconds()/w.Delta()-slack), 1))
	waiting := t.waiting.Get(w)
	at := sort.Search(len(*waiting), func(i int) bool { return (*waiting)[i].Due > due })
	*waiting = slices.Insert(*waiting, at, alarm[T]{due, value})
}

// Stop cancels the starts for whose values cancel is true.
func (t *Timer[T]) Stop(w *World, cancel func(value T) bool) {
	waiting := t.waiting.Get(w)
	*waiting = slices.DeleteFunc(*waiting, func(a alarm[T]) bool { return cancel(a.Value) })
}

// Waiting yields the tick that each start is due in, and its value, the soonest first.
func (t *Timer[T]) Waiting(w *World) iter.Seq2[uint64, T] {
	return func(yield func(uint64, T) bool) {
		for _, a := range *t.waiting.Get(w) {
			if !yield(a.Due, a.Value) {
				return
			}
		}
	}
}
