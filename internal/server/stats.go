package server

import (
	"time"

	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/game"
)

// Stats is what --stats writes for a server.
type Stats struct {
	Ticks       uint64              `json:"ticks"`
	Clients     int                 `json:"clients"`
	ClientsMax  int                 `json:"clients_max"`
	Entities    int                 `json:"entities"`
	Chunks      int                 `json:"chunks"`
	TickMs      meter.Summary       `json:"tick_ms"`
	BytesInPerS float64             `json:"bytes_in_per_s"` // that each client is sent, over the last 5 s in which there was one
	Systems     []game.SystemStat   `json:"systems"`
	Plugins     []pluginhost.Status `json:"plugins,omitempty"`
}

// Stats returns the counters.
func (s *Server) Stats() Stats {
	return Stats{
		Ticks: s.tick, Clients: s.playing(), ClientsMax: s.clientsMax, Entities: s.World.Len(), Chunks: len(s.ground.chunks),
		TickMs: s.tickTimes.Summary(), BytesInPerS: s.sent.PerSecond(s.Due(s.busyTicks), 5*time.Second), Systems: game.SystemStats(s.Registry),
		Plugins: s.Plugins.AppendStatus(nil),
	}
}

// countSent spreads what this tick sent over the clients.
func (s *Server) countSent() {
	total := 0
	for _, p := range s.players {
		total, p.bytesSent = total+p.bytesSent, 0
	}
	if clients := s.playing(); clients > 0 {
		s.busyTicks++
		s.sent.Add(s.Due(s.busyTicks), float64(total)/float64(clients))
	}
}
