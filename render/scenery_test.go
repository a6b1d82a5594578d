package render_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/render"
)

func TestStillsAreBakedOnlyAtASnap(t *testing.T) {
	s := newScene(t, 64)
	planet := s.planet()
	s.scenery.Add(render.Still{Frame: planet, Pose: at(10_240+250, 0), Mesh: square(30, render.Region{})})
	s.look(planet, at(10_240, 0))
	for _, c := range []struct {
		walked float64
		bakes  int
	}{{240, 1}, {255, 1}, {257, 2}, {240, 2}} {
		s.look(planet, turned(at(10_240+c.walked, 0), c.walked))
		if got := s.view.Stats(); got.Bakes != c.bakes || got.Stills != 1 {
			t.Errorf("after %v m: %+v, want %d bakes", c.walked, got, c.bakes)
		}
	}
}

func TestADistantSpinningShipIsBakedOnce(t *testing.T) {
	s := newScene(t, 0.05)
	root := s.world.Root()
	ship := s.frame(root, at(5000, 0), frames.Bounds{Radius: 20})
	s.scenery.Add(render.Still{Frame: ship, Mesh: square(40, render.Region{})})
	for i := range 1500 {
		ship.Show(turned(at(5000, 0), 0.5*float64(i)/60))
		s.look(root, at(0, 0))
	}
	if got := s.view.Stats(); got.Bakes != 1 || got.Stills != 1 {
		t.Errorf("%+v, want one bake of one still", got)
	}
}

func TestAPanAtStarSystemZoomBakesNothing(t *testing.T) {
	s := newScene(t, 1e-9)
	root := s.world.Root()
	s.scenery.Add(render.Still{Frame: root, Pose: at(4e12, 0), Mesh: square(8e12, render.Region{})})
	for px := 0.0; px <= 8000; px += 20 {
		s.look(root, at(px/s.camera.Zoom, 0))
		if got := s.view.Stats(); got.Bakes != 1 || got.Stills != 1 {
			t.Fatalf("after %v px: %+v, want only the first bake", px, got)
		}
	}
}

// drawn returns the red of each quad in layer 0, in order.
func (s *scene) drawn() (reds []int) {
	for quad := s.view.AppendTriangles(nil, 0); len(quad) > 0; quad = quad[3:] {
		reds = append(reds, int(quad[0].ColorR/quad[0].ColorA+0.5))
	}
	return slices.Compact(reds)
}

func TestCullingAgreesWithLookingAtEveryStill(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	near := func() frames.Pose {
		return turned(at(-123000+2000*random.Float64(), 2000*random.Float64()-1000), 7*random.Float64())
	}
	s := newScene(t, 1)
	planet, mesh := s.planet(), square(1, render.Region{})
	stills, ids := map[int]render.Still{}, map[int]render.StillID{}
	for i := range 6000 {
		stills[i] = render.Still{Frame: planet, Pose: near(), Mesh: mesh, Scale: math.Pow(400, random.Float64()*random.Float64()) + 1}
		ids[i] = s.scenery.Add(stills[i])
		s.scenery.SetTint(ids[i], render.Color{R: float32(i), A: 1})
		if gone := random.IntN(i + 1); i%2 == 0 { // sometimes twice, or after its slot was reused
			s.scenery.Remove(ids[gone])
			delete(stills, gone)
		}
	}
	if s.scenery.Len() != len(stills) {
		t.Fatalf("%d stills are kept, want %d", s.scenery.Len(), len(stills))
	}
	for range 60 {
		s.camera.Zoom = 0.4 * math.Pow(100, random.Float64())
		s.look(planet, near())
		drawn := map[int]bool{}
		for _, i := range s.drawn() {
			if drawn[i] = true; stills[i].Mesh == nil {
				t.Fatalf("still %d is drawn after its removal", i)
			}
		}
		for i, still := range stills {
			corner := s.view.ToScreen(planet, still.Pose.Compose(at(still.Scale/2, still.Scale/2)))
			if s.camera.Viewport.Contains(corner) && !drawn[i] {
				t.Fatalf("still %d is in view and not drawn", i)
			}
			if !s.camera.Viewport.Inset(-2*still.Scale*s.camera.Zoom).Contains(corner) && drawn[i] {
				t.Fatalf("still %d is drawn far out of view", i)
			}
		}
	}
}

func TestStillsOutOfViewAreNotLookedAt(t *testing.T) {
	s, planet, eye := field(t, 50_000)
	s.look(planet, eye)
	if got := s.view.Stats(); got.Stills != 10_000 || got.Bakes != 10_000 || got.Chunks > 12*7 {
		t.Errorf("%+v, want 10,000 stills from at most 12×7 chunks", got)
	}
}

func TestInnerFramesCoverOuterOnesAndGoWithTheirStills(t *testing.T) {
	s := newScene(t, 64)
	root := s.world.Root()
	ship := s.frame(root, at(0, 0), frames.Bounds{})
	for i, f := range []*frames.Frame{ship, root} {
		s.scenery.SetTint(s.scenery.Add(render.Still{Frame: f, Mesh: square(1, render.Region{})}), render.Color{R: float32(i), A: 1})
	}
	if s.look(root, at(0, 0)); !slices.Equal(s.drawn(), []int{1, 0}) {
		t.Errorf("the order is %v, want the root's and then the ship's", s.drawn())
	}
	ship.Withdraw()
	if s.look(root, at(0, 0)); !slices.Equal(s.drawn(), []int{1}) || s.scenery.Len() != 1 {
		t.Errorf("after the ship has gone, %v are drawn and %d kept", s.drawn(), s.scenery.Len())
	}
}

func TestStillsFadeWithTimeAndZoom(t *testing.T) {
	s := newScene(t, 1)
	s.scenery.Add(render.Still{Frame: s.world.Root(), Mesh: square(10, render.Region{}), FadeIn: 2, MinZoom: 1, MaxZoom: 8})
	for _, c := range []struct{ wait, zoom, want float64 }{
		{0, 4, 0}, {0.5, 4, 0.25}, {9, 4, 1}, {0, 1, 1}, {0, 0.75, 0.5}, {0, 0.5, 0}, {0, 8, 1}, {0, 12, 0.5}, {0, 16, 0},
	} {
		s.scenery.Advance(c.wait)
		s.camera.Zoom = c.zoom
		s.look(s.world.Root(), at(0, 0))
		if got := shade(s.view.AppendTriangles(nil, 0), 640, 360); math.Abs(got-c.want) > 1e-6 {
			t.Errorf("%+v: the opacity is %v", c, got)
		}
	}
}

func TestAStillOutsideItsFramesBoundsIsSteady(t *testing.T) {
	s := newScene(t, 64)
	ship := s.frame(s.world.Root(), turned(at(7, 9), 1), frames.Bounds{Radius: 20})
	var mesh render.Mesh // with its vertices far from its pose, too
	pose := at(3e6+0.37, -4e6+0.11)
	mesh.AddSprite(render.Sprite{Pose: pose, Size: mgl64.Vec2{1, 1}, Color: render.White()})
	s.scenery.Add(render.Still{Frame: ship, Mesh: &mesh})
	s.look(ship, turned(at(3e6, -4e6), 2))
	if off := apart(s.centre(0), s.exact(ship, pose)); off > 0.01 {
		t.Errorf("it is off by %v px", off)
	}
}

func TestACompactMeshDrawsTheSame(t *testing.T) {
	s, random := newScene(t, 8), rand.New(rand.NewPCG(1, 2))
	region := s.region(blob(0))
	for _, corners := range []int{5, 70_000} { // the second is too many for short indices
		var mesh render.Mesh
		for _, picture := range []render.Region{region, {}} {
			vertices := make([]render.Vertex, corners)
			for i := range vertices {
				vertices[i] = render.Vertex{
					Position: mgl64.Vec2{30 * random.Float64(), 30 * random.Float64()}, UV: mgl64.Vec2{random.Float64(), random.Float64()},
					Color: render.RGB(random.Uint32() >> 8),
				}
			}
			mesh.AddTriangles(picture, vertices, []uint32{0, 1, 2, 2, 3, uint32(corners - 1)})
		}
		drawn := func(m *render.Mesh) []ebiten.Vertex {
			s.scenery = render.Scenery{}
			s.scenery.Add(render.Still{Frame: s.world.Root(), Mesh: m})
			s.look(s.world.Root(), at(15, 15))
			s.view.In(s.world.Root(), 0).Mesh(at(1, 1), m, render.White())
			return s.view.AppendTriangles(nil, 0)
		}
		got, want := drawn(mesh.Compact().Compact()), drawn(&mesh)
		if len(want) != 24 || !slices.EqualFunc(got, want, func(a, b ebiten.Vertex) bool {
			off := math.Hypot(float64(a.DstX-b.DstX), float64(a.DstY-b.DstY)) + math.Hypot(float64(a.SrcX-b.SrcX), float64(a.SrcY-b.SrcY))
			return off < 1e-3 && a.ColorR == b.ColorR && a.ColorG == b.ColorG && a.ColorB == b.ColorB && a.ColorA == b.ColorA
		}) {
			t.Errorf("with %d corners: got %v, want %v", corners, got, want)
		}
	}
}

func TestADeferredMeshIsBuiltOnceItIsSeen(t *testing.T) {
	s := newScene(t, 8)
	root := s.world.Root()
	var square render.Mesh
	square.AddSprite(render.Sprite{Pose: at(1000, 3), Size: mgl64.Vec2{2, 2}, Color: render.White()})
	builds := 0
	deferred := func(built *render.Mesh) *render.Mesh {
		return render.Deferred(mgl64.Vec2{990, 0}, mgl64.Vec2{1002, 20}, func() *render.Mesh {
			builds++
			return built
		})
	}
	s.scenery.Add(render.Still{Frame: root, Mesh: deferred(&square), MinZoom: 4})
	s.scenery.Add(render.Still{Frame: root, Mesh: deferred(nil), MinZoom: 4})
	s.look(root, at(0, 0))
	s.camera.Zoom = 1
	s.look(root, at(1000, 0))
	if builds != 0 {
		t.Fatalf("%d meshes were built out of view, or too far to show", builds)
	}
	s.camera.Zoom = 8
	for range 2 {
		s.look(root, at(1000, 0))
		s.view.In(root, 1).Mesh(at(0, 0), deferred(&square), render.White())
	}
	if builds != 4 {
		t.Errorf("two stills and two moving meshes were built %d times", builds)
	}
	want := s.view.ToScreen(root, at(1000, 3))
	for layer := range render.Layer(2) {
		if got := s.centre(layer); math.Hypot(got[0]-want[0], got[1]-want[1]) > 1e-3 {
			t.Errorf("in layer %d the square is at %v, want %v", layer, got, want)
		}
	}
}
