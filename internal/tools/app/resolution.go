package app

import "time"

const (
	// Drawn frames are judged a spell at a time. They are late if they take this many times what is wanted.
	spell    = 500 * time.Millisecond
	lateness = 1.25
	// The other resolution is tried after this many spells, and after twice as many each time that it is no better.
	leastWait, maxWait = 4, 240
)

// resolution has the world drawn with fewer pixels while drawn frames are late for the filling of them.
// It has one lower step: stretching the picture costs about as much as a small step would save.
type resolution struct {
	low bool

	elapsed, busy time.Duration // in this spell
	frames        int
	before        time.Duration // the mean drawn frame before this spell, if the resolution is on trial
	left, wait    int           // spells until the next trial, and between the last two
}

// observe takes a drawn frame's interval, the program's own part of that, and the interval that is wanted.
func (r *resolution) observe(elapsed, busy, wanted time.Duration) {
	r.elapsed += min(elapsed, spell/2)
	r.busy += min(busy, spell/2)
	r.frames++
	if r.elapsed < spell {
		return
	}
	mean, before := r.elapsed/time.Duration(r.frames), r.before
	late := mean.Seconds() > lateness*wanted.Seconds() && r.busy < r.elapsed*2/3
	r.elapsed = 0
	r.busy = 0
	r.frames = 0
	r.before = 0
	r.left--
	// Fewer pixels do not help a slow display, or a browser that saves power, and a small gain is not worth the blur.
	failed := late && (r.low && mean > before*7/8 || !r.low && before < mean*7/8)
	switch {
	case before > 0 && failed:
		r.low, r.wait = !r.low, min(2*max(r.wait, leastWait), maxWait)
		r.left = r.wait
	case before > 0:
		r.left, r.wait = 2*leastWait, 0
	case r.left <= 0 && (late || r.low):
		r.low, r.before = !r.low, mean
	}
}
