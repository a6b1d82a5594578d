package sim_test

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

// Controls is what a player sends each tick.
type Controls struct {
	Move mgl64.Vec2
	Use  sim.Press
}

// newWalkingGame returns a game in which each player walks a disc about. They start 10 m apart, along y.
func newWalkingGame() (*sim.Game, *sim.Input[Controls], *sim.Kind[string]) {
	game := sim.NewGame("walk", "1")
	input := sim.NewInput[Controls](game)
	walkers := sim.NewKind(game, "walker", func(_ *sim.Entity, name *string) sim.Parts {
		return sim.Parts{Name: *name, Body: disc(physics.Dynamic, 0.5)}
	})
	game.OnJoin(func(p *sim.Player) error {
		y := 0.0
		for range walkers.All(p.World()) {
			y += 10
		}
		walker, err := walkers.Spawn(p.World(), p.Name(), place(0, y))
		if err != nil {
			return err
		}
		return p.Control(walker)
	})
	game.Predicted(systems.Tick, "walk", "moves each walker by its controls", func(w *sim.World) {
		for walker := range walkers.Each(w) {
			motion := walker.Motion()
			motion.Velocity = fmath.Scale(fmath.Limit(input.Of(walker).Move, 1), 4)
			walker.SetMotion(motion)
		}
	})
	return game, input, walkers
}

func disc(kind physics.Kind, radius float64) *physics.BodyDef {
	return &physics.BodyDef{Kind: kind, Mass: 70, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, radius)}}
}

func place(x, y float64) sim.Place {
	return sim.Place{State: frames.State{Pose: frames.Pose{Position: frames.Local{x, y}}}}
}

// spawn adds an entity in the root frame, or fails the test.
func spawn[D any](w *sim.World, kind *sim.Kind[D], data D, x, y float64) *sim.Entity {
	e, err := kind.Spawn(w, data, place(x, y))
	check(err)
	return e
}

func check(err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// t stands for the *testing.T that a test has, and an example lacks.
var t = &exampleTest{}

type exampleTest struct {
	testing.TB
	cleanups []func()
}

func (*exampleTest) Helper()                           {}
func (*exampleTest) Fatal(cause ...any)                { panic(fmt.Sprint(cause...)) }
func (*exampleTest) Fatalf(format string, with ...any) { panic(fmt.Sprintf(format, with...)) }
func (*exampleTest) Error(cause ...any)                { fmt.Println(cause...) }
func (e *exampleTest) Cleanup(work func())             { e.cleanups = append(e.cleanups, work) }

func (e *exampleTest) end() {
	for _, work := range e.cleanups {
		work()
	}
	e.cleanups = nil
}
