package server

import (
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
)

// player is one connection, and what the server knows of the client behind it.
type player struct {
	world.Player // its World is nil until the hello

	conn      transport.Conn
	link      capacity
	typed     string // the name that it asked for
	start     location
	given     []world.ID // what else was spawned for them as they joined
	watching  world.ID
	heard     uint64 // the tick of its last message
	bytesSent int
	welcomed  bool
	held      []wire.Notice // those that wait for the welcome
	announced bool          // Joined has been emitted
	dropped   bool

	visitor
	controls
	view
	tailoring
	claims
	snapshots
	uploads
}

func (p *player) playing() bool { return p.welcomed && !p.dropped }

func (p *player) send(channel transport.Channel, data []byte) {
	// An error means that the connection has ended, which the next receive finds.
	if p.conn.Send(channel, data) == nil {
		p.bytesSent += len(data)
		p.link.spend(len(data), channel != transport.Datagram)
	}
}

func (p *player) notify(notice wire.Notice) {
	if !p.welcomed {
		p.held = append(p.held, notice)
		return
	}
	p.send(transport.Control, wire.Notices.Append(nil, &notice))
}

// eyes returns the entities around which the player is sent things.
func (p *player) eyes() (eyes []*world.Entity) {
	for _, id := range [...]world.ID{p.Pawn, p.watching} {
		if e := p.World.Entity(id); e != nil {
			eyes = append(eyes, e)
		}
	}
	return eyes
}

func (s *shared) eachPlaying(visit func(*player)) {
	for _, p := range s.players {
		if p.playing() {
			visit(p)
		}
	}
}

// find returns the connection of a player who has not left, or nil.
func (s *shared) find(who *world.Player) *player {
	for _, p := range s.players {
		if &p.Player == who && !p.dropped {
			return p
		}
	}
	return nil
}

func (s *shared) playerOf(e *world.Entity) *player { return s.find(s.World.PlayerOf(e)) }

func (s *shared) broadcast(notice wire.Notice) {
	s.tape.note(journal.Event{Players: notice.Players, Global: notice.Global, Message: notice.Message})
	for _, p := range s.players {
		if p.World != nil && !p.dropped {
			p.notify(notice)
		}
	}
}
