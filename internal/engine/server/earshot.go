package server

import (
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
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
		if l := &ears.listeners[i]; l.in != in || fmath.Len(fmath.Sub(l.point, point)) < metres+e.Reach+l.slack {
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
