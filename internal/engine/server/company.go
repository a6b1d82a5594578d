package server

import (
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

// Whatever can meet must be drawn at one moment. So a client predicts the players near it, with what they ride in, steer and fire.

const (
	// maxCompany is how many other players a client predicts, beside those who steer what it predicts.
	maxCompany = 8
	// companyRange is the metres within which they are predicted in a small party. In a crowd, only those within reach are.
	companyRange = 64
	// keepCompany is how much farther one gets before they are let go, so that one at the edge does not come and go.
	keepCompany = 1.25
)

// addCompany lists the nearest other players.
func (k *picker) addCompany(pawn *world.Entity) {
	if k.isCrowd() {
		return
	}
	near := k.scratch.candidates[:0]
	for _, other := range k.World.Players {
		e := other.Entity()
		if e == nil || e == pawn || e.In() == nil || !k.player.wants(e) {
			continue
		}
		reach := companyRange + rideSpan(pawn)
		if k.player.predicts(e) {
			reach *= keepCompany
		}
		if distance := gap(pawn, e); distance < reach && k.mayJoin(e) && k.streamer.hasBlobsUnder(k.player, e) {
			near = append(near, candidate{e, distance})
		}
	}
	k.addNearest(near, maxCompany)
}

// addBelongings lists what must be predicted with an entity because a player steers it: that player,
// and for a player's own entity the carriers around it and what it has spawned.
func (k *picker) addBelongings(e *world.Entity) {
	if driver := k.World.Entity(e.Driver); driver != nil && driver.Movable() && driver.In() != nil {
		k.add(driver)
	}
	if e.NextSpawn == 0 {
		return
	}
	other := k.scratch.byPawn[e.ID]
	if other == nil || other == k.player {
		return
	}
	for frame := e.In(); frame != nil; frame = frame.Parent() {
		if owner := k.World.Owner(frame); owner != nil && owner.Body != nil && k.streamer.hasBlobsUnder(k.player, owner) {
			k.add(owner)
		}
	}
	for _, spawned := range other.own {
		if spawned.In() != nil && k.player.wants(spawned) && k.streamer.hasBlobsUnder(k.player, spawned) {
			k.add(spawned)
			k.fired[spawned] = true
		}
	}
}

// companySpawns reports whether any other player whom a client predicts has something in flight.
func (s *snapshotter) companySpawns(p *player) bool {
	return slices.ContainsFunc(p.members, func(m member) bool {
		if m.NextSpawn == 0 {
			return false
		}
		other := s.scratch.byPawn[m.ID]
		return other != nil && slices.ContainsFunc(other.own, func(e *world.Entity) bool { return e.In() != nil })
	})
}

// addJoined lists what an entity is tied to, however far away that is.
func (k *picker) addJoined(e *world.Entity) {
	if e.Body.Kind() != physics.Dynamic { // nothing pulls through it
		return
	}
	for _, joint := range e.Body.AppendJoints(nil) {
		def := joint.Def()
		for _, key := range [...]physics.Key{def.A, def.B} {
			other := k.World.Of(key)
			if other == nil || other == e {
				continue
			}
			k.tie(other)
			// A joint is in the record of its body B, which a client must therefore simulate, even if it never moves.
			if other.Movable() || key == def.B {
				k.add(other)
			} else {
				k.streamer.sendSpawn(k.player, other)
			}
		}
	}
}

// tie keeps an entity, and the frames around it, in a player's interest for a while.
func (k *picker) tie(e *world.Entity) {
	if k.player.tied == nil {
		k.player.tied = map[world.ID]uint64{}
	}
	for ; e != nil; e = k.World.Owner(e.In()) {
		k.player.tied[e.ID] = k.tick
	}
}

// untie returns those that nothing predicted has lately been tied to, and that are out of sight.
func (s *snapshotter) untie(p *player) (left []physics.Key) {
	const keptTicks = 60 // several picks
	for _, id := range slices.Sorted(maps.Keys(p.tied)) {
		if s.tick-p.tied[id] <= keptTicks {
			continue
		}
		delete(p.tied, id)
		if e := s.World.Entity(id); e != nil && !p.isNear(e) {
			left = append(left, physics.Key(id))
		}
	}
	return left
}
