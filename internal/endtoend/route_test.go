package endtoend

import (
	"os"
	"reflect"
	"regexp"
	"testing"

	"github.com/orrery/orrery/anchor"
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

// The rules read places and cast through each frame's base, which posing has moved for the last picture.
func TestWithoutTheHoldsMovePredictionGoesWrong(t *testing.T) {
	corrections := func(held bool) int {
		b := start(t, "rider")
		p := b.Play("one", "rtt=150ms")
		rig := anchor.New(p.World.Frames, anchor.Settings{})
		p.OnFrame = func() {
			rig.SetContent(anchor.Anchor{Frame: drawn(p).In, Pose: drawn(p).State.Pose})
			rig.Pose(40)
		}
		p.World.Registry.SetEnabled("orrery:hold", held)
		walk(b, p, 3)
		return p.Stats().Corrections
	}
	if with, without := corrections(true), corrections(false); with != 0 || without < 5 {
		t.Errorf("%d corrections with the move, and %d without", with, without)
	}
}

func TestTheAutopilotMeetsEveryGoal(t *testing.T) {
	manual, err := os.ReadFile("../../docs/scenarios.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```toml(.*?)```").FindSubmatch(manual)[1]
	for name, c := range map[string]struct {
		scenario string
		goals    int
	}{"tour": {"tour", 9}, "delivery": {"delivery", 5}, "salvage": {"salvage", 6}, "the manual's example": {string(example), 1}} {
		t.Run(name, func(t *testing.T) {
			b := start(t, c.scenario)
			p := b.Join("one", "rtt=150ms")
			p.FPS = 30
			playRoute(b, p, 180)
			wantCorrections(t, p, 0)
			if score := rules.Progress.Get(faceOf(p.World)); score.Count() != c.goals || len(score.Done) != c.goals || score.Late {
				t.Errorf("the score is %+v", *score)
			}
		})
	}
}
