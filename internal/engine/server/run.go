package server

import (
	"context"
	"time"
)

// Run ticks in real time until ctx ends or, if limit is not zero, that much
// game time has passed. It calls between, if set, before every tick.
func (s *Server) Run(ctx context.Context, limit time.Duration, between func()) {
	// After a longer stall the lost time is let go, so that the world does not race.
	const maxBehind = time.Second
	start := s.options.Clock() - s.Due(s.tick)
	timer := time.NewTimer(0)
	defer timer.Stop()
	for first := s.tick; limit == 0 || s.Due(s.tick-first) < limit; {
		wait := start + s.Due(s.tick+1) - s.options.Clock()
		if wait < -maxBehind {
			start -= wait
			s.Lapse()
		}
		timer.Reset(wait)
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
		}
		if between != nil {
			between()
		}
		// The clock may be paused or slowed, so the timer alone does not make a tick due.
		if late := s.options.Clock() - start - s.Due(s.tick+1); late >= 0 {
			s.behind = late > s.Period()
			s.Tick()
			if s.options.AfterTick != nil {
				s.options.AfterTick()
			}
		} else {
			s.runInbox()
		}
	}
}

// Lapse tells the clients that the server has let time go, and drops the inputs that they sent for it.
func (s *Server) Lapse() {
	s.eachPlaying(func(p *player) {
		p.inputs.Clear()
		p.firstInput = 0
		p.newestInput = 0
		p.header.WorstInput = 0
		p.header.Lapses++
	})
}
