package server

import (
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
)

// In a crowd, exact records would be most of the traffic. So they go only for what is the player's own, and what pushes on that.
// The other members are rough: a client checks them against the coarse records that all who see them are sent.

// Up to maxPushing bodies are exact because they push on a player's entity, directly or through each other.
// That is in one snapshot out of pushingEvery, since a prediction that has been made exact mostly stays so.
const maxPushing, pushingEvery = 6, 4

// isCrowd reports whether there are more players than a small party.
func (s *shared) isCrowd() bool { return len(s.players) > smallParty }

// word returns the member as it is listed.
func (m *member) word() wire.Member {
	word := wire.NewMember(m.ID, m.role)
	if m.rough {
		word |= wire.Rough
	}
	if m.rough && m.slept {
		word |= wire.Asleep
	}
	return word
}

// markRough settles which members are rough in this snapshot, and sees to it that those are sent.
func (s *snapshotter) markRough(p *player) {
	crowd := s.isCrowd()
	awake := s.scratch.awake[:0]
	for i := range p.members {
		m := &p.members[i]
		if !crowd || m.role != world.Near && m.role != world.Leaving {
			m.setRough(false)
			continue
		}
		if m.Published == nil {
			s.changes.publish(m.Entity)
		}
		switch record := m.Published; {
		case !record.Suffices:
			m.setRough(false)
		case record.SeenAt == s.tick || m.Coasts():
			awake = append(awake, m)
		default:
			m.setRough(true)
			m.slept = true
		}
	}
	s.scratch.awake = awake
	rough := awake
	if p.round >= p.pushingRound {
		p.pushingRound = p.round + pushingEvery
		rough = s.dropPushing(p.Entity(), awake)
	}
	for _, m := range rough {
		m.setRough(true)
		// One that is awake and does not change may yet be moving in the prediction.
		if m.slept || m.sentAt == 0 || s.tick-m.sentAt >= longestSilence {
			m.sentAt, m.slept = s.tick, false
			p.sender.Touch(replica.ID(m.ID), 1)
		}
	}
	clear(awake)
}

func (m *member) setRough(rough bool) {
	if rough != m.rough {
		m.rough = rough
		m.sentAt, m.slept = 0, false
	}
}

// dropPushing makes the members exact that push on an entity, and returns the others.
func (s *snapshotter) dropPushing(pawn *world.Entity, members []*member) []*member {
	if pawn == nil || pawn.Published == nil {
		return members
	}
	var room [1 + maxPushing]*world.Entity
	pushed := append(room[:0], pawn)
	for i := 0; i < len(pushed); i++ {
		members = slices.DeleteFunc(members, func(m *member) bool {
			if len(pushed) > maxPushing || !s.touching(pushed[i], m.Entity) {
				return false
			}
			m.setRough(false)
			pushed = append(pushed, m.Entity)
			return true
		})
	}
	return members
}

// touching reports whether two published entities push on each other.
func (s *snapshotter) touching(a, b *world.Entity) bool {
	if a.Published.Frame == b.Published.Frame && fmath.Distance(&a.Published.Point, &b.Published.Point) > a.Reach+b.Reach+restingMargin {
		return false
	}
	return world.Touching(world.Exact{ID: a.ID, Words: s.exactRecord(a)}, world.Exact{ID: b.ID, Words: s.exactRecord(b)})
}
