package lab

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/display"
)

type cameraKind uint8

const (
	following cameraKind = iota // the game's own camera
	free
	scripted // a precision case's
)

// camera is the explicit anchor, and the zoom that goes with it.
type camera struct {
	kind   cameraKind
	anchor anchor.Anchor // in the scene as it is, not as the lab moves it
	zoom   float64       // px/m
}

// update takes the game's anchor and zoom while following, so that a free camera starts from them.
func (c *camera) update(d *display.Display, content anchor.Anchor, zoom float64) {
	if script, has := tripod(d); c.kind == scripted && has && script.Anchor.Frame != nil {
		c.anchor = script.Anchor
		return
	}
	if c.kind == free && c.anchor.Frame != nil && !c.anchor.Frame.Gone() {
		return
	}
	c.anchor = content
	if content.Frame == nil || content.Frame.Gone() {
		c.anchor = anchor.Anchor{Frame: d.World.Frames.Root()}
	}
	if c.kind != scripted {
		c.kind, c.zoom = following, zoom
	}
}

func tripod(d *display.Display) (camera display.Camera, has bool) {
	if d.Game.Tripod == nil {
		return camera, false
	}
	return d.Game.Tripod(d)
}

// pan drags the picture by some pixels, y down.
func (c *camera) pan(by mgl64.Vec2) {
	c.kind = free
	c.anchor.Pose = c.anchor.Pose.Moved(fmath.Rotate(mgl64.Vec2{-by[0] / c.zoom, by[1] / c.zoom}, c.anchor.Pose.Angle))
}

// zoomAbout keeps still what a free camera shows at some pixels from the centre.
func (c *camera) zoomAbout(at mgl64.Vec2, factor float64) {
	before := c.zoom
	c.zoom = fmath.Clamp(before*factor, min(before, display.MinZoom), max(before, display.MaxZoom))
	if c.kind == free {
		c.pan(at.Mul(1 - c.zoom/before))
	}
}

// ride fixes a free camera in a frame, with the picture as it is.
func (c *camera) ride(f *frames.Frame) {
	c.kind, c.anchor = free, anchor.Anchor{Frame: f, Pose: frames.ConvertShown(c.anchor.Pose, c.anchor.Frame, f)}
}

// bookmark is the camera and the picked thing by their ids, for another client of the same world.
type bookmark struct {
	camera        camera
	frame, picked world.ID
}

func (l *Lab) bookmark() *bookmark {
	b := &bookmark{camera: l.camera, frame: l.client.World.FrameID(l.camera.anchor.Frame)}
	if l.survey.picked.entity != nil {
		b.picked = l.survey.picked.entity.ID
	}
	return b
}

func (l *Lab) recall(b bookmark) {
	l.camera = b.camera
	l.camera.anchor.Frame = l.client.World.Frame(b.frame)
	if t := l.client.World.Entity(b.picked); t != nil && t.Visible() {
		l.survey.picked = selection{entity: t, name: entityName(t)}
	}
}
