package render_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/windowtest"
	"github.com/orrery/orrery/render"
)

// walkPast returns the worst error and jitter, in the pixels read back, of a still and a moving marker.
func walkPast(t *testing.T, mode anchor.Mode) (worst, jitter float64) {
	s := newScene(t, 64)
	s.rig.Settings.Mode, s.camera.Viewport = mode, render.Rect{W: 640, H: 480}
	planet, start := s.planet(), at(-123008, 163968)
	s.look(planet, start)
	boulder := start.Moved(mgl64.Vec2{256.37, 0.41}) // the walk crosses the threshold beside it
	s.scenery.Add(render.Still{Frame: planet, Pose: boulder, Mesh: square(0.5, s.region(blob(0)))})
	lantern := render.Sprite{Size: mgl64.Vec2{0.5, 0.5}, Region: s.region(blob(1)), Color: render.White()}
	var before [2]render.Point
	for i := range 20 {
		planet.Show(turned(planet.Shown(), -1.1+0.0007*float64(i)/60))
		eye := turned(start.Moved(mgl64.Vec2{255.3 + 0.0713*float64(i), 0.0171 * float64(i)}), 0.64)
		lantern.Pose = eye.Moved(mgl64.Vec2{-0.6 + 0.0037*float64(i), 0.45})
		s.look(planet, eye)
		s.view.In(planet, 1).Sprite(lantern)
		pixels := s.shoot(color.Black, s.view.Submit)
		for channel, pose := range []frames.Pose{boulder, lantern.Pose} {
			found, _ := centroid(pixels, channel)
			off := fmath.Sub(found, s.exact(planet, pose))
			if worst = max(worst, fmath.Len(off)); i > 0 {
				jitter = max(jitter, apart(off, before[channel]))
			}
			before[channel] = off
		}
	}
	if snaps := s.rig.Placement(planet).Snaps(); mode == anchor.Shifted && snaps != 2 {
		t.Errorf("%d snaps, want one before the walk and one in it", snaps)
	}
	t.Logf("%v: error %.4f px, jitter %.4f px", mode, worst, jitter)
	return worst, jitter
}

func TestMarkersReadBackFromAWindow(t *testing.T) {
	if worst, _ := walkPast(t, anchor.Shifted); !(worst <= 0.02) {
		t.Errorf("shifted is off by %v px", worst)
	}
	if _, jitter := walkPast(t, anchor.Float32); !(jitter >= 1) {
		t.Errorf("float32 shakes by only %v px", jitter)
	}
}

func TestATiledDeckHasNoSeams(t *testing.T) {
	magenta := color.RGBA{255, 0, 255, 255}
	for _, tile := range []float64{1, 2} { // m; the deck spans four chunks
		s := newScene(t, 1.37)
		s.region(solid(16, magenta))
		plate := square(tile, s.region(solid(16, color.RGBA{0, 200, 0, 255})))
		s.region(solid(16, magenta))
		planet, middle := s.planet(), at(-123008+3, 163968+5)
		for i := range 32 * 32 {
			s.scenery.Add(render.Still{Frame: planet, Mesh: plate, Pose: middle.Moved(mgl64.Vec2{float64(i%32) - 15.5, float64(i/32) - 15.5}.Mul(tile))})
		}
		half := 16 * tile * 1.37 // px
		s.camera.Viewport = render.Rect{W: 64 * tile, H: 64 * tile}
		window.Frame(t, func(*ebiten.Image) {
			target := ebiten.NewImage(int(64*tile), int(64*tile))
			for degrees := range 360 {
				angle := float64(degrees) * math.Pi / 180
				s.look(planet, turned(middle, angle).Compose(at(0.3/1.37, 0.3/1.37)))
				target.Fill(magenta)
				s.view.Submit(target)
				pixels := windowtest.Pixels(target)
				sin, cos := math.Sincos(angle)
				for i := range len(pixels.Pix) / 4 {
					x, y := i%pixels.Rect.Dx(), i/pixels.Rect.Dx()
					p := fmath.Turn(mgl64.Vec2{float64(x) + 0.8 - 32*tile, 32*tile - float64(y) - 0.2}, sin, cos)
					if got := pixels.RGBAAt(x, y); max(math.Abs(p[0]), math.Abs(p[1])) < half-0.02 && (got.R != 0 || got.G < 199) {
						t.Fatalf("%v m tiles at %d°: pixel (%d, %d) is %v", tile, degrees, x, y, got)
					}
				}
			}
		})
	}
}

func TestTwentyThousandQuadsInOneBatch(t *testing.T) {
	s := newScene(t, 4)
	s.camera.Viewport = render.Rect{W: 800, H: 400}
	sprites := make([]render.Sprite, 20_000)
	var mesh render.Mesh
	for i := range sprites {
		x, y := i%200, i/200
		sprites[i] = render.Sprite{Pose: at(float64(x)-99.5, 49.5-float64(y)), Size: mgl64.Vec2{1, 1}, Color: render.RGB(uint32(x<<16 | y<<8))}
		mesh.AddSprite(sprites[i])
	}
	for _, draw := range []func(){
		func() { s.view.In(s.world.Root(), 0).Sprites(sprites) },
		func() { s.scenery.Add(render.Still{Frame: s.world.Root(), Mesh: &mesh}); s.view.Scenery(&s.scenery) },
	} {
		s.look(s.world.Root(), at(0, 0))
		draw()
		pixels := s.shoot(color.White, s.view.Submit)
		for i := range 800 * 400 {
			if x, y := i%800, i/800; pixels.RGBAAt(x, y) != (color.RGBA{uint8(x / 4), uint8(y / 4), 0, 255}) {
				t.Fatalf("pixel (%d, %d) is %v", x, y, pixels.RGBAAt(x, y))
			}
		}
		if got := s.view.Stats(); got.DrawCalls != 1 || got.Triangles != 40_000 {
			t.Errorf("%+v, want one call, with two triangles for each sprite", got)
		}
	}
}

// A checkerboard of 2×2 texels is drawn 40 px wide by each way of drawing a picture.
func TestNearestKeepsTexelsHard(t *testing.T) {
	s := newScene(t, 40)
	s.camera.Viewport = render.Rect{W: 40, H: 40}
	board, root := solid(2, color.Black), s.world.Root()
	board.Set(0, 0, color.White)
	board.Set(1, 1, color.White)
	pattern, err := s.atlas.AddPattern(board, 1)
	if err != nil {
		t.Fatal(err)
	}
	picture, overlay := s.region(board), render.NewOverlay(s.atlas)
	sprite := func(r render.Region) render.Sprite {
		return render.Sprite{Size: mgl64.Vec2{1, 1}, Region: r, Color: render.White()}
	}
	for name, way := range map[string]struct {
		region render.Region
		draw   func(render.Region)
	}{
		"sprite": {picture, func(r render.Region) {
			s.view.In(root, 0).Sprites([]render.Sprite{sprite(picture), sprite(picture.Nearest()), sprite(r)})
		}},
		"mesh":    {picture, func(r render.Region) { s.view.In(root, 0).Mesh(at(0, 0), square(1, r), render.White()) }},
		"pattern": {pattern, func(r render.Region) { s.view.In(root, 0).Mesh(at(0, 0), square(1, r), render.White()) }},
		"overlay": {picture, func(r render.Region) { overlay.Image(r, s.camera.Viewport, 0, render.White()) }},
		"still": {picture, func(r render.Region) {
			var scenery render.Scenery
			scenery.Add(render.Still{Frame: root, Mesh: square(1, r)})
			s.view.Scenery(&scenery)
		}},
	} {
		wrong := func(r render.Region) (count int) {
			s.look(root, at(0, 0))
			overlay.Begin(s.camera.Viewport, 1)
			way.draw(r)
			pixels := s.shoot(color.Gray{128}, func(dst *ebiten.Image) { s.view.Submit(dst); overlay.Submit(dst) })
			for i := range 40 * 40 {
				if x, y := i%40, i/40; pixels.RGBAAt(x, y) != board.RGBAAt(x/20, y/20) {
					count++
				}
			}
			return count
		}
		if hard, soft := wrong(way.region.Nearest()), wrong(way.region); hard != 0 || soft < 400 {
			t.Errorf("%s: %d pixels are not their texel's colour, and %d when blended", name, hard, soft)
		}
	}
}

func TestGroundTextureStaysPutThroughSnapsAndZooms(t *testing.T) {
	const period = 0.7 // m, which divides no grid
	waves := solid(64, color.Black)
	wave := func(repeats float64) float64 { return 127.5 + 127*math.Sin(2*math.Pi*repeats) }
	for i := range 64 * 64 {
		waves.Pix[4*i], waves.Pix[4*i+1] = uint8(wave((float64(i%64)+0.5)/64)+0.5), uint8(wave((float64(i/64)+0.5)/64)+0.5)
	}
	s := newScene(t, 64)
	s.camera.Viewport = render.Rect{W: 128, H: 128}
	pattern, err := s.atlas.AddPattern(waves, period)
	if err != nil {
		t.Fatal(err)
	}
	planet, ground := s.planet(), square(64, pattern)
	for i := range 2 { // two chunks, one of them turned, which meet where the origin snaps
		s.scenery.Add(render.Still{Frame: planet, Mesh: ground, Pose: turned(at(-123008+224+64*float64(i), 163968), float64(i)*math.Pi/2)})
	}
	s.look(planet, at(-123008, 163968))
	for _, c := range []struct {
		walked, zoom float64
		snaps        int
	}{{255.9, 64, 1}, {256.1, 64, 2}, {256.01, 1000, 2}, {256.00001, 1e6, 2}} {
		s.camera.Zoom = c.zoom
		eye := turned(at(-123008+c.walked, 163968), 0.3)
		s.look(planet, eye)
		pixels := s.shoot(color.White, s.view.Submit)
		for i := range 128 * 128 {
			x, y := i%128, i/128
			p := eye.Compose(at((float64(x)-63.5)/c.zoom, (63.5-float64(y))/c.zoom)).Point()
			// At 64 px/m, 1.5 levels are a twelfth of a pixel.
			if got := pixels.RGBAAt(x, y); math.Abs(float64(got.R)-wave(p[0]/period)) > 1.5 || math.Abs(float64(got.G)-wave(-p[1]/period)) > 1.5 {
				t.Fatalf("%+v: pixel (%d, %d) is %v, want %.1f and %.1f", c, x, y, got, wave(p[0]/period), wave(-p[1]/period))
			}
		}
		if got := s.rig.Placement(planet).Snaps(); got != c.snaps {
			t.Errorf("%+v: %d snaps", c, got)
		}
	}
}

func TestViewsKeepToTheirPanesAndLayers(t *testing.T) {
	s := newScene(t, 64)
	s.camera.Viewport = render.Rect{W: 120, H: 40}
	pixels := s.shoot(color.Black, func(screen *ebiten.Image) {
		for i, top := range []uint32{0xff0000, 0x00ff00} {
			view := render.NewView(s.atlas, anchor.New(s.world, anchor.Settings{}))
			view.Begin(render.Camera{Zoom: 64, Viewport: render.Rect{X: 40 * float64(i), W: 40, H: 40}})
			view.In(s.world.Root(), 7).Disc(frames.Pose{}, 100, render.RGB(top))
			view.In(s.world.Root(), 2).Disc(frames.Pose{}, 100, render.White())
			view.Submit(screen)
		}
	})
	for p, want := range map[image.Point]color.RGBA{{0, 0}: {255, 0, 0, 255}, {39, 39}: {255, 0, 0, 255}, {40, 0}: {0, 255, 0, 255}, {80, 20}: {0, 0, 0, 255}} {
		if got := pixels.RGBAAt(p.X, p.Y); got != want {
			t.Errorf("pixel %v is %v, want %v", p, got, want)
		}
	}
}
