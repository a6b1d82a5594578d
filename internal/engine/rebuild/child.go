package rebuild

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"
)

// briefingVariable is in the environment of a supervised build, and holds its Briefing as JSON.
const briefingVariable = "ORRERY_WATCH"

// Briefing is what a build is told as it starts.
type Briefing struct {
	Folder  string    // lasts from one build to the next
	Later   bool      // another build has run before it
	SavedAt time.Time // of the change that it was built for; zero if there was none
}

// Status is how the next build stands.
type Status struct {
	Building bool
	Problem  string // why it does not build, or did not run
}

// order is one line from the supervisor. The end of the lines means stop.
type order struct {
	Status
	HandOver bool // the next build is ready
}

// Child is this process, as a supervisor's.
type Child struct {
	Briefing

	status   atomic.Pointer[Status]
	handOver atomic.Bool
}

// Join returns nil unless a supervisor has started this process. The context then ends when that says so, or dies.
func Join(ctx context.Context) (context.Context, *Child) {
	c := &Child{}
	err := json.Unmarshal([]byte(os.Getenv(briefingVariable)), &c.Briefing)
	if err != nil {
		return ctx, nil
	}
	_ = os.Unsetenv(briefingVariable) // what this process starts is not the supervisor's
	c.status.Store(&Status{})
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		c.obey(json.NewDecoder(os.Stdin))
	}()
	return ctx, c
}

func (c *Child) obey(orders *json.Decoder) {
	for {
		var o order
		err := orders.Decode(&o)
		if err != nil {
			return
		}
		c.handOver.Store(o.HandOver)
		c.status.Store(&o.Status)
	}
}

// Status returns the supervisor's last word.
func (c *Child) Status() Status { return *c.status.Load() }

// HandingOver reports whether this build is stopping so that the next can go on.
func (c *Child) HandingOver() bool { return c.handOver.Load() }

// State returns the state folder in which the builds keep the world.
func (c *Child) State() string { return filepath.Join(c.Folder, "state") }
