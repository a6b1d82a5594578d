package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/render"
)

// backdropRadius is half the diagonal of every pane, in the backdrop's units. They are pixels at 1280×720.
const backdropRadius = 735.0

// backdrop draws what lies behind the plane of play, in perspective: the farther
// back a thing is, the less it grows with zoom. From far enough out, all is to scale.
// It has a world of its own, whose axes are the screen's.
type backdrop struct {
	pane  *pane
	scene *scene
	view  *render.View
	root  *frames.Frame
	pen   render.Pen

	unit float64 // logical px
	zoom float64 // units to a metre, in the plane of play
	turn float64 // the root's angle on the screen
	air  float64 // at the anchor, from 0 to 1

	relief  relief
	sprites []render.Sprite
}

func newBackdrop(p *pane, atlas *render.Atlas) *backdrop {
	world := frames.NewWorld(frames.Options{Renders: true})
	b := &backdrop{pane: p, root: world.Root(), view: render.NewView(atlas, anchor.New(world, anchor.Settings{}))}
	b.relief.height = b.relief.at
	return b
}

func (b *backdrop) begin() {
	rig, camera := b.pane.view.Rig(), b.pane.view.Camera()
	b.scene = b.pane.scene
	b.unit = max(math.Hypot(camera.Viewport.W, camera.Viewport.H), 1) / (2 * backdropRadius)
	b.zoom, b.air = camera.Zoom/b.unit, 0
	b.turn = -rig.Placement(rig.Anchor().Frame.World().Root()).Eye().Angle
	camera.Zoom = b.unit
	b.view.Begin(camera)
	b.pen = b.view.In(b.root, 0)
}

// scaleAt returns the units to a metre of what lies at a depth, which is the
// metres to a unit there at the closest zoom. It meets the true scale smoothly.
func (b *backdrop) scaleAt(depth float64) float64 {
	switch excess := math.Log2(b.zoom * depth); {
	case !(excess > -1):
		return b.zoom
	case excess < 1:
		return b.zoom * math.Exp2(-(excess+1)*(excess+1)/4)
	}
	return 1 / depth
}

// place returns where a pose goes at a scale. What is to scale is placed by the pane's mode.
func (b *backdrop) place(frame *frames.Frame, pose frames.Pose, scale float64) frames.Pose {
	placement := b.pane.view.Rig().Placement(frame)
	at := placement.Exact(pose)
	if scale == b.zoom {
		at = placement.Place(pose)
	}
	return poseAt(mgl64.Vec2(at).Mul(scale), pose.Angle-placement.Eye().Angle)
}

func (b *backdrop) distance(frame *frames.Frame, pose frames.Pose) float64 {
	return fmath.Len(pose.From(b.pane.view.Rig().Placement(frame).Eye()))
}
