package app

import (
	"math"
	"testing"
	"time"
)

func TestTheResolutionFallsOnlyWhileThatHelps(t *testing.T) {
	const frame, length = time.Second / 60, time.Hour
	var r resolution // each case starts where the last has left it
	for _, c := range []struct {
		name                 string
		fill, busy, shortest time.Duration
		low                  float64 // share of the time
	}{
		{"a fast machine", frame / 4, frame / 8, frame, 0},
		{"a slow fill", 2 * frame, frame / 8, frame, 1},
		{"a display of 30 Hz", frame / 4, frame / 8, 2 * frame, 0},
		{"a very slow fill", 9 * frame, frame / 8, frame, 1},
		{"a busy processor", frame / 4, 3 * frame, frame, 0},
	} {
		var low time.Duration
		for now := time.Duration(0); now < length; {
			took := max(c.busy+c.fill, c.shortest)
			if r.low {
				took = max(c.busy+c.fill/4, c.shortest)
				low += took
			}
			r.observe(took, c.busy, frame)
			now += took
		}
		if share := low.Seconds() / length.Seconds(); math.Abs(share-c.low) > 0.05 {
			t.Errorf("%s: low for %.2f of the time, want %v", c.name, share, c.low)
		}
	}
}
