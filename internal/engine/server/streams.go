package server

import (
	"math"
	"slices"

	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
)

// messageSize is where a run of spawns is cut.
const messageSize = 2 << 10

// sendFresh sends an entity in the tick of its spawn, if it is in sight and the client has room.
func (s *streamer) sendFresh(p *player, e *world.Entity) {
	if e.In() == nil || p.lookAt == 0 || !p.takesSpawns() && !slices.Contains(p.own, e) {
		return
	}
	if e.Body != nil && p.inSight(e) {
		p.fresh[e.ID] = true
	}
	if s.sendSpawn(p, e) {
		p.early = append(p.early, earlySpawn{e.ID, p.known.Get(e.ID)})
		p.known.Set(e.ID, 0)
	}
}

// sendSpawn sends an entity now, after the frames around it. It fails if one
// of those is not in the player's interest.
func (s *streamer) sendSpawn(p *player, e *world.Entity) bool {
	if p.known.Has(e.ID) {
		return true
	}
	if owner := s.World.Owner(e.In()); !p.wants(e) || owner != nil && !s.sendSpawn(p, owner) {
		return false
	}
	s.streamSpawn(p, e)
	p.sender.Add(replica.ID(e.ID))
	s.snapshotter.follow(p, e)
	p.spawnsSent++
	p.known.Set(e.ID, p.spawnsSent)
	return true
}

// sharedSpawn is an entity's encoded spawn, as of a tick.
type sharedSpawn struct {
	entity *world.Entity
	tick   uint64
	item   []byte
}

// sharedSpawnTicks is how long those are kept at most.
const sharedSpawnTicks = 128

func (s *streamer) streamSpawn(p *player, e *world.Entity) {
	shareable := s.isCrowd() && !p.fresh[e.ID] && e.Loose() && !s.World.Game.HasSecrets()
	kept := s.spawns.Get(e.ID)
	if shareable && kept.entity == e && (e.Published == nil || e.Published.ChangedAt < kept.tick) {
		p.streamEncoded(kept.item)
		return
	}
	spawn := p.spawnRecord(e)
	spawn.UnderWay = !p.fresh[e.ID]
	if !shareable || wire.HasBulk(spawn.Sections) {
		p.stream(wire.Item{Spawn: &spawn})
		return
	}
	s.scratch.bytes = wire.Items.Append(s.scratch.bytes[:0], &wire.Item{Spawn: &spawn})
	s.spawns.Set(e.ID, sharedSpawn{e, s.tick, slices.Clone(s.scratch.bytes)})
	p.streamEncoded(s.scratch.bytes)
}

func (p *player) stream(item wire.Item) {
	before := len(p.outgoing)
	p.outgoing = wire.Items.Append(p.outgoing, &item)
	p.noteStreamed(len(p.outgoing) - before)
}

// streamEncoded is stream for an item that several players are sent.
func (p *player) streamEncoded(item []byte) {
	p.outgoing = append(p.outgoing, item...)
	p.noteStreamed(len(item))
}

func (p *player) noteStreamed(bytes int) {
	p.groundLead = max(p.groundLead-bytes, 0)
	if len(p.outgoing) >= messageSize {
		p.flush()
	}
}

func (p *player) flush() {
	if len(p.outgoing) > 0 {
		p.send(transport.Spawns, p.outgoing)
		p.outgoing = p.outgoing[:0]
	}
}

// streamRoom reports whether the link takes more on its streams. The connection's own count guards against a client that lies.
func (p *player) streamRoom(stream transport.Channel) bool {
	return p.link.room(len(p.outgoing)) && (len(p.outgoing) > 0 || p.conn.Queued(stream) < maxWindow)
}

func (p *player) takesSpawns() bool {
	return p.spawnsSent < p.spawnLimit && p.streamRoom(transport.Spawns)
}

func (s *streamer) sendStreams() {
	s.lobby.sendRoster()
	share := s.spawnShare()
	if s.tick%sharedSpawnTicks == 0 {
		s.spawns = table.Table[world.ID, sharedSpawn]{}
	}
	s.eachPlaying(func(p *player) {
		// The client has passed over any update that came before its spawn.
		for len(p.early) > 0 && p.early[0].number <= p.spawnsRead {
			p.sender.Touch(replica.ID(p.early[0].id), 1)
			p.early = p.early[1:]
		}
		p.link.refill(s.World.Step.Delta)
		s.requestBlobs(p)
		// Ground and spawns share what the snapshots leave, byte for byte.
		for more, before := true, p.spawnsSent; more; {
			more = p.groundLead <= 0 && s.sendBlob(p) || p.spawnsSent-before < share && s.sendUnsent(p) || s.sendBlob(p) || s.sendPiece(p)
		}
		if len(p.unsent) == 0 {
			p.unsent = nil
		}
		p.flush()
	})
}

// spawnShare returns the most spawns that a player is sent in this tick. A crowd that joins at once,
// as after a restart, shares about 2 ms of them.
func (s *streamer) spawnShare() uint32 {
	const shared = 1024
	var waiting uint32
	for _, p := range s.players {
		if len(p.unsent) > 0 && p.takesSpawns() {
			waiting++
		}
	}
	if waiting < 2 {
		return math.MaxUint32
	}
	return 1 + shared/waiting
}

// sendUnsent sends the next entity that waits, and reports whether there was one, and room for it.
func (s *streamer) sendUnsent(p *player) bool {
	if len(p.unsent) == 0 || !p.takesSpawns() {
		return false
	}
	e := p.unsent[0]
	p.unsent = p.unsent[1:]
	switch {
	case !p.isNear(e):
	case !p.Sees(e):
		p.concealed[e.ID] = true
	case !s.sendSpawn(p, e):
		p.postponed = append(p.postponed, e)
	}
	return true
}
