// Package health judges how a player's game went, and what was to blame.
//
// It is the one judgement behind a playtest's report and the host's console. It reads what was
// measured during play and simulates nothing, so it works for any build's recordings.
package health

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Cause is the part that is most likely to blame.
type Cause string

// The causes. The zero value is none.
const (
	Network   Cause = "network"
	Server    Cause = "server"
	Client    Cause = "client"
	Streaming Cause = "streaming"
	Rule      Cause = "rule" // a mistake in one of the game's predicted rules
)

// Moment is one thing that went wrong.
type Moment struct {
	From, To time.Duration
	At       time.Duration // when it was worst
	Cause    Cause
	What     string
	// Severity ranks moments. For a stall it is the milliseconds lost, and the others are scaled to compare:
	// what lasts counts for each second of it.
	Severity float64
	// Spike says that it is over in a moment, unlike latency or a backlog.
	Spike bool

	stall       time.Duration // the longest
	corrections int           // that it accounts for
}

// Thresholds above which a measure counts as a moment.
const (
	longFrame       = 50 * time.Millisecond // and three times the usual
	unevenFrame     = 35 * time.Millisecond // enough to make an input late
	longTick        = 50 * time.Millisecond
	longSilence     = 250 * time.Millisecond
	longRoundTrip   = 80 * time.Millisecond
	highJitter      = 50 * time.Millisecond
	highLoss        = 0.02
	largeBacklog    = 500
	visibleSlip     = 0.02 // m
	manyCorrections = 20   // in a row
	// VisibleShake is in pixels.
	VisibleShake = 0.05

	// aftermath is how long a stall goes on causing jitter, loss and corrections.
	aftermath = 1500 * time.Millisecond
	// lasting is how long a trouble goes on before it is more than a spike.
	lasting = 2 * time.Second
)

// Moments returns what went wrong in some samples, which are in order of time. The worst comes first.
func Moments(samples []Sample) []Moment {
	f := finder{samples: samples}
	f.findAbsences()
	f.findOwnDelays()
	// Each step passes over what an earlier one explains.
	f.mistakes()
	f.lowRates()
	f.longFrames()
	f.serverStalls()
	f.loss()
	f.silences()
	f.jitter()
	f.backlogs()
	f.latency()
	f.corrections()
	f.shakes()
	for i := range f.found {
		if m := &f.found[i]; m.corrections > 0 {
			m.What += ", with " + Count(m.corrections, "correction")
			m.Severity += float64(min(5*m.corrections, 50))
		}
	}
	slices.SortStableFunc(f.found, func(a, b Moment) int { return cmp.Compare(b.Severity, a.Severity) })
	return f.found
}

// Blame returns the causes of some moments, with the one that cost the player most first.
// A mistake in a rule comes before all, since it is known and not inferred.
func Blame(moments []Moment) (causes []Cause) {
	costs := map[Cause]float64{}
	for _, m := range moments {
		if !slices.Contains(causes, m.Cause) {
			causes = append(causes, m.Cause)
		}
		costs[m.Cause] += m.Severity
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return cmp.Compare(costs[b], costs[a]) })
	if i := slices.Index(causes, Rule); i > 0 {
		causes = slices.Insert(slices.Delete(causes, i, i+1), 0, Rule)
	}
	return causes
}

// Verdict returns the worst moment of the cause that Blame puts first, or nil if nothing went wrong. It takes what Moments gives.
func Verdict(moments []Moment) *Moment {
	if len(moments) == 0 {
		return nil
	}
	cause := Blame(moments)[0]
	return &moments[slices.IndexFunc(moments, func(m Moment) bool { return m.Cause == cause })]
}

// Suspect returns the worst moment that could be felt between two times, or nil.
func Suspect(moments []Moment, from, to time.Duration) *Moment {
	// What has just happened is a better guess than what has gone on all evening.
	spike := nearest(moments, from, to, func(m *Moment) bool { return m.Spike && m.stall >= longSilence })
	return cmp.Or(spike, nearest(moments, from, to, anyMoment))
}

// MaxMoments bounds those of one kind, and so the time that a hostile file can take.
const MaxMoments = 2000

type finder struct {
	samples []Sample
	// own is, for each sample, the client's longest recent drawn frame if that was slow. A client
	// sends and reads between its frames, so that much of any delay that it measures is its own.
	own   []time.Duration
	found []Moment

	hidden, stalls, outages []Moment // by time: of the tab, the server and the link
}

// run is samples that show a symptom, with only short gaps between them.
type run struct {
	samples []Sample // from the first that shows it to the last
	worst   *Sample
	peak    float64
	sum     float64
	count   int
	span    time.Duration // of those that show it
}

func (r run) from() time.Duration { return max(r.samples[0].At-r.samples[0].Span, 0) }
func (r run) to() time.Duration   { return r.samples[len(r.samples)-1].At }

func (r run) seconds() float64 { return (r.to() - r.from()).Seconds() }

func (r run) moment(cause Cause, severity float64, format string, args ...any) Moment {
	return Moment{From: r.from(), To: r.to(), At: r.worst.At, Cause: cause, Severity: severity, What: fmt.Sprintf(format, args...)}
}

// symptom measures a sample, given its client's own delay. Zero is well.
type symptom func(s *Sample, own time.Duration) float64

// runs groups the samples of play that show a symptom.
func (f *finder) runs(gap time.Duration, shows symptom) (runs []run) {
	first := 0
	for i := range f.samples {
		s := &f.samples[i]
		value := shows(s, f.own[i])
		if value <= 0 || s.Loading || follows(f.hidden, s) {
			continue
		}
		if len(runs) == 0 || s.At-s.Span-runs[len(runs)-1].to() > gap {
			runs = append(runs, run{})
			first = i
		}
		r := &runs[len(runs)-1]
		r.samples = f.samples[first : i+1]
		r.sum += value
		r.span += s.Span
		r.count++
		if value > r.peak {
			r.peak, r.worst = value, s
		}
	}
	if len(runs) > MaxMoments {
		slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(b.sum, a.sum) })
		runs = runs[:MaxMoments]
		slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(a.to(), b.to()) })
	}
	return runs
}

// nearest returns the worst of some moments that could be felt between two times, or nil.
func nearest(moments []Moment, from, to time.Duration, fits func(*Moment) bool) (worst *Moment) {
	for i := range moments {
		m := &moments[i]
		if m.From <= to && from <= m.To+aftermath && fits(m) && (worst == nil || m.Severity > worst.Severity) {
			worst = m
		}
	}
	return worst
}

func anyMoment(*Moment) bool { return true }

// follows reports whether a sample is in one of some stalls, which are in order, or in its aftermath.
func follows(stalls []Moment, s *Sample) bool {
	next, _ := slices.BinarySearchFunc(stalls, s.At, func(m Moment, at time.Duration) int { return cmp.Or(cmp.Compare(m.From, at), -1) })
	return next > 0 && s.At-s.Span <= stalls[next-1].To+aftermath
}
