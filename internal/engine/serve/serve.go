// Package serve runs a server on the network: for desktop clients, for browsers, and for its host.
package serve

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/orrery/orrery/internal/engine/logbook"
	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/net/transport"
)

// spareConnections lets a few clients past a full game's limit, so that a
// player can replace a dead connection, and the rest hear why they cannot join.
const spareConnections = 8

// Options says what to serve, and where.
type Options struct {
	Server      server.Options // its game, scenario, settings, engine and plugins
	Source      string         // the name or file that the scenario was loaded by
	Moment      *replay.Moment // to play on from, in the place of a new world of that scenario; may be nil
	Listen      string
	PublicHost  string // what the invite and the link name, in place of the address listened on
	Web         Web
	Console     string // the TCP address of the host's page; empty for none
	State       string // the folder that outlasts the server; empty for none
	Reports     string // the folder for players' bug reports; empty refuses them
	Record      string
	RecordLimit int64    // bytes after which the recording goes on in a new file; zero is the format's limit
	Arguments   []string // for the recording
	InviteFile  string
	Client      string        // the program that players join with
	Limit       time.Duration // game time after which to stop; zero is never
	Out         io.Writer     // gets the invite and the links
	Log         io.Writer     // nil is silent
}

// Service is one world after another, behind one invite.
type Service struct {
	Console string // the link to the host's page, with its secret; empty without one

	options  Options
	clock    transport.Clock
	book     *logbook.Book
	log      *slog.Logger
	listener *transport.Listener
	site     *site
	console  *site
	keeper   *keeper
	inbox    *inbox
	recorder *replay.Recorder

	tickSeconds prometheus.Histogram

	// These belong to the goroutine that runs the ticks.
	world      *stage
	next       *stage
	endWorld   context.CancelFunc
	unrecorded bool

	work  chan func()
	ended chan struct{}

	mutex  sync.Mutex // guards access, and the files that hold it
	access state.Access
}

// Open builds the world, listens, and says how to join. Call Run next.
func Open(options Options) (_ *Service, err error) {
	s := &Service{options: options, clock: meter.Stopwatch(), access: state.NewAccess(), work: make(chan func()), ended: make(chan struct{})}
	s.book = logbook.Open(cmp.Or[io.Writer](options.Log, io.Discard))
	s.log = s.book.Logger()
	s.tickSeconds = newTickHistogram()
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	for _, open := range []func() error{s.openState, s.openInbox, s.openWorld, s.listen, s.openSite, s.openConsole, s.keepAccess, s.openRecorder, s.announce} {
		if err := open(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Service) listen() (err error) {
	limits := s.options.Server.Settings.Server
	s.listener, err = transport.ListenAs(s.access.Credentials, withPort(s.options.Listen, s.access.Ports.Game), s.clock, transport.Limits{
		MaxConns: limits.MaxPlayers + spareConnections, MaxPerAddress: cmp.Or(limits.MaxPerAddress, limits.MaxPlayers/2+1),
		MaxMessage: wire.MaxMessage + 1<<10,
	})
	if err == nil {
		s.access.Ports.Game = portOf(s.listener.Invite().Address)
	}
	return err
}

// withPort puts the port that was last listened on in the place of port 0, so that a link stays the same.
func withPort(address string, last uint16) string {
	if host, port, _ := net.SplitHostPort(address); port == "0" {
		return net.JoinHostPort(host, strconv.Itoa(int(last)))
	}
	return address
}

func portOf(address string) uint16 {
	_, text, _ := net.SplitHostPort(address) // a listener's address always splits
	port, _ := strconv.ParseUint(text, 10, 16)
	return uint16(port)
}

// Run serves until ctx ends or the time is up, and then says goodbye to every client.
// It fails if the world could not be saved at the end, or its recording is not whole.
func (s *Service) Run(ctx context.Context) (server.Stats, error) {
	defer s.close()
	for {
		var stay context.Context
		stay, s.endWorld = context.WithCancel(ctx)
		s.record()
		left := s.options.Limit
		if left > 0 {
			left = max(left-s.world.Due(s.world.Stats().Ticks), 1)
		}
		s.world.Run(stay, left, s.betweenTicks)
		s.endWorld()
		if s.next == nil {
			return s.world.Stats(), errors.Join(s.keeper.saveLast(s.world), s.closeRecorder())
		}
		s.keeper.leave(s.world)
		s.world.HandOver(s.next.Server)
		s.world, s.next = s.next, nil
		s.log.Info("started a new world", "scenario", s.world.origin.Scenario)
	}
}

func (s *Service) betweenTicks() {
	for conn, ok := s.listener.Accept(); ok; conn, ok = s.listener.Accept() {
		s.world.Accept(conn)
	}
	for {
		select {
		case work := <-s.work:
			work()
		default:
			return
		}
	}
}

var errStopped = errors.New(wire.Stopped)

// Do runs work between two ticks of whichever world is running, and waits for it.
func (s *Service) Do(ctx context.Context, work func(*server.Server) error) error {
	result := make(chan error, 1)
	select {
	case s.work <- func() { result <- work(s.world.Server) }:
		return <-result
	case <-s.ended:
		return errStopped
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Run opens a Service and runs it.
func Run(ctx context.Context, options Options) (server.Stats, error) {
	s, err := Open(options)
	if err != nil {
		return server.Stats{}, err
	}
	return s.Run(ctx)
}

func (s *Service) close() {
	close(s.ended)
	s.console.close()
	s.keeper.close()
	if s.world != nil {
		s.world.Close(wire.Stopped)
	}
	s.site.close()
	if s.listener != nil {
		s.listener.Close()
	}
	_ = s.closeRecorder() // it is in the log, and Run has not ended well anyway
	s.inbox.close()
	s.book.Close()
}
