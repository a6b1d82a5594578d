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
	// maxStowed bounds what a client that joins with ever new secrets can make a server keep. The longest absent go first.
	maxStowed = 10_000
)

// Seat is what leads a player back to their entity. It is part of a saved world.
type Seat struct {
	Identity    Identity
	Name, Typed string // as the others saw it, and as the player asked for it
	Pawn        world.ID
	Start       location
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

// location is where an entity is.
type location struct {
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

func (l *lobby) givePawn(p *player) error {
	if seat := l.seatFor(p); seat != nil {
		err := l.storage.unstow(seat)
		if err != nil {
			return err // and the seat stays, for a build that can take it
		}
		delete(l.away, seat.Identity)
		if (side{l.shared}).Control(&p.Player, l.World.Entity(seat.Pawn)) == nil {
			p.start, p.given = seat.Start, seat.Given
			return l.tell("OnReturn", l.World.Game.Return, &p.Player)
		}
	}
	before := len(l.streamer.news.spawned)
	err := l.tell("OnJoin", l.World.Game.Join, &p.Player)
	p.given = nil
	for _, e := range l.streamer.news.spawned[min(before, len(l.streamer.news.spawned)):] {
		if e.ID != p.Pawn {
			p.given = append(p.given, e.ID)
		}
	}
	if pawn := p.Entity(); pawn != nil {
		p.start = location{l.World.FrameID(pawn.In()), pawn.State()}
	}
	return err
}

// leave tells the game that a player has gone, and keeps their entity for a while.
func (l *lobby) leave(who *world.Player, seat Seat, wait time.Duration) {
	_ = l.tell("OnLeave", l.World.Game.Leave, who) // it has no way to fail
	pawn := who.Entity()
	if pawn == nil {
		return
	}
	l.letGo(pawn)
	if seat.Identity == "" {
		l.World.DespawnLater(pawn)
		return
	}
	// Or a client that joins with ever new secrets could fill the world.
	if l.waiting() >= 4*l.options.Settings.Server.MaxPlayers {
		wait = 0
	}
	seat.Left = true
	l.await(seat, l.tick+max(l.ticksIn(wait), 1))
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
func (l *lobby) await(seat Seat, due uint64) {
	seat.Due = due
	l.away[seat.Identity] = &seat
	l.nextDue = 0
}

// endWaits runs in each tick, and deals with the entities whose players have not come back in time.
func (l *lobby) endWaits() {
	if l.tick < l.nextDue {
		return
	}
	l.nextDue = l.tick + l.ticksIn(keptFor)
	for _, seat := range l.absent() {
		switch {
		case seat.Stowed != nil || seat.Due == 0:
		case seat.Due > l.tick:
			l.nextDue = min(l.nextDue, seat.Due)
		default:
			l.endWait(seat)
		}
	}
}

func (l *lobby) endWait(seat *Seat) {
	w := l.World
	pawn := w.Entity(seat.Pawn)
	delete(l.away, seat.Identity)
	switch {
	case pawn == nil || w.PlayerOf(pawn) != nil: // it has gone, or has found another player
	case !seat.Left: // they were playing when the server stopped
		l.leave(&world.Player{World: w, Name: seat.Name, Pawn: seat.Pawn}, *seat, 0)
	case l.options.Lasting && !seat.Bot:
		l.storage.stow(seat, pawn)
		l.away[seat.Identity] = seat
		l.forgetLongestAbsent()
	default:
		w.DespawnLater(pawn)
	}
}

func (l *lobby) forgetLongestAbsent() {
	if len(l.away) <= maxStowed {
		return
	}
	stowed := slices.DeleteFunc(l.absent(), func(seat *Seat) bool { return seat.Stowed == nil })
	longest := slices.MinFunc(stowed, func(a, b *Seat) int { return cmp.Compare(a.Due, b.Due) })
	delete(l.away, longest.Identity)
	l.log.Warn("too many players are away, so the one who has been away longest is forgotten", "player", longest.Name)
}

// letGo releases the controls of an entity that has lost its player.
func (l *lobby) letGo(e *world.Entity) {
	if e != nil {
		l.World.Game.Input.Release(e.Input)
		e.ResetInput(e.Input)
		l.World.Touch(e)
	}
}

// tell runs one of the game's handlers for a player, if it has that one.
func (l *lobby) tell(name string, handle func(*world.Player) error, who *world.Player) (err error) {
	if handle != nil {
		l.World.Run(name, func() { err = handle(who) })
	}
	return err
}

// forgetAbsent stops waiting for every player who is away.
func (l *lobby) forgetAbsent() {
	clear(l.away)
	clear(l.following)
}
