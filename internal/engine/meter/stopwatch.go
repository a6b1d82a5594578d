//go:build !windows

package meter

import "time"

// Stopwatch returns a function that tells the real time since this call.
func Stopwatch() func() time.Duration {
	start := time.Now()
	return func() time.Duration { return time.Since(start) }
}
