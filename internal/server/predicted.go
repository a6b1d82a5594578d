package server

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
)

const (
	mostPredicted = 20
	nearestShips  = 2
	// The margins, in metres, within which a loose body could be touched before
	// the next snapshot shows: by something that moves, and by something asleep.
	movingMargin  = 4
	restingMargin = 0.2
	// Another pawn faster than this, in m/s, would be drawn far from where it is
	// beside a predicted ship, so it is carried forward as well.
	fastPawn = 20
)

// predictedBy lists what a player's client should simulate, the most needed
// first: the pawn, the ships around it and near it, and what those may touch.
func (s *Server) predictedBy(p *player) []*game.Entity {
	list := s.scratch.predicted[:0]
	list = append(list, p.pawn)
	for frame := p.pawn.In(); frame != nil; frame = frame.Parent() {
		if carrier := frame.Carrier(); carrier != nil {
			list = append(list, s.World.Of(carrier))
		}
	}
	chain := len(list)
	list = s.appendNearestShips(p, list, list[:chain])
	for i := 0; i < len(list) && len(list) < mostPredicted; i++ {
		if e := list[i]; i < chain || e.Kind == game.KindProp {
			list = s.appendNeighbours(list, e)
		}
	}
	s.scratch.predicted = list
	return list[:min(len(list), mostPredicted)]
}

func (s *Server) appendNearestShips(p *player, list, around []*game.Entity) []*game.Entity {
	for _, e := range around {
		start := len(list)
		s.scratch.frames = e.In().AppendChildren(s.scratch.frames[:0])
		for _, child := range s.scratch.frames {
			if ship := s.World.Owner(child); ship != e && ship.Hull != nil && gap(e, ship) < 1.2*game.JetRange && s.hasGroundUnder(p, ship) {
				list = append(list, ship)
			}
		}
		sortByGap(list[start:], e)
		list = list[:min(len(list), start+nearestShips)]
	}
	return list
}

// hasGroundUnder reports whether a client has been sent all the ground that an entity
// may touch. Ships are predicted from farther than that goes, and would fall through.
func (s *Server) hasGroundUnder(p *player, e *game.Entity) bool {
	for key := range s.World.GroundNear(e) {
		if claim := p.chunks[key]; s.World.HasGround(key) && (claim == nil || !claim.sent) {
			return false
		}
	}
	return true
}

func (s *Server) appendNeighbours(list []*game.Entity, e *game.Entity) []*game.Entity {
	margin := float64(movingMargin)
	if e.Kind == game.KindProp && e.Body.Asleep() {
		margin = restingMargin
	}
	start, fast := len(list), fmath.Len(e.Body.SimState().Velocity) > fastPawn
	if fast && e.Kind != game.KindProp {
		margin = 40
	}
	point, half := e.Body.State().Point(), frames.Local{e.Reach() + margin, e.Reach() + margin}
	s.scratch.bodies = e.In().AppendInBox(s.scratch.bodies[:0], fmath.Sub(point, half), fmath.Add(point, half), game.GroupProp|game.GroupPawn)
	for _, body := range s.scratch.bodies {
		other := s.World.Of(body)
		if (other.Kind == game.KindProp || fmath.Len(body.SimState().Velocity) > fastPawn) && !slices.Contains(list, other) {
			list = append(list, other)
		}
	}
	sortByGap(list[start:], e)
	return list
}

// gap returns about how far apart two entities of one frame are, edge to edge.
func gap(a, b *game.Entity) float64 {
	return fmath.Len(fmath.Sub(a.Body.SimState().Position, b.Body.SimState().Position)) - a.Reach() - b.Reach()
}

func sortByGap(list []*game.Entity, from *game.Entity) {
	slices.SortFunc(list, func(a, b *game.Entity) int {
		return cmp.Or(cmp.Compare(gap(from, a), gap(from, b)), cmp.Compare(a.ID, b.ID))
	})
}

// steeredByAnother reports whether another player's input, which p's client cannot know, moves an entity.
func (s *Server) steeredByAnother(p *player, e *game.Entity) bool {
	if ship := s.World.Ships.Get(e.Handle); ship != nil {
		return ship.Pilot != 0 && ship.Pilot != p.pawn.ID
	}
	return e.Kind == game.KindPawn && e != p.pawn
}
