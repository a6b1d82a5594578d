// Package guide works out, from the state of the game, what a player should do next.
//
// A scenario whose route flies to a station is a tour, and is guided step by step.
package guide

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/internal/wire"
)

// Step is a part of a tour. Zero is none.
type Step int

// The steps, in order.
const (
	Board Step = iota + 1
	Sit
	Climb
	Roll
	StepOut
	Return
	Travel
	Dock
	Disembark
	Steps = Disembark
)

// Advice is what to show. In its texts, a word such as {jump} stands for that action's key.
type Advice struct {
	Step  Step
	Goal  string
	Now   string // what to press at this moment; it may be empty
	Marks []Mark
}

// Guide remembers how far one player has got. The zero value is at the start.
type Guide struct {
	stage *stage.Stage
	pawn  *stage.Thing
	ship  *stage.Thing // the one last boarded, or else the nearest
	// station is kept when it goes out of range, so that it can be found again.
	station *stage.Thing
	boarded game.ID

	climb   float64      // m/s that the route climbs to
	berths  []mgl64.Vec2 // the route's way in, in the station's coordinates
	reached Step         // the last of Climb, Roll, StepOut, Dock and Disembark that is done

	braking, near bool
	pressing      [2]bool // the last advice had a key for this axis
	blockedAt     float64 // game seconds since which the pawn has walked without headway
}

// Advise returns the advice for this drawn frame.
func (g *Guide) Advise(s *stage.Stage, welcome *wire.Welcome) Advice {
	if s.Pawn == nil || s.Pawn.Where.Gone() {
		return Advice{}
	}
	g.stage, g.pawn = s, s.Pawn
	g.look(welcome.Route)
	if g.ship != nil && len(g.berths) > 0 && g.reached != Disembark {
		g.progress()
	}
	var advice Advice
	switch {
	case g.ship == nil:
		advice = roam(welcome)
	case len(g.berths) == 0 || g.reached == Disembark:
		advice = g.free(welcome)
	default:
		advice = g.tour()
	}
	if g.ship != nil && !g.ship.Frame.Contains(g.pawn.Where) && advice.Marks == nil {
		advice.Marks = append(advice.Marks, g.markThing(g.ship, advice.Step == Board || advice.Step == Return))
	}
	if g.station != nil && g.ship != nil && !g.inStation(g.pawn) && advice.Step != Dock && (advice.Step == 0 || advice.Step >= Climb) {
		advice.Marks = append(advice.Marks, g.markThing(g.station, advice.Step == Travel))
	}
	return advice
}

func (g *Guide) look(route []scenario.Step) {
	if owner := g.stage.World.Owner(g.pawn.Where); owner != nil && flyable(owner) {
		g.boarded = owner.ID
	}
	if g.ship = g.stage.Thing(g.boarded); g.ship == nil || g.ship.Frame.Gone() || g.ship.Where.Gone() {
		g.ship = g.nearest(flyable)
	}
	if station := g.nearest(func(e *game.Entity) bool { return e.Kind == game.KindShip && e.Station }); station != nil {
		g.station = station
	} else if g.station != nil && g.station.Where.Gone() {
		g.station = nil
	}
	g.berths = g.berths[:0]
	for _, step := range route {
		if step.Do == scenario.Climb {
			g.climb = min(step.Speed, 1000)
		}
		if step.Do == scenario.Fly && g.station != nil && step.Frame == g.station.Name {
			g.berths = append(g.berths, step.Position)
		}
	}
}

func flyable(e *game.Entity) bool { return e.Kind == game.KindShip && !e.Station && e.Hull.Seat != nil }

func (g *Guide) nearest(wanted func(*game.Entity) bool) (found *stage.Thing) {
	least := math.Inf(1)
	for _, t := range g.stage.Notables() {
		if !wanted(t.Entity) || t.Where.Gone() || t.Frame.Gone() {
			continue
		}
		if distance := g.markThing(t, false).Distance; distance < least {
			found, least = t, distance
		}
	}
	return found
}

func (g *Guide) aboard() bool { return g.pawn.Where == g.ship.Frame }

func (g *Guide) seated() bool { return g.aboard() && g.pawn.Extra.Pawn().Seated }

func (g *Guide) inStation(t *stage.Thing) bool {
	return !g.station.Frame.Gone() && g.station.Frame.Contains(t.Where)
}

// free advises where there is a ship and no tour to follow.
func (g *Guide) free(welcome *wire.Welcome) Advice {
	switch {
	case g.reached == Disembark && g.inStation(g.pawn):
		return Advice{Goal: "That was the tour. Look around, or zoom far out", Now: travelHint(welcome)}
	case g.seated():
		return Advice{Goal: "Fly " + g.ship.Name, Now: "{up} lifts off, {boost} boosts, and {brake} stops and levels"}
	case g.aboard():
		return g.sit(0)
	case g.markThing(g.ship, false).Distance < game.JetRange && g.ship.Manoeuvre == 0:
		return g.board(0, "Board "+g.ship.Name+", or look around")
	}
	return roam(welcome)
}

func roam(welcome *wire.Welcome) Advice {
	advice := Advice{Goal: "Look around", Now: "{left} {right} walk, {up} fires the jetpack, and the wheel zooms"}
	if len(welcome.Spawns) > 1 {
		advice.Now = travelHint(welcome)
	}
	if slices.ContainsFunc(welcome.Route, func(step scenario.Step) bool { return step.Do == scenario.Travel }) {
		advice.Goal = "Travel, and feel a whole sector arrive"
	}
	return advice
}

func travelHint(welcome *wire.Welcome) string {
	if len(welcome.Spawns) < 2 {
		return ""
	}
	return "{travel} travels, {arrivals} graphs arrivals, {budget} flips their budget"
}
