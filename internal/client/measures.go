package client

import (
	"math"
	"time"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/wire"
)

// Micros is a short time, in microseconds.
type Micros int32

// Duration converts the time.
func (m Micros) Duration() time.Duration { return time.Duration(m) * time.Microsecond }

func micros(d time.Duration) Micros { return Micros(min(max(d.Microseconds(), 0), math.MaxInt32)) }

// Measures is how one drawn frame went, for a report. Counts are of this frame alone.
type Measures struct {
	Tick     uint64
	Interval Micros // game time since the frame before
	Cost     Micros // the real time that the frame before took, drawing included
	Admit    Micros // the part of that spent on arrivals

	RoundTrip  Micros
	Jitter     Micros // the most by which the gap between two snapshots' arrivals differed from that between their ticks
	Silence    Micros // the longest wait for a snapshot
	ServerTick Micros // the longest that a tick took on the server, or started late

	Backlog int32 // entities and chunks still to come in
	Slip    int32 // µm by which the pawn is drawn off its predicted place, as a correction fades
	Shake   int32 // millionths of a pixel by which the picture jitters; set by whoever draws it

	Snapshots, Lost                                       uint16
	Corrections, LateInputs, Resyncs, Crossings, Failures uint16
	Loading                                               bool
}

// measuring is the frame so far, and the totals as the one before left them.
type measuring struct {
	frame      Measures
	started    bool
	frameAt    time.Duration
	admitted   time.Duration
	snapshot   uint64
	snapshotAt time.Duration
	totals     [5]int
}

func count(n int) uint16 { return uint16(min(max(n, 0), math.MaxUint16)) }

func (c *Client) measureSnapshot() {
	m, tick, at := &c.tape.measuring, c.header.Tick, c.counters.snapshotAt
	if tick == m.snapshot {
		return
	}
	f := &m.frame
	if m.snapshot != 0 && tick > m.snapshot {
		gap, sent := at-m.snapshotAt, time.Duration(c.World.Time(tick-m.snapshot)*float64(time.Second))
		f.Jitter, f.Silence = max(f.Jitter, micros((gap-sent).Abs())), max(f.Silence, micros(gap))
		f.Lost = count(int(f.Lost) + int((tick-m.snapshot-1)/wire.SnapshotInterval))
	}
	f.Snapshots, f.ServerTick = count(int(f.Snapshots)+1), max(f.ServerTick, micros(c.header.TickTime))
	m.snapshot, m.snapshotAt = tick, at
}

func (c *Client) measureFrame() Measures {
	m, n, now, arrivals := &c.tape.measuring, &c.counters, c.plan.Now, c.queue.Stats()
	f := m.frame
	if m.started {
		f.Interval = micros(now - m.frameAt)
	}
	if c.Welcome != nil {
		f.Tick = c.Tick()
	}
	if m.snapshot != 0 {
		f.Silence = max(f.Silence, micros(now-m.snapshotAt))
	}
	f.Cost, f.Admit, f.RoundTrip = micros(n.frameTimes.Last), micros(m.admitted), micros(n.roundTrip)
	f.Backlog, f.Loading = int32(min(c.Awaited(), math.MaxInt32)), c.Loading()
	if c.Stage.Pawn != nil {
		f.Slip = int32(min(fmath.Len(c.things[c.Stage.Pawn.ID].fade.Offset)*1e6, math.MaxInt32))
	}
	totals := [...]int{n.corrections, c.lateInputs(), n.resyncs, n.crossings, arrivals.Failed}
	for i, field := range [...]*uint16{&f.Corrections, &f.LateInputs, &f.Resyncs, &f.Crossings, &f.Failures} {
		*field = count(totals[i] - m.totals[i])
	}
	m.frame, m.started, m.frameAt, m.admitted, m.totals = Measures{}, true, now, arrivals.Last.Time, totals
	return f
}
