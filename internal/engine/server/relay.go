package server

import (
	"slices"

	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
)

// A client predicts the players near it from their inputs. The server has each input a little before its tick,
// and passes it on then, so that only the last round trip is a guess.

const (
	// maxRelayed is how many changes of input one datagram passes on. It leaves a snapshot room for its records.
	maxRelayed      = 8
	maxRelayedWords = 48
	// Among more than smallParty players, inputs wait for the next snapshot, since a datagram for each would double the packets.
	smallParty = 16
)

// relaying is a player's changes of input for ticks that have yet to run.
type relaying struct {
	upcoming []wire.Relay
	relayDue bool // some of them have come in this tick
}

// relayInputs runs as soon as this tick's datagrams have been read.
func (s *snapshotter) relayInputs() {
	if s.repeating {
		return
	}
	if s.scratch.byPawn == nil {
		s.scratch.byPawn = map[world.ID]*player{}
	}
	clear(s.scratch.byPawn)
	fresh := false
	s.eachPlaying(func(p *player) {
		s.scratch.byPawn[p.Pawn] = p
		s.listUpcoming(p)
		fresh = fresh || p.relayDue
	})
	if !fresh || s.isCrowd() {
		return
	}
	s.eachPlaying(func(p *player) {
		relays := s.relaysFor(p, func(other *player) bool { return other.relayDue })
		if len(relays) > 0 {
			p.send(transport.Datagram, wire.Headers.Append(s.scratch.bytes[:0], &wire.Header{Round: p.header.Round, Relays: relays}))
		}
	})
}

func (s *snapshotter) listUpcoming(p *player) {
	earlier := p.upcoming
	p.relaying = relaying{}
	pawn := p.Entity()
	if pawn == nil {
		return
	}
	if p.changedAt < s.tick && slices.Equal(pawn.Input, p.input) {
		return
	}
	before, now := pawn.Input, p.input // which differ if an input has come late
	for tick := s.tick; tick <= max(p.newestInput, s.tick) && len(p.upcoming) < maxRelayed; tick++ {
		if input := p.inputs.At(tick); input != nil {
			now = input.words
		}
		if slices.Equal(now, before) {
			continue
		}
		p.upcoming = append(p.upcoming, wire.Relay{Pawn: p.Pawn, Tick: tick, Input: slices.Clone(now)})
		known := slices.ContainsFunc(earlier, func(r wire.Relay) bool { return r.Tick == tick })
		p.relayDue = p.relayDue || !known
		before = now
	}
}

// relaysFor returns the upcoming inputs of the other players whom a client predicts, of those that are wanted. It only reads.
func (s *snapshotter) relaysFor(p *player, wanted func(*player) bool) (relays []wire.Relay) {
	words := 0
	for _, m := range p.members {
		if m.NextSpawn == 0 {
			continue
		}
		other := s.scratch.byPawn[m.ID]
		if other == nil || other == p || !wanted(other) {
			continue
		}
		for _, relay := range other.upcoming {
			words += len(relay.Input)
			if len(relays) > 0 && (len(relays) == maxRelayed || words > maxRelayedWords) {
				return relays
			}
			relay.Input = slices.Clone(relay.Input)
			s.World.Game.HideInput(relay.Input, p.shown[m.ID])
			relay.Trim()
			relays = append(relays, relay)
		}
	}
	return relays
}
