package view

import (
	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/internal/terrain"
	"github.com/orrery/orrery/render"
)

// LayerTop is above all that a pane draws, and free for gizmos.
const LayerTop render.Layer = 16

// Scene holds the art, the retained pictures and the animation of one client.
type Scene struct {
	atlas   *render.Atlas
	scenery render.Scenery
	stage   *stage.Stage
}

// New paints the art into an atlas.
func New(atlas *render.Atlas) (*Scene, error) { return &Scene{atlas: atlas}, nil }

// Update moves animation on by the seconds since the last drawn frame.
func (s *Scene) Update(st *stage.Stage, seconds float64) {
	s.stage = st
	s.scenery.Advance(seconds)
}

type costume struct {
	scene *Scene
	still render.Still
	id    render.StillID
}

func (c *costume) Wear(f *frames.Frame) bool {
	c.still.Frame = f
	c.id = c.scene.scenery.Add(c.still)
	return true
}

func (c *costume) Remove() { c.scene.scenery.Remove(c.id) }

// Ground builds a chunk's picture.
func (s *Scene) Ground(key terrain.Key, ground *terrain.Ground) stage.Costume {
	var vertices []render.Vertex
	var indices []uint32
	for _, v := range ground.Mesh.Vertices {
		vertices = append(vertices, render.Vertex{Position: mgl64.Vec2{float64(v.X), float64(v.Y)}, Color: render.RGB(0x6b4a45)})
	}
	for _, i := range ground.Mesh.Indices {
		indices = append(indices, uint32(i))
	}
	mesh := &render.Mesh{}
	mesh.AddTriangles(render.Region{}, vertices, indices)
	return &costume{scene: s, still: render.Still{Mesh: mesh, Pose: frames.Pose{Position: frames.Local(key.Corner())}, Layer: 2}}
}

// Hull builds a ship's picture.
func (s *Scene) Hull(hull *game.Hull) stage.Costume {
	mesh := &render.Mesh{}
	for y := range hull.Grid.Height {
		for x := range hull.Grid.Width {
			if game.Solid(hull.Grid.At(x, y)) {
				at := frames.Local(hull.TileCorner(x, y).Add(mgl64.Vec2{0.5, 0.5}))
				mesh.AddSprite(render.Sprite{Pose: frames.Pose{Position: at}, Size: mgl64.Vec2{1, 1}, Color: render.RGB(0xb9c2d0)})
			}
		}
	}
	return &costume{scene: s, still: render.Still{Mesh: mesh, Layer: 1}}
}

// Pane is one picture of a scene. Its rig gives the anchor and the mode.
type Pane struct {
	// View is for picking, the heat map, and drawing more between Draw and Submit.
	View *render.View
	// Bare leaves out labels and the scale.
	Bare bool

	scene    *Scene
	backdrop *render.Overlay
	props    []*stage.Thing
}

// NewPane returns a pane that draws about a rig's anchor.
func (s *Scene) NewPane(rig *anchor.Rig) *Pane {
	return &Pane{View: render.NewView(s.atlas, rig), scene: s, backdrop: render.NewOverlay(s.atlas)}
}

// Draw fills the pane afresh. It changes nothing outside the pane and its rig.
func (p *Pane) Draw(camera render.Camera) {
	p.View.Begin(camera)
	p.backdrop.Begin(camera.Viewport, camera.Scale)
	p.backdrop.Fill(camera.Viewport, render.RGB(0x14203c))
	st := p.scene.stage
	if st == nil {
		return
	}
	p.View.Scenery(&p.scene.scenery)
	for _, t := range st.Notables() {
		if t.Kind == game.KindPawn {
			p.View.In(t.Where, 4).Sprite(render.Sprite{Pose: t.State.Pose, Size: mgl64.Vec2{0.6, game.PawnHeight}, Color: render.White()})
		}
		if t.Frame != nil && !t.Frame.Gone() {
			low, high := p.View.Visible(t.Frame)
			p.props = st.AppendProps(p.props[:0], t.Frame, low, high)
			for _, prop := range p.props {
				p.View.In(t.Frame, 3).Sprite(render.Sprite{Pose: prop.State.Pose, Size: mgl64.Vec2{prop.Size, prop.Size}, Color: render.RGB(0xe0903c)})
			}
		}
	}
}

// Submit paints the whole viewport on dst. With a nil dst it fills the vertices and needs no window.
func (p *Pane) Submit(dst *ebiten.Image) {
	p.backdrop.Submit(dst)
	p.View.Submit(dst)
}
