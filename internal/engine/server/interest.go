package server

import (
	"maps"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/net/replica"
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
