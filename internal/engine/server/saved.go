package server

import (
	"errors"
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/engine/world"
)

// Saved is a world and its players, to go on from.
type Saved struct {
	World     world.Saved
	Seats     []Seat
	NextBlock int // of ids for predicted spawns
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
	finish, nextBlock := s.World.Copy(), s.lobby.nextBlock
	return func() *Saved { return &Saved{*finish(), seats, nextBlock} }
}

// Joins counts the players who have come into this world.
func (s *Server) Joins() uint64 { return s.lobby.joins }

// resume puts a saved world in the place of the scenario's.
func (s *Server) resume(saved *Saved) (err error) {
	w := s.World
	w.Clear()
	s.Unplaced, err = w.Resume(&saved.World, s.blobs.supportSaved)
	if err != nil {
		return err
	}
	s.lobby.nextBlock = min(max(saved.NextBlock, 0), world.Blocks-1)
	if len(saved.World.Blobs) == 0 { // version 1 did not list them
		for e := range w.All() {
			s.blobs.supportAround(e)
		}
	}
	s.tick, s.news = saved.World.Tick, news{}
	if resume := w.Game.Resume; resume != nil {
		w.Run("OnResume", func() { err = resume(w) })
		w.ECS.Flush()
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
	return err
}
