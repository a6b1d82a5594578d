//go:build !js

package transport

import (
	"math"
	"time"
)

// A radio link loses packets at any rate, and a bottleneck only while it is given too much. So loss alone
// sets no limit. Heavy loss is put to a trial: the rate is cut, and the cut stands only if the loss then goes.
const (
	// A path is judged a spell at a time. A spell lasts a round trip and leastSpell, and then until it has
	// spellPackets or reaches maxSpell.
	leastSpell, maxSpell = 250 * time.Millisecond, 2 * time.Second
	spellPackets         = 20
	// heavyLoss is the share of packets, over what the path loses anyway, that begins a trial.
	// Half of it is enough near a limit that a trial has set.
	heavyLoss    = 0.2
	trialPackets = 80
	// longQueue is how far over its least a round trip may be, and still rise, before the rate is cut.
	longQueue = 200 * time.Millisecond
	// leastRises is for how many spells it must rise. A busy machine at either end fakes one or two.
	leastRises = 3
	// The least round trip is that of the last one or two such spans, so that a longer route is not a queue for ever.
	baseSpan = 10 * time.Second
	// cutShare is how much of what arrived may be sent after a cut, so that no queue builds.
	cutShare   = 0.8
	leastLimit = 2000 // bytes a second
)

// report is what a peer says has reached it. The totals wrap.
type report struct {
	newest  uint32 // the number of a packet
	packets uint16
	bytes   uint32 // of datagrams and streams, without headers
}

// roundTrip follows a path's delay, as RFC 6298 does.
type roundTrip struct {
	smooth, variation, latest time.Duration
	least, leastBefore        time.Duration // in this span, and in the last
	spanEnds                  time.Duration
}

func newRoundTrip(first time.Duration) roundTrip {
	return roundTrip{smooth: first, variation: first / 8, latest: first, least: first, leastBefore: first, spanEnds: baseSpan}
}

func (r *roundTrip) add(now, sample time.Duration) {
	if now > r.spanEnds {
		r.leastBefore, r.least = r.least, sample
		r.spanEnds = now + baseSpan
	}
	r.latest, r.least = sample, min(r.least, sample)
	r.variation += ((sample - r.smooth).Abs() - r.variation) / 4
	r.smooth += (sample - r.smooth) / 8
}

// base is the round trip without a queue.
func (r *roundTrip) base() time.Duration { return min(r.least, r.leastBefore) }

// timeout is how long an answer may take before its packet counts as lost.
func (r *roundTrip) timeout() time.Duration {
	return max(r.smooth, r.latest) + max(2*r.variation, lossDetection)
}

// spell is how a path did over a stretch of time. The zero value is none.
type spell struct {
	length        time.Duration
	packets, loss float64       // how many were sent, and the share of them that was lost
	arrived       float64       // bytes a second
	shortest      time.Duration // round trip, which jitter hardly touches
}

// congestion finds the most that one direction of a path carries, and holds a sender to it.
type congestion struct {
	roundTrip
	limit    float64 // bytes a second; infinite until a bottleneck has shown
	draining bool    // a queue has brought a cut, and is still there
	credit   float64 // bytes
	creditAt time.Duration
	ambient  float64 // the share of packets that the path loses at any rate
	proven   float64 // the same, in the last trial

	began    time.Duration // the running spell
	opening  report
	shortest time.Duration
	previous spell

	calmFrom time.Duration // the last cut, or the end of the queue that it drained
	cutAfter uint32        // the last packet that was sent before that cut
	cutTo    float64       // the limit that it set
	sure     bool          // the cut before it came to much the same
	trial    trial
	drops    bool // the last trial found a bottleneck
	rises    int  // spells in a row in which a queue has grown
}

// trial is a cut for loss, whose effect is awaited. The zero value is none.
type trial struct {
	limit, loss   float64 // before it
	packets, lost float64 // since
}

func newCongestion(firstRoundTrip time.Duration) congestion {
	return congestion{roundTrip: newRoundTrip(firstRoundTrip), limit: math.Inf(1), shortest: never}
}

// rate returns the bytes a second that may be sent now.
func (c *congestion) rate() float64 {
	if c.draining {
		return c.limit / 2
	}
	return c.limit
}

// refill brings the credit up to date. Little is saved up, since a burst is a queue too.
func (c *congestion) refill(now time.Duration) {
	const savedSeconds = 0.25
	if math.IsInf(c.limit, 1) {
		c.credit = c.limit
	} else {
		c.credit = min(c.credit+c.rate()*(now-c.creditAt).Seconds(), max(savedSeconds*c.limit, MaxDatagram))
	}
	c.creditAt = now
}

// takesDatagram lets datagrams overdraw the credit, which streams may not, and so go first.
func (c *congestion) takesDatagram() bool {
	const overdraftSeconds = 0.15
	return c.credit > -overdraftSeconds*c.limit-MaxDatagram
}

// creditIn returns how long it is until the streams have credit.
func (c *congestion) creditIn() time.Duration {
	if c.credit >= 0 {
		return 0
	}
	return time.Duration(-c.credit/c.rate()*float64(time.Second)) + time.Millisecond
}

// observe takes a report, after its round trip has been added. The last packet sent has the number sent.
func (c *congestion) observe(now time.Duration, r report, sent uint32) {
	c.shortest = min(c.shortest, c.latest)
	length, packets := now-c.began, float64(r.newest-c.opening.newest)
	beforeCut := c.opening.newest <= c.cutAfter
	drained := c.latest < c.base()+longQueue/2
	c.draining = c.draining && !drained
	// Telling loss takes many packets, but a queue shows in a few.
	enough := packets >= spellPackets || length >= maxSpell || !drained && length >= 2*leastSpell && c.trial == trial{}
	if !beforeCut && (!enough || length < max(leastSpell, c.base())) {
		return
	}
	ended := spell{length: length, packets: packets, arrived: float64(r.bytes-c.opening.bytes) / length.Seconds(), shortest: c.shortest}
	if packets >= spellPackets/2 && packets <= math.MaxUint16 {
		ended.loss = max(1-float64(r.packets-c.opening.packets)/packets, 0)
	}
	c.began, c.opening = now, r
	c.shortest = never
	if beforeCut {
		return
	}
	if c.trial != (trial{}) {
		c.weigh(ended)
		return
	}
	previous := c.previous
	c.previous = ended
	if previous.length > 0 && c.judge(now, previous, ended) {
		c.cutAfter, c.previous = sent, spell{}
	}
}

// weigh adds a spell to the trial, and gives the verdict once there are enough packets for one.
func (c *congestion) weigh(s spell) {
	t := &c.trial
	t.packets += s.packets
	t.lost += s.packets * s.loss
	if t.packets < trialPackets {
		return
	}
	c.ambient = t.lost / t.packets
	c.proven = c.ambient
	// The loss that began the trial was picked for being high, so a smaller fall is chance.
	c.drops = c.ambient <= 0.55*t.loss
	if !c.drops {
		c.limit, c.cutTo = t.limit, 0
	}
	*t = trial{}
}

// judge looks at two spells in a row, since an outage or a burst of losses falls in one. It reports whether it has cut the limit.
func (c *congestion) judge(now time.Duration, first, second spell) (cut bool) {
	arrived := (first.arrived*first.length.Seconds() + second.arrived*second.length.Seconds()) / (first.length + second.length).Seconds()
	margin := heavyLoss
	if c.drops && c.limit < 2*arrived {
		margin /= 2
	}
	chance := math.Sqrt(c.ambient * (1 - c.ambient) / max(second.packets, 1)) // a standard deviation
	queued := second.shortest > c.base()+longQueue
	c.rises++
	if !queued || second.shortest < first.shortest+second.length/20 {
		c.rises = 0
	}
	switch {
	case c.rises >= leastRises:
		c.draining = true
	case min(first.loss, second.loss) > c.ambient+margin+chance:
		c.trial = trial{limit: c.limit, loss: (first.loss + second.loss) / 2}
	default:
		// Only a trial shows that loss is not of our own making.
		c.ambient = min(c.ambient+(second.loss-c.ambient)/32, c.proven)
		if queued {
			c.calmFrom = now
		}
		c.limit *= c.growth(now, second.length)
		return false
	}
	c.limit = max(cutShare*min(arrived, c.limit), leastLimit)
	c.sure = c.limit < 1.5*c.cutTo && c.cutTo < 1.5*c.limit
	c.cutTo, c.calmFrom = c.limit, now
	c.rises = 0
	return true
}

// growth returns a calm spell's factor: small soon after a cut, and then ever larger.
// One cut may have met a passing trouble, so it is put to the test sooner than two that agree.
func (c *congestion) growth(now, length time.Duration) float64 {
	slowness := 200.0 // s³: the limit is back where it was cut after about 5 s, or 14 s
	if c.sure {
		slowness = 4000
	}
	calm := (now - c.calmFrom).Seconds()
	return 1 + min(length, maxSpell).Seconds()*min(calm*calm/slowness, 1)
}
