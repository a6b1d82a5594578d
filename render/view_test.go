package render_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/precision"
	"github.com/orrery/orrery/render"
)

func (s *scene) exact(f *frames.Frame, pose frames.Pose) render.Point {
	return precision.ExactScreen(s.rig.Anchor(), s.camera, f, pose)
}

func mean(vertices []ebiten.Vertex) (p render.Point) {
	for _, v := range vertices {
		p = render.Point{p[0] + float64(v.DstX), p[1] + float64(v.DstY)}
	}
	return render.Point{p[0] / float64(len(vertices)), p[1] / float64(len(vertices))}
}

func TestAFlightOfFiveKilometresIsSteady(t *testing.T) {
	s := newScene(t, 64)
	planet, post := s.planet(), square(0.5, render.Region{})
	ship := s.frame(planet, frames.Pose{}, frames.Bounds{Radius: 20})
	const steps = 500
	course := func(i int) frames.Pose {
		return turned(at(-123000.13+8.003*float64(i), 164000.29+6.007*float64(i)), float64(i)/50)
	}
	for i := range steps {
		ship.Show(course(i))
		behind, mouse := course(i).Moved(mgl64.Vec2{-2.1, -1.3}), render.Point{1111.5, 77.25}
		id := s.scenery.Add(render.Still{Frame: planet, Pose: behind, Mesh: post})
		s.look(ship, at(0.5, 0.25))
		s.scenery.Remove(id)
		s.view.In(planet, 1).Sprite(render.Sprite{Pose: behind, Size: mgl64.Vec2{0.1, 0.1}, Color: render.White()})
		s.view.In(planet, 2).Line(behind, 2, render.White(), mgl64.Vec2{-1, 0}, mgl64.Vec2{1, 0})
		want := s.exact(planet, behind)
		for name, off := range map[string]float64{
			"post":     apart(s.centre(0), want),
			"particle": apart(s.centre(1), want),
			"trail":    apart(mean(s.view.AppendTriangles(nil, 2)), want),
			"label":    apart(s.view.ToScreen(planet, behind), want),
			"mouse":    apart(s.exact(planet, s.view.ToLocal(planet, mouse)), mouse),
		} {
			if !(off <= 0.01) {
				t.Fatalf("in drawn frame %d the %s is off by %v px", i, name, off)
			}
		}
	}
	if snaps := s.rig.Placement(planet).Snaps(); snaps < 10 {
		t.Errorf("only %d snaps were tried", snaps)
	}
}

// everything draws each kind of thing at a pose, in layers 0 to 5.
func (s *scene) everything(f *frames.Frame, eye, pose frames.Pose, mesh *render.Mesh) {
	s.look(f, eye)
	pen := s.view.In(f, 1)
	pen.Sprite(render.Sprite{Pose: pose, Size: mgl64.Vec2{1, 1}, Color: render.White()})
	pen.On(2).Mesh(pose, mesh, render.White())
	pen.On(3).Line(pose, 2, render.White(), mgl64.Vec2{-1, 0}, mgl64.Vec2{1, 0})
	pen.On(4).Disc(pose, 0.5, render.White())
	pen.On(5).Polygon(pose, render.White(), mgl64.Vec2{-1, -1}, mgl64.Vec2{1, -1}, mgl64.Vec2{1, 1}, mgl64.Vec2{-1, 1})
}

func TestTheModeMovesEverythingToWhereProbeSays(t *testing.T) {
	s := newScene(t, 64)
	planet := s.frame(s.world.Root(), turned(at(3e15, 0), 1), frames.Bounds{})
	eye, pose, mesh := at(-1230000.13, 1640000.29), at(-1230001.93, 1640001.19), square(1, render.Region{})
	s.scenery.Add(render.Still{Frame: planet, Pose: pose, Mesh: mesh})
	var heat []float64
	s.view.Heat = func(px float64) render.Color { heat = append(heat, px); return render.RGB(0xff0000) }
	for _, mode := range anchor.Modes() {
		s.rig.Settings.Mode, heat = mode, nil
		s.everything(planet, eye, pose, mesh)
		for layer := range render.Layer(6) {
			vertices := s.view.AppendTriangles(nil, layer)
			got, probe := mean(vertices), s.view.Probe(planet, pose, layer == 0)
			off := apart(got, s.exact(planet, pose))
			if !(apart(got, probe) < 0.002) || (off < 0.01) != (mode == anchor.Shifted) || math.Abs(heat[layer]-off) > 0.002 {
				t.Errorf("%v, layer %d: drawn at %v, %v px off; the probe says %v and the heat %v", mode, layer, got, off, probe, heat[layer])
			}
			for _, v := range vertices {
				if v.ColorG != 0 {
					t.Fatalf("%v, layer %d is not tinted", mode, layer)
				}
			}
		}
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	s := newScene(t, 64)
	planet, mesh, overlay := s.planet(), square(1, render.Region{}), render.NewOverlay(s.atlas)
	s.scenery.Add(render.Still{Frame: planet, Pose: at(1, 205e3), Mesh: mesh})
	allocations := testing.AllocsPerRun(10, func() {
		s.rig.Pose(64)
		s.everything(planet, at(0, 205e3), at(1, 205e3), mesh)
		s.view.In(planet, 0).Circle(frames.Pose{}, 205e3, 1, render.White())
		s.view.Submit(nil)
		overlay.Begin(s.camera.Viewport, 1)
		overlay.Panel(render.Rect{W: 100, H: 40}, 6, render.White())
		overlay.Text(render.Point{}, render.TextStyle{Color: render.White()}, "two\nlines")
		overlay.Submit(nil)
	})
	if allocations != 0 || s.view.Stats().Triangles == 0 || overlay.Stats().Triangles == 0 {
		t.Errorf("%v allocations for %+v and %+v", allocations, s.view.Stats(), overlay.Stats())
	}
}

func TestBulkSpritesMatchTheClosedForm(t *testing.T) {
	s := newScene(t, 64)
	for angle := -1e6; angle < 1e6; angle += max(0.0371, math.Abs(angle)/3) {
		s.look(s.world.Root(), turned(at(0, 0), 0.3))
		s.view.In(s.world.Root(), 0).Sprite(render.Sprite{Pose: turned(at(1, 2), angle), Size: mgl64.Vec2{6, -4}, Color: render.White()})
		corner := s.view.AppendTriangles(nil, 0)[0]
		want := s.exact(s.world.Root(), turned(at(1, 2), angle).Compose(at(-3, -2)))
		if off := apart(render.Point{float64(corner.DstX), float64(corner.DstY)}, want); off > 1e-4 {
			t.Fatalf("at %v rad the first corner is off by %v px", angle, off)
		}
	}
}

func TestWhatIsNotFiniteIsNotDrawn(t *testing.T) {
	s := newScene(t, 64)
	for _, pose := range []frames.Pose{at(math.NaN(), 0), at(0, math.Inf(1)), {Angle: math.NaN()}} {
		s.everything(s.world.Root(), at(0, 0), pose, square(1, render.Region{}))
		s.view.Submit(nil)
		if n := s.view.Stats().Triangles; n != 0 {
			t.Errorf("%v gives %d triangles", pose, n)
		}
	}
}
