// Package bots joins a server with many wandering players, to load it.
package bots

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
)

// Options says where the bots play, and for how long.
type Options struct {
	Game    *world.Game
	Invite  transport.Invite
	Count   int
	Seconds float64 // from when the last has connected; zero is until ctx ends
	Link    transport.Conditions
	Record  string // a folder for a recording of each; empty for none
}

// Stats is what --stats writes for the bots together.
type Stats struct {
	Bots           int     `json:"bots"`
	Playing        int     `json:"playing"` // at the end
	Snapshots      int     `json:"snapshots"`
	LateInputs     int     `json:"late_inputs"`
	BytesInPerS    float64 `json:"bytes_in_per_s"` // the mean over the bots
	BytesInPerSMax float64 `json:"bytes_in_per_s_max"`
}

// player is a bot of either sort.
type player interface {
	poll(now time.Duration)
	failure() error // why it no longer plays, or nil
	expectsServerBack() bool
	rejoin(conn transport.Conn, now time.Duration)
	finish(now time.Duration) (tally, error)
}

type tally struct {
	snapshots, lateInputs int
	bytesPerS             float64
}

func nameOf(index int) string { return fmt.Sprint("Bot ", index+1) }

// phaseOf returns the seconds by which a bot's script is ahead of the first's.
func phaseOf(index int) float64 { return float64(index) * 0.61 }

// Run plays until the time is up, ctx ends, or no bot is left. It fails if a
// bot could not join, or was cut off and did not get back in, and returns the stats even then.
func Run(ctx context.Context, options Options) (Stats, error) {
	const pollEvery = time.Second / 60
	if options.Record != "" {
		if err := os.MkdirAll(options.Record, 0o777); err != nil {
			return Stats{}, fmt.Errorf("cannot record: %w", err)
		}
	}
	clock := meter.Stopwatch()
	joining := make(chan *seat)
	go dialAll(ctx, options, clock, joining)

	var (
		flock   []*seat
		end     time.Duration
		dialErr error
	)
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for joining != nil || ctx.Err() == nil && slices.ContainsFunc(flock, (*seat).occupied) && (options.Seconds == 0 || clock() < end) {
		select {
		case s, more := <-joining:
			switch {
			case !more:
				joining, end = nil, clock()+time.Duration(options.Seconds*float64(time.Second))
			case s.err == nil:
				flock = append(flock, s)
			case ctx.Err() == nil:
				dialErr = fmt.Errorf("bot %d: %w", len(flock)+1, s.err)
			}
		case <-ticker.C:
			for _, s := range flock {
				s.tend(ctx)
			}
		}
	}
	stats, err := finish(flock, clock())
	stats.Bots, err = options.Count, cmp.Or(err, dialErr)
	if err != nil {
		err = fmt.Errorf("%d of %d bots played to the end; %w", stats.Playing, stats.Bots, err)
	}
	return stats, err
}

// dialAll connects one bot after another, and stops at the first that fails.
func dialAll(ctx context.Context, options Options, clock transport.Clock, joining chan<- *seat) {
	defer close(joining)
	for i := range options.Count {
		conn, err := transport.Dial(ctx, options.Invite, clock)
		if err != nil {
			joining <- &seat{err: err}
			return
		}
		s := &seat{options: &options, index: i, clock: clock}
		s.connect(conn)
		if options.Record != "" {
			s.player = newWitness(options, i, s.conn, clock)
		} else {
			s.player = newBot(options, i, s.conn, clock())
		}
		joining <- s
	}
}

func playing(flock []*seat) (count int) {
	for _, s := range flock {
		if s.failure() == nil {
			count++
		}
	}
	return count
}

func finish(flock []*seat, now time.Duration) (stats Stats, first error) {
	stats.Playing = playing(flock)
	for i, s := range flock {
		s.stopWaiting()
		t, err := s.finish(now)
		stats.BytesInPerS, stats.BytesInPerSMax = stats.BytesInPerS+t.bytesPerS/float64(len(flock)), max(stats.BytesInPerSMax, t.bytesPerS)
		stats.Snapshots, stats.LateInputs = stats.Snapshots+t.snapshots, stats.LateInputs+t.lateInputs
		if !wire.EndedWith(s.failure(), wire.GaveWay) {
			err = cmp.Or(s.failure(), err)
		}
		if err != nil && first == nil {
			first = fmt.Errorf("bot %d: %w", i+1, err)
		}
		s.conn.Close("the bot left")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	for _, s := range flock {
		transport.Linger(ctx, s.conn)
	}
	return stats, first
}
