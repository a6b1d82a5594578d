package client

import (
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
)

// vitalsEvery is how often a client tells the server how play is going.
const vitalsEvery = time.Second

// vitals sums up drawn frames for the server.
type vitals struct {
	sum        wire.Vitals
	roundTrips []wire.Micros // as of each drawn frame

	started  bool
	told     bool
	last     journal.Gauges
	lastAt   time.Duration
	mistakes []string // still to be told
}

// NoteMistake tells the server and the recording of a mistake that has been found in a predicted rule,
// so that a report does not blame its corrections on anything else. Call it once for each mistake.
func (c *shared) NoteMistake(words string) {
	words = wire.Printable(words, wire.MistakeLength)
	if notes := c.tape.notes(); notes != nil {
		notes.Mistakes = append(notes.Mistakes, words)
	}
	if c.link != nil {
		c.link.vitals.mistakes = append(c.link.vitals.mistakes, words)
	}
}

func (t *tape) noteEvent(event *wire.Event) {
	if notes := t.notes(); notes != nil {
		notes.Events = append(notes.Events, journal.GameEvent{Name: event.Name, Detail: event.Detail, Goal: event.Goal})
	}
}

// notes returns those of the drawn frame that is being recorded, or nil.
func (t *tape) notes() *journal.Notes {
	if t.recorder != nil && t.frame.Notes == nil {
		t.frame.Notes = &journal.Notes{}
	}
	return t.frame.Notes
}

// sendVitals counts a drawn frame, and sends the sum when that is due.
func (l *link) sendVitals(g *journal.Gauges) {
	v := &l.vitals
	if v.started && l.now() == v.lastAt { // a paused game draws frames in which no time passes
		return
	}
	if v.started {
		v.add(g, l.now()-v.lastAt)
	}
	v.started = true
	v.last, v.lastAt = *g, l.now()
	if v.sum.Span.Duration() >= vitalsEvery {
		v.sum.Tick = l.Tick()
		l.request(wire.Request{Vitals: v.take()})
	}
}

func (v *vitals) add(g *journal.Gauges, interval time.Duration) {
	m, sum := g.Since(&v.last), &v.sum
	sum.Span = wire.InMicros(sum.Span.Duration() + interval)
	// The first frame of play is as long as the last of loading took.
	sum.Loading = sum.Loading || g.Loading || v.last.Loading
	if g.Hidden {
		sum.Hidden = wire.InMicros(sum.Hidden.Duration() + interval)
	} else {
		addCount(&sum.Frames, 1)
		sum.Interval = max(sum.Interval, wire.InMicros(interval))
	}
	if g.RoundTrip > 0 {
		v.roundTrips = append(v.roundTrips, m.RoundTrip)
	}
	sum.Cost = max(sum.Cost, wire.Measure(m.Cost.Duration()))
	sum.Admit = max(sum.Admit, wire.Measure(m.Admit.Duration()))
	sum.ServerTick = max(sum.ServerTick, wire.Measure(g.ServerTick))
	sum.Jitter = max(sum.Jitter, m.Jitter)
	sum.Silence = max(sum.Silence, m.Silence)
	sum.Backlog = max(sum.Backlog, m.Backlog)
	sum.Slip = max(sum.Slip, m.Slip)
	sum.VisibleError = max(sum.VisibleError, m.VisibleError)
	sum.MomentError = max(sum.MomentError, m.MomentError)
	addCount(&sum.Snapshots, m.Snapshots)
	addCount(&sum.Lost, m.Lost)
	addCount(&sum.Corrections, m.Corrections)
	addCount(&sum.Mispredictions, m.Mispredictions)
	addCount(&sum.LateInputs, m.LateInputs)
	addCount(&sum.Resyncs, m.Resyncs)
	addCount(&sum.Failures, m.Failures)
}

func addCount(total *uint16, more uint16) { *total += min(more, math.MaxUint16-*total) }

// take returns the sum, and starts another.
func (v *vitals) take() *wire.Vitals {
	sum := v.sum
	if len(v.roundTrips) > 0 {
		slices.Sort(v.roundTrips)
		sum.RoundTrip = v.roundTrips[(len(v.roundTrips)-1)/2]
	}
	if !v.told {
		sum.Platform = runtime.GOOS + "/" + runtime.GOARCH
	}
	if len(v.mistakes) > 0 {
		sum.Mistake, v.mistakes = v.mistakes[0], v.mistakes[1:]
	}
	v.sum, v.told = wire.Vitals{}, true
	v.roundTrips = v.roundTrips[:0]
	return &sum
}
