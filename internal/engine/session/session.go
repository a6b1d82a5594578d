// Package session connects a client to a server: an embedded one, with which
// it shares only bytes, or one across a network.
package session

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
)

// Dialer connects to a server across a network, and returns the token to greet it with.
type Dialer func(ctx context.Context, clock transport.Clock) (conn transport.Conn, token string, err error)

// Options sets up a Session. It needs a Scenario or a Dialer.
type Options struct {
	Game     *world.Game
	Scenario *world.Scenario
	Before   *world.Whereabouts // of the player, if the scenario is being reloaded
	Saved    *server.Saved      // a world for the embedded server to go on from, or nil
	Dial     Dialer
	// Virtual stops the clock between calls of Advance, and runs the embedded
	// server in lockstep. It has no effect with a Dialer.
	Virtual bool
	// Repeatable makes a virtual session repeat exactly, at the price of an arrival budget that is not measured.
	Repeatable bool

	Link     transport.Conditions
	Seed     uint64 // of the link's losses and delays
	Settings settings.Settings
	Engine   physics.Engine
	Plugins  []string
	Secret   string // leads back to the player's entity; may be empty
	Resuming bool   // the player has not asked to join again, so a kick still stands
	Log      *slog.Logger
}

// Session is one stay in one world.
type Session struct {
	Client *client.Client
	Link   *transport.Link
	// Server is the embedded one, or nil. Unless the session is virtual it has
	// a goroutine of its own, and is reached only through its Do.
	Server *server.Server
	// Clock is game time. With an embedded server it may be paused or slowed.
	Clock Clock
	// Board has the mistakes found in the rules, on either side. It is nil without an embedded server.
	Board *world.Board

	options Options
	began   time.Duration // the embedded server's game time when the clock was at zero
	stop    context.CancelFunc
	running sync.WaitGroup
	crash   atomic.Pointer[string]
	gizmos  []plugins.Gizmo
}

// DialInvite returns the Dialer that joins over QUIC.
func DialInvite(invite transport.Invite) Dialer {
	return func(ctx context.Context, clock transport.Clock) (transport.Conn, string, error) {
		conn, err := transport.Dial(ctx, invite, clock)
		return conn, invite.Token.String(), err
	}
}

// Start connects, which may take seconds. Then call Frame once a drawn frame, and Close at the end.
func Start(ctx context.Context, options Options) (*Session, error) {
	s := &Session{options: options}
	if options.Dial == nil {
		options.Dial, s.Board = s.embed(options), &world.Board{}
	} else {
		s.Clock.SetRate(1)
		if len(options.Settings.Tunables) > 0 && options.Log != nil {
			options.Log.Warn("the settings under game have no effect here: only the host changes tunables")
		}
	}
	if err := s.newClient(); err != nil {
		return nil, err
	}
	conn, token, err := options.Dial(ctx, s.Clock.Now)
	if err != nil {
		s.Client.Plugins.Host.Close()
		return nil, err
	}
	s.Link = transport.NewLink(conn, s.Clock.Now, options.Link, options.Seed)
	s.Client.Connect(s.Link, token, options.Secret)
	if s.Server != nil && !options.Virtual {
		s.Clock.SetRate(1)
		ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
		s.running.Go(func() { s.serve(ctx) })
	}
	return s, nil
}

func (s *Session) newClient() error {
	o := &s.options
	c, err := client.New(client.Options{
		Game: o.Game, Settings: o.Settings, Engine: o.Engine, Clock: s.Clock.Now, Stopwatch: meter.Stopwatch(), Log: o.Log,
		Repeatable: o.Repeatable && o.Virtual && o.Dial == nil, Resuming: o.Resuming,
	})
	if err != nil {
		return err
	}
	// Building a plugin may take longer than a server waits for a first hello.
	if err := c.Plugins.Load(o.Plugins); err != nil {
		return err
	}
	c.World.Guard.PostTo(s.Board)
	s.Client = c
	return nil
}

// Renew puts a new Client on the connection of one that has ended with [client.ErrNewWorld].
func (s *Session) Renew() error {
	old := s.Client
	s.options.Settings = old.Settings()
	if err := s.newClient(); err != nil {
		return err
	}
	old.Close()
	s.Client.Succeed(old)
	return nil
}

func (s *Session) serve(ctx context.Context) {
	defer func() {
		if cause := recover(); cause != nil {
			text := fmt.Sprintf("in the embedded server: %v\n\n%s", cause, debug.Stack())
			s.crash.Store(&text)
		}
	}()
	s.Server.Run(ctx, 0, s.Link.Flush)
}

// Frame runs the client's drawn frame. It first raises a panic of the embedded
// server again, on the goroutine that can write a bug report.
func (s *Session) Frame(controls reflect.Value) {
	if crash := s.crash.Load(); crash != nil {
		panic(*crash)
	}
	s.Client.Frame(controls)
}

func (s *Session) embed(options Options) Dialer {
	return func(_ context.Context, clock transport.Clock) (_ transport.Conn, token string, err error) {
		s.Server, err = server.New(server.Options{
			Game: options.Game, Scenario: options.Scenario, Saved: options.Saved, Settings: options.Settings, Engine: options.Engine, Plugins: options.Plugins,
			Clock: clock, Stopwatch: meter.Stopwatch(), Log: options.Log, PluginCache: s.Client.Plugins.Host.Cache(),
		})
		if err != nil {
			return nil, "", err
		}
		s.Server.World.Before = options.Before
		s.began = s.Server.Due(s.Server.Ticks())
		s.Server.World.Guard.PostTo(s.Board)
		near, far := transport.Pair(clock)
		s.Server.Accept(far)
		return near, "", nil
	}
}

// Advance moves a virtual session's clock on. It runs the server's ticks as
// they fall due, and waits for both sides' workers.
func (s *Session) Advance(d time.Duration) {
	end := s.Clock.Now() + d
	next := func() time.Duration { return s.Server.Due(s.Server.Ticks()+1) - s.began }
	for due := next(); due <= end; due = next() {
		s.Clock.Add(due - s.Clock.Now())
		s.Link.Flush()
		s.Server.Tick()
		s.Server.Wait()
	}
	s.Clock.Add(end - s.Clock.Now())
	s.Client.Wait()
}

// Save stops the embedded server, and returns its world as of the last whole tick. Only Close may follow.
func (s *Session) Save() (*server.Saved, error) {
	s.halt()
	if s.crash.Load() != nil {
		return nil, errors.New("a rule has panicked in the middle of a tick")
	}
	encode := s.Server.Save()
	return encode(), nil
}

func (s *Session) halt() {
	if s.stop != nil {
		s.stop()
		s.running.Wait()
	}
}

// Close leaves the game, and stops the embedded server.
func (s *Session) Close() {
	s.Client.Close()
	s.Link.Close("the player left") // the client does not, between two worlds
	s.halt()
	if s.Server != nil {
		s.Server.Close("the game has ended")
	} else {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		transport.Linger(ctx, s.Link)
	}
}
