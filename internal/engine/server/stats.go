package server

import (
	"time"

	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/world"
)

type meters struct {
	ticks      uint64 // that this process has run, in any world
	tickTimes  meter.Timings
	slowTicks  [world.SnapshotInterval]time.Duration
	lastTickAt time.Duration
	clientsMax int
	busyTicks  uint64     // those with a client
	sent       meter.Rate // bytes to each client, as a mean over them
}

// Stats is what --stats writes for a server.
type Stats struct {
	Ticks       uint64              `json:"ticks"`
	Clients     int                 `json:"clients"`
	ClientsMax  int                 `json:"clients_max"`
	Entities    int                 `json:"entities"`
	Chunks      int                 `json:"chunks"`
	TickMs      meter.Summary       `json:"tick_ms"`
	BytesInPerS float64             `json:"bytes_in_per_s"` // that each client is sent, over the last 5 s in which there was one
	Systems     []world.SystemStat  `json:"systems"`
	Plugins     []pluginhost.Status `json:"plugins,omitempty"`
}

// Stats returns the counters.
func (s *Server) Stats() Stats {
	return Stats{
		Ticks: s.meters.ticks, Clients: len(s.World.Players), ClientsMax: s.meters.clientsMax, Entities: s.World.Len(), Chunks: len(s.blobs.known),
		TickMs: s.meters.tickTimes.Summary(), BytesInPerS: s.meters.sent.PerSecond(s.Due(s.meters.busyTicks), 5*time.Second), Systems: s.World.SystemStats(),
		Plugins: s.Plugins.AppendStatus(nil),
	}
}

// countSent spreads what this tick sent over the clients.
func (s *shared) countSent() {
	total := 0
	for _, p := range s.players {
		total, p.bytesSent = total+p.bytesSent, 0
	}
	if clients := len(s.World.Players); clients > 0 {
		s.meters.busyTicks++
		s.meters.sent.Add(s.Due(s.meters.busyTicks), float64(total)/float64(clients))
	}
}

// TickTime returns how long the last tick took.
func (s *Server) TickTime() time.Duration { return s.meters.tickTimes.Last }
