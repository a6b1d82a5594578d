package render_test

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/render"
)

// shade returns the opacity at a point, interpolated as a GPU would.
func shade(vertices []ebiten.Vertex, x, y float64) (opacity float64) {
	for ; len(vertices) > 0; vertices = vertices[3:] {
		var weights [3]float64
		for i := range weights {
			a, b := vertices[(i+1)%3], vertices[(i+2)%3]
			weights[i] = (float64(a.DstX)-x)*(float64(b.DstY)-y) - (float64(b.DstX)-x)*(float64(a.DstY)-y)
		}
		total, alpha := weights[0]+weights[1]+weights[2], 0.0
		for i, w := range weights {
			alpha += w / total * float64(vertices[i].ColorA)
		}
		if total != 0 && min(weights[0]/total, weights[1]/total, weights[2]/total) >= 0 {
			opacity = max(opacity, alpha)
		}
	}
	return opacity
}

// edge returns the y at which a shape that fills the bottom of the screen is half opaque.
func edge(vertices []ebiten.Vertex, x float64) float64 {
	above, below := 0.0, 720.0
	for range 40 {
		if middle := (above + below) / 2; shade(vertices, x, middle) < 0.5 {
			above = middle
		} else {
			below = middle
		}
	}
	return above
}

func (s *scene) nearScreen(layer render.Layer) []ebiten.Vertex {
	s.Helper()
	vertices := s.view.AppendTriangles(nil, layer)
	for _, v := range vertices {
		if math.Abs(float64(v.DstX)) > 4000 || math.Abs(float64(v.DstY)) > 4000 {
			s.Fatalf("layer %d has a vertex at (%v, %v)", layer, v.DstX, v.DstY)
		}
	}
	return vertices
}

func TestThePlanetsLimbCurves(t *testing.T) {
	s := newScene(t, 1)
	s.camera.Viewport.W = 1920
	planet := s.planet()
	s.look(planet, frames.Pose{Angle: 0.77}.Compose(at(0, 205e3)))
	s.view.In(planet, 0).Disc(frames.Pose{}, 205e3, render.White())
	vertices := s.nearScreen(0)
	for _, x := range []float64{0, 1920} {
		if top, drop := edge(vertices, 960), edge(vertices, x)-edge(vertices, 960); math.Abs(top-360) > 0.01 || math.Abs(drop-2.248) > 0.01 {
			t.Errorf("the limb is at %v, and %v px lower at x = %v; want 360 and 2.248", top, drop, x)
		}
	}
	if len(vertices)/3 > 200 {
		t.Errorf("%d triangles were built", len(vertices)/3)
	}
}

func TestRingsKeepTheirHeightAndGradientAtEveryZoom(t *testing.T) {
	const radius, hill = 205e3, 37.0
	for zoom := 1e-3; zoom <= 1e6; zoom *= 10 {
		s := newScene(t, zoom)
		planet := s.planet()
		s.look(planet, frames.Pose{Angle: -2}.Compose(at(0, radius+hill)))
		s.view.In(planet, 0).Ring(frames.Pose{}, render.Ring{
			Stops:  []render.Stop{{Color: render.White()}, {Radius: radius, Color: render.White(), Follow: 1}},
			Height: func(angle, _ float64) float64 { return hill * math.Cos(angle-(math.Pi/2-2)) }, Relief: hill,
		})
		s.view.In(planet, 1).Ring(frames.Pose{}, render.Ring{Stops: []render.Stop{{Color: render.White()}, {Radius: 4 * (radius + hill)}}})
		ground := s.nearScreen(0)
		if top, glow := edge(ground, 640), shade(s.nearScreen(1), 640, 360); math.Abs(top-360) > 0.1 || math.Abs(glow-0.75) > 0.002 || len(ground) > 9000 {
			t.Errorf("at %v px/m the ground is at %v with %d vertices, and the glow is %v; want 360 and 0.75", zoom, top, len(ground), glow)
		}
	}
}

// A gap or an overlap between the fine triangles of a surface and the coarse ones under it would change the area.
func TestARoughRingCoversItsAreaOnce(t *testing.T) {
	const radius, hill = 300.0, 12.0
	white := render.White()
	for _, stops := range [][]render.Stop{
		{{Color: white}, {Radius: radius, Color: white, Follow: 1}},
		{{Color: white}, {Radius: 200, Color: white}, {Radius: 260, Color: render.RGB(0xff), Follow: 1}, {Radius: radius, Color: white, Follow: 1}},
		{{Color: white}, {Radius: 295, Color: render.RGB(0xff), Follow: 1}, {Radius: radius, Color: white, Follow: 1}},
	} {
		s := newScene(t, 1)
		planet := s.planet()
		s.look(planet, frames.Pose{})
		s.view.In(planet, 0).Ring(frames.Pose{}, render.Ring{Stops: stops, Relief: hill, Height: func(angle, _ float64) float64 { return hill * math.Cos(9*angle) }})
		var area float64
		for v := range slices.Chunk(s.view.AppendTriangles(nil, 0), 3) {
			twice := float64((v[1].DstX-v[0].DstX)*(v[2].DstY-v[0].DstY) - (v[2].DstX-v[0].DstX)*(v[1].DstY-v[0].DstY))
			area += math.Abs(twice) / 2 * float64(v[0].ColorA+v[1].ColorA+v[2].ColorA) / 3
		}
		if want := math.Pi * (radius*radius + hill*hill/2); math.Abs(area-want) > 100 {
			t.Errorf("with %d stops it covers %.0f px², want %.0f", len(stops), area, want)
		}
	}
}

func TestHugeShapesAreClippedBeforeTheyAreNarrowed(t *testing.T) {
	s := newScene(t, 1e6)
	planet := s.planet()
	// Each shape is 1,000 m across, and its top edge runs 100 px above the anchor.
	pose := turned(at(-123000, 164000), 0.6)
	mesh := square(1000, s.region(solid(4, color.White)))
	s.scenery.Add(render.Still{Frame: planet, Pose: pose, Mesh: mesh})
	s.look(planet, pose.Compose(at(123.456, 500-1e-4)))
	pen := s.view.In(planet, 1)
	pen.Sprite(render.Sprite{Pose: pose, Size: mgl64.Vec2{1000, 1000}, Color: render.White()})
	pen.On(2).Mesh(pose, mesh, render.White())
	pen.On(3).Polygon(pose, render.White(), mgl64.Vec2{-500, 500}, mgl64.Vec2{0, -500}, mgl64.Vec2{500, 500})
	for layer := range render.Layer(4) {
		for _, x := range []float64{0, 1280} {
			if y := edge(s.nearScreen(layer), x); math.Abs(y-260) > 0.01 {
				t.Errorf("layer %d: the edge is at %v, want 260", layer, y)
			}
		}
	}
}
