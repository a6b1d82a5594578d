package prediction_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/orrery/orrery/prediction"
)

// link is a client's clock against an ideal server, over a fixed delay each way.
type link struct {
	clock   *prediction.Clock
	oneWay  float64 // s
	speed   float64 // of the client's clock against true time
	reports []report
	late    int
	resyncs int
	steps   prediction.Steps
}

type report struct {
	due   float64
	tick  uint64
	early int
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func newLink(start uint64, oneWay, speed float64) *link {
	return &link{oneWay: oneWay, speed: speed, clock: prediction.NewClock(60, start+uint64(math.Ceil(60*oneWay)), 0, seconds(2*oneWay*speed))}
}

// frame draws at a true time, by which the server has run start + 60×now ticks.
func (l *link) frame(start uint64, now float64) {
	for ; len(l.reports) > 0 && l.reports[0].due <= now; l.reports = l.reports[1:] {
		l.clock.Observe(l.reports[0].tick, l.reports[0].early)
	}
	if l.steps = l.clock.Advance(seconds(now * l.speed)); l.steps.Resync {
		l.resyncs++
	}
	if l.steps.Count > 0 {
		early := int(int64(l.steps.First - start - uint64(math.Ceil(60*(now+l.oneWay)))))
		if early < 0 {
			l.late++
		}
		if l.steps.Count > 1 || l.steps.First%3 == 0 {
			l.reports = append(l.reports, report{now + 2*l.oneWay, l.steps.First, early})
		}
	}
}

func TestAFastClockKeepsItsLeadForTwoHours(t *testing.T) {
	const aYear = 60 * 3600 * 24 * 366
	l, last := newLink(aYear, 0.075, 1.0002), 0.0
	for frame := 10; frame < 2*3600*60; frame++ {
		now := float64(frame) / 60
		l.frame(aYear, now)
		if l.steps.Render < last {
			t.Fatalf("render time ran backwards at %.1f s", now)
		}
		last = l.steps.Render
		// An input should leave the one-way delay ahead, and 1.5 to 3.5 ticks more.
		if lead := last + 1 - aYear - 60*(now+l.oneWay); now > 30 && (math.Abs(l.clock.Behind()) > 1 || lead < 1.5 || lead > 3.6) {
			t.Fatalf("at %.1f s it leads by %.2f ticks, %.2f short of its target", now, lead, l.clock.Behind())
		}
	}
	if l.resyncs != 0 || l.late != 0 {
		t.Errorf("%d resyncs and %d late inputs", l.resyncs, l.late)
	}
}

func TestTheClockFollowsAtAnyFrameRateAndLatency(t *testing.T) {
	for _, fps := range []float64{1, 5, 15, 59.94, 144, 240} {
		for _, oneWay := range []float64{0, 0.075, 1} {
			l := newLink(0, oneWay, 1)
			for frame := 1.0; frame < 60*fps; frame++ {
				if frame/fps < 20 {
					l.late = 0
				}
				l.frame(0, 2*oneWay+frame/fps)
			}
			if l.late != 0 || l.resyncs != 0 {
				t.Errorf("%v fps, %v s each way: %d late inputs and %d resyncs", fps, oneWay, l.late, l.resyncs)
			}
		}
	}
}

func TestAStallCostsOneResync(t *testing.T) {
	l := newLink(0, 0.05, 1)
	for frame := 7; frame < 600; frame++ {
		now := float64(frame) / 60
		if frame > 300 {
			now += 30
		}
		if l.frame(0, now); l.steps.Count > 3 {
			t.Fatalf("%d steps in one drawn frame", l.steps.Count)
		}
	}
	if l.resyncs != 1 || l.late != 0 {
		t.Errorf("%d resyncs and %d late inputs", l.resyncs, l.late)
	}
}

func TestThePlaybackDelayAdaptsToJitter(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	playback, last := prediction.NewPlayback(60, 3), 0.0
	tick := uint64(600)
	for _, phase := range []struct{ jitter, delay float64 }{{0, 4}, {0.1, 10}, {0, 4}} {
		for range 400 {
			tick += 3
			playback.Observe(tick, seconds(float64(tick)/60+phase.jitter*random.Float64()))
			shown := playback.Advance(seconds(float64(tick) / 60))
			if shown < last {
				t.Fatal("playback ran backwards")
			}
			last = shown
		}
		if delay := float64(tick) - last; math.Abs(delay-phase.delay) > 0.5 {
			t.Errorf("with %v s of jitter the delay is %.2f ticks, want %v", phase.jitter, delay, phase.delay)
		}
	}
}

func TestHistoryForgetsOldTicks(t *testing.T) {
	var h prediction.History[int]
	*h.Put(5) = 50
	if h.At(0) != nil || *h.At(5) != 50 {
		t.Error("a value is not where it was put")
	}
	if h.Put(5 + prediction.HistoryTicks); h.At(5) != nil {
		t.Error("an old tick has a newer one's value")
	}
}
