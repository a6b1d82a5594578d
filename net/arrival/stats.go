package arrival

import (
	"math"
	"time"
)

// Frame is the work of one drawn frame: a Pump, and what was required or spent before it.
type Frame struct {
	Admitted int
	Removed  int
	Time     time.Duration
	slices   int `sim:"-"`
}

// Stats are a Queue's counters. Offered is always the sum of the next four.
type Stats struct {
	Offered   int `json:"offered"`
	Admitted  int `json:"admitted"`
	Cancelled int `json:"cancelled"`
	Failed    int `json:"failed"`
	Pending   int `json:"pending"`

	PendingLoads int `json:"pending_loads"` // the part of Pending that came by Defer
	Removed      int `json:"removed"`
	Removing     int `json:"removing"` // teardowns that wait

	// These leave out loading mode. The times are of drawn frames that admitted,
	// removed or spent something, and the percentile is rounded up by at most 1.1%.
	Inline      int     `json:"inline"`
	MaxPerFrame int     `json:"max_per_frame"`
	MsP99       float64 `json:"ms_p99"`
	MsMax       float64 `json:"ms_max"`

	Last Frame `json:"-"`
}

// Stats returns the counters. It is cheap enough for every drawn frame.
func (q *Queue[K, V]) Stats() Stats {
	s := q.stats
	s.Pending, s.PendingLoads = len(q.all), q.loads
	return s
}

func (q *Queue[K, V]) endFrame() {
	s := &q.stats
	s.Last, q.frame = q.frame, Frame{}
	if q.loading || s.Last.slices+s.Last.Removed == 0 {
		return
	}
	q.times.add(s.Last.Time)
	s.MaxPerFrame = max(s.MaxPerFrame, s.Last.Admitted)
	s.MsMax = max(s.MsMax, float64(s.Last.Time)/1e6)
	s.MsP99 = min(s.MsMax, q.times.p99()/1e3)
}

const bucketsPerDoubling = 64

// histogram counts times from 1 µs to 16 s in constant memory.
type histogram struct {
	buckets [24 * bucketsPerDoubling]int
	count   int
}

func (h *histogram) add(t time.Duration) {
	bucket := math.Ceil(math.Log2(max(1, float64(t)/1e3)) * bucketsPerDoubling)
	h.buckets[min(int(bucket), len(h.buckets)-1)]++
	h.count++
}

// p99 is in microseconds.
func (h *histogram) p99() float64 {
	bucket := len(h.buckets) - 1
	for above := h.buckets[bucket]; above <= h.count/100 && bucket > 0; above += h.buckets[bucket] {
		bucket--
	}
	return math.Exp2(float64(bucket) / bucketsPerDoubling)
}

// costs is a moving mean of the time that each kind takes; zero until seen.
type costs [math.MaxUint8 + 1]time.Duration

// predict takes an unseen kind to be dear, so that it starts early in a window.
func (c *costs) predict(kind Kind, budget time.Duration) time.Duration {
	if c[kind] == 0 {
		return budget / 2
	}
	return c[kind]
}

func (c *costs) learn(kind Kind, took time.Duration) {
	if mean := c[kind]; mean > 0 {
		// One pause of the collector or the scheduler says little about the kind.
		took = mean + (min(took, 4*mean+10*time.Microsecond)-mean)/4
	}
	c[kind] = max(1, took)
}
