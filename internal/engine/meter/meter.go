// Package meter sums up timings and rates in a fixed amount of memory.
package meter

import (
	"math"
	"time"
)

// Timings have a bucket for every 1% from a microsecond up.
const (
	bucketsPerDoubling = 70
	buckets            = 28 * bucketsPerDoubling
)

// Timings is a histogram of durations. The zero value is empty.
type Timings struct {
	counts  [buckets]uint32
	total   int
	longest time.Duration
	Last    time.Duration
}

// Summary is Timings in milliseconds. Percentiles are rounded up by at most 1%.
type Summary struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

// Add counts one duration.
func (t *Timings) Add(d time.Duration) {
	bucket := math.Ceil(math.Log2(max(float64(d)/float64(time.Microsecond), 1)) * bucketsPerDoubling)
	t.counts[min(int(bucket), buckets-1)]++
	t.total, t.longest, t.Last = t.total+1, max(t.longest, d), d
}

// Summary returns the median, the 99th percentile and the longest.
func (t *Timings) Summary() Summary {
	return Summary{t.percentile(0.5), t.percentile(0.99), Milliseconds(t.longest)}
}

func (t *Timings) percentile(share float64) float64 {
	left := int(math.Ceil(share * float64(t.total)))
	for bucket, count := range &t.counts {
		left -= int(count)
		if left <= 0 {
			return min(math.Exp2(float64(bucket)/bucketsPerDoubling)/1000, Milliseconds(t.longest))
		}
	}
	return 0
}

// Milliseconds returns a duration in milliseconds.
func Milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// Rate keeps five seconds, in slots of a tenth.
const (
	slot  = 100 * time.Millisecond
	slots = 50
)

// Rate is how fast something has happened over the last five seconds. The zero value has seen nothing.
type Rate struct {
	sums           [slots + 1]float64
	first, current int64
	started        bool
}

// Add counts an amount at a time.
func (r *Rate) Add(at time.Duration, amount float64) {
	now := int64(at / slot)
	if !r.started {
		r.started, r.first, r.current = true, now, now
	}
	for r.current = max(r.current, now-slots-1); r.current < now; {
		r.current++
		r.sums[r.current%(slots+1)] = 0
	}
	r.sums[r.current%(slots+1)] += amount
}

// PerSecond returns the mean over the whole slots of a span, of at most five seconds, before now.
func (r *Rate) PerSecond(now, span time.Duration) float64 {
	r.Add(now, 0)
	count, sum := min(int64(span/slot), slots, r.current-r.first), 0.0
	if count == 0 {
		return 0
	}
	for i := range count {
		sum += r.sums[(r.current-1-i)%(slots+1)]
	}
	return sum / (float64(count) * slot.Seconds())
}
