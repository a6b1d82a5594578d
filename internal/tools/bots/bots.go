// Package bots joins a server with many wandering players, to load it.
package bots

import (
	"context"
	"fmt"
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

// Run plays until the time is up, ctx ends, or no bot is left. It fails if a
// bot could not join or was cut off, and returns the stats even then.
func Run(ctx context.Context, options Options) (Stats, error) {
	const pollEvery = time.Second / 60
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	clock := meter.Stopwatch()
	joining := make(chan *bot)
	go dialAll(ctx, options, clock, joining)

	var (
		flock []*bot
		end   time.Duration
	)
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for ctx.Err() == nil && (joining != nil || playing(flock) > 0 && (options.Seconds == 0 || clock() < end)) {
		select {
		case <-ctx.Done():
		case b, more := <-joining:
			if more {
				flock = append(flock, b)
			} else {
				joining, end = nil, clock()+time.Duration(options.Seconds*float64(time.Second))
			}
		case <-ticker.C:
			for _, b := range flock {
				b.poll(clock())
			}
		}
	}
	return finish(flock, options.Count, clock())
}

// dialAll connects one bot after another, and stops at the first that fails.
func dialAll(ctx context.Context, options Options, clock transport.Clock, joining chan<- *bot) {
	defer close(joining)
	for i := range options.Count {
		b := &bot{game: options.Game, phase: float64(i) * 0.61, input: make([]uint64, options.Game.Input.Len())}
		if b.conn, b.err = transport.Dial(ctx, options.Invite, clock); b.err == nil {
			b.conn, b.helloAt = transport.NewLink(b.conn, clock, options.Link, uint64(i)), clock()
			hello := wire.Hello{Protocol: wire.Protocol, Token: options.Invite.Token.String(), Name: fmt.Sprintf("Bot %d", i+1), Game: wire.Sum(options.Game.Signature()), Bot: true}
			_ = b.conn.Send(transport.Control, hello.Encode()) // the first poll finds an ended connection
		}
		failed := b.err != nil
		select {
		case joining <- b:
		case <-ctx.Done():
			if !failed {
				b.conn.Close("the bot left")
			}
			return
		}
		if failed {
			return
		}
	}
}

func playing(flock []*bot) (count int) {
	for _, b := range flock {
		if b.err == nil {
			count++
		}
	}
	return count
}

func finish(flock []*bot, wanted int, now time.Duration) (stats Stats, err error) {
	stats = Stats{Bots: wanted, Playing: playing(flock)}
	for i, b := range flock {
		rate := b.bytes.PerSecond(now, 5*time.Second)
		stats.BytesInPerS, stats.BytesInPerSMax = stats.BytesInPerS+rate/float64(len(flock)), max(stats.BytesInPerSMax, rate)
		stats.Snapshots, stats.LateInputs = stats.Snapshots+b.snapshots, stats.LateInputs+int(b.header.LateInputs)
		if b.err != nil && err == nil {
			err = fmt.Errorf("%d of %d bots played to the end; bot %d: %w", stats.Playing, wanted, i+1, b.err)
		}
		if b.conn != nil {
			b.conn.Close("the bot left")
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	for _, b := range flock {
		if b.conn != nil {
			transport.Linger(ctx, b.conn)
		}
	}
	return stats, err
}
