package server

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// helpersFor returns how many other cores are worth waking for a number of jobs.
func helpersFor(jobs, perHelper int) int { return min(jobs/perHelper, runtime.GOMAXPROCS(0)-1) }

// inShares works through a list on several cores. The shares are small, so that nobody waits for a core that is slow to start.
func inShares[T any](list []T, perHelper int, work func([]T)) {
	var (
		taken   atomic.Int64
		helpers sync.WaitGroup
	)
	share := max(perHelper/8, 1)
	drain := func() {
		for {
			first := int(taken.Add(1)-1) * share
			if first >= len(list) {
				return
			}
			work(list[first:min(first+share, len(list))])
		}
	}
	for range helpersFor(len(list), perHelper) {
		helpers.Go(drain)
	}
	drain()
	helpers.Wait()
}
