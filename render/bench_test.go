package render_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/render"
)

// fleet is 100 ships over a planet in a star system, all in view. Their sprites
// mix eight pictures, sizes from 4 to 24 px and tints.
type fleet struct {
	*scene
	planet  *frames.Frame
	eye     frames.Pose
	ships   []*frames.Frame
	sprites [][]render.Sprite

	// For Ebitengine alone: the same pictures on one sheet, so that its calls batch.
	sheet    *ebiten.Image
	pictures [][]*ebiten.Image // by ship and sprite
	vertices []ebiten.Vertex
	indices  []uint32
}

func newFleet(t testing.TB, aboard int) *fleet {
	f := &fleet{scene: newScene(t, 8), eye: turned(at(-123000, 164000), 0.6), sheet: ebiten.NewImage(512, 64)}
	f.planet = f.frame(f.frame(f.world.Root(), at(1.5e11, 0), frames.Bounds{}), turned(at(3e9, 4e9), 1), frames.Bounds{})
	var regions []render.Region
	var pictures []*ebiten.Image
	for i, side := range []int{8, 12, 16, 16, 24, 32, 32, 64} {
		art := solid(side, color.RGBA{uint8(30 * i), 200, uint8(255 - 30*i), 255})
		regions, pictures = append(regions, f.region(art)), append(pictures, f.sheet.SubImage(art.Rect.Add(image.Pt(64*i, 0))).(*ebiten.Image))
		pictures[i].WritePixels(art.Pix)
	}
	random := rand.New(rand.NewPCG(1, 2))
	within := func(x, y float64) frames.Pose {
		return turned(at(x*(2*random.Float64()-1), y*(2*random.Float64()-1)), 2*math.Pi*random.Float64())
	}
	for range 100 {
		f.ships = append(f.ships, f.frame(f.planet, f.eye.Compose(within(60, 28)), frames.Bounds{Radius: 20}))
		sprites, shown := make([]render.Sprite, aboard), make([]*ebiten.Image, aboard)
		for i := range sprites {
			picture, size := random.IntN(len(regions)), mgl64.Vec2{0.5 + 2.5*random.Float64(), 0.5 + 2.5*random.Float64()}
			sprites[i] = render.Sprite{Pose: within(10, 10), Size: size, Region: regions[picture], Color: render.RGB(random.Uint32() >> 8)}
			shown[i] = pictures[picture]
		}
		f.sprites, f.pictures = append(f.sprites, sprites), append(f.pictures, shown)
	}
	f.rig.SetContent(anchor.Anchor{Frame: f.planet, Pose: f.eye})
	return f
}

func (f *fleet) move() {
	for i, ship := range f.ships {
		ship.Show(turned(ship.Shown(), ship.Shown().Angle+0.01))
		for j := range f.sprites[i] {
			pose := &f.sprites[i][j].Pose
			pose.Position[0], pose.Position[1], pose.Angle = pose.Position[0]-pose.Position[1]/1000, pose.Position[1]+pose.Position[0]/1000, pose.Angle+0.02
		}
	}
}

func (f *fleet) draw(dst *ebiten.Image) {
	f.rig.Pose(f.camera.Zoom)
	f.view.Begin(f.camera)
	for i, ship := range f.ships {
		f.view.In(ship, 0).Sprites(f.sprites[i])
	}
	f.view.Submit(dst)
}

func (f *fleet) toScreen(ship *frames.Frame) (m ebiten.GeoM) {
	pose := f.eye.Relative(ship.Shown())
	m.Rotate(pose.Angle)
	m.Translate(pose.Position[0], pose.Position[1])
	m.Scale(f.camera.Zoom, -f.camera.Zoom)
	m.Translate(f.camera.Viewport.W/2, f.camera.Viewport.H/2)
	return m
}

// drawImages is the usual way to do the same with Ebitengine alone: one matrix a ship, and one a sprite.
func (f *fleet) drawImages(dst *ebiten.Image) {
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear, DisableMipmaps: true}
	for i, ship := range f.ships {
		toScreen := f.toScreen(ship)
		for j, picture := range f.pictures[i] {
			s, side := &f.sprites[i][j], float64(picture.Bounds().Dx())
			options.GeoM.Reset()
			options.GeoM.Translate(-side/2, -side/2)
			options.GeoM.Scale(s.Size[0]/side, -s.Size[1]/side)
			options.GeoM.Rotate(s.Pose.Angle)
			options.GeoM.Translate(s.Pose.Position[0], s.Pose.Position[1])
			options.GeoM.Concat(toScreen)
			options.ColorScale.Reset()
			options.ColorScale.Scale(s.Color.R, s.Color.G, s.Color.B, s.Color.A)
			dst.DrawImage(picture, &options)
		}
	}
}

// drawTriangles is the fast way with Ebitengine alone: vertices filled by hand, and one call a ship.
func (f *fleet) drawTriangles(dst *ebiten.Image) {
	options := ebiten.DrawTrianglesOptions{Filter: ebiten.FilterLinear, DisableMipmaps: true, ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha}
	for i, ship := range f.ships {
		toScreen := f.toScreen(ship)
		for n := uint32(len(f.vertices)); int(n) < 4*len(f.sprites[i]); n += 4 {
			f.vertices, f.indices = append(f.vertices, make([]ebiten.Vertex, 4)...), append(f.indices, n, n+1, n+2, n+1, n+3, n+2)
		}
		for j, picture := range f.pictures[i] {
			s, box := &f.sprites[i][j], picture.Bounds()
			sin, cos := math.Sincos(s.Pose.Angle)
			for k := range 4 {
				v, right, up := &f.vertices[4*j+k], (float64(k%2)-0.5)*s.Size[0], (0.5-float64(k/2))*s.Size[1]
				x, y := toScreen.Apply(s.Pose.Position[0]+cos*right-sin*up, s.Pose.Position[1]+sin*right+cos*up)
				v.DstX, v.DstY, v.SrcX, v.SrcY = float32(x), float32(y), float32(box.Min.X+k%2*box.Dx()), float32(k/2*box.Dy())
				v.ColorR, v.ColorG, v.ColorB, v.ColorA = s.Color.R, s.Color.G, s.Color.B, s.Color.A
			}
		}
		dst.DrawTriangles32(f.vertices, f.indices, f.sheet, &options)
	}
}

func TestTheBenchmarkedWaysDrawOnePicture(t *testing.T) {
	f := newFleet(t, 5)
	want := f.shoot(color.Black, f.draw)
	for name, draw := range map[string]func(*ebiten.Image){"DrawImage": f.drawImages, "triangles": f.drawTriangles} {
		lit, unlike := 0, 0
		for i, got := range f.shoot(color.Black, draw).Pix {
			if i%4 == 1 && want.Pix[i] > 0 {
				lit++
			}
			if i%4 == 1 && math.Abs(float64(got)-float64(want.Pix[i])) > 40 {
				unlike++
			}
		}
		if lit < 50_000 || unlike > lit/10 { // edges are filtered and snapped differently
			t.Errorf("%s: %d of %d lit pixels differ", name, unlike, lit)
		}
	}
}

// BenchmarkSprites draws 100,000 moving, turned sprites in three ways, by turns, and gives
// the median time of each. The GPU's time is not counted but is waited for: use -benchtime 15x.
func BenchmarkSprites(b *testing.B) {
	f := newFleet(b, 1000)
	f.draw(nil)
	if got := f.view.Stats().Sprites; got != 100_000 {
		b.Fatalf("%d sprites are in view", got)
	}
	const warmUp = 2 // for the buffers of both of Ebitengine's queues to grow
	names, times := []string{"orrery", "drawimage", "triangles"}, [3][]float64{}
	for range warmUp + b.N {
		f.move()
		for way, draw := range []func(*ebiten.Image){f.draw, f.drawImages, f.drawTriangles} {
			window.Frame(b, func(screen *ebiten.Image) {
				screen.At(0, 0) // waits until the last drawn frame is off the processor
				start := time.Now()
				draw(screen)
				times[way] = append(times[way], time.Since(start).Seconds()*1000)
			})
		}
	}
	b.ReportMetric(0, "ns/op")
	for way, name := range names {
		b.ReportMetric(slices.Sorted(slices.Values(times[way][warmUp:]))[b.N/2], name+"-ms")
	}
}

// field has 10,000 stills in view, and more on the same grid all round them.
func field(t testing.TB, beyond int) (*scene, *frames.Frame, frames.Pose) {
	s, eye := newScene(t, 8), at(-123000, 164000)
	planet, mesh := s.planet(), square(0.5, render.Region{})
	for i := range 10_000 {
		s.scenery.Add(render.Still{Frame: planet, Mesh: mesh, Pose: eye.Moved(mgl64.Vec2{float64(i%125 - 62), float64(i/125 - 40)})})
	}
	for i := 0; s.scenery.Len() < 10_000+beyond; i++ {
		if x, y := float64(i%1100-550), float64(i/1100-460); math.Abs(x) > 82 || math.Abs(y) > 47 {
			s.scenery.Add(render.Still{Frame: planet, Mesh: mesh, Pose: eye.Moved(mgl64.Vec2{x, y})})
		}
	}
	return s, planet, eye
}

// BenchmarkStills fills the vertices of 10,000 stills, alone and among a million out of view.
func BenchmarkStills(b *testing.B) {
	for _, c := range []struct {
		name   string
		beyond int
	}{{"alone", 0}, {"among-a-million", 1_000_000}} {
		s, planet, eye := field(b, c.beyond)
		s.look(planet, eye)
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				s.look(planet, eye)
				s.view.Submit(nil)
			}
			if got := s.view.Stats().Stills; got != 10_000 {
				b.Fatalf("%d stills are in view", got)
			}
		})
	}
}

// BenchmarkArrival adds 256 stills to a view's scenery, and removes them.
func BenchmarkArrival(b *testing.B) {
	s, planet, eye := field(b, 0)
	mesh := square(1, render.Region{})
	var ids [256]render.StillID
	for b.Loop() {
		for i := range ids {
			ids[i] = s.scenery.Add(render.Still{Frame: planet, Mesh: mesh, Pose: eye.Moved(mgl64.Vec2{float64(i * 7), 0})})
		}
		for _, id := range ids {
			s.scenery.Remove(id)
		}
	}
}
