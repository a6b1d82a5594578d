package server

import (
	"math"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/wire"
)

// download models a link of 1 MB/s and 20 ms, which carries snapshots and, from the fourth second on, a stream of 1 MB.
// The client reads at the start of a drawn frame, and answers at its end. It returns how long the stream takes.
func download(frame, delay func(now time.Duration) time.Duration) time.Duration {
	const tick, begins, rate = time.Second / 60, 4 * time.Second, 1e6
	type packet struct {
		arrives, echo, held time.Duration
		total, stream       uint32
	}
	var (
		c                 = newCapacity()
		sent              packet
		wireFree, nextRun time.Duration
		underWay          []packet
		latest            report
		began, echo       time.Duration // the start of the client's drawn frame, and of the last that was heard of
	)
	for now := tick; now < 2*time.Minute; now += tick {
		send := func(bytes int, stream bool) {
			c.spend(bytes, stream)
			wireFree = max(wireFree, now) + time.Duration(float64(bytes)/rate*float64(time.Second))
			sent = packet{wireFree + 20*time.Millisecond + delay(now), echo, now - c.latest.at, sent.total + uint32(bytes), c.streamed}
			underWay = append(underWay, sent)
		}
		c.refill(tick.Seconds())
		send(20, false)
		for now >= begins && c.streamed < 1e6 && c.room(0) {
			send(pieceSize, true)
		}
		if now < nextRun {
			continue
		}
		latest.at, latest.stamp, echo = now, wire.StampAt(began), began
		c.observe(latest)
		for ; len(underWay) > 0 && underWay[0].arrives <= now; underWay = underWay[1:] {
			p := underWay[0]
			latest = report{roundTrip: now - p.echo - p.held, received: p.total, stream: p.stream}
		}
		if latest.stream >= 1e6 {
			return now - begins
		}
		began, nextRun = now, now+frame(now)
	}
	return math.MaxInt64
}

// While little is sent, what arrives says little of the link.
func TestADelayThatIsNoQueueDoesNotThrottleALink(t *testing.T) {
	during := func(from, to, length time.Duration) func(time.Duration) time.Duration {
		return func(now time.Duration) time.Duration {
			if now >= from && now < to {
				return length
			}
			return 0
		}
	}
	const s, ms = time.Second, time.Millisecond
	none := during(0, 0, 0)
	for name, c := range map[string]struct {
		frame, delay func(time.Duration) time.Duration
		most         time.Duration
	}{
		"nothing":                    {none, none, 2 * s},
		"slow frames for a while":    {during(s, 4*s, 400*ms), none, 2 * s},
		"slow frames from then on":   {during(s, time.Hour, 300*ms), none, 6 * s},
		"frames that are ever worse": {func(now time.Duration) time.Duration { return now / 20 }, none, 6 * s},
		"a radio that scans":         {none, during(2*s, 3*s, 200*ms), 8 * s},
	} {
		if took := download(c.frame, c.delay); took > c.most {
			t.Errorf("with %s, a megabyte takes %v", name, took)
		}
	}
}
