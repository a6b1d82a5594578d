package format1

import (
	"cmp"
	"slices"
	"time"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/prediction"
)

const (
	// patience is how long a drawn frame waits for the snapshots that tell where its prediction was.
	patience = 3 * time.Second
	// longestGuess is the most ticks that a pose is carried on past the last snapshot.
	longestGuess = 60
	// halfLife is that of the fade between being predicted and being interpolated, by the default setting.
	halfLife = 80 * time.Millisecond
)

// painter holds drawn frames back until it knows where the server had what they predicted.
type painter struct {
	unpainted []sketch
	ahead     []*entity // those that the last painted frame placed
	paintedAt time.Duration
}

type sketch struct {
	frame     *journal.Frame
	predicted []*entity
}

// portrait is how an entity that has been predicted is drawn.
type portrait struct {
	drawnAhead bool
	samples    []sample // by tick
	last       journal.Drawn
}

func (p *portrait) remember(s sample) {
	at, found := slices.BinarySearchFunc(p.samples, s.tick, func(old sample, tick uint64) int { return cmp.Compare(old.tick, tick) })
	if found {
		p.samples[at] = s
	} else {
		p.samples = slices.Insert(p.samples, at, s)
	}
}

// Ready returns the frames that are finished, and have not been returned yet.
func (r *Reader) Ready() (ready []*journal.Frame) {
	for len(r.unpainted) > 0 {
		plan, newest := &r.unpainted[0].frame.Plan, &r.unpainted[len(r.unpainted)-1].frame.Plan
		if plan.Render > float64(r.heard) && newest.Now-plan.Now < patience {
			break
		}
		ready = append(ready, r.paint())
	}
	return ready
}

// Rest is Ready, once no more is to be read.
func (r *Reader) Rest() (rest []*journal.Frame) {
	for len(r.unpainted) > 0 {
		rest = append(rest, r.paint())
	}
	return rest
}

func (r *Reader) paint() *journal.Frame {
	s := r.unpainted[0]
	elapsed := s.frame.Plan.Now - r.paintedAt
	r.unpainted, r.paintedAt = r.unpainted[1:], s.frame.Plan.Now
	for _, e := range s.predicted {
		if !slices.Contains(r.ahead, e) {
			r.ahead, e.last = append(r.ahead, e), journal.Drawn{}
		}
	}
	r.ahead = slices.DeleteFunc(r.ahead, func(e *entity) bool {
		predicted := slices.Contains(s.predicted, e)
		e.last = r.draw(e, s.frame, predicted, elapsed)
		if predicted || e.last.Fade != (prediction.Fade{}) {
			s.frame.Drawn = append(s.frame.Drawn, e.last)
			return false
		}
		return true
	})
	return s.frame
}

func (r *Reader) draw(e *entity, frame *journal.Frame, predicted bool, elapsed time.Duration) journal.Drawn {
	plan := &frame.Plan
	delta := 1 / float64(r.welcome.Rate)
	at := plan.Remote
	source := world.FromSnapshots
	if predicted {
		at, source = plan.Render, world.FromPrediction
	}
	for len(e.samples) > 1 && float64(e.samples[1].tick) < plan.Remote {
		e.samples = e.samples[1:]
	}
	s := e.at(at, delta)
	drawn := journal.Drawn{ID: e.id, In: s.in, State: s.state, Source: source, Fade: e.last.Fade, Sections: shared(e.kind, s.extra)}
	if e.station != nil {
		drawn.State = e.station.at(plan.Render * delta)
		return drawn
	}
	expected, in := e.last.State.After(elapsed.Seconds()), e.last.In
	if e.last.ID == 0 {
		before := e.at(plan.Remote, delta)
		expected, in = before.state, before.in
	}
	drawn.Fade.Decay(elapsed, halfLife)
	if source != e.last.Source && !frame.Key {
		const longestFade = 2 // s of its own travel
		drawn.Fade = prediction.Fade{}
		if in == s.in && fmath.Len(expected.From(s.state.Pose)) < 1+longestFade*fmath.Len(s.state.Velocity) {
			drawn.Fade.Add(expected.Pose, s.state.Pose)
		}
	}
	if drawn.Fade != (prediction.Fade{}) {
		drawn.State.Pose, drawn.Cause = drawn.Fade.Apply(s.state.Pose), world.Handover
	}
	return drawn
}

// at returns the entity at a time in ticks.
func (p *portrait) at(time, delta float64) sample {
	next, _ := slices.BinarySearchFunc(p.samples, time, func(s sample, time float64) int { return cmp.Compare(float64(s.tick), time) })
	from, to := p.samples[max(next-1, 0)], p.samples[min(next, len(p.samples)-1)]
	span, along := float64(to.tick-from.tick), time-float64(from.tick)
	near := from
	if along > span/2 {
		near = to
	}
	if span == 0 || from.in != to.in || from.teleports != to.teleports {
		near.state = near.state.After(fmath.Clamp(time-float64(near.tick), -longestGuess, longestGuess) * delta)
	} else {
		near.state = curve(from.state, to.state, span*delta, along/span)
	}
	return near
}

// curve is the cubic that has two states at its ends, some seconds apart.
func curve(from, to frames.State, seconds, share float64) frames.State {
	state, chord := prediction.Blend(from, to, share), to.From(from.Pose)
	early, late := fmath.Sub(fmath.Scale(from.Velocity, seconds), chord), fmath.Sub(fmath.Scale(to.Velocity, seconds), chord)
	state.Pose = state.Moved(fmath.Scale(fmath.AddScaled(fmath.Scale(early, 1-share), late, -share), share*(1-share)))
	return state
}
