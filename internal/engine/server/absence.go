package server

import (
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
)

const (
	// keptFor is how long an entity waits for its player to come back.
	keptFor = time.Minute
	// keptAfterRestart is longer, since players cannot know when a server is back.
	keptAfterRestart = 15 * time.Minute
)

// Seat is what leads a player back to their entity. It is part of a saved world.
type Seat struct {
	Identity    Identity
	Name, Typed string // as the others saw it, and as the player asked for it
	Pawn        world.ID
	Start       Place
	Left        bool // the game has been told that they have gone
}

// Place is where a player's first entity began.
type Place struct {
	In    world.ID
	State frames.State
}

// absence is an entity whose player is away.
type absence struct {
	Seat
	cancel func()
}

func (p *player) seat() Seat {
	return Seat{Identity: p.identity, Name: p.Name, Typed: p.typed, Pawn: p.Pawn, Start: p.start}
}

func (s *Server) givePawn(p *player) error {
	if back := s.lobby.away[p.identity]; back != nil {
		back.cancel()
		delete(s.lobby.away, p.identity)
		if (side{s}).Control(&p.Player, s.World.Entity(back.Pawn)) == nil {
			p.start = back.Start
			return s.tell("OnReturn", s.World.Game.Return, &p.Player)
		}
	}
	err := s.tell("OnJoin", s.World.Game.Join, &p.Player)
	if pawn := p.Entity(); pawn != nil {
		p.start = Place{s.World.FrameID(pawn.In()), pawn.State()}
	}
	return err
}

// leave tells the game that a player has gone, and keeps their entity for a while.
func (s *Server) leave(who *world.Player, seat Seat, wait time.Duration) {
	if !seat.Left {
		_ = s.tell("OnLeave", s.World.Game.Leave, who) // it has no way to fail
	}
	pawn := who.Entity()
	if pawn == nil {
		return
	}
	s.letGo(pawn)
	// Bounded, or a client that joins with ever new secrets could fill the world.
	if seat.Identity == "" || len(s.lobby.away) >= 4*s.options.Settings.Server.MaxPlayers {
		s.World.Doom(pawn)
		return
	}
	seat.Left = true
	s.await(seat, wait, func() { s.World.Doom(pawn) })
}

// await does something unless a player is back in time, or the entity has gone or found another.
func (s *Server) await(seat Seat, wait time.Duration, otherwise func()) {
	s.lobby.away[seat.Identity] = &absence{seat, s.World.Scheduler.After(wait, func() {
		delete(s.lobby.away, seat.Identity)
		if pawn := s.World.Entity(seat.Pawn); pawn != nil && s.World.PlayerOf(pawn) == nil {
			otherwise()
		}
	})}
}

// letGo releases the controls of an entity that has lost its player.
func (s *Server) letGo(e *world.Entity) {
	if e != nil {
		s.World.Game.Input.Release(e.Input)
		e.ResetInput(e.Input)
		s.World.Touch(e)
	}
}

// tell runs one of the game's handlers for a player, if it has that one.
func (s *Server) tell(name string, handle func(*world.Player) error, who *world.Player) (err error) {
	if handle != nil {
		s.World.Run(name, func() { err = handle(who) })
	}
	return err
}

// forgetAbsent stops waiting for every player who is away.
func (s *Server) forgetAbsent() {
	for _, away := range s.lobby.away {
		away.cancel()
	}
	clear(s.lobby.away)
}
