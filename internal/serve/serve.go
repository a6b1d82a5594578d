// Package serve runs a server on the network.
package serve

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/orrery/orrery/internal/server"
	"github.com/orrery/orrery/net/transport"
)

// spareConnections lets a few clients past a full game's limit, so that a
// player can replace a dead connection, and the rest hear why they cannot join.
const spareConnections = 8

// Options says what to serve, and where.
type Options struct {
	Server     server.Options // without its token and clocks
	Listen     string
	InviteFile string
	Limit      time.Duration // game time after which to stop; zero is never
	Out        io.Writer     // gets the invite
}

// Run serves until ctx ends or the time is up, and then says goodbye to every client.
func Run(ctx context.Context, options Options) (server.Stats, error) {
	start := time.Now()
	clock := func() time.Duration { return time.Since(start) }
	listener, err := transport.Listen(options.Listen, clock, transport.Limits{
		MaxConns: options.Server.Settings.Server.MaxPlayers + spareConnections, MaxMessage: 4 << 10,
	})
	if err != nil {
		return server.Stats{}, err
	}
	defer listener.Close()
	invite := listener.Invite()
	options.Server.Token, options.Server.Clock, options.Server.Stopwatch = invite.Token.String(), clock, clock
	s, err := server.New(options.Server)
	if err != nil {
		return server.Stats{}, err
	}
	defer s.Close("the server has stopped")
	if err := announce(invite, options); err != nil {
		return server.Stats{}, err
	}
	s.Run(ctx, options.Limit, func() {
		for conn, ok := listener.Accept(); ok; conn, ok = listener.Accept() {
			s.Accept(conn)
		}
	})
	return s.Stats(), nil
}

func announce(invite transport.Invite, options Options) error {
	if options.InviteFile != "" {
		// The invite holds the secret, so only its owner may read the file.
		if err := os.WriteFile(options.InviteFile, []byte(invite.String()+"\n"), 0o600); err != nil {
			return fmt.Errorf("cannot write the invite: %w", err)
		}
	}
	_, err := fmt.Fprintf(options.Out, "Serving %s. Join with:\n\n  client --join %s\n\n", options.Server.Scenario.Name, invite)
	return err
}
