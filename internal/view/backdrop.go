package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/fmath"
	"github.com/orrery/orrery/internal/view/art"
	"github.com/orrery/orrery/render"
)

// backdropRadius is half the diagonal of every pane, in the backdrop's units. They are pixels at 1280×720.
const backdropRadius = 735.0

// backdrop draws what lies behind the plane of play, in perspective: the farther
// back a thing is, the less it grows with zoom. From far enough out, all is to scale.
// It has a world of its own, whose axes are the screen's.
type backdrop struct {
	pane  *Pane
	scene *Scene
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

func newBackdrop(p *Pane) *backdrop {
	world := frames.NewWorld(frames.Options{Renders: true})
	b := &backdrop{pane: p, scene: p.scene, root: world.Root(), view: render.NewView(p.scene.atlas, anchor.New(world, anchor.Settings{}))}
	b.relief.height = b.relief.at
	return b
}

// heavens is what is fixed to the root's axes.
type heavens struct {
	nebula render.Mesh
	stars  []star
}

type star struct {
	at    mgl64.Vec2
	size  float64 // px
	color render.Color
}

func newHeavens() *heavens {
	const cells = 26
	h := &heavens{}
	var vertices []render.Vertex
	var indices []uint32
	for i := range uint32((cells + 1) * (cells + 1)) {
		x, y := 2*float64(i%(cells+1))/cells-1, 2*float64(i/(cells+1))/cells-1
		band := art.Smoothstep(0.75, 0, math.Abs(y-0.45*x-0.1))
		color := render.RGB(art.Space).
			Mix(render.RGB(0x3a1f5c), band*art.Smoothstep(0.3, 0.8, art.Fractal(3, 2.2*x, 2.2*y, 3))).
			Mix(render.RGB(0x0f4560), (0.2+0.6*band)*art.Smoothstep(0.45, 0.85, art.Fractal(8, 2*x, 2*y, 3)))
		vertices = append(vertices, render.Vertex{Position: mgl64.Vec2{x, y}.Mul(backdropRadius + 2), Color: color})
		if i%(cells+1) < cells && i/(cells+1) < cells {
			indices = append(indices, i, i+1, i+cells+1, i+1, i+cells+2, i+cells+1)
		}
	}
	h.nebula.AddTriangles(render.Region{}, vertices, indices)

	dice := art.Dice(77)
	for i := range 1100 {
		at := mgl64.Vec2{dice.Between(-1, 1), dice.Between(-1, 1)}
		size, brightness := dice.Between(2, 3), dice.Between(0.2, 0.6)
		switch {
		case i%50 == 0:
			size, brightness = dice.Between(12, 22), 0.95
		case i%7 == 0:
			size, brightness = dice.Between(3, 4.2), dice.Between(0.7, 1)
		case i%3 == 0: // along the nebula
			at[1] = 0.45*at[0] + 0.1 + 0.4*at[1]*dice.Roll()
		}
		color := render.RGB([...]uint32{0xffffff, 0xbcd4ff, 0xffe2c0, 0xd9e6ff}[dice.Pick(4)])
		h.stars = append(h.stars, star{at.Mul(backdropRadius), size, color.Fade(brightness)})
	}
	return h
}

// begin starts a picture with the nebula and the stars.
func (b *backdrop) begin(camera render.Camera) {
	rig, set, h := b.pane.View.Rig(), b.scene.art, b.scene.heavens
	b.unit = max(math.Hypot(camera.Viewport.W, camera.Viewport.H), 1) / (2 * backdropRadius)
	b.zoom, b.air = camera.Zoom/b.unit, 0
	b.turn = -rig.Placement(rig.Anchor().Frame.World().Root()).Eye().Angle
	camera.Zoom = b.unit
	b.view.Begin(camera)
	b.pen = b.view.In(b.root, 0)
	b.pen.Mesh(frames.Pose{Angle: b.turn}, &h.nebula, render.White())

	sin, cos := math.Sincos(b.turn)
	b.sprites = b.sprites[:0]
	for i, s := range h.stars[:int(float64(len(h.stars))*min(b.unit*b.unit, 1))] {
		picture, color := &set.Dot, s.color
		if s.size > 10 {
			picture, color = &set.Sparkle, color.Fade(0.85+0.15*math.Sin(1.3*b.scene.now+float64(i)))
		}
		size := s.size / min(b.unit, 1)
		b.sprites = append(b.sprites, picture.At(poseAt(fmath.Turn(s.at, sin, cos), 0), size, size, color))
	}
	b.pen.Sprites(b.sprites)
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
	placement := b.pane.View.Rig().Placement(frame)
	at := placement.Exact(pose)
	if scale == b.zoom {
		at = placement.Place(pose)
	}
	return poseAt(mgl64.Vec2(at).Mul(scale), pose.Angle-placement.Eye().Angle)
}

func (b *backdrop) distance(frame *frames.Frame, pose frames.Pose) float64 {
	return fmath.Len(pose.From(b.pane.View.Rig().Placement(frame).Eye()))
}
