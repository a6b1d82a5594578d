package render_test

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/windowtest"
	"github.com/orrery/orrery/render"
)

var window windowtest.Window

func TestMain(m *testing.M) { os.Exit(window.Main(m)) }

// scene is a world with one view of it.
type scene struct {
	testing.TB
	world   *frames.World
	atlas   *render.Atlas
	rig     *anchor.Rig
	view    *render.View
	camera  render.Camera
	scenery render.Scenery
}

func newScene(t testing.TB, zoom float64) *scene {
	s := &scene{TB: t, world: frames.NewWorld(frames.Options{Renders: true}), atlas: render.NewAtlas()}
	s.rig = anchor.New(s.world, anchor.Settings{})
	s.view = render.NewView(s.atlas, s.rig)
	s.camera = render.Camera{Zoom: zoom, Viewport: render.Rect{W: windowtest.Width, H: windowtest.Height}}
	return s
}

func at(x, y float64) frames.Pose { return frames.Pose{Position: frames.Local{x, y}} }

func turned(p frames.Pose, angle float64) frames.Pose {
	p.Angle = angle
	return p
}

func (s *scene) frame(parent *frames.Frame, pose frames.Pose, bounds frames.Bounds) *frames.Frame {
	f, err := parent.NewFrame(frames.FrameDef{Pose: pose, Bounds: bounds})
	if err != nil {
		s.Fatal(err)
	}
	return f
}

// planet returns a turned frame 10,000 km from the origin.
func (s *scene) planet() *frames.Frame {
	return s.frame(s.world.Root(), turned(at(-9.6e6, 2.8e6), -1.1), frames.Bounds{})
}

// look begins a drawn frame, with the scenery in it.
func (s *scene) look(f *frames.Frame, pose frames.Pose) {
	s.rig.SetContent(anchor.Anchor{Frame: f, Pose: pose})
	s.view.Begin(s.camera)
	s.view.Scenery(&s.scenery)
}

func (s *scene) region(img image.Image) render.Region {
	region, err := s.atlas.Add(img)
	if err != nil {
		s.Fatal(err)
	}
	return region
}

// centre returns the middle of the one quad in a layer, in device pixels.
func (s *scene) centre(layer render.Layer) (mean render.Point) {
	s.Helper()
	vertices := s.view.AppendTriangles(nil, layer)
	if len(vertices) != 6 {
		s.Fatalf("layer %d has %d vertices, want one quad", layer, len(vertices))
	}
	for _, v := range vertices {
		mean = render.Point{mean[0] + float64(v.DstX)/6, mean[1] + float64(v.DstY)/6}
	}
	return mean
}

// shoot paints over a background, in a real window, and reads the viewport back.
func (s *scene) shoot(background color.Color, submit func(*ebiten.Image)) (pixels *image.RGBA) {
	window.Frame(s, func(screen *ebiten.Image) {
		v, scale := s.camera.Viewport, max(s.camera.Scale, 1)
		screen = screen.SubImage(image.Rect(0, 0, int((v.X+v.W)*scale), int((v.Y+v.H)*scale))).(*ebiten.Image)
		screen.Fill(background)
		submit(screen)
		pixels = windowtest.Pixels(screen)
	})
	return pixels
}

func square(side float64, region render.Region) *render.Mesh {
	var m render.Mesh
	m.AddSprite(render.Sprite{Size: mgl64.Vec2{side, side}, Region: region, Color: render.White()})
	return &m
}

func solid(side int, c color.Color) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	draw.Draw(img, img.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	return img
}

// blob is a soft spot of one colour channel, whose centre of light can be found to a small part of a pixel.
func blob(channel int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, 32, 32))
	for y := range 32 {
		for x := range 32 {
			r := math.Hypot(float64(x)-15.5, float64(y)-15.5) / 14
			img.Pix[img.PixOffset(x, y)+channel] = uint8(255*max(0, 1-r*r) + 0.5)
		}
	}
	return img
}

// centroid returns the centre and the amount of one channel's light.
func centroid(img *image.RGBA, channel int) (centre render.Point, light float64) {
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			w := float64(img.Pix[img.PixOffset(x, y)+channel]) / 255
			centre, light = render.Point{centre[0] + w*(float64(x)+0.5), centre[1] + w*(float64(y)+0.5)}, light+w
		}
	}
	return render.Point{centre[0] / light, centre[1] / light}, light
}

func apart(a, b render.Point) float64 { return math.Hypot(a[0]-b[0], a[1]-b[1]) }
