package view

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

func init() { drawAs(rules.PropKind, (*pane).drawCustomProp) }

// drawLoose draws a frame's plain bodies. Most are props with nothing of their own, which go in one batch.
func (p *pane) drawLoose(frame *frames.Frame) {
	plain := func(e *sim.Entity) (render.Sprite, bool) {
		prop := rules.PropKind.Data(e)
		if prop == nil || prop.Custom != nil || prop.Kind == scenario.Plank || len(e.Joints()) > 0 {
			return render.Sprite{}, false
		}
		_, state := e.Drawn()
		return p.propSprite(&thing{Entity: e, state: state, opacity: p.scene.client.Age(e) / fadeIn}, prop), true
	}
	for _, e := range p.canvas.Batch(frame, layerProps, plain) {
		p.loose, _ = p.scene.thingOf(e)
		p.drawThing(&p.loose)
	}
}

func propPicture(pictures *art.Props, kind scenario.PropKind) render.Region {
	switch kind {
	case scenario.Ball:
		return pictures.Ball.Region
	case scenario.Rock:
		return pictures.Boulder.Region
	case scenario.Crate, scenario.Plank:
	}
	return pictures.Crate.Region
}

func (p *pane) propSprite(t *thing, prop *rules.Prop) render.Sprite {
	// A speck is mostly outline, and would be lost without more light.
	pixels, size := prop.Size*p.zoom, prop.Size*art.PropMargin
	shade := float32(1 - 0.04*float64(t.ID()%5) + 0.5*art.Smoothstep(8, 2, pixels))
	tint := render.Color{R: shade, G: shade, B: shade, A: 1}.Fade(min(t.opacity, 2*pixels-1))
	return render.Sprite{Pose: t.state.Pose, Size: mgl64.Vec2{size, size}, Region: propPicture(&p.scene.art.Props, prop.Kind), Color: tint}
}

func (p *pane) drawCustomProp(t *thing, prop *rules.Prop) {
	sprite, custom := p.propSprite(t, prop), cmp.Or(prop.Custom, &rules.Custom{})
	if custom.Colour != "" {
		sprite.Region = propPicture(&p.scene.art.PaleProps, prop.Kind)
		sprite.Color = sprite.Color.Times(render.RGB(scenario.RGB(custom.Colour)))
	}
	own, pictured := p.scene.pictures[custom.Picture]
	if pictured {
		sprite.Region, sprite.Size = own, mgl64.Vec2{prop.Size, prop.Height()}
	}
	if prop.Kind == scenario.Plank && !pictured {
		p.drawSlab(t, platformLook{size: mgl64.Vec2{prop.Size, prop.Height()}, moves: true}, sprite.Color)
	} else {
		p.view.In(t.in, layerProps).Sprite(sprite)
	}
	if t.Driver() == 0 && len(t.Joints()) == 0 { // a machine's parts have names for the file's sake
		color := render.RGB(art.Ivory).Fade(t.opacity * art.Smoothstep(8, 14, prop.Size*p.zoom))
		p.canvas.Label(p.view.Probe(t.in, t.state.Pose, false), 0.7*prop.Size*p.zoom, t.Name(), color)
	}
}

// addPictures puts the scenario's own pictures in the atlas, one in a drawn frame.
func (s *scene) addPictures() {
	all := *rules.Pictures.Get(s.client.World())
	if s.added >= min(len(all), scenario.MaxPictures) {
		return
	}
	picture := all[s.added]
	s.added++
	region, err := s.pack(picture)
	if err != nil {
		s.client.Notify(fmt.Sprintf("Cannot show the picture %q: %v", picture.Name, err))
		return
	}
	s.pictures[picture.Name] = region
}

func (s *scene) pack(picture scenario.Picture) (render.Region, error) {
	const pixelArt = 32 // texels a side, up to which they are left sharp
	hash := sha256.Sum256(picture.PNG)
	if region, found := s.own[hash]; found {
		return region, nil
	}
	decoded, err := picture.Decode()
	if err != nil {
		return render.Region{}, fmt.Errorf("it %w", err)
	}
	region, err := s.client.Atlas().Add(decoded)
	if err != nil {
		return region, err
	}
	if width, height := region.Size(); max(width, height) <= pixelArt {
		region = region.Nearest()
	}
	s.own[hash] = region
	return region, nil
}

// drawThrow dots the start of the arc along which a carried prop would fly.
func (p *pane) drawThrow(pawn *thing) {
	prop := rules.Carried(pawn.Entity)
	if prop == nil || p.scene.aim == 0 || p.canvas.Bare() {
		return
	}
	in, state := prop.Drawn()
	from := frames.ConvertShown(state.Pose, in, pawn.in)
	velocity := fmath.Rotate(rules.ThrowVelocity(rules.PropKind.Data(prop), p.scene.aim), pawn.state.Angle)
	weight, pen := rules.Weight(pawn.World(), pawn.in, from.Point()), p.view.In(pawn.in, layerDust)
	for i := 2.0; i < 8; i++ {
		seconds := 0.4 * i / velocity.Len()
		at := from.Moved(fmath.AddScaled(velocity.Mul(seconds), weight, seconds*seconds/2))
		pen.Sprite(p.scene.art.Dot.At(at, 0.16, 0.16, render.White().Fade(1-i/9)))
	}
}
