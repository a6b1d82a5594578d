package bugkey

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/render"
)

// shakeMeter follows the picture's jitter, cheaply enough for every drawn frame.
// It pins a point on the screen to each frame around the camera, moves another
// with the camera, and compares where the vertex path puts them with where paired float64s do.
type shakeMeter struct {
	view   *render.View
	pins   []pin // innermost first
	moving pin
}

type pin struct {
	frame *frames.Frame
	pose  frames.Pose
	error mgl64.Vec2 // px
}

// measure returns the most by which an error has changed since the last drawn frame, in pixels.
func (m *shakeMeter) measure(a *app.App) (jitter float64) {
	if a.Client == nil || a.Client.Loading() {
		return 0
	}
	if m.view == nil {
		m.view = render.NewView(render.NewAtlas(), a.Display.Canvas.View.Rig())
	}
	camera, eye := a.Viewport(), m.view.Rig().Anchor()
	m.view.Begin(camera)
	seen := func(p pin) mgl64.Vec2 {
		at := eye.Pose.Relative(frames.ConvertShown(p.pose, p.frame, eye.Frame)).Point()
		return mgl64.Vec2{at[0] * camera.Zoom, -at[1] * camera.Zoom}
	}
	follow := func(p *pin, still, followed bool) {
		drawn := mgl64.Vec2(fmath.Sub(m.view.Probe(p.frame, p.pose, still), camera.Viewport.Centre()))
		off := drawn.Sub(seen(*p))
		if followed {
			jitter = max(jitter, off.Sub(p.error).Len())
		}
		p.error = off
	}
	stayed := m.moving.frame == eye.Frame
	m.moving.frame, m.moving.pose = eye.Frame, eye.Pose
	follow(&m.moving, false, stayed)
	for i, frame := 0, eye.Frame; frame != nil; i, frame = i+1, frame.Parent() {
		if i == len(m.pins) {
			m.pins = append(m.pins, pin{})
		}
		p := &m.pins[i]
		followed := p.frame == frame && seen(*p).Len() < camera.Viewport.H
		if !followed {
			*p = pin{frame: frame, pose: frames.ConvertShown(eye.Pose, eye.Frame, frame)}
		}
		follow(p, true, followed)
	}
	return jitter
}
