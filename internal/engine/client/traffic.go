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

func (l *link) countBytes(message transport.Message) {
	l.bytes.Add(l.now(), float64(len(message.Data)))
	l.received += uint32(len(message.Data))
	if message.Channel != transport.Datagram {
		l.streamed += uint32(len(message.Data))
	}
}

func (l *link) countDatagram(header wire.Header, at time.Duration) {
	number := l.receiver.Ack().Latest
	l.got.Add(at, 1)
	if l.datagram != 0 {
		l.lost.Add(at, float64(number-l.datagram-1))
		l.missed += int(number - l.datagram - 1)
	}
	l.datagram, l.serverTick = number, max(l.serverTick, header.TickTime.Duration())
	if header.Tick <= l.header.Tick {
		return
	}
	if l.snapshots > 0 {
		sent := time.Duration(l.World.Time(header.Tick-l.header.Tick) * float64(time.Second))
		l.jitter = max(l.jitter, (at - l.snapshotAt - sent).Abs())
	}
	l.snapshots, l.snapshotAt = l.snapshots+1, at
	if header.Echo != l.header.Echo {
		l.roundTrip = max(wire.Micros(wire.StampAt(at)-header.Echo).Duration()-header.Held.Duration(), 0)
	}
	if !l.inPlay() {
		l.lateBeforePlay = header.LateInputs
	}
}

func (l *link) countMisprediction(why cause, corrected bool) {
	if !l.inPlay() || why == agreed {
		return
	}
	l.mispredictions[why]++
	if corrected {
		l.corrections++
	}
}

// measure closes a drawn frame.
func (l *link) measure() journal.Gauges {
	now, n, plan := l.now(), &l.counters, &l.plan
	g := journal.Gauges{
		RoundTrip: l.roundTrip, Jitter: l.jitter, BytesPerS: l.bytes.PerSecond(now, time.Second), ServerTick: l.serverTick,
		FrameTime: n.frameTimes.Last, PoseMoves: n.poseMoves, Predicted: len(l.World.Predicted), VisibleError: l.poser.largestFade,
		Snapshots: l.snapshots, Lost: l.missed, Corrections: l.corrections, LateInputs: int(l.header.LateInputs - l.lateBeforePlay),
		Resyncs: n.resyncs, Crossings: n.crossings,
		Loading: !l.loaded, Progress: 1, Arrivals: l.queue.Stats(), Awaited: l.awaited(), LastFailure: l.lastFailure,
	}
	l.measureMoment()
	g.MomentError = l.moment.latest
	l.jitter, l.serverTick = 0, l.header.TickTime.Duration()
	for _, count := range l.mispredictions {
		g.Mispredictions += count
	}
	if pawn := l.Pawn(); pawn != nil {
		g.Slip = fmath.Len(pawn.Replica.Fade.Offset)
	}
	g.Hidden = l.Hidden != nil && l.Hidden()
	if g.Loading {
		g.Progress = min(float64(g.Arrivals.Offered-g.Arrivals.Pending)/float64(max(l.total, g.Arrivals.Offered, 1)), 1)
	}
	if l.inPlay() {
		l.visibleErrors.Add(time.Duration(g.VisibleError * float64(time.Second)))
	}
	if lost := l.lost.PerSecond(now, 2*time.Second); lost > 0 {
		g.Loss = lost / (lost + l.got.PerSecond(now, 2*time.Second))
	}
	if l.snapshots > 0 {
		g.Silence = max(now-l.snapshotAt, 0)
		g.Lead = plan.Render + 1 - float64(l.header.Tick) - l.ticksIn(g.Silence+l.roundTrip/2)
		g.Delay = time.Duration((plan.Render - plan.Remote) * l.World.Step.Delta * float64(time.Second))
	}
	return g
}
