package render_test

import (
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/render"
)

func TestTheAtlasRefusesWhatItCannotHold(t *testing.T) {
	atlas := render.NewAtlas()
	for _, size := range []image.Point{{0, 5}, {5000, 1}} {
		if _, err := atlas.Add(image.NewRGBA(image.Rectangle{Max: size})); err == nil || !strings.Contains(err.Error(), "texels a side") {
			t.Errorf("%v: %v", size, err)
		}
	}
	if _, err := atlas.AddPattern(solid(4, color.White), 0); err == nil {
		t.Error("a pattern of no width was accepted")
	}
	var err error
	for range 1000 {
		if _, err = atlas.Add(image.NewRGBA(image.Rect(0, 0, 4000, 1))); err != nil {
			break
		}
	}
	if err == nil || !strings.Contains(err.Error(), "no room") {
		t.Errorf("a full atlas gives %v", err)
	}
}

func TestSmallPicturesAreAveragedAndDoNotBleed(t *testing.T) {
	s := newScene(t, 1)
	s.camera.Viewport = render.Rect{W: 64, H: 64}
	stripes := solid(128, color.Black)
	for i := 0; i < len(stripes.Pix); i += 8 {
		stripes.Pix[i+1] = 255
	}
	s.region(solid(128, color.RGBA{255, 0, 0, 255}))
	region := s.region(stripes)
	for _, side := range []float64{37, 11, 3} {
		s.region(solid(int(side)*8, color.RGBA{255, 0, 0, 255})) // the texture grows between drawn frames
		s.look(s.world.Root(), at(0.3, 0.2))
		s.view.In(s.world.Root(), 0).Sprite(render.Sprite{Pose: turned(at(0, 0), 0.4), Size: mgl64.Vec2{side, side}, Region: region, Color: render.White()})
		pixels, covered := s.shoot(color.RGBA{0, 0, 255, 255}, s.view.Submit), 0.0
		for p := pixels.Pix; len(p) > 0; p = p[4:] {
			if p[2] == 255 {
				continue
			}
			if covered++; p[0] != 0 || p[1] < 125 || p[1] > 130 {
				t.Fatalf("at %v px a pixel is %v, want half green", side, p[:4])
			}
		}
		if math.Abs(covered-side*side) > side {
			t.Errorf("at %v px it covers %v pixels", side, covered)
		}
	}
}

func TestMisusePanics(t *testing.T) {
	s := newScene(t, 64)
	kept := square(1, render.Region{})
	s.scenery.Add(render.Still{Frame: s.world.Root(), Mesh: kept})
	for name, misuse := range map[string]func(){
		"zero zoom":         func() { s.view.Begin(render.Camera{}) },
		"kept mesh":         kept.Reset,
		"no frame":          func() { s.scenery.Add(render.Still{Mesh: kept}) },
		"NaN still":         func() { s.scenery.Add(render.Still{Frame: s.world.Root(), Mesh: kept, Pose: at(math.NaN(), 0)}) },
		"index out of mesh": func() { new(render.Mesh).AddTriangles(render.Region{}, make([]render.Vertex, 3), []uint32{0, 1, 3}) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if message, _ := recover().(string); !strings.HasPrefix(message, "render: ") {
					t.Error("no panic that names the rule")
				}
			}()
			misuse()
		})
	}
}
