package lab

import (
	"math"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/render"
)

// survey is what the lab has measured and found in the scene. It draws nothing.
type survey struct {
	*stage
	meter    *meter
	measured conditions
	watcher  watcher
	tracker  *tracker
	suspect  *track // whose shake is explained, or nil
	picked   selection

	// Found afresh in each drawn frame.
	frames, peopled []*frames.Frame // all, and those with a probe
	inSight         []*world.Entity
	subject         probe
	probes          []probe // the bead first
	inspection      inspection
	ghosts          [3]ghost // of the suspect
	originMap       originMap
}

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

// update finds out all that the panes and the panel say, while the scene stands where it is drawn.
func (sv *survey) update(seconds float64) {
	var views [modes]*render.View
	for i, p := range sv.panes {
		views[i] = p.picture.View
	}
	exact := views[modes-1]
	sv.findInSight(exact)
	if sv.click != nil {
		if p := sv.paneAt(*sv.click); p != nil {
			sv.picked = sv.pick(p.picture.View, *sv.click)
		}
		sv.click = nil
	}
	sv.gatherProbes(exact)
	sv.peopled = sv.peopled[:0]
	for _, p := range sv.probes {
		sv.peopled = append(sv.peopled, p.frame)
	}
	for _, p := range sv.panes {
		for _, f := range sv.frames {
			p.rig.Placement(f) // a render origin moves only when asked for, and every pane should have the same
		}
		p.loss = loss{}
		for _, probe := range sv.probes {
			if lost := worstLoss(p.picture.View, probe); lost.step > p.loss.step {
				p.loss = lost
			}
		}
	}

	now := conditions{setup{sv.site, sv.mode, sv.tuner.Settings().Anchor}, sv.client.World.Scene.Seconds, sv.camera.anchor, sv.camera.zoom}
	if now.setup != sv.measured.setup {
		sv.meter.reset()
		sv.tracker.forget()
	}
	if radius := sv.beadRadius() / sv.camera.zoom; math.Abs(radius/sv.meter.radius-1) > 0.02 {
		sv.meter.trail, sv.meter.radius = sv.meter.trail[:0], radius
	}
	fresh := now.differ(sv.measured) || len(sv.meter.history) == 0
	if fresh {
		sv.measured = now
		sv.meter.measure(views, sv.probes, sv.subject, min(seconds, 0.25), now.seconds)
	}
	sv.trackProbes(fresh)
	sv.measureGhosts()
	if sv.watch(seconds) {
		sv.meter.history[len(sv.meter.history)-1].flashed = true
	}
	sv.inspect()
	sv.originMap = sv.mapOrigin()
}

// watchedFrame returns the frame whose origins are shown in full: that of what was
// clicked, or else the innermost about the anchor that is large enough to need one.
func (sv *survey) watchedFrame() *frames.Frame {
	if p, found := sv.picked.probe(sv.stage); found {
		return p.frame
	}
	rig := sv.panes[modes-1].rig
	f := rig.Anchor().Frame
	for f.Parent() != nil && !f.Bounds().IsZero() && f.Bounds().Reach() < rig.Scaled().Threshold && f.Carrier() != nil {
		f = f.Parent()
	}
	return f
}
