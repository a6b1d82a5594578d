package prediction

import "time"

// Playback gives the time at which to draw what the server sends: far enough
// in the past that the next snapshot is nearly always there. The delay grows
// and shrinks with jitter.
type Playback struct {
	chaser
	interval float64 // ticks between snapshots
	late     worstCase
	started  bool
}

// NewPlayback returns a Playback for a server that runs rate ticks a second,
// and sends a snapshot every interval ticks.
func NewPlayback(rate, interval int) *Playback {
	return &Playback{chaser: chaser{rate: float64(rate)}, interval: float64(interval)}
}

// Observe notes that the snapshot of a tick arrived at a local time.
func (p *Playback) Observe(tick uint64, arrived time.Duration) {
	p.offset = -p.late.add(arrived, p.ticks(arrived)-float64(tick)) - p.interval - 1
	if !p.started {
		p.started, p.now = true, arrived
		p.position = p.target()
	}
}

// Advance moves to a local time, and returns the time to draw at, in ticks. It
// never runs backwards, and is zero before the first snapshot.
func (p *Playback) Advance(now time.Duration) float64 {
	if !p.started {
		return 0
	}
	p.advance(now)
	if p.target()-p.position > p.ticks(MaxCatchUp) {
		p.position = p.target()
	}
	return max(p.position, 0)
}
