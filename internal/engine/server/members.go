package server

import (
	"slices"
	"time"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
)

const (
	// maxMembers is how many entities a client predicts. Past it, the farthest of a pile stand still for that client.
	// On a thin link it is as many as go in one burst, at memberSize bytes each.
	maxMembers, leastMembers = 96, 8
	memberSize               = 100
	maxOwn                   = 32
	// The nearest few carriers within some metres are predicted, as places that a player may step into.
	nearestCarriers = 2
	carrierRange    = 300
	// The margins, in metres, within which a body could be touched before the next snapshot shows:
	// by something that moves, and by something asleep. One that closes in gets up to widestMargin.
	movingMargin  = 4
	restingMargin = 0.2
	widestMargin  = 40
	// In a crowd, a list has what is within crowdMargin of the player, and not what those may touch in turn.
	crowdMargin = 7
	// acrossMargin is that for what is in another frame, where there is mostly a wall between.
	acrossMargin = 1.5
	// What a player rides at over this many m/s looks as far as it can, and is listed afresh for every snapshot.
	fastPawn = 20
	// slowestAbreast is the m/s, above a walk, from which two things that keep pace travel together.
	slowestAbreast = 6
	// For every so many players, a list lasts one snapshot longer, up to maxWaits.
	playersPerWait, maxWaits = 20, 3
)

// member is an entity that a client predicts.
type member struct {
	*world.Entity
	role     world.Role
	wantedAt uint64 // the last tick at which it was not leaving
	sentAt   uint64 // zero until its record has gone out
	slept    bool   // in that record
	rough    bool
}

func (p *player) predicts(e *world.Entity) bool {
	return slices.ContainsFunc(p.members, func(m member) bool { return m.Entity == e && m.role < world.Written })
}

// lists reports whether a client's snapshots have an entity's exact record.
func (p *player) lists(e *world.Entity) bool {
	return slices.ContainsFunc(p.members, func(m member) bool { return m.Entity == e })
}

// picker works out what one client should predict.
type picker struct {
	*snapshotter
	player  *player
	list    []*world.Entity
	most    int
	listed  map[*world.Entity]bool
	fired   map[*world.Entity]bool // spawned by another player, and so drawn at their moment from the start
	company int                    // other players that are listed
	// handover is the seconds that the client takes to bring a thing from interpolated to predicted time.
	handover float64
}

// updateMembers lists what a client should predict, the most needed first: its entity, the carriers
// around it, what it has spawned, and what those may touch. What is no longer needed stays while it is handed over.
func (s *snapshotter) updateMembers(p *player) {
	p.members = slices.DeleteFunc(p.members, func(m member) bool {
		if m.role == world.Written {
			p.sender.Touch(replica.ID(m.ID), 1)
		}
		return m.role == world.Written
	})
	if s.tick >= p.pickAt || !s.membersHold(p) {
		s.pickMembers(p)
	}
	p.missing = p.missing[:0]
	p.dissolved = slices.DeleteFunc(p.dissolved, func(gone wire.Gone) bool {
		return s.tick-gone.Tick > s.ticksIn(time.Second) || s.World.Entity(gone.ID) != nil
	})
	for _, gone := range p.dissolved {
		p.missing = append(p.missing, gone.ID)
	}
	for _, id := range p.written {
		switch e := s.World.Entity(id); {
		case e == nil || e.In() == nil:
			p.missing = append(p.missing, id)
		case p.has(id) && p.has(s.World.FrameID(e.In())) && !p.lists(e):
			p.members = append(p.members, member{Entity: e, role: world.Written})
		}
	}
}

func (s *snapshotter) pickMembers(p *player) {
	// The margins allow for the wait, and each player's turn comes in another tick.
	p.pickAt = s.tick + world.SnapshotInterval*uint64(1+min(len(s.players)/playersPerWait, maxWaits))
	k := &s.scratch.picker
	if k.listed == nil {
		k.listed, k.fired = map[*world.Entity]bool{}, map[*world.Entity]bool{}
	}
	k.snapshotter = s
	k.player = p
	k.handover = min(p.Delay*s.World.Step.Delta, 1) / wire.Warp
	k.most = min(max(p.maxBurst()/memberSize, leastMembers), maxMembers)
	own := k.pick()
	old := p.members
	p.members = s.scratch.members[:0]
	for i, e := range k.list {
		m := member{Entity: e, wantedAt: s.tick}
		if i < own || k.fired[e] {
			m.role = world.Own
		}
		if at := slices.IndexFunc(old, func(m member) bool { return m.Entity == e }); at >= 0 {
			m.sentAt, m.slept = old[at].sentAt, old[at].slept
			m.rough = old[at].rough
		}
		p.members = append(p.members, m)
	}
	for _, m := range old {
		switch {
		case m.In() == nil && m.Frame != nil:
			p.dissolved = append(p.dissolved, wire.Gone{ID: m.ID, Tick: s.tick})
		case k.listed[m.Entity] || m.In() == nil:
		case len(k.list) > 0 && len(p.members) < k.most && k.handingOver(m):
			m.role = world.Leaving
			p.members = append(p.members, m)
		case !m.rough:
			p.sender.Touch(replica.ID(m.ID), 1)
		}
	}
	if s.isCrowd() {
		keepPlaces(p.members, old, own)
	}
	s.scratch.members = old
}

// keepPlaces puts the members from some index on where they were in the last list, so that its record differs little.
func keepPlaces(members, old []member, from int) {
	for i := from; i < min(len(members), len(old)); i++ {
		if at := slices.IndexFunc(members[from:], func(m member) bool { return m.Entity == old[i].Entity }); at >= 0 {
			members[i], members[from+at] = members[from+at], members[i]
		}
	}
}

// membersHold reports whether nothing has happened that a client's list must follow at once.
func (s *snapshotter) membersHold(p *player) bool {
	pawn := p.Entity()
	return pawn != nil && len(p.members) > 0 && p.members[0].Entity == pawn && len(p.own) == 0 && !s.companySpawns(p) &&
		s.World.Owner(pawn.In()) == p.pickedIn && fmath.Len(pawn.State().Velocity) < fastPawn &&
		s.hasFrames(p)
}

// hasFrames reports whether all of a client's members are there, in frames that it has.
func (s *snapshotter) hasFrames(p *player) bool {
	var last *frames.Frame
	for i := range p.members {
		in := p.members[i].In()
		if in == nil || in != last && !p.has(s.World.FrameID(in)) {
			return false
		}
		last = in
	}
	return true
}

func (k *picker) handingOver(m member) bool {
	left := float64(k.tick-m.wantedAt) * k.World.Step.Delta
	return m.Script == nil && !m.Body.Asleep() && left < 1.1*k.handover && k.player.has(m.ID) && k.streamer.hasBlobsUnder(k.player, m.Entity)
}

// pick fills the list, and returns how many at its start are the player's own.
func (k *picker) pick() (own int) {
	p := k.player
	k.list = k.list[:0]
	k.company = 0
	clear(k.listed)
	clear(k.fired)
	p.own = slices.DeleteFunc(p.own, func(e *world.Entity) bool { return e.In() == nil })
	p.own = p.own[max(len(p.own)-maxOwn, 0):]
	pawn := p.Entity()
	if pawn == nil || !k.add(pawn) {
		return 0
	}
	for frame := pawn.In(); frame != nil; frame = frame.Parent() {
		if carrier := frame.Carrier(); carrier != nil {
			k.add(k.World.Of(carrier.Key()))
		}
	}
	chain := len(k.list)
	p.pickedIn = k.World.Owner(pawn.In())
	for _, e := range p.own {
		if p.wants(e) && k.streamer.hasBlobsUnder(p, e) {
			k.add(e)
		}
	}
	own = len(k.list)
	for i := range chain {
		k.addCarriersNear(k.list[i])
	}
	for i := 0; i < len(k.list) && len(k.list) < k.most; i++ {
		e := k.list[i]
		k.addJoined(e)
		k.addBelongings(e)
		if i < own || k.spreadsFrom(e) {
			k.addNeighbours(e, i < chain)
		}
		if i == own-1 { // after all that the player may touch, which matters more
			k.addCompany(pawn)
		}
	}
	// What moves in a carrier may leave it, and would jump if it were then drawn at another time.
	for _, e := range k.list[:chain] {
		if e.Frame != nil {
			k.addMovingIn(e.Frame)
		}
	}
	return own
}

// spreadsFrom reports whether the list takes in what a listed entity may touch.
func (k *picker) spreadsFrom(e *world.Entity) bool {
	if e.Frame != nil {
		return e.Movable() && !e.Body.Asleep()
	}
	return !k.isCrowd() && e.Movable()
}

// add lists an entity, if the client has it.
func (k *picker) add(e *world.Entity) bool {
	p := k.player
	if k.listed[e] || len(k.list) >= k.most {
		return false
	}
	if !k.streamer.sendSpawn(p, e) {
		p.lookAt = min(p.lookAt, k.tick+1)
	}
	if !p.has(e.ID) || !p.has(k.World.FrameID(e.In())) {
		return false
	}
	k.list, k.listed[e] = append(k.list, e), true
	if e.NextSpawn != 0 && e.ID != p.Pawn {
		k.company++
	}
	return true
}
