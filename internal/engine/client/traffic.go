package client

import (
	"time"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/net/transport"
)

// traffic is what the link has measured.
type traffic struct {
	*link

	bytes, got, lost   meter.Rate
	received, streamed uint32 // bytes
	snapshots, missed  int
	datagram           uint32 // the number of the newest
	snapshotAt         time.Duration
	roundTrip, jitter  time.Duration
	serverTick         time.Duration // the longest that this drawn frame has heard of
	lateBeforePlay     uint32
	lastFailure        string

	checked, corrections int
	mispredictions       [causes]int
	visibleErrors        meter.Timings // a millimetre as a millisecond
}

func (t *traffic) countBytes(message transport.Message) {
	t.bytes.Add(t.now(), float64(len(message.Data)))
	t.received += uint32(len(message.Data))
	if message.Channel != transport.Datagram {
		t.streamed += uint32(len(message.Data))
	}
}

func (t *traffic) countDatagram(header wire.Header, at time.Duration) {
	number := t.receiver.Ack().Latest
	t.got.Add(at, 1)
	if t.datagram != 0 {
		t.lost.Add(at, float64(number-t.datagram-1))
		t.missed += int(number - t.datagram - 1)
	}
	t.datagram, t.serverTick = number, max(t.serverTick, header.TickTime.Duration())
	if header.Tick <= t.header.Tick {
		return
	}
	if t.snapshots > 0 {
		sent := time.Duration(t.World.Time(header.Tick-t.header.Tick) * float64(time.Second))
		t.jitter = max(t.jitter, (at - t.snapshotAt - sent).Abs())
	}
	t.snapshots, t.snapshotAt = t.snapshots+1, at
	if header.Echo != t.header.Echo {
		t.roundTrip = max(wire.Micros(wire.StampAt(at)-header.Echo).Duration()-header.Held.Duration(), 0)
	}
	if !t.arrivals.inPlay() {
		t.lateBeforePlay = header.LateInputs
	}
}

func (t *traffic) countMisprediction(why cause, corrected bool) {
	if !t.arrivals.inPlay() || why == agreed {
		return
	}
	t.mispredictions[why]++
	if corrected {
		t.corrections++
	}
}

// measure closes a drawn frame.
func (t *traffic) measure() journal.Gauges {
	now, n, plan := t.now(), &t.counters, &t.plan
	g := journal.Gauges{
		RoundTrip: t.roundTrip, Jitter: t.jitter, BytesPerS: t.bytes.PerSecond(now, time.Second), ServerTick: t.serverTick,
		FrameTime: n.frameTimes.Last, PoseMoves: n.poseMoves, Predicted: len(t.World.Predicted), VisibleError: t.poser.largestFade,
		Snapshots: t.snapshots, Lost: t.missed, Corrections: t.corrections, LateInputs: int(t.header.LateInputs - t.lateBeforePlay),
		Resyncs: n.resyncs, Crossings: n.crossings,
		Loading: !t.arrivals.loaded, Progress: 1, Arrivals: t.arrivals.queue.Stats(), Awaited: t.arrivals.awaited(), LastFailure: t.lastFailure,
	}
	t.measureMoment()
	g.MomentError = t.moment.latest
	t.jitter, t.serverTick = 0, t.header.TickTime.Duration()
	for _, count := range t.mispredictions {
		g.Mispredictions += count
	}
	if pawn := t.Pawn(); pawn != nil {
		g.Slip = fmath.Len(pawn.Replica.Fade.Offset)
	}
	g.Hidden = t.Hidden != nil && t.Hidden()
	if g.Loading {
		g.Progress = min(float64(g.Arrivals.Offered-g.Arrivals.Pending)/float64(max(t.arrivals.total, g.Arrivals.Offered, 1)), 1)
	}
	if t.arrivals.inPlay() {
		t.visibleErrors.Add(time.Duration(g.VisibleError * float64(time.Second)))
	}
	if lost := t.lost.PerSecond(now, 2*time.Second); lost > 0 {
		g.Loss = lost / (lost + t.got.PerSecond(now, 2*time.Second))
	}
	if t.snapshots > 0 {
		g.Silence = max(now-t.snapshotAt, 0)
		g.Lead = plan.Render + 1 - float64(t.header.Tick) - t.ticksIn(g.Silence+t.roundTrip/2)
		g.Delay = time.Duration((plan.Render - plan.Remote) * t.World.Step.Delta * float64(time.Second))
	}
	return g
}
