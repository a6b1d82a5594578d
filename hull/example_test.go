package hull_test

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/simtest"
	"github.com/orrery/orrery/systems"
)

var style = &hull.Style{Parts: [256]hull.Part{
	'#': {Form: hull.Full, Mass: 100},
	'.': {Room: true},
}}

// Design is a ship's data.
type Design struct {
	Plan hull.Plan
	Grid *hull.Grid `sim:"-"`
}

// Prepare lays the plan out, on a worker where there is one.
func (d *Design) Prepare() (err error) {
	d.Grid, err = hull.NewGrid(style, d.Plan)
	return err
}

// Order is a player's controls: a tile to set on the ship that they are in.
type Order struct {
	Set  sim.Press
	X, Y int16
	Tile hull.Tile
}

// yard is a game in which each player floats in the first ship, and sets its tiles.
type yard struct {
	*sim.Game
	input   *sim.Input[Order]
	hulls   *hull.Hulls
	ships   *sim.Kind[Design]
	workers *sim.Kind[struct{}]
}

func newYard() *yard {
	game := sim.NewGame("yard", "1")
	input := sim.NewInput[Order](game)
	workers := sim.NewKind(game, "worker", func(*sim.Entity, *struct{}) sim.Parts {
		return sim.Parts{Body: &physics.BodyDef{Mass: 70, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, 0.3)}}}
	})

	hulls := hull.Declare(game, "tiles")
	ships := sim.NewKind(game, "ship", func(e *sim.Entity, design *Design) sim.Parts {
		return hulls.Build(e, design.Grid)
	})
	hulls.Spawn = func(by, _ *sim.Entity, plan hull.Plan, at sim.Place) (*sim.Entity, error) {
		return ships.SpawnBy(by, Design{Plan: plan}, at)
	}
	game.Predicted(systems.PreTick, "build", "sets tiles of the ship that a worker is in", func(w *sim.World) {
		for worker := range workers.Each(w) {
			if order := input.Of(worker); order.Set {
				change := hull.Change{Cell: hull.Cell{X: int(order.X), Y: int(order.Y)}, Tile: order.Tile}
				_, _ = hulls.Set(worker, w.Owner(worker.In()), change) // a refusal changes nothing
			}
		}
	})

	game.OnJoin(func(p *sim.Player) error {
		var at sim.Place
		for ship := range ships.All(p.World()) {
			at.In, at.Position = ship.Frame(), ship.Frame().Bounds().Centre
			break
		}
		worker, err := workers.Spawn(p.World(), struct{}{}, at)
		if err != nil {
			return err
		}
		return p.Control(worker)
	})
	return &yard{game, input, hulls, ships, workers}
}

func Example() {
	defer t.end()
	y := newYard()
	s := simtest.New(t, y.Game, "")
	plan := hull.Draw(
		"#####  ##",
		"#...#####",
		"#####  ##")
	ship, err := y.ships.Spawn(s.Server(), Design{Plan: plan}, sim.Place{State: frames.State{Spin: 0.5}})
	check(err)
	ada := s.Join("Ada", "rtt=150ms")

	*simtest.Controls(ada, y.input) = Order{Set: true, X: 5, Y: 1, Tile: hull.Empty}
	s.Run(0.05) // too soon for the server to have heard
	for e := range y.ships.All(ada.World()) {
		fmt.Println("Ada sees a ship of", y.hulls.Grid(e).Count(), "tiles")
	}
	s.Run(1)
	fmt.Println("the server's has", y.hulls.Grid(ship).Count(), "and corrections:", ada.Corrections())
	// Output:
	// Ada sees a ship of 15 tiles
	// Ada sees a ship of 7 tiles
	// the server's has 15 and corrections: 0
}

func check(err error) {
	if err != nil {
		panic(err)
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
func (e *exampleTest) Cleanup(work func())             { e.cleanups = append(e.cleanups, work) }

func (e *exampleTest) end() {
	for _, work := range e.cleanups {
		work()
	}
	e.cleanups = nil
}
