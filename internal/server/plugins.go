package server

import (
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/systems"
)

func (s *Server) loadPlugins() error {
	s.Plugins = s.World.NewPlugins(game.PluginOptions{
		Registry: s.Registry, Scheduler: &s.Scheduler, Log: s.log, Despawn: s.Despawn, Cache: s.options.PluginCache,
	})
	s.Registry.MustAdd(systems.System{
		Name: "orrery:altered", Description: "tells clients when a predicted system has been changed here", Phase: systems.NetworkSend,
		Run: func(systems.Step) { s.SetAltered(s.Plugins.AppendAltered(nil)) },
	})
	return s.Plugins.Load(s.options.Plugins)
}
