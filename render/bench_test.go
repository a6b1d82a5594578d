package render_test

import (
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/render"
)

// fleet is 100 ships over a planet in a star system, all in view, with sprites aboard each.
type fleet struct {
	*scene
	planet  *frames.Frame
	eye     frames.Pose
	ships   []*frames.Frame
	sprites [][]render.Sprite
}

const spriteTexels = 4

func newFleet(t testing.TB, aboard int) *fleet {
	f := &fleet{scene: newScene(t, 8), eye: turned(at(-123000, 164000), 0.6)}
	f.planet = f.frame(f.frame(f.world.Root(), at(1.5e11, 0), frames.Bounds{}), turned(at(3e9, 4e9), 1), frames.Bounds{})
	random, region := rand.New(rand.NewPCG(1, 2)), f.region(solid(spriteTexels, color.White))
	within := func(x, y float64) frames.Pose {
		return turned(at(x*(2*random.Float64()-1), y*(2*random.Float64()-1)), 2*math.Pi*random.Float64())
	}
	for range 100 {
		f.ships = append(f.ships, f.frame(f.planet, f.eye.Compose(within(60, 28)), frames.Bounds{Radius: 20}))
		sprites := make([]render.Sprite, aboard)
		for i := range sprites {
			sprites[i] = render.Sprite{Pose: within(10, 10), Size: mgl64.Vec2{0.5, 0.5}, Region: region, Color: render.White()}
		}
		f.sprites = append(f.sprites, sprites)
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

// drawImages is the careful way to do the same with Ebitengine alone: one matrix a ship, and one a sprite.
func (f *fleet) drawImages(dst, img *ebiten.Image) {
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	for i, ship := range f.ships {
		var toScreen ebiten.GeoM
		pose := f.eye.Relative(ship.Shown())
		toScreen.Rotate(pose.Angle)
		toScreen.Translate(pose.Position[0], pose.Position[1])
		toScreen.Scale(f.camera.Zoom, -f.camera.Zoom)
		toScreen.Translate(f.camera.Viewport.W/2, f.camera.Viewport.H/2)
		for j := range f.sprites[i] {
			s := &f.sprites[i][j]
			options.GeoM.Reset()
			options.GeoM.Translate(-spriteTexels/2, -spriteTexels/2)
			options.GeoM.Scale(s.Size[0]/spriteTexels, -s.Size[1]/spriteTexels)
			options.GeoM.Rotate(s.Pose.Angle)
			options.GeoM.Translate(s.Pose.Position[0], s.Pose.Position[1])
			options.GeoM.Concat(toScreen)
			dst.DrawImage(img, &options)
		}
	}
}

// timeFrames times draw alone: neither the movement before it, nor the GPU's work after it.
func timeFrames(b *testing.B, move func(), draw func(*ebiten.Image)) {
	b.ReportAllocs()
	b.StopTimer()
	const warmUp = 3 // for the buffers of both of Ebitengine's queues to grow
	for i := range warmUp + b.N {
		move()
		window.Frame(b, func(screen *ebiten.Image) {
			screen.At(0, 0) // waits until the last drawn frame is off the processor
			if i >= warmUp {
				b.StartTimer()
			}
			draw(screen)
			b.StopTimer()
		})
	}
}

// BenchmarkSprites draws 100,000 moving, turned sprites. The GPU's time is not
// counted but is waited for, so run it with -benchtime 20x.
func BenchmarkSprites(b *testing.B) {
	f := newFleet(b, 1000)
	img := ebiten.NewImageFromImage(solid(spriteTexels, color.White))
	f.draw(nil)
	if got := f.view.Stats().Sprites; got != 100_000 {
		b.Fatalf("%d sprites are in view", got)
	}
	var vertices []ebiten.Vertex
	var indices []uint32
	for speck := range slices.Chunk(f.view.AppendTriangles(nil, 0), 3) {
		n := uint32(len(vertices))
		indices = append(indices, n, n+1, n+2, n+1, n+3, n+2)
		for i := range 4 {
			v, right, down := speck[0], float32(i%2), float32(i/2)
			v.DstX += (right*(speck[1].DstX-v.DstX) + down*(speck[2].DstX-v.DstX)) / 2
			v.DstY += (right*(speck[1].DstY-v.DstY) + down*(speck[2].DstY-v.DstY)) / 2
			v.SrcX, v.SrcY = right*spriteTexels, down*spriteTexels
			vertices = append(vertices, v)
		}
	}
	b.Run("orrery", func(b *testing.B) { timeFrames(b, f.move, f.draw) })
	b.Run("drawimage", func(b *testing.B) { timeFrames(b, f.move, func(dst *ebiten.Image) { f.drawImages(dst, img) }) })
	b.Run("floor", func(b *testing.B) {
		options := ebiten.DrawTrianglesOptions{Filter: ebiten.FilterLinear, DisableMipmaps: true, ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha}
		timeFrames(b, f.move, func(dst *ebiten.Image) { dst.DrawTriangles32(vertices, indices, img, &options) })
	})
	b.Run("headless", func(b *testing.B) { timeFrames(b, f.move, func(*ebiten.Image) { f.draw(nil) }) })
	f.sprites[0][0].Size = mgl64.Vec2{9, 9} // one large sprite makes its whole run quads
	b.Run("quads", func(b *testing.B) { timeFrames(b, f.move, f.draw) })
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
