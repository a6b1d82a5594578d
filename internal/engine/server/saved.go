package server

import (
	"errors"
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/engine/world"
)

// Saved is a world and its players, to go on from.
type Saved struct {
	World world.Saved
	Seats []Seat
}

// ErrBadSave matches the error of New for a saved world that this game cannot take.
var ErrBadSave = errors.New("the saved world does not fit")

// Save copies the world between two ticks. The slow part is left to encode, which any goroutine may call.
func (s *Server) Save() (encode func() *Saved) {
	var seats []Seat
	s.eachPlaying(func(p *player) { seats = append(seats, p.seat()) })
	for _, identity := range slices.Sorted(maps.Keys(s.lobby.away)) {
		seats = append(seats, s.lobby.away[identity].Seat)
	}
	copied := s.World.Copy()
	return func() *Saved { return &Saved{copied.Encode(), seats} }
}

// Joins counts the players who have come into this world.
func (s *Server) Joins() uint64 { return s.lobby.joins }

// resume puts a saved world in the place of the scenario's.
func (s *Server) resume(saved *Saved) error {
	w := s.World
	for e := range w.All() {
		side{s}.Despawn(e)
	}
	if err := w.Resume(&saved.World); err != nil {
		return err
	}
	s.tick, s.news = saved.World.Tick, news{}
	for e := range w.All() {
		if e.NextSpawn != 0 {
			s.lobby.blocks[e.NextSpawn.Block()] = e.ID
		}
	}
	for _, seat := range saved.Seats {
		leave := func() { s.leave(&world.Player{World: w, Name: seat.Name, Pawn: seat.Pawn}, seat, keptAfterRestart) }
		switch {
		case w.Entity(seat.Pawn) == nil:
		case seat.Identity == "" || seat.Left:
			leave()
		default: // one who is soon back has never left, and is still at the helm
			s.await(seat, keptFor, leave)
		}
	}
	return nil
}
