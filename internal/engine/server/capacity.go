package server

import (
	"math"
	"time"

	"github.com/orrery/orrery/internal/engine/wire"
)

const (
	// A link is judged once a spell, by the shortest round trip in it, which jitter hardly touches.
	spell = 250 * time.Millisecond
	// recentSpells is how many spells a rate is measured over. Messages count only once they are whole.
	recentSpells = 4
	// queueDelay is how far over its least a round trip must stay, to show a queue.
	queueDelay = 60 * time.Millisecond
	// headroom is the share of a link's measured rate that is used, so that a queue drains.
	headroom = 0.8
	// leastCapacity, in bytes a second, keeps a player's own entity going.
	leastCapacity = 1500
	// leastWindow is the bytes of streams that may be under way on a link that nothing is known of.
	leastWindow = 16 << 10
	// maxWindow keeps well under what ends a connection as too slow.
	maxWindow = 2 << 20
)

// report is what a client says of its link. The totals are since joining, and wrap.
type report struct {
	at               time.Duration // on the server's clock
	stamp            wire.Stamp    // the start of its drawn frame, on the client's
	roundTrip        time.Duration
	received, stream uint32 // bytes: all, and those of the streams
}

// capacity finds how much a link carries, from the delay that a queue adds. Loss is no sign of it:
// a radio link loses packets at any rate.
type capacity struct {
	rate   float64 // bytes a second that may be sent; infinite until a queue has been seen
	credit float64 // bytes that may be sent now; a large message overdraws it
	peak   float64 // the highest rate that has arrived since then, or ever

	streamed uint32 // bytes sent on the streams
	latest   report
	movedAt  time.Duration // when the streams last got on, or had nothing under way

	spells [recentSpells + 1]report // the ends of the last few, each with its shortest round trip
	least  time.Duration            // the shortest in the running one
	base   time.Duration            // the round trip without a queue
	calm   int                      // spells since the last cut
	trial  trial

	frames [2]time.Duration // the lengths of the client's last drawn frames
	cutTo  float64          // the rate after the last cut that made a queue go
	sure   bool             // the cut before that came to much the same
}

// trial is a cut whose effect is awaited. If the delay stays as it was, it was the path's own and no queue.
type trial struct {
	rate, peak float64 // before it; zero if there is no trial
	roundTrip  time.Duration
}

func newCapacity() capacity {
	return capacity{rate: math.Inf(1), least: math.MaxInt64, base: math.MaxInt64}
}

// refill gives a tick's credit. Little is saved up, since a burst is a queue too.
func (c *capacity) refill(seconds float64) { c.credit = min(c.credit+c.rate*seconds, 2*c.rate*seconds) }

// holdTo keeps within what the transport lets out. It finds a bottleneck that drops packets and adds no delay.
func (c *capacity) holdTo(limit float64) { c.rate = min(c.rate, max(limit, leastCapacity)) }

func (c *capacity) spend(bytes int, stream bool) {
	c.credit = max(c.credit-float64(bytes), -2*c.rate)
	if stream {
		c.streamed += uint32(bytes)
	}
}

// underWay returns the bytes of the streams that the client is not known to have.
func (c *capacity) underWay() int { return max(int(int32(c.streamed-c.latest.stream)), 0) }

// room reports whether the streams may take more, with some bytes already waiting to be added to them.
func (c *capacity) room(waiting int) bool {
	window := min(max(c.peak*(3*c.latest.roundTrip+2*spell).Seconds(), leastWindow), maxWindow)
	return c.credit > float64(waiting) && float64(c.underWay()+waiting) < window
}

func (c *capacity) observe(r report) {
	if r.stream != c.latest.stream || c.underWay() == 0 {
		c.movedAt = r.at
	}
	if r.at-c.latest.at > 2*spell { // the client has stalled, and what it missed says nothing of the link
		c.spells, c.movedAt = [recentSpells + 1]report{}, r.at
	}
	if r.stamp != c.latest.stamp && c.latest.at != 0 {
		c.frames = [2]time.Duration{c.frames[1], wire.Micros(r.stamp - c.latest.stamp).Duration()}
	}
	c.latest = r
	last := &c.spells[recentSpells]
	if last.at == 0 {
		for i := range c.spells {
			c.spells[i] = r
		}
	}
	if r.at > last.at {
		c.peak = max(c.peak, float64(r.received-last.received)/max(r.at-last.at, spell).Seconds())
	}
	if r.roundTrip > 0 {
		// A slow client sends late in one drawn frame and, in a browser, hears nothing during the next.
		own := max(c.frames[0]+c.frames[1]-queueDelay, 0)
		c.base = min(c.base, r.roundTrip)
		c.least = min(c.least, max(r.roundTrip-own, c.base))
	}
	if r.at-last.at < spell || c.least == math.MaxInt64 {
		return
	}
	r.roundTrip, c.least = c.least, math.MaxInt64
	copy(c.spells[:], c.spells[1:])
	*last = r
	c.judge()
}

func (c *capacity) judge() {
	first := c.spells[0]
	before := c.spells[recentSpells-1]
	now := c.spells[recentSpells]
	arrived := float64(now.received-first.received) / (now.at - first.at).Seconds()
	if arrived == 0 { // a busy browser has not been reading: the thinnest link would have brought something
		return
	}
	queued := min(before.roundTrip, now.roundTrip) > c.base+queueDelay
	// Datagrams go first, so the streams can starve while nothing else shows it.
	starved := now.at-c.movedAt > 3*time.Second+4*now.roundTrip
	c.calm++
	switch awaited := time.Duration(c.calm)*spell < (recentSpells+2)*spell+now.roundTrip; {
	case !queued && !starved:
		if c.trial.rate != 0 {
			c.sure = c.rate < 2*c.cutTo && c.cutTo < 2*c.rate
			c.cutTo = c.rate
			c.trial = trial{}
		}
		if now.roundTrip <= c.base+queueDelay {
			c.rate *= c.growth()
		}
	case c.trial.rate != 0 && (awaited || now.roundTrip < first.roundTrip-queueDelay && !starved):
	case c.trial.rate != 0 && !starved && (now.roundTrip-c.trial.roundTrip).Abs() < queueDelay && arrived > c.rate/2 && arrived < 1.1*c.rate,
		c.trial.rate != 0 && !starved && c.rate == leastCapacity:
		c.rate = c.trial.rate
		c.peak = c.trial.peak
		c.base = now.roundTrip
		c.trial = trial{}
	default:
		if c.trial.rate == 0 {
			c.trial = trial{rate: c.rate, peak: c.peak}
		}
		c.trial.roundTrip = now.roundTrip
		c.movedAt = now.at
		c.calm = 0
		c.rate = max(headroom*min(arrived, c.rate), leastCapacity)
		c.peak = c.rate
	}
}

// growth returns a calm spell's factor: small near the rate that last made a queue, and then ever larger.
// One cut may have met a passing delay while little was being sent, so it is soon put to the test.
func (c *capacity) growth() float64 {
	slowness := 400.0
	if c.sure {
		slowness = 40000
	}
	return 1 + min(float64(c.calm*c.calm)/slowness, 0.5)
}
