package endtoend

import (
	"reflect"
	"testing"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/game/autopilot"
	"github.com/orrery/orrery/internal/game/rules"
)

func playRoute(b *testbed.Bed, p *testbed.Player, seconds float64) client.Stats {
	var (
		pilot autopilot.Autopilot
		input rules.Input
		done  bool
		err   error
	)
	p.Pilot = func() reflect.Value {
		input, done, err = pilot.Tick(faceOf(p.World), autopilot.Sight{Awaited: p.Gauges().Awaited, Teleports: p.Pawn().Teleports})
		return reflect.ValueOf(&input)
	}
	b.Until("the route ends", seconds, func() bool { return done || err != nil || p.Err() != nil })
	b.Check(err)
	b.Check(p.Err())
	return p.Stats()
}

func TestTheTour(t *testing.T) {
	for link, corrections := range map[string]int{"rtt=100ms": 0, "rtt=300ms,jitter=50ms,loss=10%": 45, "rtt=80ms,loss=5%,burst=4,duplicate=5%,reorder=5%,bandwidth=40kB/s": 45} {
		t.Run(link, func(t *testing.T) {
			b := start(t, "tour")
			p := b.Join("one", link)
			p.FPS = 15
			stats := playRoute(b, p, 180)
			if stats.Crossings < 6 || stats.Arrivals.Failed != 0 || stats.PoseMovesMax != 2 || stats.Corrections > corrections {
				t.Errorf("%d crossings, %d failed arrivals, %d pose moves, %d corrections", stats.Crossings, stats.Arrivals.Failed, stats.PoseMovesMax, stats.Corrections)
			}
			if in := p.OnServer().In().Name(); in != "Halo station" {
				t.Errorf("the pawn ends in %s", in)
			}
		})
	}
}

func TestWithoutTheHoldFramesMoveAtEveryStep(t *testing.T) {
	b := start(t, "rider", "prediction.hold=false")
	p := b.Play("one", "rtt=100ms")
	p.FPS, keys(p).X = 15, full
	if b.Run(3); p.Stats().PoseMovesMax < 8 {
		t.Errorf("%d pose moves", p.Stats().PoseMovesMax)
	}
}

func TestTheRider(t *testing.T) {
	for link, corrections := range map[string]int{"rtt=150ms": 0, "rtt=150ms,jitter=30ms,loss=5%": 3} {
		b := start(t, "rider")
		stats := playRoute(b, b.Join("one", link), 65)
		if stats.Corrections > corrections || stats.PredictionsChecked <= stats.Snapshots*9/10 {
			t.Errorf("%s: %d corrections, and %d of %d snapshots checked", link, stats.Corrections, stats.PredictionsChecked, stats.Snapshots)
		}
	}
}
