package app

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
)

const (
	stormBacklog = 500       // arrivals
	stormGarbage = 512 << 20 // bytes by which the heap may grow further during a storm
	usualGrowth  = 100       // Go's own percentage
)

// CollectorTool makes garbage collections rarer while a storm arrives. Nearly all that
// a storm allocates stays in use, so they free little, and each takes milliseconds
// from several drawn frames. It changes the whole process, and does nothing if GOGC is set.
func CollectorTool() Tool {
	if os.Getenv("GOGC") != "" {
		return Tool{}
	}
	var (
		live     = []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		raisedAt uint64 // the live bytes when the limit was last raised; zero while it is as usual
	)
	return Tool{Update: func(a *App) {
		storm := a.Client.Awaited() >= stormBacklog
		if !storm && raisedAt == 0 {
			return
		}
		metrics.Read(live)
		switch bytes := max(live[0].Value.Uint64(), 1); {
		case bytes == raisedAt: // lowering the limit between collections would force a hurried one
		case storm:
			raisedAt = bytes
			debug.SetGCPercent(usualGrowth + int(min(100*stormGarbage/bytes, 10_000)))
		default:
			raisedAt = 0
			debug.SetGCPercent(usualGrowth)
		}
	}}
}
