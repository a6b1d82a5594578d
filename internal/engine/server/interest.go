package server

import (
	"maps"
	"math"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/table"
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
	// censusEvery is the ticks between those in which a crowd's players look together.
	censusEvery = 32
	// messageSize is where a run of spawns is cut.
	messageSize = 2 << 10
)

// view is the entities that a client has, or is to be sent.
type view struct {
	interest  replica.Interest
	lookAt    uint64                        // the tick of its next change of interest
	known     table.Table[world.ID, uint32] // each entity's number in the spawn stream
	fresh     map[world.ID]bool             // spawned in sight since the last look
	tied      map[world.ID]uint64           // the last tick in which something predicted was joined to each
	early     []earlySpawn
	unsent    []*world.Entity
	postponed []*world.Entity // those whose frame was out of interest
	outgoing  []byte          // of the spawn stream

	// The last look.
	lookedAt   uint64
	lookWait   uint64 // the ticks from then to the next, unless something brings that forward
	lookedIn   *frames.Frame
	lookedFrom frames.Pose

	spawnsSent, spawnsRead, spawnLimit uint32
}

// earlySpawn is an entity that snapshots speak of before the client has confirmed its spawn.
// A shot would otherwise go without news for a round trip.
type earlySpawn struct {
	id     world.ID
	number uint32
}

func (p *player) lookSoon(tick uint64) {
	p.lookAt, p.claimAt = min(p.lookAt, tick), min(p.claimAt, tick)
}

// streamer works out what each client should have, and sends that on its streams.
type streamer struct {
	*shared

	news    news
	earshot earshot
	// spawns has the spawn items that a crowd has lately been sent, since it is mostly sent the same.
	spawns  table.Table[world.ID, sharedSpawn]
	census  replica.Census
	globals [][]byte // as clients were last sent them
}

func (s *streamer) updateInterests() {
	s.sendNews()
	if s.repeating {
		return
	}
	// Looks that fall due together are spread over ticks, but a new player's never waits.
	looks := 1 + len(s.players)/lookEvery
	if s.isCrowd() && s.tick%censusEvery == 0 {
		looks = len(s.players)
	}
	defer s.census.Clear()
	s.eachPlaying(func(p *player) {
		if s.tick >= p.lookAt && (looks > 0 || p.lookAt == 0) && !s.lookCanWait(p) {
			looks--
			s.look(p)
			p.lookWait = s.lookInterval(p)
			p.lookAt = s.tick + p.lookWait
		}
		if s.tick >= p.claimAt {
			s.claimBlobs(p)
		}
	})
}

// lookCanWait lets a player who has hardly moved wait a tick more for each other player, and in a crowd for the next census.
func (s *streamer) lookCanWait(p *player) bool {
	pawn := p.Entity()
	if pawn == nil || p.lookAt != p.lookedAt+p.lookWait || pawn.In() != p.lookedIn {
		return false
	}
	owner := s.World.Owner(pawn.In())
	if owner == nil || owner.Body != nil || fmath.Len(pawn.State().From(p.lookedFrom)) >= s.World.Sight.Entities/16 {
		return false
	}
	return s.tick < p.lookAt+uint64(len(s.players)-1) || s.isCrowd() && s.tick%censusEvery != 0
}

func (s *streamer) lookInterval(p *player) uint64 {
	return min(lookEvery+uint64(p.interest.Len()/lookEveryPer), lookEveryAtMost+uint64(p.interest.Len()/1000))
}

func (s *streamer) look(p *player) {
	if pawn := p.Entity(); pawn != nil {
		p.lookedAt = s.tick
		p.lookedIn = pawn.In()
		p.lookedFrom = pawn.State().Pose
	}
	var (
		eyes, entered []*frames.Body
		left          []physics.Key
	)
	for _, eye := range p.eyes() {
		eyes = append(eyes, eye.Body)
	}
	// A player who is between two entities keeps what they last saw.
	if len(eyes) > 0 {
		p.interest.Radius, p.interest.CarrierRadius = s.World.Sight.Entities, s.World.Sight.Carriers
		p.interest.Census = nil
		if s.isCrowd() && s.tick%censusEvery == 0 {
			p.interest.Census = &s.census
		}
		entered, left = p.interest.Update(eyes...)
	}
	for _, id := range slices.Sorted(maps.Keys(p.fresh)) {
		if !p.interest.Has(physics.Key(id)) {
			left = append(left, physics.Key(id))
		}
	}
	clear(p.fresh)
	left = append(left, s.snapshotter.untie(p)...)
	// Before all that is taken away, which the client may take several drawn frames to read.
	for _, eye := range p.eyes() {
		s.sendSpawn(p, eye)
	}
	for _, key := range left {
		if e := s.World.Of(key); e != nil && p.tied[e.ID] == 0 {
			p.forget(e.ID, 0)
		}
	}
	for _, e := range s.landmarks {
		if p.wants(e) {
			s.sendSpawn(p, e)
		} else {
			p.forget(e.ID, 0)
		}
	}
	p.unsent, p.postponed = append(p.unsent, p.postponed...), nil
	if len(left) > 0 {
		p.unsent = slices.DeleteFunc(p.unsent, func(e *world.Entity) bool { return !p.isNear(e) })
	}
	for _, body := range entered {
		if e := s.World.Of(body.Key()); e != nil {
			p.unsent = append(p.unsent, e)
		}
	}
}

// wants reports whether a player should have an entity.
func (p *player) wants(e *world.Entity) bool { return p.isNear(e) && p.Sees(e) }

// inSight reports whether an entity is within the radius of a player's interest now, whatever the last look found.
func (p *player) inSight(e *world.Entity) bool { return p.within(p.World.Sight.Entities, e) }

func (p *player) within(metres float64, e *world.Entity) bool {
	for _, id := range [...]world.ID{p.Pawn, p.watching} {
		eye := p.World.Entity(id)
		if eye != nil && fmath.Len(frames.Convert(e.State(), e.In(), eye.In()).From(eye.State().Pose)) < metres {
			return true
		}
	}
	return false
}

// isNear reports whether an entity is in a player's interest. One without a
// body is, whenever the carriers around it are.
func (p *player) isNear(e *world.Entity) bool {
	for frame := e.In(); e.Body == nil && frame != nil; frame = frame.Parent() {
		if carrier := frame.Carrier(); carrier != nil {
			e = p.World.Of(carrier.Key())
		}
	}
	return e.In() != nil && (e.Body == nil || p.interest.Has(physics.Key(e.ID)) || p.fresh[e.ID] || p.tied[e.ID] != 0)
}

// has reports whether a snapshot may speak of an entity.
func (p *player) has(id world.ID) bool {
	number := p.known.Find(id)
	return id == 0 || number != nil && *number <= p.spawnsRead
}

// forget takes an entity from the client, if it has been sent.
func (p *player) forget(id world.ID, despawnedAt uint64) {
	if p.known.Has(id) {
		p.known.Delete(id)
		delete(p.shown, id)
		p.bulk.Forget(id)
		if slices.ContainsFunc(p.members, func(m member) bool { return m.ID == id }) {
			p.pickAt = 0
		}
		p.sender.Remove(replica.ID(id))
		p.stream(wire.Item{Gone: &wire.Gone{ID: id, Tick: despawnedAt}})
	}
}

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
