package serve

import (
	"github.com/orrery/orrery/internal/engine/health"
	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/server"
)

// figuresOver is how many of a player's latest vitals, at one a second, the console's figures sum up.
const figuresOver = 3

// vitalsStatus is how a player's game is going. What has not been measured is null.
type vitalsStatus struct {
	RoundTripMs    *float64 `json:"round_trip_ms"`
	Loss           *float64 `json:"loss"`
	FrameRate      *float64 `json:"frame_rate"`
	VisibleErrorMm *float64 `json:"visible_error_mm"`

	Cause health.Cause `json:"cause"` // of what has lately gone wrong, or empty
	What  string       `json:"what"`
}

func totalsOf(v server.Visitor) health.Totals {
	return health.Sum(health.FromRecent(v.Vitals[max(len(v.Vitals)-figuresOver, 0):]))
}

func vitalsOf(v server.Visitor) vitalsStatus {
	totals := totalsOf(v)
	status := vitalsStatus{Loss: totals.Loss, FrameRate: totals.FrameRate}
	if totals.RoundTrip != nil {
		status.RoundTripMs = new(meter.Milliseconds(*totals.RoundTrip))
	}
	if totals.VisibleError != nil {
		status.VisibleErrorMm = new(1000 * *totals.VisibleError)
	}
	samples := health.FromRecent(v.Vitals)
	if len(samples) > 0 { // each is named once, and stays in its rule
		samples[0].Mistakes = v.Mistakes
	}
	if worst := health.Verdict(health.Moments(samples)); worst != nil {
		status.Cause, status.What = worst.Cause, worst.What
	}
	return status
}

// worstVitals returns the highest of the players' figures, in seconds, as a share and in metres.
func worstVitals(visitors []server.Visitor) (roundTrip, loss, visibleError float64) {
	for _, v := range visitors {
		totals := totalsOf(v)
		if totals.RoundTrip != nil {
			roundTrip = max(roundTrip, totals.RoundTrip.Seconds())
		}
		if totals.Loss != nil {
			loss = max(loss, *totals.Loss)
		}
		if totals.VisibleError != nil {
			visibleError = max(visibleError, *totals.VisibleError)
		}
	}
	return roundTrip, loss, visibleError
}
