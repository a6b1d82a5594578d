package view

import (
	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/render"
)

// Pane is one picture of a scene. Its rig gives the anchor and the mode.
type Pane struct {
	// View is for picking, the heat map, and drawing more between Draw and Submit.
	View *render.View
	// Bare leaves out labels and the scale.
	Bare bool

	scene    *Scene
	backdrop *backdrop
	labels   labels
	zoom     float64 // px/m

	relief  relief
	props   []*stage.Thing
	sprites []render.Sprite
}

// NewPane returns a pane that draws about a rig's anchor.
func (s *Scene) NewPane(rig *anchor.Rig) *Pane {
	p := &Pane{View: render.NewView(s.atlas, rig), scene: s, labels: labels{overlay: render.NewOverlay(s.atlas)}}
	p.backdrop = newBackdrop(p)
	p.relief.height = p.relief.at
	return p
}

// Draw fills the pane afresh. It changes nothing outside the pane and its rig.
func (p *Pane) Draw(camera render.Camera) {
	p.zoom = camera.Zoom
	p.View.Begin(camera)
	p.labels.begin(camera, p.Bare)
	p.backdrop.begin(camera)
	st := p.scene.stage
	if st == nil || st.World.Frames != p.View.Rig().Anchor().Frame.World() {
		p.backdrop.drawHeavens(mgl64.Vec2{}, 0)
		return
	}
	p.backdrop.drawBodies(st)
	p.backdrop.drawSlipstream()
	p.View.Scenery(&p.scene.scenery)
	p.drawProps(st.World.Frames.Root())
	for _, t := range st.Notables() {
		if !t.Where.Gone() && (t.Frame == nil || !t.Frame.Gone()) {
			p.drawNotable(t)
		}
	}
	if st.Focus != nil && !st.Focus.Where.Gone() {
		p.drawPawn(st.Focus) // last, so that nobody stands in front of it
		p.pointOutFocus(st.Focus)
	}
	p.drawDust()
	p.drawGrid()
	p.labels.drawScale(p.zoom)
}

func (p *Pane) drawNotable(t *stage.Thing) {
	switch t.Kind {
	case game.KindPlanet:
		p.drawFarGround(t)
		p.drawProps(t.Frame)
	case game.KindPlace:
		p.drawProps(t.Frame)
	case game.KindShip:
		p.drawShip(t)
	case game.KindMarker:
		p.drawMarker(t)
	case game.KindPawn:
		if t != p.scene.stage.Focus {
			p.drawPawn(t)
		}
	}
}

// Submit paints the whole viewport on dst. With a nil dst it fills the vertices and needs no window.
func (p *Pane) Submit(dst *ebiten.Image) {
	p.backdrop.view.Submit(dst)
	p.View.Submit(dst)
	p.labels.overlay.Submit(dst)
}

func (p *Pane) drawProps(frame *frames.Frame) {
	low, high := p.View.Visible(frame)
	p.props, p.sprites = p.scene.stage.AppendProps(p.props[:0], frame, low, high), p.sprites[:0]
	set := p.scene.art
	for _, t := range p.props {
		pixels := t.Size * p.zoom
		if pixels <= 0.5 {
			continue
		}
		picture := &set.Crate
		switch t.Prop {
		case scenario.Ball:
			picture = &set.Ball
		case scenario.Rock:
			picture = &set.Boulder
		case scenario.Crate:
		}
		// A speck is mostly outline, and would be lost without more light.
		size, shade := t.Size*art.PropMargin, float32(1-0.04*float64(t.ID%5)+0.5*art.Smoothstep(8, 2, pixels))
		tint := render.Color{R: shade, G: shade, B: shade, A: 1}.Fade(min(p.scene.presence(t), 2*pixels-1))
		p.sprites = append(p.sprites, render.Sprite{Pose: t.State.Pose, Size: mgl64.Vec2{size, size}, Region: picture.Region, Color: tint})
	}
	clear(p.props)
	if len(p.sprites) > 0 {
		p.View.In(frame, layerProps).Sprites(p.sprites)
	}
}

func (p *Pane) drawMarker(t *stage.Thing) {
	arm := 11 / p.zoom
	if !p.View.Sees(t.Where, t.State.Pose, 20*arm) {
		return
	}
	pen, opacity := p.View.In(t.Where, layerDust), p.scene.presence(t)
	for i, hex := range [...]uint32{art.Ink, art.Amber} {
		width, color := 4-2.5*float64(i), render.RGB(hex).Fade(opacity)
		pen.Line(t.State.Pose, width, color, mgl64.Vec2{-arm, 0}, mgl64.Vec2{arm, 0})
		pen.Line(t.State.Pose, width, color, mgl64.Vec2{0, -arm}, mgl64.Vec2{0, arm})
	}
	p.labels.add(p.View.Probe(t.Where, t.State.Pose, false), 13, t.Name, render.RGB(art.Amber).Fade(opacity))
}

// pointOutFocus rings the focus once it is too small to find.
func (p *Pane) pointOutFocus(t *stage.Thing) {
	reach := t.Reach()
	if ship := p.scene.stage.World.Owner(t.Where); ship != nil && ship.Hull != nil {
		reach = ship.Hull.Reach
	}
	if opacity := art.Smoothstep(5, 2.5, reach*p.zoom); opacity > 0 && !p.Bare {
		at, color := p.View.Probe(t.Where, t.State.Pose, false), suitColor(t.ID).Fade(opacity)
		p.labels.overlay.Circle(at, 7, 3.5, render.RGB(art.Ink).Fade(0.6*opacity))
		p.labels.overlay.Circle(at, 7, 1.5, color)
	}
}
