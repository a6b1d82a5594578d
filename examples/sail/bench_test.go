package main

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/play"
)

// BenchmarkTwoBoats measures prediction while two autopilots play for a minute, as the one with the larger error sees it.
func BenchmarkTwoBoats(b *testing.B) {
	const far, bad = "rtt=150ms", "rtt=300ms,jitter=50ms,loss=10%"
	for _, row := range []struct {
		link  string
		delay int // ticks
	}{{far, 0}, {far, 2}, {far, 4}, {bad, 0}, {bad, 4}} {
		b.Run(fmt.Sprintf("%s,delay=%d", row.link, row.delay), func(b *testing.B) {
			for b.Loop() {
				sailTwoBoats(b, row.link, row.delay)
			}
		})
	}
}

func sailTwoBoats(b *testing.B, link string, delay int) {
	bed := testbed.New(b, opaque.Open((*opaque.Of[world.Game])(game)), "", fmt.Sprint("prediction.input_delay=", delay))
	var ofBoats meter.Timings // a millimetre as a millisecond
	for _, name := range []string{"Ann", "Bob"} {
		p := bed.Join(name, link)
		face := (*play.Client)(opaque.Hide(&display.Display{World: p.World}))
		p.Pilot = func() reflect.Value {
			input, _, _ := autopilot(face)
			return reflect.ValueOf(&input)
		}
		p.OnFrame = func() {
			largest := 0.0
			for _, e := range p.World.Scene.Notables() {
				if e.Frame != nil {
					largest = max(largest, e.Replica.Fade.Offset.Len())
				}
			}
			ofBoats.Add(time.Duration(largest * float64(time.Second)))
		}
	}
	bed.Run(60)
	stats := bed.Players[0].Stats()
	if other := bed.Players[1].Stats(); other.VisibleErrorMm.P99 > stats.VisibleErrorMm.P99 {
		stats = other
	}
	b.ReportMetric(stats.VisibleErrorMm.P50, "p50-mm")
	b.ReportMetric(stats.VisibleErrorMm.P99, "p99-mm")
	b.ReportMetric(stats.VisibleErrorMm.Max, "max-mm")
	b.ReportMetric(ofBoats.Summary().P99, "boats-p99-mm")
	b.ReportMetric(stats.MomentErrorMm.P99, "moment-p99-mm")
	b.ReportMetric(float64(stats.Corrections), "corrections")
}
