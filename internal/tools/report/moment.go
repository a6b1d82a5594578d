// Package report finds what went wrong in recordings, and why, and writes it as one HTML page.
//
// Call Study for each recording, then WriteHTML or WriteCSV. It reads what was
// measured during play and simulates nothing, so it works for any build's recordings.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
)

// Cause is the part that is most likely to blame.
type Cause string

// The causes. The zero value is none.
const (
	Network   Cause = "network"
	Server    Cause = "server"
	Client    Cause = "client"
	Streaming Cause = "streaming"
)

// Moment is one thing that went wrong.
type Moment struct {
	From, To time.Duration
	At       time.Duration // when it was worst
	Cause    Cause
	What     string
	// Severity ranks moments. For a stall it is the milliseconds lost, and the others are scaled to compare.
	Severity float64
	// Spike says that it is over in a moment, unlike latency or a backlog.
	Spike bool

	corrections int // that it accounts for
}

// Thresholds above which a measure counts as a moment.
const (
	longFrame     = 50 * time.Millisecond // and three times the usual
	longTick      = 50 * time.Millisecond
	longSilence   = 250 * time.Millisecond
	longRoundTrip = 80 * time.Millisecond
	highJitter    = 50 * time.Millisecond
	highLoss      = 0.02
	largeBacklog  = 500
	visibleShake  = 0.05 // px

	// aftermath is how long a stall goes on causing jitter, loss and corrections.
	aftermath = 1500 * time.Millisecond
)

// Moments returns what went wrong in some frames, the worst first.
func Moments(frames []journal.Measures) []Moment {
	f := finder{frames: frames}
	f.hidden = f.absences()
	// Each step passes over what an earlier one explains.
	f.longFrames()
	f.serverStalls()
	f.silences()
	f.stalls = slices.SortedFunc(slices.Values(f.found), func(a, b Moment) int { return cmp.Compare(a.From, b.From) })
	f.loss()
	f.jitter()
	f.backlogs()
	f.lowRate()
	f.latency()
	f.corrections()
	f.shakes()
	for i := range f.found {
		if m := &f.found[i]; m.corrections > 0 {
			m.What += ", with " + count(m.corrections, "correction")
			m.Severity += float64(min(5*m.corrections, 50))
		}
	}
	slices.SortStableFunc(f.found, func(a, b Moment) int { return cmp.Compare(b.Severity, a.Severity) })
	return f.found
}

// mostMoments bounds those of one kind, and so the time that a hostile file can take.
const mostMoments = 2000

type finder struct {
	frames []journal.Measures
	found  []Moment
	stalls []Moment // by time
	hidden []Moment // likewise
}

// run is frames that show a symptom, with only short gaps between them.
type run struct {
	frames []journal.Measures // from the first that shows it to the last
	worst  *journal.Measures
	peak   float64
	sum    float64
	count  int
}

func (r run) from() time.Duration { return r.frames[0].At }
func (r run) to() time.Duration   { return r.frames[len(r.frames)-1].At }

func (r run) moment(cause Cause, severity float64, format string, args ...any) Moment {
	return Moment{From: r.from(), To: r.to(), At: r.worst.At, Cause: cause, Severity: severity, What: fmt.Sprintf(format, args...)}
}

// runs groups the frames of play for which symptom is above zero.
func (f *finder) runs(gap time.Duration, symptom func(*journal.Measures) float64) (runs []run) {
	first := 0
	for i := range f.frames {
		frame := &f.frames[i]
		// The first frame of play is as long as the last of loading took.
		if frame.Loading || i > 0 && f.frames[i-1].Loading {
			continue
		}
		value := symptom(frame)
		if value <= 0 || follows(f.hidden, frame.At) {
			continue
		}
		if len(runs) == 0 || frame.At-runs[len(runs)-1].to() > gap {
			runs, first = append(runs, run{}), i
		}
		r := &runs[len(runs)-1]
		if r.frames, r.sum, r.count = f.frames[first:i+1], r.sum+value, r.count+1; value > r.peak {
			r.peak, r.worst = value, frame
		}
	}
	if len(runs) > mostMoments {
		slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(b.peak, a.peak) })
	}
	return runs[:min(len(runs), mostMoments)]
}

// nearest returns the worst of some moments that could be felt between two times, or nil.
func nearest(moments []Moment, from, to time.Duration, fits func(*Moment) bool) (worst *Moment) {
	for i := range moments {
		if m := &moments[i]; m.From <= to && from <= m.To+aftermath && fits(m) && (worst == nil || m.Severity > worst.Severity) {
			worst = m
		}
	}
	return worst
}

func anyMoment(*Moment) bool { return true }

// follows reports whether a time is in one of some stalls, which are in order, or in its aftermath.
func follows(stalls []Moment, at time.Duration) bool {
	next, _ := slices.BinarySearchFunc(stalls, at, func(m Moment, at time.Duration) int { return cmp.Or(cmp.Compare(m.From, at), -1) })
	// Stalls of one kind do not overlap, and there are three kinds.
	return nearest(stalls[max(next-8, 0):next], at, at, anyMoment) != nil
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
