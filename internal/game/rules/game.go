// Package rules is the built-in game: what pawns, ships, props and planets are, and how they move.
package rules

import (
	"fmt"

	"github.com/orrery/orrery/assets"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

// Game is the built-in game. Its name is the prefix of the released systems and components.
var Game = sim.NewGame("orrery", "1")

// Collision groups.
const (
	GroupGround physics.Category = 1 << iota
	GroupHull
	GroupProp
	GroupPawn
	GroupCarried // a prop in a pawn's hands
)

func init() {
	Game.Predicted(systems.PreTick, "intent", "turns inputs into jumps, uses and a ship's controls", readIntent)
	Game.Predicted(systems.PreTick, "tools", "builds, cuts, digs and fills where pawns point", useTools)
	Game.Predicted(systems.Tick, "docking", "joins ships whose ports meet, and draws them together", dockShips)
	Game.Predicted(systems.Tick, "doors", "slides doors open and shut", slideDoors)
	Game.Predicted(systems.Tick, "lifts", "moves the platforms that buttons and zones work", moveLifts)
	Game.Predicted(systems.Tick, "pawns", "walks, jumps and jets pawns", movePawns)
	Game.Predicted(systems.Tick, "carrying", "picks props up, holds them and throws them", carryProps)
	Game.Predicted(systems.Tick, "ships", "fires ships' engines", flyShips)
	Game.Predicted(systems.Tick, "rings", "has what is in a ring feel its spin", spinRings)
	Game.Predicted(systems.PostTick, "knocks", "fires the hardest impact near each pawn, to be heard", hearImpacts)
	Game.Authority(systems.PostTick, "waiting", "notes the pawns whose players are away, which are in nobody's way", markWaiting)
	Game.Authority(systems.PostTick, "buried", "lifts out what is deep in the ground", unearthAll)
	Game.Authority(systems.PostTick, "sensors", "opens a station's doors for pawns that come near", senseDoors)
	Game.Authority(systems.PostTick, "travel", "sends pawns that ask for it to the next spawn point", travel)
	Game.Authority(systems.PostTick, "landings", "notes how hard ships touch down", feelLandings)
	Game.Authority(systems.PostTick, "goals", "judges the scenario's goals, and starts them again", judgeGoals)
	Pawns.Builds(shapePawn)
	sim.NewView(Game, "player", Pawns, showPlayer)
	Game.OnCrossing(judgeCrossing)
	Game.OnJoin(join)
	Game.OnLeave(func(p *sim.Player) {
		leaveHelm(p.Entity())
		Drop(p.Entity())
	})
	Game.OnReturn(func(p *sim.Player) { retakeHelm(p.Entity()) })
	Game.OnDisplace(setFree)
	Game.SpawnPoints(spawnNames, bring)
	Game.Scenarios(loadScenario, assets.ScenarioNames()...)
}

// judgeCrossing keeps what is over a ship's roof, though within the box around its rooms, outside.
func judgeCrossing(e *sim.Entity, from, to *frames.Frame) frames.Verdict {
	ship := HullOf(e.World().Owner(to))
	if ship == nil || to.Parent() != from {
		return frames.Allow
	}
	if point := frames.Convert(e.State(), from, to).Point(); to.Bounds().Clamp(point) == point && ship.At(ship.CellAt(point)) == hull.Empty {
		return frames.Defer
	}
	return frames.Allow
}

// must is for calls that fail only on values that are not finite, which the rules cannot make from finite ones.
func must(err error) {
	if err != nil {
		panic(fmt.Errorf("rules: %w", err))
	}
}
