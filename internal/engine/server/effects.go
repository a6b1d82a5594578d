package server

import (
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
)

// earshot is where a crowd's players stand, so that each of its many effects need not ask every one of them.
type earshot struct {
	tick      uint64
	listeners []listener
	found     []*player
}

type listener struct {
	player *player
	in     *frames.Frame // nil if they may hear from elsewhere too
	point  frames.Local
	slack  float64 // m that the rest of the tick may take them
}

// playersNear returns at least the players who are within some metres of an entity, where zero is any distance.
// The result is good until the next call.
func (s *streamer) playersNear(e *world.Entity, metres float64) []*player {
	if metres == 0 || !s.isCrowd() {
		return s.players
	}
	ears := &s.earshot
	if ears.tick != s.tick {
		s.listListeners()
	}
	clear(ears.found)
	ears.found = ears.found[:0]
	in, point := e.In(), e.State().Point()
	for i := range ears.listeners {
		if l := &ears.listeners[i]; l.in != in || fmath.Distance(&l.point, &point) < metres+e.Reach+l.slack {
			ears.found = append(ears.found, l.player)
		}
	}
	return ears.found
}

func (s *streamer) listListeners() {
	ears := &s.earshot
	clear(ears.listeners)
	ears.tick, ears.listeners = s.tick, ears.listeners[:0]
	s.eachPlaying(func(p *player) {
		l := listener{player: p}
		if pawn := p.Entity(); pawn != nil && p.watching == 0 {
			state := pawn.State()
			l.in, l.point = pawn.In(), state.Point()
			l.slack = 1 + 2*s.World.Step.Delta*fmath.Len(state.Velocity) + 1e-15*fmath.Len(l.point)
		}
		ears.listeners = append(ears.listeners, l)
	})
}

// A crowd's effects ride in its snapshots, or each would take a packet and a receipt. Those of a snapshot that is lost go on the stream.
const (
	// maxRiding is how many ride in one snapshot, and largestRiding the bytes of each one's value.
	maxRiding, largestRiding = 4, 32
	// maxUnsettled bounds those of a client that acknowledges nothing.
	maxUnsettled = 256
)

// riders is a client's effects that do so.
type riders struct {
	riding    []wire.Fired // in its next snapshot
	unsettled []rode
}

type rode struct {
	wire.Fired
	sequence uint32
}

func (s *streamer) sendEffect(p *player, fired *wire.Fired) {
	if s.isCrowd() && p.canCarry(fired) {
		p.riding = append(p.riding, *fired)
	} else {
		p.stream(wire.Item{Fired: fired})
	}
}

// canCarry reports whether an effect may ride in the player's next snapshot.
func (p *player) canCarry(fired *wire.Fired) bool {
	if len(fired.Data) > largestRiding || len(p.riding) >= maxRiding || len(p.unsettled) >= maxUnsettled {
		return false
	}
	// What a snapshot speaks of must have arrived, and must not be taken away before it.
	return p.spawnsRead == p.spawnsSent && p.has(fired.Entity) && p.has(fired.In) && p.World.Entity(fired.Entity) != nil
}

// noteRidden comes after the snapshot that held the riding effects has been written.
func (p *player) noteRidden() {
	for _, fired := range p.riding {
		p.unsettled = append(p.unsettled, rode{fired, p.sender.Sequence()})
	}
	p.riding = p.riding[:0]
}

// settleEffects sends again what a client has missed. It never reads a snapshot after a later one, so nothing comes twice.
func (p *player) settleEffects(ack replica.Ack) {
	p.unsettled = slices.DeleteFunc(p.unsettled, func(r rode) bool {
		// Of one that is older than an Ack tells of, nothing is known, and it is long over.
		if r.sequence < ack.Latest && ack.Latest-r.sequence <= 32 && !ack.Has(r.sequence) {
			p.stream(wire.Item{Fired: new(r.Fired)})
		}
		return r.sequence <= ack.Latest
	})
}
