package main

import (
	"slices"

	"github.com/orrery/orrery/sim"
)

const (
	hitPoints     = 1
	chestPoints   = 5
	refillSeconds = 45 // of a plundered chest
)

// Score is one player's.
type Score struct {
	Name   string
	Points int
}

// award adds to a player's score, on the server.
func award(w *sim.World, name string, points int) {
	// Set sends the new board to every client at once.
	board := slices.Clone(*scores.Get(w))
	line := slices.IndexFunc(board, func(s Score) bool { return s.Name == name })
	if line < 0 {
		line = len(board)
		board = append(board, Score{Name: name})
	}
	board[line].Points += points
	scores.Set(w, board)
}

func pointsOf(w *sim.World, name string) int {
	for _, score := range *scores.Get(w) {
		if score.Name == name {
			return score.Points
		}
	}
	return 0
}

// plunder runs on the server alone: two boarders may reach a chest together, and only one can have it.
func plunder(w *sim.World) {
	for sailor := range sailors.Each(w) {
		boat := boatUnder(sailor)
		if !standsBy(sailor, chestSpot) || boat == ownBoat(sailor) || !hasGold(boat) {
			continue
		}
		chests.Set(boat, w.Tick()+uint64(refillSeconds/w.Delta()))
		puffs.Fire(sailor, puffGold)
		award(w, sailor.Name(), chestPoints)
		plunderings.Fire(sailor, boat.Name())
		tookAChest.Reach(sailor)
	}
}

// hasGold reports whether a boat's chest is full. The boat may be nil.
func hasGold(boat *sim.Entity) bool {
	return boat != nil && *chests.Get(boat) <= boat.World().Tick()
}
