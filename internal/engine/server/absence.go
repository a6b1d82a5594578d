package server

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
)

const (
	// keptFor is how long an entity waits in the world for its player to come back.
	keptFor = time.Minute
	// mostStowed bounds what a client that joins with ever new secrets can make a server keep. The longest absent go first.
	mostStowed = 10_000
)

// Seat is what leads a player back to their entity. It is part of a saved world.
type Seat struct {
	Identity    Identity
	Name, Typed string // as the others saw it, and as the player asked for it
	Pawn        world.ID
	Start       Place
	Given       []world.ID // what else was spawned for them as they joined
	Bot         bool       // nothing is kept for it beyond its wait
	Left        bool       // the game has been told that they have gone
	// Due is the tick in which their entity stops waiting in the world. With zero it waits for ever.
	Due uint64
	// Open says that anyone may take it, by joining under its name.
	Open bool
	// Stowed is their entity, once it has left the world, and then whatever has gone with it.
	Stowed []Stowed
	// Playing is set if they were playing as the world was saved.
	Playing *Playing
}

// Place is where an entity is.
type Place struct {
	In    world.ID
	State frames.State
}

func (p *player) seat() Seat {
	return Seat{Identity: p.identity, Name: p.Name, Typed: p.typed, Pawn: p.Pawn, Start: p.start, Given: p.given, Bot: p.bot}
}

// absent returns the seats of the players who are away, in an order that repeats.
func (l *lobby) absent() []*Seat {
	return slices.SortedFunc(maps.Values(l.away), func(a, b *Seat) int { return cmp.Compare(a.Identity, b.Identity) })
}

// seatFor returns the seat that waits for a player, or nil.
func (l *lobby) seatFor(p *player) *Seat {
	var own *Seat
	for _, seat := range l.away {
		switch {
		case seat.Open && seat.Name == p.typed:
			return seat
		case seat.Identity == p.identity && !seat.Open:
			own = seat
		}
	}
	return own
}

func (s *Server) givePawn(p *player) error {
	if seat := s.lobby.seatFor(p); seat != nil {
		err := s.unstow(seat)
		if err != nil {
			return err // and the seat stays, for a build that can take it
		}
		delete(s.lobby.away, seat.Identity)
		if (side{s}).Control(&p.Player, s.World.Entity(seat.Pawn)) == nil {
			p.start, p.given = seat.Start, seat.Given
			return s.tell("OnReturn", s.World.Game.Return, &p.Player)
		}
	}
	before := len(s.news.spawned)
	err := s.tell("OnJoin", s.World.Game.Join, &p.Player)
	p.given = nil
	for _, e := range s.news.spawned[min(before, len(s.news.spawned)):] {
		if e.ID != p.Pawn {
			p.given = append(p.given, e.ID)
		}
	}
	if pawn := p.Entity(); pawn != nil {
		p.start = Place{s.World.FrameID(pawn.In()), pawn.State()}
	}
	return err
}

// leave tells the game that a player has gone, and keeps their entity for a while.
func (s *Server) leave(who *world.Player, seat Seat, wait time.Duration) {
	_ = s.tell("OnLeave", s.World.Game.Leave, who) // it has no way to fail
	pawn := who.Entity()
	if pawn == nil {
		return
	}
	s.letGo(pawn)
	if seat.Identity == "" {
		s.World.Doom(pawn)
		return
	}
	// Or a client that joins with ever new secrets could fill the world.
	if s.lobby.waiting() >= 4*s.options.Settings.Server.MaxPlayers {
		wait = 0
	}
	seat.Left = true
	s.await(seat, s.tick+max(s.ticksIn(wait), 1))
}

// waiting counts the entities that wait in the world for their players.
func (l *lobby) waiting() (count int) {
	for _, seat := range l.away {
		if seat.Stowed == nil {
			count++
		}
	}
	return count
}

// await keeps a seat for a player who is away. Their entity waits in the world until a tick.
func (s *Server) await(seat Seat, due uint64) {
	seat.Due = due
	s.lobby.away[seat.Identity] = &seat
	s.lobby.nextDue = 0
}

// endWaits runs in each tick, and deals with the entities whose players have not come back in time.
func (s *Server) endWaits() {
	l := &s.lobby
	if s.tick < l.nextDue {
		return
	}
	l.nextDue = s.tick + s.ticksIn(keptFor)
	for _, seat := range l.absent() {
		switch {
		case seat.Stowed != nil || seat.Due == 0:
		case seat.Due > s.tick:
			l.nextDue = min(l.nextDue, seat.Due)
		default:
			s.endWait(seat)
		}
	}
}

func (s *Server) endWait(seat *Seat) {
	w := s.World
	pawn := w.Entity(seat.Pawn)
	delete(s.lobby.away, seat.Identity)
	switch {
	case pawn == nil || w.PlayerOf(pawn) != nil: // it has gone, or has found another player
	case !seat.Left: // they were playing when the server stopped
		s.leave(&world.Player{World: w, Name: seat.Name, Pawn: seat.Pawn}, *seat, 0)
	case s.options.Lasting && !seat.Bot:
		s.stow(seat, pawn)
		s.lobby.away[seat.Identity] = seat
		s.forgetLongestAbsent()
	default:
		w.Doom(pawn)
	}
}

func (s *Server) forgetLongestAbsent() {
	if len(s.lobby.away) <= mostStowed {
		return
	}
	stowed := slices.DeleteFunc(s.lobby.absent(), func(seat *Seat) bool { return seat.Stowed == nil })
	longest := slices.MinFunc(stowed, func(a, b *Seat) int { return cmp.Compare(a.Due, b.Due) })
	delete(s.lobby.away, longest.Identity)
	s.log.Warn("too many players are away, so the one who has been away longest is forgotten", "player", longest.Name)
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
	clear(s.lobby.away)
	clear(s.lobby.following)
}
