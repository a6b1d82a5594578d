// Package guide works out what a player should do next, from the scenario's goals and the state of the game.
package guide

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
)

// Advice is what to show. In its texts, a word such as {jump} stands for that action's key.
type Advice struct {
	Goal  string
	Now   string // what to press at this moment; it may be empty
	Marks []Mark
	Spots []frames.Local // where the goal needs the tool, in the frame of its zone
	For   *rules.Goal    // nil if the scenario has none open
}

// Guide advises one player. It remembers only enough to keep its advice from flickering. The zero value is ready.
type Guide struct {
	world *sim.World
	pawn  *sim.Entity
	ship  *sim.Entity // the goal's, or the one last boarded, or else the nearest

	goal      *rules.Goal
	boarded   sim.ID
	leg       int     // of the goal's way in: zero until the ship is lined up
	bump      float64 // the hard landing that the ship has last lifted off from
	braking   bool
	working   bool    // the goal's next spot is within the tool's reach
	pressing  [2]bool // the last advice had a key for this axis
	blockedAt float64 // game seconds since which the pawn has walked without headway
}

// Advise returns the advice for this drawn frame.
func (g *Guide) Advise(w *sim.World) (advice Advice) {
	g.world, g.pawn = w, w.Self().Entity()
	if !present(g.pawn) {
		return advice
	}
	brief, score := rules.Brief.Get(w), rules.Progress.Get(w)
	index := g.nextGoal(brief, score)
	g.findShip(brief, index)
	if index < 0 {
		advice = g.free(brief, score)
	} else {
		advice = g.pursue(&brief.Goals[index])
		advice.For = g.goal
		advice.Goal = fmt.Sprintf("%d/%d · %s", score.Count()+1, len(brief.Goals), cmp.Or(advice.Goal, g.goal.Text))
	}
	for i := range brief.Zones {
		if zone := &brief.Zones[i]; zone.Hint != "" && zone.Holds(g.pawn) {
			advice.Now = zone.Hint
		}
	}
	if advice.Marks == nil {
		advice.Marks = g.landmarks(brief, index)
	}
	return advice
}

// nextGoal returns the index of the open goal, or of the nearest if there are several, or -1.
func (g *Guide) nextGoal(brief *rules.Briefing, score *rules.Score) int {
	found, least := -1, math.Inf(1)
	for i := range brief.Goals {
		if !score.Open(brief, i) {
			continue
		}
		if distance := g.distanceTo(&brief.Goals[i]); found < 0 || distance < least {
			found, least = i, distance
		}
	}
	return found
}

func (g *Guide) distanceTo(goal *rules.Goal) float64 {
	if first := g.world.Entity(cmp.Or(goal.Prop, goal.Ship)); present(first) {
		return g.markEntity(first).Distance
	}
	if mark, found := g.markArea(&goal.At); found {
		return mark.Distance
	}
	return math.Inf(1)
}

func flyable(e *sim.Entity) bool {
	design := rules.ShipKind.Data(e)
	return design != nil && design.Station == nil && rules.HullOf(e).Seat != nil && present(e)
}

func (g *Guide) findShip(brief *rules.Briefing, goal int) {
	if aboard := g.world.Owner(frameOf(g.pawn)); flyable(aboard) {
		g.boarded = aboard.ID()
	}
	g.ship = g.world.Entity(g.boarded)
	if goal >= 0 && brief.Goals[goal].Ship != 0 {
		g.ship = cmp.Or(g.helmFor(&brief.Goals[goal]), g.world.Entity(brief.Goals[goal].Ship))
	}
	if !present(g.ship) {
		g.ship = g.nearest(flyable)
	}
}

func (g *Guide) nearest(wanted func(*sim.Entity) bool) (found *sim.Entity) {
	least := math.Inf(1)
	for ship := range rules.ShipKind.All(g.world) {
		if !wanted(ship) {
			continue
		}
		if distance := g.markEntity(ship).Distance; distance < least {
			found, least = ship, distance
		}
	}
	return found
}

func (g *Guide) aboard(ship *sim.Entity) bool { return ship != nil && frameOf(g.pawn) == ship.Frame() }

func (g *Guide) seated() bool { return rules.Pawns.Get(g.pawn).Seated }

// landmarks points out the player's ship, and where it may be flown to.
func (g *Guide) landmarks(brief *rules.Briefing, goal int) (marks []Mark) {
	if g.ship != nil && !g.ship.Frame().Contains(frameOf(g.pawn)) {
		marks = append(marks, g.markEntity(g.ship))
	}
	if goal >= 0 && brief.Goals[goal].Ship == 0 || g.ship == nil {
		return marks
	}
	station := g.nearest(func(e *sim.Entity) bool { return rules.ShipKind.Data(e).Station != nil && present(e) })
	if station != nil && !station.Frame().Contains(frameOf(g.pawn)) {
		marks = append(marks, g.markEntity(station))
	}
	return marks
}

// free advises where no goal is open.
func (g *Guide) free(brief *rules.Briefing, score *rules.Score) Advice {
	travel := ""
	if len(brief.Spawns) > 1 {
		travel = "{travel} travels, {arrivals} graphs arrivals, {budget} flips their budget"
	}
	switch {
	case score.Ended != 0 && !g.seated():
		return Advice{Goal: "Look around", Now: cmp.Or(travel, "{restart} starts again")}
	case g.ship == nil:
	case g.aboard(g.ship) && g.seated():
		return Advice{Goal: "Fly " + g.ship.Name(), Now: "{up} lifts off, {boost} boosts, and {brake} stops and levels"}
	case g.aboard(g.ship):
		return titled("Take the pilot's seat", g.sit())
	case g.markEntity(g.ship).Distance < rules.JetRange && rules.ShipKind.Data(g.ship).Manoeuvre == 0:
		return titled("Board "+g.ship.Name()+", or look around", g.board(g.ship))
	}
	advice := Advice{Goal: "Look around", Now: cmp.Or(travel, "{left} {right} walk, {up} fires the jetpack, and the wheel zooms")}
	if slices.ContainsFunc(brief.Route, func(step scenario.Step) bool { return step.Do == scenario.Travel }) {
		advice.Goal = "Travel, and feel a whole sector arrive"
	}
	return advice
}

// titled gives advice a heading, unless it has its own.
func titled(goal string, advice Advice) Advice {
	advice.Goal = cmp.Or(advice.Goal, goal)
	return advice
}
