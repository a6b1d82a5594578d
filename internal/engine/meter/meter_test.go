package meter_test

import (
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/meter"
)

func TestPercentilesAreWithinOnePercent(t *testing.T) {
	var timings meter.Timings
	for i := 1; i <= 1000; i++ {
		timings.Add(time.Duration(i) * time.Millisecond)
	}
	if s := timings.Summary(); s.P50 < 500 || s.P50 > 505 || s.P99 < 990 || s.P99 > 1000 || s.Max != 1000 {
		t.Errorf("1 to 1,000 ms gives %+v", s)
	}
}

func TestARateCoversOnlyItsSpan(t *testing.T) {
	var rate meter.Rate
	for at := time.Duration(0); at < 20*time.Second; at += 10 * time.Millisecond {
		rate.Add(at, float64(1+at/(19*time.Second)))
	}
	if second, five := rate.PerSecond(20*time.Second, time.Second), rate.PerSecond(20*time.Second, 5*time.Second); second != 200 || five != 120 {
		t.Errorf("%v over a second, and %v over five", second, five)
	}
	if idle := rate.PerSecond(time.Hour, 5*time.Second); idle != 0 {
		t.Errorf("%v an hour later", idle)
	}
}
