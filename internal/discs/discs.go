// Package discs is a small game for the engine's tests: discs and boxes in empty space, to which each test adds its rules.
package discs

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

// Vec is a point or a velocity.
type Vec = mgl64.Vec2

// Controls is a player's input.
type Controls struct {
	Run, Aim Vec
	Target   sim.ID
	Fire     sim.Press
}

// Thing is a disc, or else a box.
type Thing struct {
	Kind   physics.Kind
	Radius float64
	Half   Vec
	Mass   float64
	Sensor bool
	Room   float64 // the radius of a deck that it carries, or zero
}

// Pawn is what each player controls.
func Pawn() Thing { return Thing{Radius: 0.5, Mass: 70} }

// Game is the game, to be added to before it is started.
type Game struct {
	*sim.Game
	Input  *sim.Input[Controls]
	Things *sim.Kind[Thing]
	// Starts says where each player's pawn begins, by name. The others begin at the origin.
	Starts map[string]func() sim.Place

	t testing.TB
}

// New returns the game with no rule.
func New(t testing.TB) *Game {
	g := &Game{Game: sim.NewGame("discs", "1"), Starts: map[string]func() sim.Place{}, t: t}
	g.Input = sim.NewInput[Controls](g.Game)
	g.Things = sim.NewKind(g.Game, "thing", build)
	g.OnJoin(func(p *sim.Player) error {
		var place sim.Place
		if start := g.Starts[p.Name()]; start != nil {
			place = start()
		}
		return p.Control(g.Spawn(p.World(), Pawn(), place))
	})
	return g
}

func build(_ *sim.Entity, thing *Thing) sim.Parts {
	shape := physics.NewCircle(Vec{}, thing.Radius)
	if thing.Radius == 0 {
		shape = physics.NewBox(thing.Half.Mul(-1), thing.Half)
	}
	shape.Sensor = thing.Sensor
	parts := sim.Parts{Body: &physics.BodyDef{Kind: thing.Kind, Mass: thing.Mass, Shapes: []physics.Shape{shape}}}
	if thing.Room > 0 {
		parts.Frame = &frames.FrameDef{Bounds: frames.Bounds{Radius: thing.Room}, Deck: true}
	}
	return parts
}

// StartAt has a player begin at a place.
func (g *Game) StartAt(name string, place sim.Place) {
	g.Starts[name] = func() sim.Place { return place }
}

// Spawn adds a thing, or ends the test.
func (g *Game) Spawn(w *sim.World, thing Thing, place sim.Place) *sim.Entity {
	e, err := g.Things.Spawn(w, thing, place)
	g.Check(err)
	return e
}

// Check ends the test if there is an error.
func (g *Game) Check(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

// Fill sets what a new world holds.
func (g *Game) Fill(fill func(w *sim.World)) {
	g.OnStart(func(w *sim.World) error {
		fill(w)
		return nil
	})
}

// Running has each pawn gain at most some m/s² towards the velocity that its player asks for.
func (g *Game) Running(acceleration float64) {
	g.Predicted(systems.Tick, "run", "speeds pawns up", func(w *sim.World) {
		for e := range g.Things.Each(w) {
			if e.Player() == nil {
				continue
			}
			motion := e.Motion()
			change := fmath.Limit(fmath.Sub(g.Input.Of(e).Run, motion.Velocity), acceleration*w.Delta())
			motion.Velocity = fmath.Add(motion.Velocity, change)
			e.SetMotion(motion)
		}
	})
}

// OnFire adds a predicted rule for each press of Fire.
func (g *Game) OnFire(fire func(pawn *sim.Entity)) {
	g.Predicted(systems.PreTick, "fire", "acts on a press", func(w *sim.World) {
		for e := range g.Things.Each(w) {
			if g.Input.Of(e).Fire {
				fire(e)
			}
		}
	})
}

// Replaying has the server move every pawn by 0.1 mm a tick, so that clients go back at every snapshot.
func (g *Game) Replaying() {
	g.Authority(systems.PostTick, "nudge", "moves pawns behind their clients' backs", func(w *sim.World) {
		for p := range w.Players() {
			motion := p.Entity().Motion()
			motion.Position[1] += 1e-4
			p.Entity().SetMotion(motion)
		}
	})
}

// Inner returns the game as the engine has it.
func (g *Game) Inner() *world.Game { return opaque.Open((*opaque.Of[world.Game])(g.Game)) }

// Start starts a server.
func (g *Game) Start(settings ...string) *testbed.Bed {
	return testbed.New(g.t, g.Inner(), "", settings...)
}

// Keys returns a player's controls, to change.
func Keys(p *testbed.Player) *Controls { return testbed.Controls[Controls](p) }

// Face returns a world as a game sees it.
func Face(w *world.World) *sim.World { return (*sim.World)(opaque.Hide(w)) }

// In returns the entity with an id in a world, or nil.
func In(w *world.World, id sim.ID) *sim.Entity { return Face(w).Entity(id) }

// IDOf returns that of a player's pawn.
func IDOf(p *testbed.Player) sim.ID { return sim.ID(p.World.Scene.Self.Pawn) }

// At returns a place in the root.
func At(position, velocity Vec) sim.Place {
	return sim.Place{State: frames.State{Pose: frames.Pose{Position: frames.Local(position)}, Velocity: velocity}}
}

// Where returns an entity's simulated place in the root.
func Where(e *sim.Entity) Vec {
	return Vec(frames.Convert(e.State(), e.In(), e.World().Root()).Point())
}

// Drawn returns where in the root a client draws an entity.
func Drawn(e *sim.Entity) Vec {
	in, state := e.Drawn()
	return Vec(frames.ConvertShown(state.Pose, in, e.World().Root()).Point())
}
