// Package server owns the world, and tells its clients about it in bytes.
package server

import (
	"cmp"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
)

// Options sets up a Server.
type Options struct {
	Scenario *scenario.Scenario
	Settings settings.Settings
	Engine   physics.Engine // nil is the built-in solver
	Token    string         // what a client's hello must carry
	Plugins  []string       // .wasm files and source directories
	// PluginCache, if set, is that of a client in the same process.
	PluginCache *pluginhost.Cache

	Clock     transport.Clock      // game time, as its connections have it
	Stopwatch func() time.Duration // real time, for timings
	Log       *slog.Logger         // nil is silent
}

// Server is one world and its players. Its methods belong to the goroutine
// that runs the ticks, except for Accept and Do.
type Server struct {
	World     *game.World
	Registry  *systems.Registry
	Scheduler systems.Scheduler
	Plugins   *game.Plugins

	options Options
	log     *slog.Logger
	tick    uint64
	players []*player
	away    map[string]*absence
	ground  *ground
	changes changes
	// landmarks are the entities without a body, which no spatial query finds.
	landmarks []*game.Entity
	doomed    []*game.Entity
	joined    int
	altered   []string

	mutex sync.Mutex
	inbox []func(*Server)

	tickTimes  meter.Timings
	slowTicks  [snapshotRing]time.Duration
	clientsMax int
	busyTicks  uint64     // those with a client
	sent       meter.Rate // bytes to each client, as a mean over them
	scratch    scratch
}

// New builds a scenario's world. Close the server when done.
func New(options Options) (*Server, error) {
	if options.Engine == nil {
		options.Engine = physics.Builtin{}
	}
	s := &Server{options: options, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)), away: map[string]*absence{}}
	s.World = game.NewWorld(game.Options{Engine: options.Engine, Frames: options.Settings.Frames, Rate: options.Settings.Tick.Rate})
	if err := s.World.Populate(options.Scenario); err != nil {
		return nil, fmt.Errorf("scenario %s: %w", options.Scenario.Name, err)
	}
	var err error
	if s.ground, err = newGround(s.World, options.Scenario); err != nil {
		return nil, fmt.Errorf("scenario %s: %w", options.Scenario.Name, err)
	}
	s.watchChanges()
	s.addSystems()
	if err := s.loadPlugins(); err != nil {
		s.Close("")
		return nil, err
	}
	return s, nil
}

func (s *Server) addSystems() {
	s.Registry = systems.NewRegistry(systems.Options{
		Delta: s.World.Delta, Stopwatch: s.options.Stopwatch, PhaseEnd: func(systems.Phase) { s.World.ECS.Flush() },
	})
	add := func(phase systems.Phase, name, description string, run func()) {
		s.Registry.MustAdd(systems.System{Name: name, Description: description, Phase: phase, Run: func(systems.Step) { run() }})
	}
	add(systems.NetworkReceive, "orrery:receive", "reads hellos, requests and inputs, and drops lost connections", s.receive)
	s.Registry.MustAdd(systems.System{Name: "orrery:timers", Description: "runs due timers", Phase: systems.PreTick, Run: s.Scheduler.Run})
	add(systems.PreTick, "orrery:input", "gives each pawn its player's input for this tick", s.applyInputs)
	s.World.AddRules(s.Registry)
	add(systems.PostTick, "orrery:sensors", "opens a station's doors for pawns that come near", s.World.SenseDoors)
	add(systems.PostTick, "orrery:travel", "sends pawns that ask for it to the next spawn point", s.travel)
	add(systems.PostTick, "orrery:despawns", "removes what was despawned", s.despawnDoomed)
	add(systems.PostTick, "orrery:origins", "shifts floating origins that their bodies have strayed from", s.World.Frames.Recentre)
	add(systems.Tracking, "orrery:changes", "notes which entities have changed", s.noteChanges)
	add(systems.Tracking, "orrery:colliders", "loads the ground under moving bodies, and unloads what nobody needs", func() { s.ground.support(s.tick) })
	add(systems.Tracking, "orrery:interest", "works out which entities and ground each client should have", s.updateInterests)
	add(systems.NetworkSend, "orrery:streams", "sends spawns and ground as far as each client's credit goes", s.sendStreams)
	add(systems.NetworkSend, "orrery:snapshots", "encodes and sends snapshots", s.sendSnapshots)
	add(systems.AsyncIntegration, "orrery:chunks", "takes in the ground that workers have generated", s.ground.collect)
}

// Accept takes a new connection, which then has a few seconds to say hello. Any goroutine may call it.
func (s *Server) Accept(conn transport.Conn) {
	s.Do(func(s *Server) { s.players = append(s.players, &player{conn: conn, heard: s.tick}) })
}

// Do runs work before the next tick. Any goroutine may call it.
func (s *Server) Do(work func(*Server)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.inbox = append(s.inbox, work)
}

func (s *Server) runInbox() {
	s.mutex.Lock()
	inbox := s.inbox
	s.inbox = nil
	s.mutex.Unlock()
	for _, work := range inbox {
		work(s)
	}
}

// Tick runs one fixed step.
func (s *Server) Tick() {
	start := s.options.Stopwatch()
	s.runInbox()
	s.tick++
	s.slowTicks[s.tick%snapshotRing] = max(s.tickTimes.Last, s.options.Clock()-s.scratch.lastTickAt-s.Period())
	s.scratch.lastTickAt = s.options.Clock()
	s.Registry.Run(s.tick)
	s.tickTimes.Add(s.options.Stopwatch() - start)
}

// Ticks returns how many ticks have run.
func (s *Server) Ticks() uint64 { return s.tick }

// Period returns the game time that one tick takes.
func (s *Server) Period() time.Duration { return s.Due(1) }

// Due returns the game time at which a tick is due.
func (s *Server) Due(tick uint64) time.Duration {
	rate := uint64(s.options.Settings.Tick.Rate)
	return time.Duration(tick/rate)*time.Second + time.Duration(tick%rate)*time.Second/time.Duration(rate)
}

// Wait returns once the workers are idle. A run on virtual time calls it between ticks.
func (s *Server) Wait() { s.ground.jobs.Wait() }

// Close tells every client the reason, and stops the workers.
func (s *Server) Close(reason string) {
	s.runInbox()
	for _, p := range s.players {
		p.conn.Close(reason)
	}
	s.players = nil
	s.Plugins.Host.Close()
	s.ground.close()
	s.World.Frames.DrainPool()
}

// Despawn removes an entity that has a body, in this tick's PostTick or the next one's.
func (s *Server) Despawn(e *game.Entity) { s.doomed = append(s.doomed, e) }

func (s *Server) despawnDoomed() {
	doomed := s.doomed
	s.doomed = nil // a handler of FrameReleasing may doom more
	for _, e := range doomed {
		if e.Kind == game.KindPawn {
			s.World.Unseat(e)
		}
		s.World.Despawn(e)
		delete(s.changes.published, e.ID)
		for _, p := range s.players {
			p.forget(e.ID)
		}
	}
}

func (s *Server) ticksIn(d time.Duration) uint64 {
	return uint64(d.Seconds() * float64(s.options.Settings.Tick.Rate))
}
