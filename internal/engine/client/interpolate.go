package client

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/prediction"
)

const (
	// longestFade is the farthest, in seconds of its own travel, that a handover or a crossing is faded. Past that a thing jumps.
	longestFade = 2.0
	// seam is the metres by which two frames may disagree on a thing that crosses between them, without a fade.
	seam = 0.05
)

// poser works out where entities are drawn.
type poser struct {
	*shared

	active      []*world.Entity // those whose drawn pose may change without news
	reader      prediction.Interpolator
	elapsed     time.Duration
	remote      float64 // the plan's, in the last drawn frame
	fresh       int     // firings since then
	largestFade float64 // m
	carriers    []*world.Entity
}

func (p *poser) activate(e *world.Entity) {
	if r := e.Replica; !r.Active && r.Shown {
		r.Active, p.active = true, append(p.active, e)
	}
}

func atRest(state frames.State) bool { return state.Velocity == mgl64.Vec2{} && state.Spin == 0 }

// interpolate moves each entity whose drawn pose has changed, other than those that a journal has placed.
func (p *poser) interpolate(elapsed time.Duration, placed map[*world.Entity]bool) {
	w := p.World
	p.store.showReshaped()
	p.reader = w.Interpolator(p.ticksIn(p.options.Settings.Prediction.MaxExtrapolation))
	p.elapsed = elapsed
	p.largestFade = 0
	w.Scene.Seconds = p.plan.Render * w.Step.Delta
	p.active = slices.DeleteFunc(p.active, func(e *world.Entity) bool {
		if e.In() == nil || !e.Replica.Shown {
			return true
		}
		r := e.Replica
		changing := p.advanceWords(r)
		if r.Written && !changing && p.predictor.writes[e.ID] == nil && !placed[e] {
			r.Written = false
		}
		r.Active = placed[e] || p.place(e) || changing || r.Written
		if fade := fmath.Len(r.Fade.Offset); fade > p.largestFade && !p.mayRest(e) {
			p.largestFade = fade
		}
		w.Scene.Moved(e)
		if e.Frame != nil {
			p.carriers, r.Active = append(p.carriers, e), r.Active || r.In != e.Frame.Parent()
		}
		return !r.Active
	})
	p.showFrames()
	p.remote = p.plan.Remote
	w.Scene.Focus = cmp.Or(p.shown(p.watching), p.Pawn())
	w.Scene.Firings = slices.DeleteFunc(w.Scene.Firings, func(f world.Firing) bool { return w.Scene.Now-f.At > shownFor })
	w.Scene.Fresh, p.fresh = p.fresh, 0
}

// showFrames comes last, so that each entity was compared with the frames as they were last drawn.
func (p *poser) showFrames() {
	carriers := p.carriers
	for _, e := range carriers {
		if e.Replica.In == e.Frame.Parent() {
			e.Frame.Show(e.Replica.State.Pose)
		}
	}
	// A carrier is already in the frame of its newest sample, and is still drawn from older ones.
	for _, e := range carriers {
		if r := e.Replica; r.In != e.Frame.Parent() && !e.Frame.Contains(r.In) {
			e.Frame.Show(frames.ConvertShown(r.State.Pose, r.In, e.Frame.Parent()))
		}
	}
	clear(carriers)
	p.carriers = carriers[:0]
}

// advanceWords brings the drawn components up to the time of the picture, and reports whether more are to come.
func (p *poser) advanceWords(r *world.Replica) bool {
	for len(r.Words) > 1 && float64(r.Words[1].Tick) <= p.plan.Remote {
		r.Words = slices.Delete(r.Words, 0, 1)
	}
	r.Share = 0
	if len(r.Words) > 1 {
		end := float64(r.Words[1].Tick)
		start := max(float64(r.Words[0].Tick), end-world.SnapshotInterval)
		r.Share = max(p.plan.Remote-start, 0) / max(end-start, 1)
	}
	return len(r.Words) > 1
}

// place moves one entity, and reports whether it will move again without news.
func (p *poser) place(e *world.Entity) (moving bool) {
	r := e.Replica
	if e.Body == nil || e.Script != nil {
		r.Drawn = world.Drawn{In: e.In(), State: e.State(), Source: world.FromScript}
		if e.Script != nil {
			r.State = e.Script(p.World.Scene.Seconds)
		}
		if e.Simulated {
			r.Source = world.FromPrediction
		}
		return e.Script != nil || e.Simulated
	}
	at := p.drawnTime(e)
	in, state, source := p.poseAt(e, at)
	if r.At != 0 && !r.Jumped && !r.In.Gone() && !p.tape.following {
		p.hideJump(e, in, state, at)
	} else {
		r.Fade = prediction.Fade{}
	}
	r.Fade.Decay(p.elapsed, p.options.Settings.Prediction.ErrorFade)
	state.Pose = r.Fade.Apply(state.Pose)
	r.In = in
	r.State = state
	r.Source = source
	r.At = at
	r.News = world.NoJump
	r.Jumped = false

	last, _ := e.Track.Last()
	past := at - float64(last.Tick)
	return r.Ahead != nil || r.Fade != prediction.Fade{} || past < 0 || last.Coasts || !atRest(last.State) && past < p.extrapolation(e, past)
}

// mayRest reports whether an entity is off the screen and not predicted, so that the server may seldom tell of it.
func (p *poser) mayRest(e *world.Entity) bool {
	focus, r := p.World.Scene.Focus, e.Replica
	if p.View == 0 || e.Simulated || focus == nil || focus.Replica.In.Gone() || r.In.Gone() {
		return false
	}
	eye := frames.ConvertShown(focus.Replica.State.Pose, focus.Replica.In, r.In)
	return fmath.Len(r.State.From(eye)) > p.View+e.Reach
}

// extrapolation returns how many ticks an entity goes on past its last sample, which is some ticks old.
func (p *poser) extrapolation(e *world.Entity, age float64) float64 {
	usual := p.reader.MaxExtrapolation
	if age >= usual && p.mayRest(e) {
		return usual + wire.MaxRest*world.SnapshotInterval
	}
	return usual
}

// drawnTime returns the time, in ticks, to draw an entity at. Between being interpolated and
// predicted its time runs a little fast or slow, so that it neither jumps nor turns back.
func (p *poser) drawnTime(e *world.Entity) float64 {
	r, remote := e.Replica, p.plan.Remote
	a, span := r.Ahead, max(p.plan.Render-remote, 1e-9)
	if a == nil {
		return remote
	}
	if p.link != nil {
		if role, listed := p.link.checker.roles[e.ID]; listed && role < world.Written {
			a.Role = role
		}
	}
	wanted, most := 0.0, wire.Warp*p.ticksIn(p.elapsed)/span
	if e.Simulated && a.Role != world.Leaving {
		wanted = 1
	}
	still := !slices.ContainsFunc(a.Ticks, func(s prediction.Sample) bool { return !atRest(s.State) }) && atRest(r.State)
	if lead := a.Lead; lead != wanted && (wanted == 1 && (a.Role == world.Own || r.In.Gone()) || still || r.At == 0) {
		a.Lead = wanted
		r.At += min(r.At, 1) * (wanted - lead) * span
		r.News = world.Handover
	}
	a.Lead += fmath.Clamp(wanted-a.Lead, -most, most)
	for len(a.Ticks) > 2 && float64(a.Ticks[1].Tick) < min(remote, p.remote) {
		a.Ticks = a.Ticks[1:]
	}
	switch {
	case a.Lead == 1:
		return p.plan.Render
	case a.Lead == 0 && !e.Simulated && (len(a.Ticks) == 0 || r.Latest.Tick > a.Ticks[len(a.Ticks)-1].Tick || still || !atRest(r.Latest.State)):
		r.Ahead, r.News = nil, world.Handover
	}
	return remote + a.Lead*span
}

// poseAt returns where an entity is at a time in ticks, by the best that is known.
func (p *poser) poseAt(e *world.Entity, at float64) (in *frames.Frame, state frames.State, source world.PoseSource) {
	a, reader := e.Replica.Ahead, p.reader
	last, tracked := e.Track.Last()
	switch {
	case a != nil && len(a.Ticks) > 0 && (!tracked || a.Lead == 1 && e.Simulated || covers(a.Ticks, at, last.Tick)):
		in, state = blendTicks(a.Ticks, at, reader.Delta)
	case a != nil:
		reader.MaxExtrapolation += a.Lead * (p.plan.Render - p.plan.Remote)
		fallthrough
	default:
		reader.MaxExtrapolation = max(reader.MaxExtrapolation, p.extrapolation(e, at-float64(last.Tick)))
		in, state = reader.At(&e.Track, at)
		if early := at - float64(e.Replica.Sighted); early < 0 {
			state = state.After(max(early*reader.Delta, -1))
		}
	}
	switch {
	case a != nil && a.Lead == 1 && e.Simulated:
		source = world.FromPrediction
	case a != nil && a.Lead > 0:
		source = world.FromHandover
	case at > float64(last.Tick) && !atRest(last.State) && !last.Coasts && (a == nil || !e.Simulated):
		source = world.FromExtrapolation
	}
	if in == nil || in.Gone() {
		return e.In(), e.State(), source
	}
	return in, state, source
}

// covers reports whether predicted ticks know more of a time than the server's samples, which end at a tick.
func covers(ticks []prediction.Sample, at float64, heard uint64) bool {
	last := ticks[len(ticks)-1].Tick
	return at >= float64(ticks[0].Tick) && (at <= float64(last) || last >= heard)
}

func blendTicks(ticks []prediction.Sample, at, delta float64) (*frames.Frame, frames.State) {
	along := at - float64(ticks[0].Tick)
	if along <= 0 {
		return ticks[0].Frame, ticks[0].After(max(along, -1) * delta)
	}
	next := int(math.Ceil(along))
	if next >= len(ticks) {
		last := ticks[len(ticks)-1]
		return last.Frame, last.After((at - float64(last.Tick)) * delta)
	}
	from, to := ticks[next-1], ticks[next]
	if from.Frame != to.Frame || to.Teleport {
		from.State = to.After(-delta)
	}
	return to.Frame, prediction.Blend(from.State, to.State, along-float64(next-1))
}

// hideJump adds to an entity's fade whatever its last drawn pose would now be off by.
func (p *poser) hideJump(e *world.Entity, in *frames.Frame, state frames.State, at float64) {
	r := e.Replica
	if r.News == world.NoJump && in == r.In {
		return
	}
	thenIn, then, _ := p.poseAt(e, r.At)
	why := r.News
	if thenIn != in { // it has crossed since, into a frame that may be drawn at another time
		then = state.After((r.At - at) * p.World.Step.Delta)
	}
	drawn, carried := r.State.Pose, r.Fade
	if r.In != in {
		drawn = frames.ConvertShown(drawn, r.In, in)
		carried.Cross(r.In, in)
	}
	var fade prediction.Fade
	fade.Add(drawn, then.Pose)
	jump := fmath.Len(fmath.Sub(fade.Offset, carried.Offset))
	switch {
	case why == world.NoJump && jump < seam, jump < 1e-9 && math.Abs(fade.Angle-carried.Angle) < 1e-9:
		r.Fade = carried
	case why != world.Correction && jump > 1+longestFade*max(fmath.Len(state.Velocity), fmath.Len(r.State.Velocity)):
		r.Fade = prediction.Fade{}
	default:
		r.Fade, r.Cause = fade, cmp.Or(why, world.Handover)
	}
}
