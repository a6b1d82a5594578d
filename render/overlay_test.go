package render_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/orrery/orrery/render"
)

func (s *scene) overlay(draw func(*render.Overlay)) *image.RGBA {
	o := render.NewOverlay(s.atlas)
	o.Begin(s.camera.Viewport, s.camera.Scale)
	draw(o)
	return s.shoot(color.Black, o.Submit)
}

// ink returns the greens of the smallest box that holds all that is not black.
func ink(img *image.RGBA) (levels []uint8) {
	var box image.Rectangle
	for i := range len(img.Pix) / 4 {
		if x, y := i%img.Rect.Dx(), i/img.Rect.Dx(); img.RGBAAt(x, y).G > 0 {
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	for i := range box.Dx() * box.Dy() {
		levels = append(levels, img.RGBAAt(box.Min.X+i%box.Dx(), box.Min.Y+i/box.Dx()).G)
	}
	return levels
}

func TestTextIsSharpAndPickingTrueAtEveryScale(t *testing.T) {
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	for _, scale := range []float64{1, 1.25, 2} {
		s := newScene(t, 64)
		s.camera.Viewport, s.camera.Scale = render.Rect{W: 200, H: 120}, scale

		// Sharp means pixel for pixel what the font draws at the display's own size.
		face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 16 * scale, DPI: 72})
		if err != nil {
			t.Fatal(err)
		}
		want := solid(100, color.Black)
		(&font.Drawer{Dst: want, Src: image.White, Face: face, Dot: fixed.P(20, 60)}).DrawString("Ж")
		got := s.overlay(func(o *render.Overlay) {
			o.Text(render.Point{10.3, 20.7}, render.TextStyle{Size: 16, Color: render.White()}, "Ж")
		})
		if string(ink(got)) != string(ink(want)) || len(ink(got)) < 100 {
			t.Errorf("at scale %v the glyph is\n%v, want\n%v", scale, ink(got), ink(want))
		}

		planet, pose := s.planet(), at(-123000.7, 164000.2)
		s.look(planet, turned(at(-123000.13, 164000.29), 0.4))
		s.view.In(planet, 0).Sprite(render.Sprite{Pose: pose, Size: mgl64.Vec2{0.4, 0.4}, Region: s.region(blob(0)), Color: render.White()})
		cursor, _ := centroid(s.shoot(color.Black, s.view.Submit), 0)
		picked := s.view.ToLocal(planet, render.Point{cursor[0] / scale, cursor[1] / scale})
		if off := picked.From(pose).Len() * 64 * scale; !(off < 0.05) {
			t.Errorf("at scale %v picking is off by %v px", scale, off)
		}
	}
}

func TestAGlidingLabelFollowsItsPoint(t *testing.T) {
	s := newScene(t, 64)
	s.camera.Viewport = render.Rect{W: 200, H: 60}
	var first render.Point
	for i := range 5 {
		moved := render.Point{0.23 * float64(i), 0.17 * float64(i)}
		centre, _ := centroid(s.overlay(func(o *render.Overlay) {
			o.Text(render.Point{100 + moved[0], 20 + moved[1]}, render.TextStyle{Color: render.White(), Align: render.Centre, Glide: true}, "HOTH HOTH")
		}), 0)
		if i == 0 {
			first = centre
		}
		if off := apart(centre, render.Point{first[0] + moved[0], first[1] + moved[1]}); !(off <= 0.01) || math.Abs(centre[0]-100) > 2 {
			t.Errorf("moved by %v, the label is at %v, %v px off", moved, centre, off)
		}
	}
}

func TestOverlayShapesCoverTheirAreas(t *testing.T) {
	s := newScene(t, 64)
	s.camera.Viewport, s.camera.Scale = render.Rect{W: 100, H: 100}, 2
	box, middle, white := render.Rect{X: 20, Y: 30, W: 60, H: 40}, render.Point{50, 50}, render.White()
	for name, c := range map[string]struct {
		draw func(*render.Overlay)
		area float64
	}{
		"fill":      {func(o *render.Overlay) { o.Fill(box, white) }, 2400},
		"panel":     {func(o *render.Overlay) { o.Panel(box, 10, white) }, 2000 + 100*math.Pi},
		"sharp":     {func(o *render.Overlay) { o.Panel(box, 0, white) }, 2400},
		"pill":      {func(o *render.Overlay) { o.Panel(box, 99, white) }, 800 + 400*math.Pi},
		"border":    {func(o *render.Overlay) { o.Border(box, 0, 1, white) }, 2400 - 58*38},
		"disc":      {func(o *render.Overlay) { o.Disc(middle, 30, white) }, 900 * math.Pi},
		"circle":    {func(o *render.Overlay) { o.Circle(middle, 30, 2, white) }, 120 * math.Pi},
		"line":      {func(o *render.Overlay) { o.Line(3, white, render.Point{20, 10}, middle, middle, render.Point{80, 90}) }, 300},
		"hair line": {func(o *render.Overlay) { o.Line(0.25, white, render.Point{20, 10}, render.Point{80, 90}) }, 25},
		"image":     {func(o *render.Overlay) { o.Image(render.Region{}, box, 0.5, white) }, 2400},
		"clipped":   {func(o *render.Overlay) { o.Clip(box); o.Disc(middle, 1e4, white) }, 2400},
	} {
		centre, light := centroid(s.overlay(c.draw), 0)
		if !(math.Abs(light/4/c.area-1) < 0.01 && apart(centre, render.Point{100, 100}) < 0.1) {
			t.Errorf("%s covers %v about %v, want %v about (100, 100)", name, light/4, centre, c.area)
		}
	}
}
