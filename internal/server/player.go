package server

import (
	"time"

	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/prediction"
)

// player is one connection, and what the server knows of the client behind it.
type player struct {
	conn      transport.Conn
	name      string
	pawn      *game.Entity // nil until its hello
	spawn     int          // the spawn point that it last went to
	watching  *game.Entity
	heard     uint64 // the tick of its last message
	bytesSent int
	allowance int  // bytes that its next snapshot may take
	announced bool // Joined has been emitted
	dropped   bool

	inputs      prediction.History[game.Input]
	input       game.Input // the newest that is due
	firstInput  uint64
	newestInput uint64
	header      wire.Header
	echoAt      time.Duration

	sender    replica.Sender
	interest  replica.Interest
	lookAt    uint64             // the tick of its next change of interest
	known     map[game.ID]uint32 // each entity's number in the spawn stream
	unsent    []*game.Entity
	postponed []*game.Entity // those whose frame was out of interest
	outgoing  []byte         // of the spawn stream

	spawnsSent, spawnsRead, spawnLimit uint32

	chunks                 map[game.GroundKey]*chunkClaim
	courses                []course // that those were claimed along
	unsentChunks           []game.GroundKey
	chunksSent, chunkLimit uint32
	groundAt               uint64 // the tick of its next change of ground
}

func (p *player) send(channel transport.Channel, data []byte) {
	// An error means that the connection has ended, which the next receive finds.
	if p.conn.Send(channel, data) == nil {
		p.bytesSent += len(data)
	}
}

// has reports whether the client has read the entity's spawn, so that a snapshot may speak of it.
func (p *player) has(id game.ID) bool {
	number, sent := p.known[id]
	return id == 0 || sent && number <= p.spawnsRead
}

// forget takes an entity from the client, if it has been sent.
func (p *player) forget(id game.ID) {
	if _, sent := p.known[id]; sent {
		delete(p.known, id)
		p.sender.Remove(replica.ID(id))
		p.outgoing = wire.AppendGone(p.outgoing, id)
	}
}

// eyes returns the pawns around which the player is sent things.
func (p *player) eyes() []*game.Entity {
	if p.watching != nil && p.watching.In() != nil {
		return []*game.Entity{p.pawn, p.watching}
	}
	return []*game.Entity{p.pawn}
}

func (s *Server) playing() (count int) {
	for _, p := range s.players {
		if p.pawn != nil {
			count++
		}
	}
	return count
}

func (s *Server) eachPlaying(visit func(*player)) {
	for _, p := range s.players {
		if p.pawn != nil && !p.dropped && p.pawn.In() != nil {
			visit(p)
		}
	}
}
