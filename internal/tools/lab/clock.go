package lab

import (
	"cmp"
	"math"
	"time"
)

// clock is the lab's control of time.
type clock struct {
	Time
	touched bool
	found   float64 // the rate before the lab first changed it
	resume  float64 // the rate before the pause
}

func (c *clock) set(rate float64) {
	if c.Time == nil {
		return
	}
	if !c.touched {
		c.touched, c.found = true, c.Rate()
	}
	if c.Rate() > 0 {
		c.resume = c.Rate()
	}
	c.SetRate(rate)
}

// rate is 1 where time is not the lab's to change, or stands still.
func (c *clock) rate() float64 {
	if c.Time == nil {
		return 1
	}
	return cmp.Or(c.Rate(), 1)
}

func (c *clock) paused() bool { return c.Time != nil && c.Rate() == 0 }

func (c *clock) togglePause() {
	if c.paused() {
		c.set(cmp.Or(c.resume, 1))
	} else {
		c.set(0)
	}
}

// step pauses, and moves time on by one tick of some seconds.
func (c *clock) step(seconds float64) {
	c.set(0)
	if c.Time != nil {
		c.Add(time.Duration(math.Ceil(seconds * float64(time.Second))))
	}
}

func (c *clock) restore() {
	if c.touched {
		c.touched = false
		c.SetRate(c.found)
	}
}
