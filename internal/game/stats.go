package game

import (
	"time"

	"github.com/orrery/orrery/systems"
)

// SystemStat is one system's line in the stats.
type SystemStat struct {
	Name    string  `json:"name"`
	Phase   string  `json:"phase"`
	Enabled bool    `json:"enabled"`
	Runs    uint64  `json:"runs"`
	MeanUs  float64 `json:"mean_us"`
}

// SystemStats lists a registry's systems in running order, and then its stages.
func SystemStats(registry *systems.Registry) (stats []SystemStat) {
	for _, info := range registry.AppendInfo(nil) {
		stats = append(stats, SystemStat{info.Name, info.Phase.String(), info.Enabled, info.Runs, float64(info.Mean) / float64(time.Microsecond)})
	}
	return stats
}
