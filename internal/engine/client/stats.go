package client

import (
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/arrival"
)

// counters is what a client counts whether or not it is live.
type counters struct {
	drawnFrames, ticks          int
	crossings, replays, resyncs int
	poseMoves, poseMovesMax     int
	frameTimes                  meter.Timings
}

func (n *counters) endSteps(ticks, poseMoves int) {
	n.drawnFrames++
	n.ticks += ticks
	n.poseMoves, n.poseMovesMax = poseMoves, max(n.poseMovesMax, poseMoves)
}

// Stats is what --stats writes for a client.
type Stats struct {
	DrawnFrames        int                `json:"drawn_frames"`
	Ticks              int                `json:"ticks"`
	RouteDone          bool               `json:"route_done"` // filled in by whoever runs the autopilot
	Goals              Goals              `json:"goals"`      // filled in by whoever shows the game
	Crossings          int                `json:"crossings"`
	Corrections        int                `json:"corrections"`
	Mispredictions     map[string]int     `json:"mispredictions"` // by cause
	VisibleErrorMm     meter.Summary      `json:"visible_error_mm"`
	MomentErrorMm      meter.Summary      `json:"moment_error_mm"`
	LateInputs         int                `json:"late_inputs"`
	Snapshots          int                `json:"snapshots"`
	PredictionsChecked int                `json:"predictions_checked"`
	Replays            int                `json:"replays"`
	Resyncs            int                `json:"resyncs"`
	PoseMovesMax       int                `json:"pose_moves_max"`
	Entities           int                `json:"entities"`
	Chunks             int                `json:"chunks"`
	Arrivals           arrival.Stats      `json:"arrivals"`
	FrameCPUMs         meter.Summary      `json:"frame_cpu_ms"`
	BytesInPerS        float64            `json:"bytes_in_per_s"`
	Systems            []world.SystemStat `json:"systems"`
}

// Goals is how far the players have got.
type Goals struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Stats returns the totals so far.
func (c *Client) Stats() Stats {
	n, g := &c.counters, &c.gauges
	stats := Stats{
		DrawnFrames: n.drawnFrames, Ticks: n.ticks, Crossings: g.Crossings, Corrections: g.Corrections, LateInputs: g.LateInputs,
		Snapshots: g.Snapshots, Replays: n.replays, Resyncs: g.Resyncs, PoseMovesMax: n.poseMovesMax, Mispredictions: map[string]int{},
		Entities: c.World.Scene.Len, Arrivals: g.Arrivals, FrameCPUMs: n.frameTimes.Summary(), Systems: c.World.SystemStats(),
	}
	for _, blob := range c.World.Ground.Blobs() {
		if blob.Shown {
			stats.Chunks++
		}
	}
	if l := c.link; l != nil {
		stats.PredictionsChecked, stats.VisibleErrorMm = l.traffic.checked, l.traffic.visibleErrors.Summary()
		stats.MomentErrorMm = l.moment.errors.Summary()
		stats.BytesInPerS, stats.Arrivals = l.traffic.bytes.PerSecond(l.now(), 5*time.Second), l.arrivals.queue.Stats()
		for why := agreed + 1; why < causes; why++ {
			stats.Mispredictions[causeNames[why]] = l.traffic.mispredictions[why]
		}
	}
	return stats
}

// CountFrameTime takes the real time that a whole drawn frame cost, drawing included.
func (c *Client) CountFrameTime(cost time.Duration) { c.counters.frameTimes.Add(cost) }

// Gauges returns how things stand in this drawn frame.
func (c *Client) Gauges() journal.Gauges { return c.gauges }

// Loading reports whether the loading screen is up.
func (c *Client) Loading() bool { return c.Welcome == nil || c.gauges.Loading }
