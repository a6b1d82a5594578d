package app

import (
	"runtime"
	"runtime/debug"
	"testing"
)

func TestCollectionsBeginBetweenDrawnFrames(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	var (
		c             collector
		before, after runtime.MemStats
	)
	kept := make([][]byte, 640) // 40 MB, renewed five times over
	for i := range kept {
		kept[i] = make([]byte, 64<<10)
	}
	runtime.GC()
	runtime.ReadMemStats(&before)
	for i := range 5 * len(kept) {
		kept[i%len(kept)] = make([]byte, 64<<10)
		for c.rest(); c.running.Load(); {
			runtime.Gosched()
		}
	}
	runtime.ReadMemStats(&after)
	runtime.KeepAlive(kept)
	if all, begun := after.NumGC-before.NumGC, after.NumForcedGC-before.NumForcedGC; all != begun || all < 2 || all > 18 {
		t.Errorf("%d of %d collections began between drawn frames", begun, all)
	}
}
