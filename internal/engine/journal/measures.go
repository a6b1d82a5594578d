package journal

import (
	"math"
	"time"

	"github.com/orrery/orrery/internal/engine/wire"
)

// Measures is a drawn frame's place in time and how it went, which is all that a report reads. Counts are of this frame alone.
type Measures struct {
	At       time.Duration // game time since the recorder started
	Tick     uint64
	Interval wire.Micros // game time since the frame before
	Cost     wire.Micros // the real time that the frame before took, drawing included
	Admit    wire.Micros // the part of that spent on arrivals

	RoundTrip  wire.Micros
	Jitter     wire.Micros
	Silence    wire.Micros // the longest wait for a snapshot
	ServerTick wire.Micros

	Backlog      uint32 // entities and blobs still to come in
	Slip         uint32 // µm
	VisibleError uint32 // µm
	MomentError  uint32 // µm
	Shake        uint32 // millionths of a pixel by which the picture jitters

	Snapshots, Lost, Corrections, Mispredictions uint16
	LateInputs, Resyncs, Crossings, Failures     uint16

	Loading bool
	Hidden  bool // since the frame before, a browser has had the tab out of sight, where it draws nothing

	Notes *Notes // may be nil
}

// Millionths converts metres or pixels for Measures.
func Millionths(value float64) uint32 {
	if value > 0 {
		return uint32(min(value*1e6, math.MaxUint32))
	}
	return 0
}

// Since returns what the gauges tell of the frame after the one that had others.
func (g *Gauges) Since(before *Gauges) Measures {
	more := func(now, then int) uint16 { return uint16(min(max(now-then, 0), math.MaxUint16)) }
	return Measures{
		Cost: wire.InMicros(g.FrameTime), Admit: wire.InMicros(before.Arrivals.Last.Time), RoundTrip: wire.InMicros(g.RoundTrip),
		Jitter: wire.InMicros(g.Jitter), Silence: wire.InMicros(g.Silence), ServerTick: wire.InMicros(g.ServerTick),
		Backlog: uint32(g.Awaited), Slip: Millionths(g.Slip), VisibleError: Millionths(g.VisibleError),
		MomentError: Millionths(g.MomentError),
		Snapshots:   more(g.Snapshots, before.Snapshots), Lost: more(g.Lost, before.Lost),
		Corrections: more(g.Corrections, before.Corrections), Mispredictions: more(g.Mispredictions, before.Mispredictions),
		LateInputs: more(g.LateInputs, before.LateInputs), Resyncs: more(g.Resyncs, before.Resyncs),
		Crossings: more(g.Crossings, before.Crossings), Failures: more(g.Arrivals.Failed, before.Arrivals.Failed), Loading: g.Loading, Hidden: g.Hidden,
	}
}
