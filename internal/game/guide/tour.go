package guide

import (
	"fmt"
	"math"

	"github.com/orrery/orrery/internal/game"
)

func (g *Guide) tour() Advice {
	ship := g.ship.Name
	switch {
	case g.reached == Dock && g.seated():
		return Advice{Step: Disembark, Goal: "Docked. Step out into " + g.station.Name, Now: "Press {use} to stand up"}
	case g.reached == Dock && g.aboard():
		return g.leave(Disembark, "Docked. Step out into "+g.station.Name)
	case !g.aboard() && g.reached >= StepOut:
		return g.board(Return, "Get back aboard "+ship)
	case !g.aboard():
		return g.board(Board, "Board "+ship)
	case g.reached == Roll && g.seated():
		return Advice{Step: StepOut, Goal: "Take a walk while the ship rolls", Now: "Press {use} to stand up"}
	case g.reached == Roll:
		return g.leave(StepOut, "Step outside: you keep the ship's speed")
	case !g.seated() && g.reached >= StepOut:
		return g.sit(Return)
	case !g.seated():
		return g.sit(Sit)
	case g.reached < Climb && !g.ship.Extra.Ship().Flying:
		return Advice{Step: Climb, Goal: "Lift off", Now: "Hold {up}"}
	case g.reached < Climb:
		return Advice{Step: Climb, Goal: fmt.Sprintf("Climb to %.3g km/s", g.climb/1000), Now: "Hold {boost} {up}"}
	case g.reached == Climb:
		return Advice{Step: Roll, Goal: "Fast enough. Let go, and start a slow roll", Now: "Tap {roll_left}"}
	case g.near:
		return g.dock()
	}
	return g.cruise()
}

// progress notes what has been done. Reaching the station counts for all that comes before it.
func (g *Guide) progress() {
	distance := g.markThing(g.station, false).Distance
	g.near = distance < dockingRange || g.near && distance < 0.9*game.StationRange
	state := g.ship.State
	switch {
	case g.pawn.Where == g.station.Frame:
		g.reached = Disembark
	case g.inStation(g.ship) && math.Abs(state.Point()[0]-g.berths[len(g.berths)-1][0]) < 5 && state.Velocity.Len() < 0.5:
		g.reached = Dock
	case g.near && g.reached < StepOut, g.reached == Dock && !g.inStation(g.ship), g.reached == Roll && !g.aboard():
		g.reached = StepOut
	case g.reached < Climb && g.seated() && state.Velocity.Len() >= g.climb:
		g.reached = Climb
	case g.reached == Climb && math.Abs(state.Spin) > 0.1:
		g.reached = Roll
	}
}
