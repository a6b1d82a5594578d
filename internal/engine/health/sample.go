package health

import (
	"math"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
)

// Sample is a stretch of one player's game that ends at At: one drawn frame, or the second that a client sums up for its server.
// Its measures are the largest of those drawn frames, and its counts are their totals.
type Sample struct {
	journal.Measures
	Span     time.Duration
	Away     time.Duration // the part of Span for which a browser had the tab out of sight
	Frames   int           // drawn in the rest
	Mistakes []string      // that the client found in predicted rules
}

// FromFrames returns the samples of a client's own recording.
func FromFrames(frames []journal.Measures) []Sample {
	samples := make([]Sample, len(frames))
	for i, frame := range frames {
		s := Sample{Measures: frame, Span: frame.Interval.Duration(), Frames: 1}
		// The first frame of play is as long as the last of loading took.
		s.Loading = frame.Loading || i > 0 && frames[i-1].Loading
		if frame.Hidden {
			s.Away, s.Frames, s.Interval = s.Span, 0, 0
		}
		if frame.Notes != nil {
			s.Mistakes = frame.Notes.Mistakes
		}
		samples[i] = s
	}
	return samples
}

// FromVitals returns the sample that a client has sent its server, as of a time.
func FromVitals(v *wire.Vitals, at time.Duration) Sample {
	micros := func(m wire.Measured) wire.Micros { return wire.InMicros(m.Duration()) }
	s := Sample{Span: v.Span.Duration(), Away: min(v.Hidden, v.Span).Duration(), Frames: int(v.Frames), Measures: journal.Measures{
		At: at, Tick: v.Tick, Interval: v.Interval, Cost: micros(v.Cost), Admit: micros(v.Admit),
		RoundTrip: v.RoundTrip, Jitter: v.Jitter, Silence: v.Silence, ServerTick: micros(v.ServerTick),
		Backlog: v.Backlog, Slip: v.Slip, VisibleError: v.VisibleError, MomentError: v.MomentError,
		Snapshots: v.Snapshots, Lost: v.Lost, Corrections: v.Corrections, Mispredictions: v.Mispredictions,
		LateInputs: v.LateInputs, Resyncs: v.Resyncs, Failures: v.Failures, Loading: v.Loading, Hidden: v.Hidden > 0,
	}}
	if v.Mistake != "" {
		s.Mistakes = []string{v.Mistake}
	}
	return s
}

// FromRecent returns the samples of a player's latest vitals, end to end.
func FromRecent(vitals []wire.Vitals) (samples []Sample) {
	var at time.Duration
	for i := range vitals {
		at += vitals[i].Span.Duration()
		samples = append(samples, FromVitals(&vitals[i], at))
	}
	return samples
}

// FrameTime is that of the longest drawn frame. It counts the real cost too, since a run on virtual time keeps its rate whatever that is.
func (s *Sample) FrameTime() time.Duration { return max(s.Interval, s.Cost).Duration() }

// MeanFrameTime is zero if nothing was drawn.
func (s *Sample) MeanFrameTime() time.Duration {
	if s.Frames <= 1 {
		return s.FrameTime() * time.Duration(s.Frames)
	}
	return (s.Span - s.Away) / time.Duration(s.Frames)
}

// Totals sums up the play in some samples. A figure that was not measured is nil.
type Totals struct {
	RoundTrip    *time.Duration // the median
	Loss         *float64       // share of snapshots
	FrameRate    *float64       // drawn frames a second
	VisibleError *float64       // m, the largest
	MomentError  *float64       // m, the largest; an earlier release did not measure it, so zero is nil too

	Corrections, Mispredictions int
	Away                        time.Duration
}

// Sum leaves out the time spent loading.
func Sum(samples []Sample) (t Totals) {
	var (
		drawing time.Duration
		frames  int
		visible uint32
		moment  uint32
	)
	for i := range samples {
		s := &samples[i]
		t.Away += s.Away
		if s.Loading {
			continue
		}
		drawing += s.Span - s.Away
		frames += s.Frames
		visible = max(visible, s.VisibleError)
		moment = max(moment, s.MomentError)
		t.Corrections += int(s.Corrections)
		t.Mispredictions += int(s.Mispredictions)
	}
	if frames > 0 && drawing > 0 {
		t.FrameRate = new(float64(frames) / drawing.Seconds())
		t.VisibleError = new(float64(visible) / 1e6)
	}
	if moment > 0 {
		t.MomentError = new(float64(moment) / 1e6)
	}
	if trip := Percentile(samples, 0.5, roundTrip); trip > 0 {
		t.RoundTrip = &trip
	}
	if share, sent := lossOf(samples); sent > 0 {
		t.Loss = &share
	}
	return t
}

// Percentile is over the samples of play for which value is above zero.
func Percentile(samples []Sample, share float64, value func(*Sample) time.Duration) time.Duration {
	var values []time.Duration
	for i := range samples {
		if v := value(&samples[i]); v > 0 && !samples[i].Loading {
			values = append(values, v)
		}
	}
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(math.Ceil(share*float64(len(values))))-1]
}

func roundTrip(s *Sample) time.Duration { return s.RoundTrip.Duration() }

// lossOf leaves out a hidden tab, which lets snapshots pile up until they are dropped.
func lossOf(samples []Sample) (share float64, sent int) {
	lost := 0
	for i := range samples {
		if s := &samples[i]; !s.Hidden {
			lost += int(s.Lost)
			sent += int(s.Lost) + int(s.Snapshots)
		}
	}
	return float64(lost) / float64(max(sent, 1)), sent
}
