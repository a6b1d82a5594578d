package app

import (
	"runtime"
	"runtime/metrics"
	"sync/atomic"
)

// largeHeap is the bytes from which memory is dearer than the time that more collections take.
const largeHeap = 400 << 20

// collector begins garbage collections between drawn frames, a little before the runtime would. The goroutine whose
// allocation begins one loses its core for some milliseconds, and during a backlog of arrivals that is the drawing one.
type collector struct {
	running atomic.Bool
	samples [3]metrics.Sample
}

func (c *collector) rest() {
	if c.running.Load() || runtime.GOMAXPROCS(0) == 1 {
		return
	}
	c.samples = [...]metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/goal:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(c.samples[:])
	live := float64(c.samples[0].Value.Uint64())
	goal := float64(c.samples[1].Value.Uint64())
	used := float64(c.samples[2].Value.Uint64())
	// Of the way to the heap's goal. The runtime begins from 0.7 on, but fresh memory stalls a frame as well as a collection does.
	share := 0.35
	if live > largeHeap {
		share = 0.2
	}
	if used < live+share*(goal-live) {
		return
	}
	c.running.Store(true)
	go func() {
		runtime.GC()
		c.running.Store(false)
	}()
	runtime.Gosched()
}
