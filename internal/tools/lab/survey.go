package lab

import (
	"math"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/render"
)

// conditions are those of a measurement. While they stay the same there is nothing new to measure.
type conditions struct {
	setup   setup
	seconds float64
	anchor  anchor.Anchor
	zoom    float64
}

// setup is that part of the conditions whose change makes older readings void.
type setup struct {
	site, mode int
	settings   settings.Anchor
}

// differ overlooks the last of a camera's easing, so that a pause stops the graphs.
func (c conditions) differ(last conditions) bool {
	return c.seconds != last.seconds || c.anchor.Frame != last.anchor.Frame || math.Abs(c.zoom/last.zoom-1) > 1e-3 ||
		c.anchor.Pose.From(last.anchor.Pose).Len()*c.zoom > 0.1 || math.Abs(c.anchor.Pose.Angle-last.anchor.Pose.Angle) > 1e-3
}

// survey finds out all that the panes and the panel say, while the scene stands where it is drawn.
func (l *Lab) survey(seconds float64) {
	var views [modes]*render.View
	for i, p := range l.panes {
		views[i] = p.picture.View
	}
	exact := views[modes-1]
	l.findInSight(exact)
	if l.click != nil {
		if p := l.paneAt(*l.click); p != nil {
			l.picked = l.pick(p.picture.View, *l.click)
		}
		l.click = nil
	}
	l.gatherProbes(exact)
	l.peopled = l.peopled[:0]
	for _, p := range l.probes {
		l.peopled = append(l.peopled, p.frame)
	}
	for _, p := range l.panes {
		for _, f := range l.frames {
			p.rig.Placement(f) // a render origin moves only when asked for, and every pane should have the same
		}
		p.loss = loss{}
		for _, probe := range l.probes {
			if lost := worstLoss(p.picture.View, probe); lost.step > p.loss.step {
				p.loss = lost
			}
		}
	}

	now := conditions{setup{l.site, l.mode, l.tuner.Settings().Anchor}, l.client.World.Scene.Seconds, l.camera.anchor, l.camera.zoom}
	if now.setup != l.measured.setup {
		l.meter.reset()
		l.tracker.forget()
	}
	if radius := l.beadRadius() / l.camera.zoom; math.Abs(radius/l.meter.radius-1) > 0.02 {
		l.meter.trail, l.meter.radius = l.meter.trail[:0], radius
	}
	fresh := now.differ(l.measured) || len(l.meter.history) == 0
	if fresh {
		l.measured = now
		l.meter.measure(views, l.probes, l.subject, min(seconds, 0.25), now.seconds)
	}
	l.trackProbes(fresh)
	l.verdict = l.judge()
	l.measureGhosts()
	if l.watch(seconds) {
		l.meter.history[len(l.meter.history)-1].flashed = true
	}
	l.inspect()
	l.originMap = l.mapOrigin()
}

// watchedFrame returns the frame whose origins are shown in full: that of what was
// clicked, or else the innermost about the anchor that is large enough to need one.
func (l *Lab) watchedFrame() *frames.Frame {
	if p, found := l.picked.probe(l); found {
		return p.frame
	}
	rig := l.panes[modes-1].rig
	f := rig.Anchor().Frame
	for f.Parent() != nil && !f.Bounds().IsZero() && f.Bounds().Reach() < rig.Scaled().Threshold && f.Carrier() != nil {
		f = f.Parent()
	}
	return f
}
