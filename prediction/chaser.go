package prediction

import (
	"math"
	"slices"
	"time"
)

// chaser is a count of ticks that runs with local time, and steers gently to
// a target that lies some offset from it. It never runs backwards.
type chaser struct {
	rate     float64 // ticks a second
	position float64 // ticks
	offset   float64 // the target, less local time in ticks
	now      time.Duration
}

func (c *chaser) ticks(at time.Duration) float64 { return at.Seconds() * c.rate }

func (c *chaser) target() float64 { return c.ticks(c.now) + c.offset }

func (c *chaser) advance(now time.Duration) {
	const (
		calm      = 2.0   // ticks of error within which the pace changes by under 1%
		calmGain  = 0.004 // change of pace a tick of error
		steepGain = 0.03
		hardest   = 0.5
	)
	elapsed, behind := c.ticks(max(now-c.now, 0)), c.target()-c.position
	size := math.Abs(behind)
	nudge := min(calmGain*size+steepGain*max(size-calm, 0), hardest) * elapsed
	c.position += elapsed + math.Copysign(min(nudge, size), behind)
	c.now = max(now, c.now)
}

// worstCase follows the high end of recent samples. It passes over the top
// two, so that one stall does not cost seconds of added delay.
type worstCase struct {
	times  []time.Duration
	values []float64
}

func (w *worstCase) add(at time.Duration, value float64) float64 {
	const (
		window = 5 * time.Second
		most   = 256
	)
	old := max(len(w.times)-most, 0)
	for old < len(w.times) && at-w.times[old] > window {
		old++
	}
	w.times, w.values = append(slices.Delete(w.times, 0, old), at), append(slices.Delete(w.values, 0, old), value)
	first := math.Inf(-1)
	second := math.Inf(-1)
	third := math.Inf(-1)
	for _, v := range w.values {
		if v > third {
			first, second, third = max(first, v), min(first, max(second, v)), min(second, v)
		}
	}
	return [...]float64{first, second, third}[min(2, len(w.values)/3)]
}
