package server

import "github.com/orrery/orrery/internal/engine/world"

// fill runs what the scenario and the game do for a new world.
func (s *Server) fill() (err error) {
	for _, fill := range [...]func(*world.World) error{s.options.Scenario.Populate, s.options.Game.Start} {
		if fill == nil {
			continue
		}
		s.World.Run("OnStart", func() { err = fill(s.World) })
		if err != nil {
			return err
		}
		s.World.ECS.Flush()
	}
	return nil
}

// restart begins the world again, if a rule has asked for that. To clients it is all despawns and spawns.
func (s *Server) restart() {
	w := s.World
	if !w.Restarting {
		return
	}
	s.lobby.forgetAbsent()
	w.Reset()
	for _, known := range s.blobs.known {
		known.supported = false
	}
	if err := s.fill(); err != nil {
		s.log.Error("the world cannot start again", "cause", err)
	}
	s.eachPlaying(func(p *player) {
		p.Pawn, p.watching = 0, 0
		if err := s.lobby.givePawn(p); err != nil {
			s.lobby.drop(p, err.Error())
		}
	})
	w.Restarting = false // or a game that asks at its start would never get past it
	s.lobby.changed = true
	s.log.Info("the world has started again")
}
