package client

import (
	"time"

	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/arrival"
)

type counters struct {
	drawnFrames, ticks      int
	crossings, corrections  int
	snapshots, checked      int
	replays, resyncs        int
	poseMoves, poseMovesMax int
	lateBeforePlay          uint32
	lastFailure             string

	frameTimes       meter.Timings
	bytes, got, lost meter.Rate
	roundTrip        time.Duration
	snapshotNumber   uint32
	snapshotAt       time.Duration
}

func (n *counters) endSteps(ticks, poseMoves int) {
	n.drawnFrames++
	n.ticks += ticks
	n.poseMoves, n.poseMovesMax = poseMoves, max(n.poseMovesMax, poseMoves)
}

func (n *counters) countSnapshot(before, header wire.Header, number uint32, at time.Duration) {
	n.snapshots++
	n.snapshotAt = at
	n.got.Add(at, 1)
	if n.snapshotNumber != 0 {
		n.lost.Add(at, float64(number-n.snapshotNumber-1))
	}
	n.snapshotNumber = number
	if header.Echo != before.Echo {
		n.roundTrip = max(time.Duration(wire.StampAt(at)-header.Echo)*time.Microsecond-header.Held, 0)
	}
}

// Stats is what --stats writes for a client.
type Stats struct {
	DrawnFrames        int               `json:"drawn_frames"`
	Ticks              int               `json:"ticks"`
	RouteDone          bool              `json:"route_done"` // filled in by whoever runs the autopilot
	Crossings          int               `json:"crossings"`
	Corrections        int               `json:"corrections"`
	LateInputs         int               `json:"late_inputs"`
	Snapshots          int               `json:"snapshots"`
	PredictionsChecked int               `json:"predictions_checked"`
	Replays            int               `json:"replays"`
	Resyncs            int               `json:"resyncs"`
	PoseMovesMax       int               `json:"pose_moves_max"`
	Entities           int               `json:"entities"`
	Chunks             int               `json:"chunks"`
	Arrivals           arrival.Stats     `json:"arrivals"`
	FrameCPUMs         meter.Summary     `json:"frame_cpu_ms"`
	BytesInPerS        float64           `json:"bytes_in_per_s"`
	Systems            []game.SystemStat `json:"systems"`
}

// Stats returns the totals so far.
func (c *Client) Stats() Stats {
	n := &c.counters
	return Stats{
		DrawnFrames: n.drawnFrames, Ticks: n.ticks, Crossings: n.crossings, Corrections: n.corrections, LateInputs: c.lateInputs(),
		Snapshots: n.snapshots, PredictionsChecked: n.checked, Replays: n.replays, Resyncs: n.resyncs, PoseMovesMax: n.poseMovesMax,
		Entities: len(c.things), Chunks: len(c.grounds), Arrivals: c.queue.Stats(), FrameCPUMs: n.frameTimes.Summary(),
		BytesInPerS: n.bytes.PerSecond(c.plan.Now, 5*time.Second), Systems: game.SystemStats(c.Registry),
	}
}

func (c *Client) lateInputs() int { return int(c.header.LateInputs - c.counters.lateBeforePlay) }

// CountFrameTime takes the real time that a whole drawn frame cost, drawing included.
func (c *Client) CountFrameTime(cost time.Duration) { c.counters.frameTimes.Add(cost) }

// Gauges is how things stand in this drawn frame, for graphs.
type Gauges struct {
	RoundTrip  time.Duration
	Loss       float64       // share of the last two seconds' snapshots
	BytesPerS  float64       // over the last second
	Lead       float64       // ticks by which the client runs ahead of the server
	Delay      time.Duration // by which what is not predicted is drawn behind what is
	Silence    time.Duration // since the last snapshot
	ServerTick time.Duration // the longest that one of its last ticks took, or started late
	FrameTime  time.Duration // the client's real time for the last drawn frame
	PoseMoves  int
	Predicted  int // bodies

	Corrections, LateInputs, Resyncs, Crossings int // totals

	Arrivals    arrival.Stats
	Awaited     int
	LastFailure string // of an arrival, or empty
}

// Gauges is cheap enough for every drawn frame.
func (c *Client) Gauges() Gauges {
	n, now := &c.counters, c.plan.Now
	g := Gauges{
		RoundTrip: n.roundTrip, BytesPerS: n.bytes.PerSecond(now, time.Second), ServerTick: c.header.TickTime, FrameTime: n.frameTimes.Last,
		PoseMoves: n.poseMoves, Predicted: len(c.predicted),
		Corrections: n.corrections, LateInputs: c.lateInputs(), Resyncs: n.resyncs, Crossings: n.crossings,
		Arrivals: c.queue.Stats(), Awaited: c.Awaited(), LastFailure: n.lastFailure,
	}
	if lost := n.lost.PerSecond(now, 2*time.Second); lost > 0 {
		g.Loss = lost / (lost + n.got.PerSecond(now, 2*time.Second))
	}
	if n.snapshots > 0 {
		g.Silence = max(now-n.snapshotAt, 0)
		g.Lead = c.plan.Render + 1 - float64(c.header.Tick) - c.ticksIn(g.Silence+n.roundTrip/2)
		g.Delay = time.Duration((c.plan.Render - c.plan.Remote) * c.World.Delta * float64(time.Second))
	}
	return g
}
