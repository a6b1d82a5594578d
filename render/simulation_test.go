package render_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/render"
)

// tumble drops crates on a planet's ground, calls draw after each step, and returns every state.
func tumble(t *testing.T, draw func(s *scene, planet *frames.Frame, crate frames.Pose)) (states []frames.State) {
	s := newScene(t, 64)
	planet := s.planet()
	if err := planet.SetGravity(physics.Gravity{Uniform: mgl64.Vec2{0, -9}}); err != nil {
		t.Fatal(err)
	}
	var bodies []*frames.Body
	for i := range 5 {
		def := physics.BodyDef{Mass: 1, Shapes: []physics.Shape{physics.NewBox(mgl64.Vec2{-1, -0.4}, mgl64.Vec2{1, 0.4})}}
		def.Position = mgl64.Vec2{0.4 * float64(i), 205e3 + float64(i)}
		if i == 0 {
			def.Kind = physics.Static
		}
		body, err := planet.Spawn(def)
		if err != nil {
			t.Fatal(err)
		}
		bodies = append(bodies, body)
	}
	for tick := range 120 {
		s.world.Step(float64(tick+1)/60, 1.0/60)
		s.world.Recentre()
		draw(s, planet, bodies[4].State().Pose)
		states = append(states, planet.State(), frames.State{Pose: frames.Pose{Position: planet.Origin()}})
		for _, body := range bodies {
			states = append(states, body.State())
		}
	}
	if fallen := 205e3 + 4 - bodies[4].State().Point()[1]; fallen < 0.5 {
		t.Fatalf("the top crate fell only %v m", fallen)
	}
	return states
}

func TestDrawingLeavesTheSimulationAlone(t *testing.T) {
	undrawn := tumble(t, func(*scene, *frames.Frame, frames.Pose) {})
	for _, mode := range anchor.Modes() {
		drawn := tumble(t, func(s *scene, planet *frames.Frame, crate frames.Pose) {
			defer func() {
				if fault := recover(); fault != "a fault in drawing" {
					t.Fatal(fault)
				}
			}()
			s.rig.Settings.Mode = mode
			s.rig.Pose(s.camera.Zoom)
			s.rig.Draw(func() {
				s.everything(planet, crate, crate, square(1, render.Region{}))
				panic("a fault in drawing")
			})
		})
		if !slices.Equal(drawn, undrawn) {
			t.Errorf("drawing in %v changed the simulation", mode)
		}
	}
}

// A ship moves 2 m to the right of the anchor. Its lamp is drawn and picked where the ship's base says.
func TestThePictureComesFromTheBases(t *testing.T) {
	s := newScene(t, 64)
	planet, eye := s.planet(), at(-123000, 164000)
	ship := s.frame(planet, eye, frames.Bounds{Radius: 20})
	s.scenery.Add(render.Still{Frame: ship, Pose: at(0, 1), Mesh: square(0.5, render.Region{})})
	s.rig.SetContent(anchor.Anchor{Frame: planet, Pose: eye})
	check := func(when string, right, up float64) {
		t.Helper()
		s.look(planet, eye)
		s.view.In(ship, 1).Sprite(render.Sprite{Pose: at(0, 1), Size: mgl64.Vec2{1, 1}, Color: render.White()})
		middle := s.camera.Viewport.Centre()
		want := render.Point{middle[0] + 64*right, middle[1] - 64*up}
		picked := render.Point(s.view.ToLocal(ship, want).Point())
		if still, moving := s.centre(0), s.centre(1); max(apart(still, want), apart(moving, want), apart(picked, render.Point{0, 1})) > 1e-3 {
			t.Errorf("%s: drawn at %v and %v, want %v, where %v is picked", when, still, moving, want, picked)
		}
	}
	s.rig.Pose(64)
	ship.Show(turned(eye.Moved(mgl64.Vec2{2, 0}), math.Pi))
	check("without posing", 0, 1)
	s.rig.Pose(64)
	check("posed", 2, -1)
	ship.BeginSimulation()
	ship.EndSimulation(true)
	s.rig.Pose(64)
	check("still held", 0, 1)
	ship.Release()
	check("released", 2, -1)
	ship.SetRenderBase(frames.Base{At: frames.Placed{-3, 0}, Angle: math.Pi / 2})
	check("with a base set by hand", -4, 0)
}
