package health

import (
	"fmt"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/wire"
)

// over returns a time in milliseconds if it reaches a threshold, and otherwise zero.
func over(d, threshold time.Duration) float64 {
	if d < threshold {
		return 0
	}
	return meter.Milliseconds(d)
}

func fromMillis(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }

// findAbsences finds the times for which a browser's tab was hidden. They are no fault, and explain what follows them.
func (f *finder) findAbsences() {
	for i := range f.samples {
		s, n := &f.samples[i], len(f.hidden)
		switch {
		case !s.Hidden:
		case n > 0 && s.At-s.Span-f.hidden[n-1].To < aftermath:
			f.hidden[n-1].To = s.At
		default:
			f.hidden = append(f.hidden, Moment{From: s.At - s.Span, To: s.At})
		}
	}
}

func (f *finder) findOwnDelays() {
	f.own = make([]time.Duration, len(f.samples))
	var slow []*Sample // the recent ones that no later one outlasts, so the longest is first
	for i := range f.samples {
		s := &f.samples[i]
		for len(slow) > 0 && slow[0].At+aftermath < s.At-s.Span {
			slow = slow[1:]
		}
		if s.FrameTime() >= longFrame {
			for len(slow) > 0 && slow[len(slow)-1].FrameTime() <= s.FrameTime() {
				slow = slow[:len(slow)-1]
			}
			slow = append(slow, s)
		}
		if len(slow) > 0 {
			f.own[i] = slow[0].FrameTime()
		}
	}
}

func (f *finder) mistakes() {
	const severity = 1000
	named := map[string]bool{}
	for i := range f.samples {
		s := &f.samples[i]
		for _, words := range s.Mistakes {
			if !named[words] && len(named) < MaxMoments {
				named[words] = true
				f.found = append(f.found, Moment{From: s.At, To: s.At, At: s.At, Cause: Rule, What: sentence(words), Severity: severity})
			}
		}
	}
}

func (f *finder) lowRates() {
	for _, r := range f.runs(time.Second/2, func(s *Sample, _ time.Duration) float64 { return over(s.MeanFrameTime(), longFrame) }) {
		// Less is a stall or a few, in a game that is otherwise smooth.
		if r.span < lasting || r.count < 3 || r.span < (r.to()-r.from())/2 {
			continue
		}
		usual := Percentile(r.samples, 0.5, (*Sample).MeanFrameTime)
		if usual < longFrame {
			continue
		}
		lost := meter.Milliseconds(r.span) * (1 - float64(longFrame/2)/float64(usual))
		m := r.moment(Client, lost, "The client drew only %s frames a second", Figure(1/usual.Seconds()))
		m.At, m.stall = m.From, usual
		f.found = append(f.found, m)
	}
}

func (f *finder) longFrames() {
	threshold := max(longFrame, 3*Percentile(f.samples, 0.5, (*Sample).MeanFrameTime))
	slowTimes := slices.DeleteFunc(slices.Clone(f.found), func(m Moment) bool { return m.Cause != Client })
	long := func(s *Sample, _ time.Duration) float64 {
		if s.FrameTime() < threshold {
			return 0
		}
		if nearest(slowTimes, s.At, s.At, func(m *Moment) bool { return s.FrameTime() < 3*m.stall }) != nil {
			return 0
		}
		return meter.Milliseconds(s.FrameTime())
	}
	for _, r := range f.runs(time.Second, long) {
		longest := r.worst.FrameTime()
		m := r.moment(Client, r.sum, "A drawn frame took %s", Time(longest))
		if r.count > 1 {
			m.What = fmt.Sprintf("%d drawn frames took up to %s", r.count, Time(longest))
		}
		if admit := r.worst.Admit.Duration(); admit >= longest/3 {
			m.Cause, m.What = Streaming, m.What+", "+Time(admit)+" of it for arrivals"
		}
		f.addStall(m, longest)
	}
}

func (f *finder) addStall(m Moment, lasted time.Duration) Moment {
	m.From = max(min(m.From, m.At-lasted), 0)
	m.Spike, m.stall = true, lasted
	f.found = append(f.found, m)
	return m
}

func (f *finder) serverStalls() {
	for _, r := range f.runs(time.Second, func(s *Sample, _ time.Duration) float64 { return over(s.ServerTick.Duration(), longTick) }) {
		lasted := fromMillis(r.peak)
		// A snapshot cannot tell of a longer stall than this, but the wait for it does.
		if most := wire.Measure(time.Hour).Duration(); (lasted - most).Abs() < time.Millisecond {
			lasted = max(lasted, f.longestSilence(r.from()-time.Second, r.to()+time.Second))
		}
		// When both stop together, they share a machine that has stopped.
		together := func(m *Moment) bool {
			return m.Spike && (m.stall-lasted).Abs() < lasted/5 && (m.At-r.worst.At).Abs() < time.Second/4
		}
		if nearest(f.found, r.from(), r.to(), together) == nil {
			m := r.moment(Server, meter.Milliseconds(lasted), "The server stalled for %s", Time(lasted))
			f.stalls = append(f.stalls, f.addStall(m, lasted))
		}
	}
}

func (f *finder) longestSilence(from, to time.Duration) (longest time.Duration) {
	first, _ := slices.BinarySearchFunc(f.samples, from, func(s Sample, at time.Duration) int { return int(min(max(s.At-at, -1), 1)) })
	for i := first; i < len(f.samples) && f.samples[i].At <= to; i++ {
		longest = max(longest, f.samples[i].Silence.Duration())
	}
	return longest
}

// calm passes over a symptom that follows a stall of the server, or an outage that has been found.
func (f *finder) calm(shows symptom) symptom {
	return func(s *Sample, own time.Duration) float64 {
		value := shows(s, own)
		if value > 0 && (follows(f.stalls, s) || follows(f.outages, s)) {
			return 0
		}
		return value
	}
}

func (f *finder) loss() {
	lost := func(s *Sample, own time.Duration) float64 {
		if own >= time.Second { // snapshots that wait so long for the client are dropped there
			return 0
		}
		return float64(s.Lost)
	}
	for _, r := range f.runs(8*time.Second, f.calm(lost)) {
		share, _ := lossOf(r.samples)
		// All at once, they are an outage.
		if share >= highLoss && r.sum >= 3 && r.count > 1 {
			f.found = append(f.found, r.moment(Network, 2400*share*r.seconds(), "%.0f%% of snapshots were lost", 100*share))
		}
	}
}

func (f *finder) silences() {
	silent := func(s *Sample, own time.Duration) float64 { return over(s.Silence.Duration()-own, longSilence) }
	for _, r := range f.runs(time.Second, silent) {
		lasted := r.worst.Silence.Duration()
		explains := func(m *Moment) bool {
			lossy := m.Cause == Network && !m.Spike
			return lossy && lasted < time.Second || m.Cause == Server && m.stall >= lasted/2
		}
		if nearest(f.found, r.from(), r.to()+time.Second, explains) == nil {
			m := r.moment(Network, meter.Milliseconds(lasted), "Nothing came from the server for %s", Time(lasted))
			f.outages = append(f.outages, f.addStall(m, lasted))
		}
	}
}

func (f *finder) jitter() {
	uneven := func(s *Sample, own time.Duration) float64 { return over(s.Jitter.Duration()-own, highJitter) }
	for _, r := range f.runs(3*time.Second, f.calm(uneven)) {
		if r.count >= 3 { // a change of route makes one or two
			severity := r.sum / float64(r.count) / 4 * max(r.seconds(), 1)
			f.found = append(f.found, r.moment(Network, severity, "Snapshots came up to %s out of step", Time(r.worst.Jitter.Duration())))
		}
	}
}

func (f *finder) latency() {
	// An input may wait for one drawn frame to end, and its answer for another.
	far := func(s *Sample, own time.Duration) float64 { return over(s.RoundTrip.Duration()-2*own, longRoundTrip) }
	for _, r := range f.runs(2*time.Second, f.calm(far)) {
		usual := Percentile(r.samples, 0.5, roundTrip)
		if r.span > time.Second && r.count > 1 && usual >= longRoundTrip {
			// Prediction hides a round trip up to the threshold, so only the rest is felt.
			felt := r.sum/float64(r.count) - meter.Milliseconds(longRoundTrip)
			m := r.moment(Network, 10+felt/2*r.span.Seconds(), "The round trip was %s", Time(usual))
			m.At = m.From
			f.found = append(f.found, m)
		}
	}
}

func (f *finder) backlogs() {
	large := func(s *Sample, _ time.Duration) float64 {
		if s.Backlog < largeBacklog {
			return 0
		}
		return float64(s.Backlog)
	}
	for _, r := range f.runs(time.Second, large) {
		if r.seconds() >= 1 && r.count > 1 {
			f.found = append(f.found, r.moment(Streaming, 20+10*r.seconds(), "%.0f things waited to come in", r.peak))
		}
	}
	for _, r := range f.runs(2*time.Second, func(s *Sample, _ time.Duration) float64 { return float64(s.Failures) }) {
		m := r.moment(Streaming, 150, "%s failed to arrive", Count(int(r.sum), "thing"))
		m.Spike = true
		f.found = append(f.found, m)
	}
}

func (f *finder) corrections() {
	known := len(f.found)
	mistaken := known > 0 && f.found[0].Cause == Rule
	for _, r := range f.runs(time.Second, func(s *Sample, _ time.Duration) float64 { return float64(s.Corrections) }) {
		var (
			slip    float64
			late    int
			backlog bool
			longest time.Duration // drawn frame
		)
		for i := range r.samples {
			s := &r.samples[i]
			slip = max(slip, float64(s.Slip)/1e6)
			late += int(s.LateInputs)
			longest = max(longest, s.FrameTime())
			backlog = backlog || s.Backlog > 0
		}
		// Inputs are repeated, so a bad link or a low frame rate corrects the pawn only by making some late.
		// But a bad link also lengthens the guess at other players, which is wrong now and then.
		fits := func(m *Moment) bool {
			return m.Cause != Rule && (m.Spike || m.Cause == Streaming || late > 0 || m.Cause == Network && r.sum < manyCorrections)
		}
		explanation := nearest(f.found[:known], r.from(), r.to(), fits)
		if mistaken && (explanation == nil || r.to()-r.from() >= lasting) {
			explanation = &f.found[0]
		}
		if explanation != nil {
			explanation.corrections += int(r.sum)
			continue
		}
		cause, why := Server, "the server did what the client could not foresee"
		switch {
		case late > 0 && longest >= unevenFrame:
			cause, why = Client, Count(late, "input")+" left late, after a drawn frame of "+Time(longest)
		case late > 0:
			cause, why = Network, Count(late, "input")+" reached the server late"
		case backlog:
			cause, why = Streaming, "some of the world had yet to come in"
		}
		// Another player's nudge is part of any game, and no trouble unless it shows or goes on.
		if cause == Server && slip < visibleSlip && r.sum < manyCorrections {
			continue
		}
		moved := ""
		if slip >= 1e-5 {
			moved = " moved the pawn by " + Length(slip)
		}
		f.found = append(f.found, r.moment(cause, 10+min(500*slip, 300), "%s%s: %s", Count(int(r.sum), "correction"), moved, why))
	}
}

func (f *finder) shakes() {
	visible := func(s *Sample, _ time.Duration) float64 {
		if pixels := float64(s.Shake) / 1e6; pixels >= VisibleShake {
			return pixels
		}
		return 0
	}
	for _, r := range f.runs(2*time.Second, visible) {
		m := r.moment(Client, min(40+100*r.peak, 400)*max(r.seconds(), 1), "The picture jittered by %s px", Figure(r.peak))
		m.Spike = r.seconds() < 1
		f.found = append(f.found, m)
	}
}
