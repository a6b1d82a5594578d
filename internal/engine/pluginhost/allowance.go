package pluginhost

import (
	"fmt"
	"time"

	"github.com/orrery/orrery/systems/plugin/abi"
)

const (
	// A plugin may take four fifths of the client's time, and so many time limits beyond that.
	busyPerIdle = 4
	maxOwed     = 5
	maxLogged   = 1 << 20 // bytes
)

// allowance bounds what a server's plugin takes of a player's machine over many calls, each within its own limit.
// A nil allowance bounds nothing.
type allowance struct {
	limit   time.Duration // of one call
	owed    time.Duration
	endedAt time.Time
	logged  int
}

func (a *allowance) spend(g abi.Worker, message []byte) ([]byte, error) {
	if a == nil {
		return g.Call(message)
	}
	start := time.Now()
	reply, err := g.Call(message)
	idle := min(start.Sub(a.endedAt), time.Hour)
	a.endedAt = time.Now()
	a.owed = max(a.owed-busyPerIdle*idle, 0) + a.endedAt.Sub(start)
	if err == nil && a.owed > maxOwed*a.limit {
		err = fmt.Errorf("it left the game no time for over %v", maxOwed*a.limit)
	}
	return reply, err
}

// mayLog counts a line, and puts a last word in place of the one that passes the bound.
func (a *allowance) mayLog(text *string) bool {
	if a == nil {
		return true
	}
	if a.logged > maxLogged {
		return false
	}
	a.logged += len(*text) + 100
	if a.logged > maxLogged {
		*text = "it has logged too much, and the rest is left out"
	}
	return true
}
