package serve

import (
	"context"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/orrery/orrery/internal/engine/server"
)

// metrics needs no secret, so it names no player.
func (s *Service) metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), collector{s}, s.tickSeconds)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// newTickHistogram has bounds at the periods of the usual tick rates, so that the share of ticks which overran can be read off.
func newTickHistogram() prometheus.Histogram {
	return prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "orrery_tick_seconds", Help: "The time that a tick takes.",
		Buckets: []float64{0.00025, 0.0005, 0.001, 0.002, 0.004, 0.00833, 0.012, 0.01667, 0.025, 0.03333, 0.05, 0.1, 0.25, 1},
	})
}

type collector struct{ *Service }

// Describe lists nothing, which Prometheus allows: a description would have to wait for the first tick.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	add := func(kind prometheus.ValueType, name, help string, value float64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("orrery_"+name, help, nil, labels), kind, value)
	}
	gauge := func(name, help string, value float64) { add(prometheus.GaugeValue, name, help, value, nil) }
	var (
		stats    server.Stats
		visitors []server.Visitor
	)
	if c.look(context.Background(), func(running *server.Server) { stats, visitors = running.Stats(), running.Visitors() }) != nil {
		gauge("ticking", "Whether the world is running.", 0)
		return
	}
	gauge("ticking", "Whether the world is running.", 1)
	add(prometheus.CounterValue, "ticks_total", "Ticks that have run.", float64(stats.Ticks), nil)
	gauge("players", "Players in the game.", float64(stats.Clients))
	gauge("entities", "Entities in the world.", float64(stats.Entities))
	gauge("sent_bytes_per_second", "What each client is sent, as a mean.", stats.BytesInPerS)
	gauge("bug_reports", "Bug reports in the host's folder.", float64(len(c.inbox.list())))
	for _, system := range stats.Systems {
		add(prometheus.GaugeValue, "system_seconds", "The mean time that a system takes.", system.MeanUs/1e6, prometheus.Labels{"system": system.Name})
	}
	trip, loss, visible := worstVitals(visitors)
	gauge("worst_round_trip_seconds", "The longest round trip of any player.", trip)
	gauge("worst_loss_ratio", "The highest share of snapshots that any player loses.", loss)
	gauge("worst_visible_error_meters", "The largest offset that any player's picture has lately faded.", visible)
	if c.keeper != nil && c.keeper.savedAt.Load() != nil {
		gauge("saved_timestamp_seconds", "When the world was last saved.", float64(c.keeper.savedAt.Load().UnixMilli())/1e3)
	}
}
