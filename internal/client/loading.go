package client

import "time"

// graceTime is the start of play in which corrections and late inputs are not counted.
const graceTime = 2 * time.Second

// loading follows what the server had for the client when it joined.
type loading struct {
	Done   bool
	DoneAt time.Duration
	Total  int // entities and chunks; zero before the first snapshot
}

// Loading reports whether the loading screen is up.
func (c *Client) Loading() bool { return !c.loading.Done }

// Progress returns how much of the loading is done, from 0 to 1.
func (c *Client) Progress() float64 {
	if c.loading.Done {
		return 1
	}
	stats := c.queue.Stats()
	return min(float64(stats.Offered-stats.Pending)/float64(max(c.loading.Total, stats.Offered, 1)), 1)
}

// Awaited returns how many entities and chunks are still to come in: those
// that wait for the budget, and those that the server has yet to send.
func (c *Client) Awaited() int {
	return c.queue.Stats().Pending + max(int(int32(c.header.Spawns-c.spawnsRead)), 0) + max(int(int32(c.header.Chunks-c.chunksRead)), 0)
}

func (c *Client) finishLoading() {
	if c.loading.Done || c.header.Tick == 0 {
		return
	}
	// A player who joins in flight is sent more all the time, so only the first total counts.
	if total := int(c.header.Spawns + c.header.Chunks); c.loading.Total == 0 || total < c.loading.Total {
		c.loading.Total = total
	}
	if stats := c.queue.Stats(); stats.Offered-stats.Pending >= c.loading.Total && len(c.predicted) > 0 {
		c.loading.Done, c.loading.DoneAt = true, c.plan.Now
		c.queue.SetLoading(false)
	}
}

func (c *Client) inPlay() bool { return c.loading.Done && c.plan.Now-c.loading.DoneAt >= graceTime }
