package prediction

import (
	"fmt"
	"time"
)

// margin is how many ticks early the slowest recent inputs should reach the server.
const margin = 1.5

// MaxCatchUp is the most time that a Clock makes up by running steps.
const MaxCatchUp = 2 * time.Second

// Clock decides which ticks a client runs, so that each input reaches the
// server just before its tick. It follows the server by small changes of pace.
type Clock struct {
	chaser
	tick   uint64
	due    History[time.Duration]
	needed worstCase
}

// Steps is what one drawn frame has to do.
type Steps struct {
	First uint64 // the first tick to run
	Count int
	// Resync says that the clock fell more than MaxCatchUp behind, and skipped
	// ahead. What was predicted is void: start again from the server's state.
	Resync bool
	// Render is the time, in ticks, to draw predicted things at. It lies
	// between the last tick run and the one before.
	Render float64
}

// NewClock starts a clock from a handshake: a message sent at the local time
// sent reached the server during serverTick.
func NewClock(rate int, serverTick uint64, sent, now time.Duration) *Clock {
	if rate <= 0 {
		panic(fmt.Sprintf("prediction: the tick rate must be positive, not %d", rate))
	}
	c := &Clock{chaser: chaser{rate: float64(rate), now: now}}
	c.offset = float64(serverTick) - c.ticks(sent) + margin + 1
	c.position = c.target()
	c.tick = uint64(c.position)
	return c
}

// Advance moves the clock to a local time, once a drawn frame.
func (c *Clock) Advance(now time.Duration) Steps {
	from, since := c.position, c.now
	c.advance(now)
	steps := Steps{First: c.tick + 1}
	if max(c.position, c.target())-from > c.ticks(MaxCatchUp) {
		c.position = max(c.position, c.target())
		steps.First, steps.Resync = uint64(c.position), true
	}
	c.tick = uint64(c.position)
	for tick := steps.First; tick <= c.tick; tick++ {
		share := (float64(tick) - from) / (c.position - from)
		*c.due.Put(tick) = since + time.Duration(share*float64(now-since))
		steps.Count++
	}
	steps.Render = c.position - 1
	return steps
}

// Observe takes the server's word that the input for a tick came early ticks
// before it was needed. Late is negative. Report the worst of each snapshot.
func (c *Clock) Observe(tick uint64, early int) {
	// The offset that this input needed does not depend on how the clock has
	// been steered since, so a long round trip cannot make the steering swing.
	if due := c.due.At(tick); due != nil {
		c.offset = c.needed.add(c.now, float64(tick)-float64(early)-c.ticks(*due)) + margin
	}
}

// Behind returns how many ticks the clock is short of where it steers to.
func (c *Clock) Behind() float64 { return c.target() - c.position }
