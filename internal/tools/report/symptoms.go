package report

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
)

func ms(m wire.Micros) float64 { return float64(m) / 1000 }

// over returns a time in milliseconds if it reaches a threshold, and otherwise zero.
func over(m wire.Micros, threshold time.Duration) float64 {
	if m.Duration() < threshold {
		return 0
	}
	return ms(m)
}

// frameTime counts a frame's real cost too, since a run on virtual time keeps its rate whatever that is.
// A hidden tab draws nothing, and is not slow.
func frameTime(f *journal.Measures) wire.Micros {
	if f.Hidden {
		return f.Cost
	}
	return max(f.Interval, f.Cost)
}

// absences returns the times for which a browser's tab was hidden. They are no fault, and explain what follows them.
func (f *finder) absences() (list []Moment) {
	for i := range f.frames {
		frame := &f.frames[i]
		if n := len(list); frame.Hidden && n > 0 && frame.At-frame.Interval.Duration()-list[n-1].To < aftermath {
			list[n-1].To = frame.At
		} else if frame.Hidden && n < mostMoments {
			list = append(list, Moment{From: frame.At - frame.Interval.Duration(), To: frame.At})
		}
	}
	return list
}

// percentile is over the frames for which value is above zero.
func percentile(frames []journal.Measures, share float64, value func(*journal.Measures) wire.Micros) wire.Micros {
	var values []wire.Micros
	for i := range frames {
		if v := value(&frames[i]); v > 0 && !frames[i].Loading {
			values = append(values, v)
		}
	}
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(math.Ceil(share*float64(len(values))))-1]
}

func roundTrip(f *journal.Measures) wire.Micros { return f.RoundTrip }

func (f *finder) addStall(r run, m Moment) {
	lasted := time.Duration(r.peak * float64(time.Millisecond))
	m.From, m.Spike = min(m.From, m.At-lasted), true
	f.found = append(f.found, m)
}

func (f *finder) longFrames() {
	threshold := max(longFrame, 3*percentile(f.frames, 0.5, frameTime).Duration())
	for _, r := range f.runs(time.Second, func(f *journal.Measures) float64 { return over(frameTime(f), threshold) }) {
		m := r.moment(Client, r.peak, "A drawn frame took %s", millis(r.peak))
		if r.count > 1 {
			m.What = fmt.Sprintf("%d drawn frames took up to %s", r.count, millis(r.peak))
		}
		if admit := ms(r.worst.Admit); admit >= r.peak/3 {
			m.Cause, m.What = Streaming, m.What+", "+millis(admit)+" of it for arrivals"
		}
		f.addStall(r, m)
	}
}

func (f *finder) lowRate() {
	if usual := percentile(f.frames, 0.5, frameTime); usual.Duration() >= longFrame {
		first, last := f.frames[0].At, f.frames[len(f.frames)-1].At
		what := fmt.Sprintf("The client drew only %s frames a second", figure(1000/ms(usual)))
		f.found = append(f.found, Moment{From: first, To: last, At: first, Cause: Client, What: what, Severity: ms(usual)})
	}
}

// explained reports whether a stall that is already known was about as long as a run's peak.
func (f *finder) explained(r run) bool {
	return nearest(f.found, r.from(), r.to()+time.Second/2, func(m *Moment) bool { return m.Severity >= r.peak/2 }) != nil
}

func (f *finder) serverStalls() {
	for _, r := range f.runs(time.Second, func(f *journal.Measures) float64 { return over(f.ServerTick, longTick) }) {
		// When both stop together, they share a machine that has stopped.
		together := func(m *Moment) bool {
			return math.Abs(m.Severity-r.peak) < r.peak/5 && (m.At-r.worst.At).Abs() < time.Second/4
		}
		if nearest(f.found, r.from(), r.to(), together) == nil {
			f.addStall(r, r.moment(Server, r.peak, "The server stalled for %s", millis(r.peak)))
		}
	}
}

func (f *finder) silences() {
	for _, r := range f.runs(time.Second, func(f *journal.Measures) float64 { return over(f.Silence, longSilence) }) {
		if !f.explained(r) {
			f.addStall(r, r.moment(Network, r.peak, "Nothing came from the server for %s", millis(r.peak)))
		}
	}
}

// calm passes over a symptom that follows a stall.
func (f *finder) calm(symptom func(*journal.Measures) float64) func(*journal.Measures) float64 {
	return func(frame *journal.Measures) float64 {
		if value := symptom(frame); value > 0 && !follows(f.stalls, frame.At) {
			return value
		}
		return 0
	}
}

func lossOf(frames []journal.Measures) (share float64, lost int) {
	got := 0
	for i := range frames {
		got, lost = got+int(frames[i].Snapshots), lost+int(frames[i].Lost)
	}
	return float64(lost) / float64(max(got+lost, 1)), lost
}

func (f *finder) loss() {
	for _, r := range f.runs(8*time.Second, f.calm(func(f *journal.Measures) float64 { return float64(f.Lost) })) {
		if share, _ := lossOf(r.frames); share >= highLoss && r.sum >= 3 {
			f.found = append(f.found, r.moment(Network, min(1200*share, 10*r.sum), "%.0f%% of snapshots were lost", 100*share))
		}
	}
}

func (f *finder) jitter() {
	for _, r := range f.runs(3*time.Second, f.calm(func(f *journal.Measures) float64 { return over(f.Jitter, highJitter) })) {
		if r.count >= 3 { // a change of route makes one or two
			f.found = append(f.found, r.moment(Network, r.peak/2, "Snapshots came up to %s out of step", millis(r.peak)))
		}
	}
}

func (f *finder) latency() {
	for _, r := range f.runs(2*time.Second, f.calm(func(f *journal.Measures) float64 { return over(f.RoundTrip, longRoundTrip) })) {
		if usual := percentile(r.frames, 0.5, roundTrip); r.to()-r.from() >= time.Second && usual.Duration() >= longRoundTrip {
			m := r.moment(Network, ms(usual)/2, "The round trip was %s", millis(ms(usual)))
			m.At = m.From
			f.found = append(f.found, m)
		}
	}
}

func (f *finder) backlogs() {
	large := func(f *journal.Measures) float64 {
		if f.Backlog < largeBacklog {
			return 0
		}
		return float64(f.Backlog)
	}
	for _, r := range f.runs(time.Second, large) {
		if seconds := (r.to() - r.from()).Seconds(); seconds >= 1 {
			f.found = append(f.found, r.moment(Streaming, min(20+10*seconds, 150), "%.0f things waited to come in", r.peak))
		}
	}
	for _, r := range f.runs(2*time.Second, func(f *journal.Measures) float64 { return float64(f.Failures) }) {
		m := r.moment(Streaming, 150, "%s failed to arrive", count(int(r.sum), "thing"))
		m.Spike = true
		f.found = append(f.found, m)
	}
}

func (f *finder) corrections() {
	known := len(f.found)
	for _, r := range f.runs(time.Second, func(f *journal.Measures) float64 { return float64(f.Corrections) }) {
		slip, late, backlog := 0.0, 0, false
		for i := range r.frames {
			frame := &r.frames[i]
			slip, late, backlog = max(slip, float64(frame.Slip)/1e6), late+int(frame.LateInputs), backlog || frame.Backlog > 0
		}
		// Inputs are repeated, so a bad link or a low frame rate corrects the pawn only by making some late.
		fits := func(m *Moment) bool { return m.Spike || m.Cause == Streaming || late > 0 }
		if m := nearest(f.found[:known], r.from(), r.to(), fits); m != nil {
			m.corrections += int(r.sum)
			continue
		}
		cause, why := Server, "the server did what the client could not foresee"
		if late > 0 {
			cause, why = Network, count(late, "input")+" reached the server late"
		} else if backlog {
			cause, why = Streaming, "some of the world had yet to come in"
		}
		moved := ""
		if slip >= 1e-5 {
			moved = " moved the pawn by " + length(slip)
		}
		f.found = append(f.found, r.moment(cause, 10+min(500*slip, 300), "%s%s: %s", count(int(r.sum), "correction"), moved, why))
	}
}

func shake(f *journal.Measures) float64 { return float64(f.Shake) / 1e6 }

func (f *finder) shakes() {
	visible := func(f *journal.Measures) float64 {
		if shake(f) < visibleShake {
			return 0
		}
		return shake(f)
	}
	for _, r := range f.runs(2*time.Second, visible) {
		m := r.moment(Client, min(40+100*r.peak, 400), "The picture jittered by %s px", figure(r.peak))
		m.Spike = r.to()-r.from() < time.Second
		f.found = append(f.found, m)
	}
}
