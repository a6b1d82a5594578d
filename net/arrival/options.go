package arrival

import (
	"cmp"
	"log/slog"
	"runtime"
	"time"
)

// Options are a Queue's limits. A zero field takes its default.
type Options struct {
	// Disabled lifts the caps and the push-back.
	Disabled bool
	// Manual leaves every admission to Require, as a replay needs. Pump then only
	// tears down and keeps the stats, and nothing times out.
	Manual bool

	MaxPerFrame      int           // admissions, and removals, per drawn frame; 256
	Budget           time.Duration // per drawn frame, for both together; 2 ms
	MaxDeferredLoads int           // loads held before more run inline; 64
	MaxPending       int           // the backlog at which Room is zero; 4096
	ParentTimeout    time.Duration // game time that a missing parent is waited for; 10 s
	Workers          int           // goroutines for Prepare; one less than the processors, from 1 to 4
}

func (o Options) withDefaults() Options {
	o.MaxPerFrame = cmp.Or(max(0, o.MaxPerFrame), 256)
	o.Budget = cmp.Or(max(0, o.Budget), 2*time.Millisecond)
	o.MaxDeferredLoads = cmp.Or(max(0, o.MaxDeferredLoads), 64)
	o.MaxPending = cmp.Or(max(0, o.MaxPending), 4096)
	o.ParentTimeout = cmp.Or(max(0, o.ParentTimeout), 10*time.Second)
	o.Workers = cmp.Or(max(0, o.Workers), min(4, max(1, runtime.GOMAXPROCS(0)-1)))
	return o
}

// Host is what a Queue asks of the world that it feeds. Every field is optional.
type Host[K comparable] struct {
	// Present reports whether something is in the world. The Queue does not
	// remember what it admitted, so offers with parents need this.
	Present func(key K) bool
	// Distance returns how far a position in a parent is from the anchor, or +Inf
	// if that is not known yet. It is asked again as the anchor moves.
	Distance func(parent K, position [2]float64) float64
	// Report hears of every failure and panic. The default logs them with slog.
	Report func(key K, err error)
	// GameTime drives ageing and time-outs. The default is real time.
	GameTime func() time.Duration
	// Stopwatch measures the budget. The default is real time.
	Stopwatch func() time.Duration
	// Cost, if set, makes a run repeat however busy the machine is. The budget is then spent at this
	// price for each slice or teardown, and what workers have prepared comes in only after a Wait.
	// The stats still give measured times.
	Cost func(Kind) time.Duration
}

func (h Host[K]) withDefaults() Host[K] {
	start := time.Now()
	realTime := func() time.Duration { return time.Since(start) }
	if h.Present == nil {
		h.Present = func(K) bool { return false }
	}
	if h.Distance == nil {
		h.Distance = func(K, [2]float64) float64 { return 0 }
	}
	if h.Report == nil {
		h.Report = func(key K, err error) { slog.Error("an arrival failed", "key", key, "cause", err) }
	}
	if h.GameTime == nil {
		h.GameTime = realTime
	}
	if h.Stopwatch == nil {
		h.Stopwatch = realTime
	}
	return h
}
