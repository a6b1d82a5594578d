package session

import (
	"sync"
	"time"

	"github.com/orrery/orrery/internal/engine/meter"
)

// Clock is game time. It runs at some rate against real time, and can be moved
// on by hand. The zero value stands still at zero. Any goroutine may use it.
type Clock struct {
	mutex sync.Mutex
	base  time.Duration
	since func() time.Duration // the real time since the rate was set
	rate  float64
}

// Now returns the game time.
func (c *Clock) Now() time.Duration {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.now()
}

// Rate returns the game seconds that pass in a real one.
func (c *Clock) Rate() float64 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.rate
}

// SetRate pauses the clock with zero, and slows it with less than one.
func (c *Clock) SetRate(rate float64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.base = c.now()
	c.since, c.rate = meter.Stopwatch(), rate
}

// Add moves the clock on at once.
func (c *Clock) Add(d time.Duration) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.base += d
}

func (c *Clock) now() time.Duration {
	if c.rate == 0 {
		return c.base
	}
	return c.base + time.Duration(float64(c.since())*c.rate)
}
