package physics_test

import (
	"errors"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/physics/chipmunk"
)

const (
	tick = 1.0 / 60
	g    = 10.0
)

type vec = mgl64.Vec2

// engines returns those in this build.
func engines() []physics.Engine {
	if second, err := chipmunk.New(); err == nil {
		return []physics.Engine{physics.Builtin{}, second}
	}
	return []physics.Engine{physics.Builtin{}}
}

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// stage is a scene that fails the test on an error and numbers its bodies.
type stage struct {
	physics.Scene
	t      fataler
	defs   []physics.BodyDef
	ids    []physics.BodyID
	joints []physics.JointDef
}

func newStage(t fataler, engine physics.Engine, gravity float64) *stage {
	s := &stage{Scene: engine.NewScene(), t: t}
	s.must(s.SetGravity(physics.Gravity{Uniform: vec{0, -gravity}}))
	return s
}

func builtin(t fataler, gravity float64) *stage { return newStage(t, physics.Builtin{}, gravity) }

func onEachEngine(t *testing.T, gravity float64, test func(t *testing.T, s *stage)) {
	for _, engine := range engines() {
		t.Run(engine.Name(), func(t *testing.T) { test(t, newStage(t, engine, gravity)) })
	}
}

func (s *stage) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v", err)
	}
}

func (s *stage) add(def physics.BodyDef) physics.BodyID {
	s.t.Helper()
	if def.Key == 0 {
		def.Key = physics.Key(len(s.ids) + 1)
	}
	id, err := s.Add(def)
	s.supported(err)
	s.defs, s.ids = append(s.defs, def), append(s.ids, id)
	return id
}

func (s *stage) run(steps int) {
	for range steps {
		s.Step(tick)
	}
}

func (s *stage) setVelocity(id physics.BodyID, velocity vec) {
	state := s.State(id)
	state.Velocity = velocity
	s.must(s.SetState(id, state))
}

func (s *stage) rewinder() physics.Rewinder { return s.Scene.(physics.Rewinder) }

func (s *stage) remember(id physics.BodyID) (memory physics.Memory) {
	s.rewinder().Remember(id, &memory)
	return memory
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.9g, want %.9g ± %g", what, got, want, tolerance)
	}
}

func rough(shape physics.Shape) physics.Shape {
	shape.Friction = 0.8
	return shape
}

func slab(left, bottom, right, top float64) physics.Shape {
	return rough(physics.NewBox(vec{left, bottom}, vec{right, top}))
}

func at(x, y float64) physics.State { return physics.State{Position: vec{x, y}} }

func static(shapes ...physics.Shape) physics.BodyDef {
	return physics.BodyDef{Kind: physics.Static, Shapes: shapes}
}

func floor() physics.BodyDef { return static(slab(-500, -2, 500, 0)) }

func crate(x, y float64) physics.BodyDef {
	return physics.BodyDef{State: at(x, y), Mass: 20, Shapes: []physics.Shape{slab(-0.5, -0.5, 0.5, 0.5)}}
}

func ball(x, y, radius float64) physics.BodyDef {
	return physics.BodyDef{State: at(x, y), Mass: 10, Shapes: []physics.Shape{rough(physics.NewCircle(vec{}, radius))}}
}

// pawn stands 1.8 m tall, with its feet at x, y.
func pawn(x, y float64) physics.BodyDef {
	return physics.BodyDef{
		State: at(x, y+0.9), Mass: 80, FixedRotation: true,
		Shapes: []physics.Shape{physics.NewCapsule(vec{0, -0.6}, vec{0, 0.6}, 0.3)},
	}
}

// terrain is a chain from right to left, and so solid below, in 1 m segments.
func terrain(halfWidth int, height func(x float64) float64) physics.Shape {
	chain := rough(physics.Shape{Geometry: physics.Chain})
	for x := halfWidth; x >= -halfWidth; x-- {
		chain.Points = append(chain.Points, vec{float64(x), height(float64(x))})
	}
	return chain
}

func flat(float64) float64 { return 0 }

// hull is a hollow ship of 30 shapes, 24 m long. Its deck is at -2 m and its feet at -3.5 m.
func hull() []physics.Shape {
	shapes := []physics.Shape{slab(-12, -2, -11.7, 2), slab(11.7, -2, 12, 2)}
	for x := -12.0; x < 12; x += 2 {
		shapes = append(shapes, slab(x, -2.3, x+2, -2), slab(x, 2, x+2, 2.3))
	}
	for _, x := range []float64{-9, 9} {
		foot := physics.Shape{Geometry: physics.Polygon, Points: []vec{{x - 1, -3.5}, {x + 1, -3.5}, {x, -2.3}}}
		fin := physics.Shape{Geometry: physics.Polygon, Points: []vec{{x - 1, 2.3}, {x + 1, 2.3}, {x, 4}}}
		shapes = append(shapes, rough(foot), rough(fin))
	}
	return shapes
}

func ship(x, y float64) physics.BodyDef {
	return physics.BodyDef{State: at(x, y), Mass: 20000, Shapes: hull()}
}

// pyramid adds rows × (rows+1) / 2 crates that never sleep, and returns the top one.
func (s *stage) pyramid(x float64, rows int) (top physics.BodyID) {
	for row := range rows {
		for i := range rows - row {
			def := crate(x+float64(i)+float64(float64(row)/2), float64(row)+0.5)
			def.NeverSleeps = true
			top = s.add(def)
		}
	}
	return top
}

// supported skips the test on an engine that says that it lacks a feature.
func (s *stage) supported(err error) {
	s.t.Helper()
	if t, ok := s.t.(*testing.T); ok && errors.Is(err, errors.ErrUnsupported) && !s.rewinds() {
		t.Skip(err)
	}
	s.must(err)
}

func (s *stage) rewinds() bool {
	_, ok := s.Scene.(physics.Rewinder)
	return ok
}

// join adds a joint, numbering it if it has no key.
func (s *stage) join(def physics.JointDef) physics.JointDef {
	s.t.Helper()
	if def.Key == 0 {
		def.Key = physics.Key(len(s.joints) + 1)
	}
	s.supported(s.AddJoint(def))
	s.joints = append(s.joints, def)
	return def
}

func (s *stage) joint(key physics.Key) physics.JointState {
	state, _ := s.Joint(key)
	return state
}
