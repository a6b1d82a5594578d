package lab

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// ghost is one opinion of where an entity is. Its frame is nil if there is no such opinion.
type ghost struct {
	name  string
	color uint32
	in    *frames.Frame
	pose  frames.Pose
	off   float64 // m from the drawn pose
}

// ghostsOf returns the server's last word, the prediction, and the drawn pose.
func (sv *survey) ghostsOf(e *world.Entity) [3]ghost {
	r, w := e.Replica, sv.client.World
	server, predicted := ghost{name: "Server", color: ui.Orange, in: w.Frame(r.Latest.In), pose: r.Latest.State.Pose}, ghost{name: "Predicted", color: ui.Sky}
	server.pose = sv.displacement.moved(server.in, server.pose)
	switch {
	case e.Body == nil || e.Script != nil:
		server.in = nil
	case r.Source == world.FromPrediction:
		predicted.in, predicted.pose = r.In, r.State.Moved(r.Fade.Offset.Mul(-1))
		predicted.pose.Angle -= r.Fade.Angle
	case e.Simulated:
		predicted.in, predicted.pose = e.In(), sv.displacement.moved(e.In(), e.State().Pose)
	}
	return [...]ghost{server, predicted, {name: "Drawn", color: ui.Ink, in: r.In, pose: r.State.Pose}}
}

// exposed returns the suspect's track, and that of what makes it shake.
func (pt *painter) exposed() []*track {
	if pt.survey.suspect == nil {
		return nil
	}
	if other := pt.survey.tracker.tracks[trackKey{entity: pt.advisor.verdict.culprit}]; other != nil && other != pt.survey.suspect {
		return []*track{other, pt.survey.suspect}
	}
	return []*track{pt.survey.suspect}
}

// drawGhosts outlines the ghosts on dst, through a view that has begun, and adds the trails to the overlay.
func (pt *painter) drawGhosts(dst *ebiten.Image, v *render.View) {
	for _, t := range pt.exposed() {
		if t.entity != nil && t.entity.Body != nil {
			for i, g := range pt.survey.ghostsOf(t.entity) {
				if g.in != nil && !g.in.Gone() { // each is thinner than the last, so that all show where they agree
					pt.outline(v.In(g.in, 0), g.pose, t.entity.Body, 5-1.75*float64(i), render.RGB(g.color).Fade(0.9))
				}
			}
		}
		pt.drawSteps(v, t)
	}
	v.Submit(dst)
}

// drawSteps puts a dot where the thing was drawn in each drawn frame, in the colour of what made that step uneven.
func (pt *painter) drawSteps(v *render.View, t *track) {
	var last render.Point
	for i := range t.steps {
		s := &t.steps[i]
		if s.in.Gone() {
			continue
		}
		at := fmath.AddScaled(v.ToScreen(s.in, pt.displacement.moved(s.in, s.pose)), render.Point(s.rounded), v.Camera().Zoom)
		if !pt.overlay.Screen().Contains(at) || fmath.Len(fmath.Sub(at, last)) < 0.5 {
			continue
		}
		color := render.White()
		radius := 1.25
		largest := 0.0
		for c := range causes {
			if s.uneven[c] > largest && s.seen(c, pt.camera.zoom) {
				color = c.color()
				radius = 2
				largest = s.uneven[c]
			}
		}
		last = at
		if v.Camera().Zoom > pt.camera.zoom {
			radius *= 1.6
		}
		pt.overlay.Disc(at, radius+1, render.RGB(ui.Paper).Fade(0.7))
		pt.overlay.Disc(at, radius, color)
	}
}
