package main

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

// What a game is made of is declared once, for the server and every client.
// Saved worlds and recordings know these by their names, and their types by the names of their fields.
var (
	game     = sim.NewGame("sail", "1")
	controls = sim.NewInput[Controls](game)

	// Kinds of entity. The function builds one from its data, on every side.
	boats   = sim.NewKind(game, "boat", buildBoat)
	sailors = sim.NewKind(game, "sailor", buildSailor)
	balls   = sim.NewKind(game, "ball", buildBall)
	barrels = sim.NewKind(game, "barrel", buildBarrel)
	islands = sim.NewKind(game, "island", buildIsland)

	// Predicted rules change these two, so a client compares them with the server's, and goes back if they differ.
	riggings = sim.NewComponent[Rigging](game, "rigging").Predicted()
	fuses    = sim.NewComponent[int](game, "fuse").Predicted() // ticks until a sailor has reloaded, or a ball falls

	// Only the server changes these two, and clients are sent them.
	chests = sim.NewComponent[uint64](game, "chest").Interpolated() // the tick from which a boat's is full
	scores = sim.NewGlobal[[]Score](game, "scores")

	// Effects are seen and heard once, however often a client replays their tick.
	puffs = sim.NewEffect[uint32](game, "puff")  // of one of the colours below
	bumps = sim.NewEffect[float64](game, "bump") // of an impulse, in N s
)

func init() {
	game.OnStart(start)
	game.OnJoin(join)
	game.OnLeave(leave)
	game.OnCrossing(judgeCrossing)

	// The rules of a phase run in this order. Physics comes between Tick and PostTick.
	game.Predicted(systems.Tick, "crew", "walks, swims, steers and fires", moveCrew)
	game.Predicted(systems.Tick, "sailing", "drives each boat by its sail and rudder", sailBoats)
	game.Predicted(systems.PostTick, "shots", "finds what balls hit", landShots)
	game.Predicted(systems.PostTick, "bumps", "tells of boats that run into something", feelBumps)
	game.Authority(systems.PostTick, "plunder", "gives a boarder another boat's chest", plunder)
	game.Authority(systems.PostTick, "clearing", "clears boats whose sailors have gone", clearAbandonedBoats)
}

// Controls is what a player sends each tick.
type Controls struct {
	Move      vec // on foot, the way to go; at the helm, x is the rudder and y works the sail
	Use, Fire sim.Press
}

// Flag says whose a boat, a sailor or a ball is.
type Flag struct {
	Name  string
	Color uint32 // 0xRRGGBB
	Boat  sim.ID // the sailor's own, or the one that fired the ball
}

// The colours of puffs, which also tell what has happened.
const (
	puffSmoke  uint32 = 0xf4f4ec
	puffSplash uint32 = 0xd8f4ff
	puffHit    uint32 = 0xffa53a
	puffGold   uint32 = 0xffd700
)

// Collision groups.
const (
	groupHulls physics.Category = 1 << iota
	groupCrew
	groupShot
	groupFlotsam
	groupLand

	everyGroup = ^physics.Category(0)
)

// vec is a point or a direction. Lengths are in metres.
type vec = mgl64.Vec2

// roundBody returns a body of one circle, which is in a collision group and passes through some others.
func roundBody(kind physics.Kind, radius float64, group, ignores physics.Category) *physics.BodyDef {
	shape := physics.NewCircle(vec{}, radius)
	shape.Category = group
	shape.Ignores = ignores
	return &physics.BodyDef{Kind: kind, Mass: 70, FixedRotation: true, Shapes: []physics.Shape{shape}}
}

func poseAt(point vec, angle float64) frames.Pose {
	return frames.Pose{Position: frames.Local(point), Angle: angle}
}

// atSea returns a place in the root frame.
func atSea(point vec) sim.Place {
	return sim.Place{State: frames.State{Pose: poseAt(point, 0)}}
}
