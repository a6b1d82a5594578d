package lab

import (
	"maps"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/world"
)

const (
	trackSpan = 3 * time.Second // of game time
	maxSteps  = 720             // in a track, which slow motion would make very long
	// visibleShare is the least change of a thing's speed that an eye notices.
	visibleShare = 0.05
)

// step is one drawn frame of a track. Lengths are metres, against the camera.
type step struct {
	at       time.Duration
	in       *frames.Frame // the innermost that it shares with the camera
	pose     frames.Pose
	rounded  mgl64.Vec2 // by which it was drawn off that pose, along the screen's axes
	even     float64
	uneven   [causes]float64
	culprits [causes]*world.Entity // whose stride had the largest share
}

// seen reports whether a cause made the step uneven enough to see, at a zoom in px/m.
func (s *step) seen(c cause, zoom float64) bool {
	return s.uneven[c]*zoom >= visibleShake && (c <= originSnap || s.uneven[c] >= visibleShare*s.even)
}

// trackKey is an entity, or else the ground of a frame.
type trackKey struct {
	entity *world.Entity
	frame  *frames.Frame
}

func (p probe) trackKey() trackKey {
	if p.entity != nil {
		return trackKey{entity: p.entity}
	}
	return trackKey{frame: p.frame}
}

// track is the last steps of one thing in view.
type track struct {
	trackKey
	pin    frames.Pose // the point of the ground
	steps  []step
	snaps  int
	wanted bool
}

// place returns where the thing is drawn, in the unmoved scene.
func (t *track) place() (*frames.Frame, frames.Pose) {
	if t.entity != nil {
		return t.entity.Replica.In, t.entity.Replica.State.Pose
	}
	return t.frame, t.pin
}

// finding is the worst of a track.
type finding struct {
	peaks   [causes]float64 // m
	cause   cause           // the largest that can be seen
	metres  float64         // zero if none can
	culprit *world.Entity
}

func (t *track) find(zoom float64) (f finding) {
	for i := range t.steps {
		s := &t.steps[i]
		for c := range causes {
			f.peaks[c] = max(f.peaks[c], s.uneven[c])
			if s.uneven[c] > f.metres && s.seen(c, zoom) {
				f.cause = c
				f.metres = s.uneven[c]
				f.culprit = s.culprits[c]
			}
		}
	}
	return f
}

// moment is how the client stood in one drawn frame.
type moment struct {
	plan    journal.Plan
	elapsed float64 // s
	gauges  journal.Gauges
}

// mover is an entity as it was last drawn, and its stride to there.
type mover struct {
	stride
	drawn world.Drawn
	at    time.Duration
}

// tracker measures how unevenly the things in view move. It reads only what a recording keeps too.
type tracker struct {
	client  *client.Client
	tracks  map[trackKey]*track
	movers  map[*world.Entity]*mover
	moments []moment // of the same span as the tracks
	// The camera stands in eye, unless it follows the focus.
	eye     *frames.Frame
	follows bool

	beat   beat
	before time.Duration // the time of the drawn frame before this one
}

func newTracker(c *client.Client) *tracker {
	return &tracker{client: c, tracks: map[trackKey]*track{}, movers: map[*world.Entity]*mover{}}
}

// forget drops what has been measured, for when conditions have changed.
func (k *tracker) forget() {
	k.moments = k.moments[:0]
	for _, t := range k.tracks {
		t.steps = t.steps[:0]
	}
}

// observe is called after each of the client's drawn frames, of which a replay may run many for one picture.
func (k *tracker) observe() {
	if !k.keepTime() {
		return
	}
	focus, eye := k.client.World.Scene.Focus, k.eye
	if !k.follows {
		focus = nil
	} else if focus != nil {
		eye = focus.Replica.In
	}
	now := k.client.Plan().Now
	for key, t := range k.tracks {
		if in, _ := t.place(); in.Gone() || eye == nil || eye.Gone() || t.entity != nil && !t.entity.Visible() {
			delete(k.tracks, key)
			continue
		}
		t.steps = append(t.steps, k.stepOf(t, eye, focus))
		for len(t.steps) > maxSteps || now-t.steps[0].at > trackSpan {
			t.steps = t.steps[1:]
		}
	}
	maps.DeleteFunc(k.movers, func(_ *world.Entity, m *mover) bool { return m.at != now })
}

// keepTime works out the beat, and reports whether time has passed.
func (k *tracker) keepTime() bool {
	const recent = 15 // drawn frames, whose median is the usual one
	now := moment{plan: k.client.Plan(), gauges: k.client.Gauges()}
	if len(k.moments) == 0 {
		k.moments = append(k.moments, now)
		return false
	}
	last, earlier := k.moments[len(k.moments)-1], k.moments[max(len(k.moments)-2, 0)]
	if now.plan.Now <= last.plan.Now {
		return false
	}
	now.elapsed = (now.plan.Now - last.plan.Now).Seconds()
	k.moments = append(k.moments, now)
	var lengths []float64
	for _, m := range k.moments[max(len(k.moments)-recent, 1):] {
		lengths = append(lengths, m.elapsed)
	}
	slices.Sort(lengths)
	tick := k.client.World.Step.Delta
	k.before, k.beat = last.plan.Now, beat{
		elapsed: now.elapsed, usual: lengths[(len(lengths)-1)/2], tick: tick, halfLife: k.client.Settings().Prediction.ErrorFade,
		render: (now.plan.Render - last.plan.Render) * tick, remote: (now.plan.Remote - last.plan.Remote) * tick,
		replayed: now.gauges.Mispredictions > earlier.gauges.Mispredictions || now.plan.Resync,
	}
	for len(k.moments) > maxSteps || now.plan.Now-k.moments[0].plan.Now > trackSpan {
		k.moments = k.moments[1:]
	}
	return true
}

// strideOf is zero in the first drawn frame in which an entity is asked for.
func (k *tracker) strideOf(e *world.Entity) *stride {
	m, now := k.movers[e], k.client.Plan().Now
	if m == nil {
		m = &mover{drawn: e.Replica.Drawn, at: now}
		k.movers[e] = m
	}
	if m.at != now {
		m.stride = stride{}
		if m.at == k.before && !m.drawn.In.Gone() {
			m.stride = measureStride(m.drawn, e.Replica.Drawn, k.beat)
		}
		m.drawn, m.at = e.Replica.Drawn, now
	}
	return &m.stride
}

// stepOf sums the strides of a thing and of what carries it, less those of the camera, up to the frame that the two share.
// What the camera rides on stands still on the screen, and is measured against its surroundings instead.
func (k *tracker) stepOf(t *track, eye *frames.Frame, focus *world.Entity) step {
	in, pose := t.place()
	shared := frames.Shared(in, eye)
	var (
		even    mgl64.Vec2
		uneven  [causes]mgl64.Vec2
		largest [causes]float64
	)
	s := step{at: k.client.Plan().Now, in: shared, pose: frames.ConvertShown(pose, in, shared)}
	add := func(e *world.Entity, sign float64) {
		if e == nil || e.Replica.In.Gone() {
			return
		}
		r, arm := e.Replica, mgl64.Vec2{}
		if e != t.entity && e != focus {
			arm = frames.ConvertShown(pose, in, r.In).From(r.State.Pose)
		}
		turn, stride := frames.ConvertShown(frames.Pose{}, r.In, shared).Angle, k.strideOf(e)
		effect := func(m move) mgl64.Vec2 {
			return fmath.Rotate(fmath.AddScaled(m.Vec2(), fmath.Perp(arm), m[2]), turn).Mul(sign)
		}
		even = even.Add(effect(stride.even))
		for c, m := range stride.uneven {
			by := effect(m)
			uneven[c] = uneven[c].Add(by)
			if by.Len() > largest[c] {
				largest[c], s.culprits[c] = by.Len(), e
			}
		}
	}
	add(t.entity, 1)
	if ridden := t.entity != nil && (t.entity == focus || t.entity.Frame != nil && t.entity.Frame.Contains(eye)); !ridden {
		for f := in; f != shared; f = f.Parent() {
			add(k.client.World.Owner(f), 1)
		}
		for f := eye; f != shared; f = f.Parent() {
			add(k.client.World.Owner(f), -1)
		}
		add(focus, -1)
	}
	s.even = even.Len()
	for c := range causes {
		s.uneven[c] = uneven[c].Len()
	}
	return s
}

// trackProbes keeps a track for each probe, and adds to its last step what the meter has just found.
func (sv *survey) trackProbes(measured bool) {
	k, rig := sv.tracker, sv.panes[sv.mode].rig
	k.eye, k.follows = sv.camera.anchor.Frame, sv.camera.kind == following
	for _, t := range k.tracks {
		t.wanted = false
	}
	for _, p := range sv.probes[1:] {
		t := k.tracks[p.trackKey()]
		if t == nil {
			t = &track{trackKey: p.trackKey()}
			k.tracks[t.trackKey] = t
		}
		if t.wanted { // a point that was clicked comes before the pin in its frame
			continue
		}
		snaps, why := rig.Placement(p.frame).Snaps(), rounding
		if snaps != t.snaps && p.still {
			why = originSnap
		}
		t.wanted = true
		t.pin = sv.displacement.unmoved(p.frame, p.pose)
		t.snaps = snaps
		if !measured || len(t.steps) == 0 {
			continue
		}
		s := &t.steps[len(t.steps)-1]
		s.rounded = sv.meter.errors[p.probeKey][sv.mode]
		if last, followed := sv.meter.lastErrors[p.probeKey]; followed {
			s.uneven[why] = max(s.uneven[why], s.rounded.Sub(last[sv.mode]).Len())
		}
	}
	maps.DeleteFunc(k.tracks, func(_ trackKey, t *track) bool { return !t.wanted })
	sv.chooseSuspect()
}

// chooseSuspect takes what was clicked, or else what shakes most. That has to lead clearly, or the choice would flicker.
func (sv *survey) chooseSuspect() {
	const lead = 1.5
	tracks, zoom := sv.tracker.tracks, sv.camera.zoom
	if p, found := sv.picked.probe(sv.stage); found {
		sv.suspect = tracks[p.trackKey()]
		return
	}
	candidates := []*track{tracks[trackKey{entity: sv.client.World.Scene.Focus}]}
	if sv.suspect != nil {
		candidates = append(candidates, tracks[sv.suspect.trackKey])
	}
	for _, p := range sv.probes[1:] {
		candidates = append(candidates, tracks[p.trackKey()])
	}
	sv.suspect = nil
	worst := -1.0
	for _, t := range candidates {
		if t == nil {
			continue
		}
		if metres := t.find(zoom).metres; metres > lead*worst {
			sv.suspect, worst = t, metres
		}
	}
}
