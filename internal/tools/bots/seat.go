package bots

import (
	"context"
	"time"

	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/net/transport"
)

// A bot waits for a lasting server as long as a headless client does.
const (
	patience   = 30 * time.Second
	retryEvery = time.Second
)

// seat is a bot and its connection, or else why it has none.
type seat struct {
	player
	conn transport.Conn
	err  error

	options *Options
	index   int
	clock   transport.Clock

	redialled chan transport.Conn // not nil while the bot waits for its server; closed if that is in vain
	cancel    context.CancelFunc
	gaveUp    bool
}

func (s *seat) connect(conn transport.Conn) {
	s.conn = transport.NewLink(conn, s.clock, s.options.Link, uint64(s.index))
}

// occupied reports whether the bot plays, or waits to.
func (s *seat) occupied() bool { return s.failure() == nil || s.redialled != nil }

// tend runs the bot, and brings it back to a lasting server that went away.
func (s *seat) tend(ctx context.Context) {
	select {
	case conn, answered := <-s.redialled:
		s.cancel()
		s.redialled, s.gaveUp = nil, !answered
		if answered {
			s.connect(conn)
			s.rejoin(s.conn, s.clock())
		}
	default:
	}
	s.poll(s.clock())
	if s.redialled == nil && !s.gaveUp && s.expectsServerBack() && wire.Interrupted(s.failure()) {
		ctx, s.cancel = context.WithTimeout(ctx, patience)
		s.redialled = make(chan transport.Conn, 1)
		go s.redial(ctx, s.redialled)
	}
}

// redial waits first, since a server that is stopping still answers.
func (s *seat) redial(ctx context.Context, result chan<- transport.Conn) {
	defer close(result)
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryEvery):
		}
		if conn, err := transport.Dial(ctx, s.options.Invite, s.clock); err == nil {
			result <- conn
			return
		}
	}
}

func (s *seat) stopWaiting() {
	if s.redialled == nil {
		return
	}
	s.cancel()
	for conn := range s.redialled {
		s.connect(conn) // so that it is closed with the others
	}
	s.redialled = nil
}
