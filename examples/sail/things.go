package main

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// What a game is made of is declared once, for the server and every client.
var (
	game     = sim.NewGame("sail", "1")
	controls = sim.NewInput[Controls](game)

	riggings = sim.NewComponent[Rigging](game, "rigging").Predicted()
	fuses    = sim.NewComponent[int](game, "fuse").Predicted()        // ticks until a sailor has reloaded, or a ball falls
	chests   = sim.NewComponent[uint64](game, "chest").Interpolated() // the tick from which a boat's is full
	scores   = sim.NewGlobal[[]Score](game, "scores")
	puffs    = sim.NewEffect[uint32](game, "puff") // of a colour

	boats = sim.NewKind(game, "boat", func(e *sim.Entity, boat *Flag) sim.Parts {
		riggings.Set(e, Rigging{})
		chests.Set(e, 0)
		hull := physics.Shape{Geometry: physics.Polygon, Points: outline, Category: hulls}
		deck := frames.FrameDef{Deck: true, Bounds: frames.PolygonBounds(outline...)}
		return sim.Parts{Name: boat.Name, Frame: &deck, Body: &physics.BodyDef{Mass: 4000, Shapes: []physics.Shape{hull}}}
	})
	sailors = sim.NewKind(game, "sailor", func(e *sim.Entity, sailor *Flag) sim.Parts {
		fuses.Set(e, 0)
		return sim.Parts{Name: sailor.Name, Body: round(physics.Dynamic, 0.4, crew, ^crew)}
	})
	balls = sim.NewKind(game, "ball", func(e *sim.Entity, _ *Flag) sim.Parts {
		fuses.Set(e, 50)
		return sim.Parts{Body: round(physics.Dynamic, 0.25, shot, ^physics.Category(0))}
	})
	barrels = sim.NewKind(game, "barrel", func(*sim.Entity, *struct{}) sim.Parts {
		return sim.Parts{Body: round(physics.Static, 1.3, flotsam, hulls)}
	})
	islands = sim.NewKind(game, "island", func(_ *sim.Entity, radius *float64) sim.Parts {
		return sim.Parts{Body: round(physics.Static, *radius, land, 0)}
	})
)

// Collision groups.
const (
	hulls physics.Category = 1 << iota
	crew
	shot
	flotsam
	land
)

// hulk is the boat that is there to be boarded.
const hulk = "The hulk"

type vec = mgl64.Vec2

// Places on a deck, in metres, and the way that the wind blows.
var (
	outline      = []vec{{-5, -1.7}, {1.5, -2.3}, {4.6, -1.5}, {6.5, 0}, {4.6, 1.5}, {1.5, 2.3}, {-5, 1.7}}
	wheel, chest = vec{-3.6, 0}, vec{4.2, 0}
	wind         = vec{1, 0}
)

// Controls is what a player sends each tick.
type Controls struct {
	Move      vec
	Use, Fire sim.Press
}

// Flag says whose a boat, a sailor or a ball is.
type Flag struct {
	Name  string
	Color uint32
	Boat  sim.ID
}

// Rigging is how a boat is set: its sail from 0 to 1, and its rudder from -1 to 1.
type Rigging struct{ Sail, Rudder float64 }

// Score is one player's.
type Score struct {
	Name   string
	Points int
}

func round(kind physics.Kind, radius float64, group, ignores physics.Category) *physics.BodyDef {
	shape := physics.NewCircle(vec{}, radius)
	shape.Category, shape.Ignores = group, ignores
	return &physics.BodyDef{Kind: kind, Mass: 70, FixedRotation: true, Shapes: []physics.Shape{shape}}
}

func at(point vec, angle float64) frames.Pose {
	return frames.Pose{Position: frames.Local(point), Angle: angle}
}

func place(point vec) sim.Place { return sim.Place{State: frames.State{Pose: at(point, 0)}} }

// near returns the boat on whose deck a sailor stands by a place, or nil.
func near(sailor *sim.Entity, point vec) *sim.Entity {
	if fmath.Len(fmath.Sub(point, sailor.State().Point())) > 1.2 {
		return nil
	}
	return sailor.World().Owner(sailor.In())
}

func rich(boat *sim.Entity) bool { return boat != nil && *chests.Get(boat) <= boat.World().Tick() }

// steered returns the boat whose helm a sailor has, or nil.
func steered(sailor *sim.Entity) *sim.Entity {
	if boat := sailor.World().Owner(sailor.In()); boat != nil && boat.Driver() == sailor.ID() {
		return boat
	}
	return nil
}
