// Package serve runs a server on the network, for desktop clients and for browsers.
package serve

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/net/transport"
)

// spareConnections lets a few clients past a full game's limit, so that a
// player can replace a dead connection, and the rest hear why they cannot join.
const spareConnections = 8

// Options says what to serve, and where.
type Options struct {
	Server     server.Options // without its token and clocks
	Listen     string
	PublicHost string // what the invite and the link name, in place of the address listened on
	Web        Web
	InviteFile string
	Client     string        // the program that players join with
	Limit      time.Duration // game time after which to stop; zero is never
	Out        io.Writer     // gets the invite and the link
}

// Service is a world that takes connections.
type Service struct {
	Server *server.Server // while Run runs, reached only through its Do
	Invite transport.Invite
	Link   string // for browsers, with the token in its fragment; empty without a browser build

	options  Options
	listener *transport.Listener
	site     *site
}

// Open builds the world, listens, and says how to join. Call Run next.
func Open(options Options) (_ *Service, err error) {
	start := time.Now()
	clock := func() time.Duration { return time.Since(start) }
	s := &Service{options: options}
	s.listener, err = transport.Listen(options.Listen, clock, transport.Limits{
		MaxConns: options.Server.Settings.Server.MaxPlayers + spareConnections, MaxMessage: 4 << 10,
	})
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	s.Invite = s.listener.Invite()
	if options.PublicHost != "" {
		_, port, _ := net.SplitHostPort(s.Invite.Address) // a listener's address always splits
		s.Invite.Address = net.JoinHostPort(options.PublicHost, port)
	}
	if options.Web.Folder != "" {
		if s.site, err = openSite(options, s.listener); err != nil {
			return nil, err
		}
		s.Link = s.site.url + "#" + s.Invite.Token.String()
	}
	options.Server.Token, options.Server.Clock, options.Server.Stopwatch = s.Invite.Token.String(), clock, clock
	if s.Server, err = server.New(options.Server); err != nil {
		return nil, err
	}
	if err := s.announce(); err != nil {
		return nil, err
	}
	return s, nil
}

// Run serves until ctx ends or the time is up, and then says goodbye to every client.
func (s *Service) Run(ctx context.Context) server.Stats {
	defer s.close()
	s.Server.Run(ctx, s.options.Limit, func() {
		for conn, ok := s.listener.Accept(); ok; conn, ok = s.listener.Accept() {
			s.Server.Accept(conn)
		}
	})
	return s.Server.Stats()
}

// Run opens a Service and runs it.
func Run(ctx context.Context, options Options) (server.Stats, error) {
	s, err := Open(options)
	if err != nil {
		return server.Stats{}, err
	}
	return s.Run(ctx), nil
}

func (s *Service) close() {
	if s.Server != nil {
		s.Server.Close("the server has stopped")
	}
	if s.site != nil {
		s.site.close()
	}
	s.listener.Close()
}

func (s *Service) announce() error {
	if s.options.InviteFile != "" {
		// The invite holds the secret, so only its owner may read the file.
		if err := os.WriteFile(s.options.InviteFile, []byte(s.Invite.String()+"\n"), 0o600); err != nil {
			return fmt.Errorf("cannot write the invite: %w", err)
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Serving %s. Join with:\n\n  %s --join %s\n\n", s.options.Server.Scenario.Name, s.options.Client, s.Invite)
	if s.site != nil {
		fmt.Fprintf(&text, "or in a browser:\n\n  %s\n\n", s.Link)
		if s.site.exposed {
			text.WriteString("Browsers connect without encryption: beyond a network that you trust, use --tls-cert and --tls-key.\n")
		}
	}
	if others := s.listener.Addresses()[1:]; len(others) > 0 && s.options.PublicHost == "" {
		fmt.Fprintf(&text, "If players cannot reach that address, this machine is also at %s.\n", strings.Join(others, ", "))
	}
	if host, _, _ := net.SplitHostPort(s.Invite.Address); net.ParseIP(host).IsLoopback() {
		text.WriteString("Only this machine can reach that address. To let others in, use --listen :7460.\n")
	}
	_, err := io.WriteString(s.options.Out, text.String())
	return err
}
