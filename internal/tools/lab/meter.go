package lab

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/precision"
	"github.com/orrery/orrery/render"
)

const (
	modes        = 4
	historySpan  = 8.0 // s
	verdictSpan  = 2.0 // s
	visibleShake = precision.Visible
)

// reading is the worst over the probes, in pixels. Jitter is the change of a
// probe's error from one drawn frame to the next.
type reading struct{ error, jitter float64 }

type sample struct {
	at       float64 // s on the meter's clock
	readings [modes]reading
	flashed  bool
}

// trace is where the bead was drawn, in metres from its subject along the screen's axes.
type trace struct {
	seconds float64 // of game time
	drawn   [modes]mgl64.Vec2
}

// meter compares each mode's vertex path with exact arithmetic. Its arrays are in the order of anchor.Modes.
type meter struct {
	now     float64 // s; stands still while nothing is measured
	history []sample
	trail   []trace
	radius  float64 // m, of the circle that the trail was laid on

	errors, lastErrors map[probeKey][modes]mgl64.Vec2 // m
	inRoot             map[*frames.Frame]precision.Exact
	points             []render.Point
}

func newMeter() *meter {
	return &meter{
		errors: map[probeKey][modes]mgl64.Vec2{}, lastErrors: map[probeKey][modes]mgl64.Vec2{},
		inRoot: map[*frames.Frame]precision.Exact{},
	}
}

func (m *meter) reset() {
	clear(m.errors)
	m.history, m.trail = m.history[:0], m.trail[:0]
}

// exact takes a pose out to the root. Frames are worked out once for each measurement.
func (m *meter) exact(f *frames.Frame, pose frames.Pose) precision.Exact {
	if f.Parent() == nil {
		return precision.Exactly(pose)
	}
	base, found := m.inRoot[f]
	if !found {
		base = m.exact(f.Parent(), f.Shown())
		m.inRoot[f] = base
	}
	return base.Compose(precision.Exactly(pose))
}

// measure adds a sample. The views have begun, about one anchor and at one zoom, and the first probe is the bead.
func (m *meter) measure(views [modes]*render.View, probes []probe, subject probe, elapsed, gameSeconds float64) {
	clear(m.inRoot)
	clear(m.lastErrors)
	m.errors, m.lastErrors = m.lastErrors, m.errors
	m.now += elapsed
	a, zoom := views[0].Rig().Anchor(), views[0].Camera().Zoom
	eye := m.exact(a.Frame, a.Pose)
	fromCentre := func(p probe) mgl64.Vec2 {
		p.pose.Angle = 0 // saves a sine
		return mgl64.Vec2(m.exact(p.frame, p.pose).OnScreen(eye, render.Camera{Zoom: zoom}))
	}
	s := sample{at: m.now}
	for _, p := range probes {
		truth := fromCentre(p)
		last, followed := m.lastErrors[p.probeKey]
		var errs [modes]mgl64.Vec2
		for i, v := range views {
			drawn := mgl64.Vec2(fmath.Sub(v.Probe(p.frame, p.pose, p.still), v.Camera().Viewport.Centre()))
			errs[i] = drawn.Sub(truth).Mul(1 / zoom)
			r := &s.readings[i]
			r.error = max(r.error, errs[i].Len()*zoom)
			if followed {
				r.jitter = max(r.jitter, errs[i].Sub(last[i]).Len()*zoom)
			}
		}
		m.errors[p.probeKey] = errs
		if p.bead {
			m.extendTrail(truth.Sub(fromCentre(subject)).Mul(1/zoom), errs, gameSeconds)
		}
	}
	m.history = slices.DeleteFunc(append(m.history, s), func(old sample) bool { return old.at < m.now-historySpan })
}

func (m *meter) extendTrail(offset mgl64.Vec2, errs [modes]mgl64.Vec2, seconds float64) {
	const closest = 1.0 / 240 // s between traces, which bounds the trail in slow motion
	m.trail = slices.DeleteFunc(m.trail, func(t trace) bool { return t.seconds > seconds || t.seconds < seconds-beadLap })
	if n := len(m.trail); n > 1 && m.trail[n-1].seconds-m.trail[n-2].seconds < closest {
		m.trail = m.trail[:n-1]
	}
	t := trace{seconds: seconds}
	for i, e := range errs {
		t.drawn[i] = offset.Add(e)
	}
	m.trail = append(m.trail, t)
}

// worst returns a mode's worst reading of the last moments.
func (m *meter) worst(mode int) (r reading) {
	for _, s := range m.history {
		if s.at >= m.now-verdictSpan {
			r = reading{max(r.error, s.readings[mode].error), max(r.jitter, s.readings[mode].jitter)}
		}
	}
	return r
}
