package server

import (
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
)

const (
	// lookEvery is the ticks between a client's changes of interest. It grows
	// by one for every lookEveryPer entities, which keeps their cost a tick flat, and
	// far more slowly past lookEveryAtMost, so that a huge sector does not go stale.
	lookEvery       = 15
	lookEveryPer    = 40
	lookEveryAtMost = 90
	// messageSize is where a run of spawns is cut, and streamRoom is how many
	// bytes may wait on a stream before the server stops adding to it.
	messageSize = 16 << 10
	streamRoom  = 2 << 20
)

func (p *player) lookSoon(tick uint64) {
	p.lookAt, p.groundAt = min(p.lookAt, tick), min(p.groundAt, tick)
}

func (s *Server) updateInterests() {
	// Looks that fall due together are spread over ticks, but a new player's never waits.
	looks := 1 + len(s.players)/lookEvery
	s.eachPlaying(func(p *player) {
		if s.tick >= p.lookAt && (looks > 0 || p.lookAt == 0) {
			looks--
			s.look(p)
			p.lookAt = s.tick + min(lookEvery+uint64(p.interest.Len()/lookEveryPer), lookEveryAtMost+uint64(p.interest.Len()/1000))
		}
		if s.tick >= p.groundAt {
			s.claimGround(p)
		}
	})
}

func (s *Server) look(p *player) {
	var eyes []*frames.Body
	for _, eye := range p.eyes() {
		eyes = append(eyes, eye.Body)
	}
	entered, left := p.interest.Update(eyes...)
	for _, key := range left {
		p.forget(game.ID(key))
	}
	for _, e := range s.landmarks {
		if p.wants(e) {
			s.sendSpawn(p, e)
		} else {
			p.forget(e.ID)
		}
	}
	p.unsent, p.postponed = append(p.unsent, p.postponed...), nil
	if len(left) > 0 {
		p.unsent = slices.DeleteFunc(p.unsent, func(e *game.Entity) bool { return !p.wants(e) })
	}
	for _, body := range entered {
		p.unsent = append(p.unsent, s.World.Of(body))
	}
	for _, eye := range p.eyes() {
		s.sendSpawn(p, eye)
	}
}

// wants reports whether an entity is in a player's interest. One without a
// body is, whenever the carriers around it are.
func (p *player) wants(e *game.Entity) bool {
	if e.Body != nil {
		return e.In() != nil && p.interest.Has(physics.Key(e.ID))
	}
	for frame := e.In(); frame != nil; frame = frame.Parent() {
		if carrier := frame.Carrier(); carrier != nil {
			return p.interest.Has(carrier.Key())
		}
	}
	return e.In() != nil && !e.In().Gone()
}

// sendSpawn sends an entity now, after the frames around it. It fails if one
// of those is not in the player's interest.
func (s *Server) sendSpawn(p *player, e *game.Entity) bool {
	if _, sent := p.known[e.ID]; sent {
		return true
	}
	if owner := s.World.Owner(e.In()); !p.wants(e) || owner != nil && !s.sendSpawn(p, owner) {
		return false
	}
	s.scratch.words = s.appendCoarse(s.scratch.words[:0], e)
	p.outgoing = wire.AppendSpawn(p.outgoing, e.Def, s.tick, s.scratch.words)
	p.sender.Add(replica.ID(e.ID))
	p.spawnsSent++
	p.known[e.ID] = p.spawnsSent
	if len(p.outgoing) >= messageSize {
		p.flush()
	}
	return true
}

func (p *player) flush() {
	if len(p.outgoing) > 0 {
		p.send(transport.Spawns, p.outgoing)
		p.outgoing = p.outgoing[:0]
	}
}

func (s *Server) sendStreams() {
	if s.scratch.rosterChanged {
		s.scratch.rosterChanged = false
		s.sendRoster()
	}
	s.eachPlaying(func(p *player) {
		for len(p.unsent) > 0 && p.spawnsSent < p.spawnLimit && (len(p.outgoing) > 0 || p.conn.Queued(transport.Spawns) < streamRoom) {
			e := p.unsent[0]
			if p.unsent = p.unsent[1:]; p.wants(e) && !s.sendSpawn(p, e) {
				p.postponed = append(p.postponed, e)
			}
		}
		if len(p.unsent) == 0 {
			p.unsent = nil
		}
		p.flush()
		s.sendGround(p)
	})
}
