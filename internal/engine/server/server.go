// Package server owns a game's world, and tells its clients about it in bytes.
package server

import (
	"cmp"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
)

// Options sets up a Server.
type Options struct {
	Game     *world.Game
	Scenario *world.Scenario
	Settings settings.Settings
	Engine   physics.Engine // nil is the built-in solver
	Token    string         // what a client's hello must carry
	Plugins  []string       // .wasm files and source directories
	// PluginCache, if set, is that of a client in the same process.
	PluginCache *pluginhost.Cache

	Door    Door
	Saved   *Saved // a world of this scenario to go on from, or nil
	Lasting bool   // its world is saved, so clients wait for it after a restart, and absent players' entities are kept
	// TakeReport is called in the tick, and must not block. Without it, bug reports are refused.
	TakeReport func(Report)
	// AfterTick is called by Run, at the start of the time that is left until the next tick.
	AfterTick func()

	Clock     transport.Clock // game time, as its connections have it
	Stopwatch world.Stopwatch
	Log       *slog.Logger // nil is silent

	unbroken bool // Saved is of a run that went on without a stop, as a journal now repeats it
}

// Server is one world and its players. It builds the world and runs its ticks, and leaves each job to a part.
// Its methods belong to the goroutine that runs the ticks, except for Accept and Do.
type Server struct {
	*shared
	*host

	mutex sync.Mutex
	inbox []func(*Server)
}

// shared is what all of a server's parts work on, and how they reach each other.
type shared struct {
	World   *world.World
	Plugins *plugins.Plugins
	// Unplaced names what the saved world held, and the game has no place for.
	Unplaced []string

	options Options
	log     *slog.Logger
	tick    uint64
	players []*player
	// landmarks are the entities without a body, which no spatial query finds.
	landmarks []*world.Entity
	behind    bool // this tick has begun over a tick late
	repeating bool // a journal stands in for the clients
	meters    meters
	scratch   scratch

	receiver    *receiver    // reads what clients send
	lobby       *lobby       // lets players in, and waits for those who have left
	storage     *storage     // keeps the entities of those who stay away
	host        *host        // does what the console asks
	blobs       *blobs       // makes the ground
	changes     *changes     // finds what each tick has changed
	streamer    *streamer    // sends what must arrive: spawns, ground, effects and globals
	snapshotter *snapshotter // sends what soon goes stale
	tape        *tape        // writes the journal, or repeats one
	notebook    *notebook    // adds what a playtest's report needs
}

func newShared(options Options) *shared {
	s := &shared{options: options, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler))}
	s.receiver = &receiver{s}
	s.lobby = &lobby{shared: s, away: map[Identity]*Seat{}, following: map[world.ID]follower{}, blocks: map[int]world.ID{}}
	s.storage = &storage{s}
	s.host = &host{s}
	s.changes = &changes{shared: s}
	s.streamer = &streamer{shared: s}
	s.snapshotter = newSnapshotter(s)
	s.tape = &tape{shared: s}
	s.notebook = &notebook{shared: s}
	return s
}

// New builds a scenario's world. Close the server when done.
func New(options Options) (*Server, error) {
	s := &Server{shared: newShared(options)}
	s.host = s.shared.host
	w, err := world.New(world.Options{
		Game: options.Game, Side: side{s.shared}, Engine: options.Engine, Settings: options.Settings, Stopwatch: options.Stopwatch,
		Log: s.log,
	})
	if err != nil {
		return nil, err
	}
	s.World = w
	s.blobs = newBlobs(w)
	w.Seed = options.Scenario.Seed
	s.blobs.note = s.tape.noteBlob
	s.lobby.signature = options.Game.Signature()
	if err := s.addSystems(); err != nil {
		return nil, err
	}
	if err := s.startTunables((*world.Tunable).Start); err != nil {
		return nil, err
	}
	if err := s.populate(); err != nil {
		return nil, fmt.Errorf("scenario %s: %w", options.Scenario.Name, err)
	}
	s.Plugins = plugins.New(w, s.log, options.PluginCache)
	if options.Saved != nil {
		s.Plugins.Host.Inherit(options.Saved.Plugins)
	}
	if err := s.Plugins.Load(options.Plugins); err != nil {
		return nil, err
	}
	s.storage.noteUnplaced(s.Plugins.Unplaced())
	for _, global := range w.Game.Globals {
		s.streamer.globals = append(s.streamer.globals, w.EncodeGlobal(global))
	}
	return s, nil
}

func (s *Server) populate() error {
	s.World.Resumed = s.options.Saved != nil
	if err := s.fill(); err != nil {
		return err
	}
	if saved := s.options.Saved; saved != nil {
		s.options.Saved = nil
		if err := s.resume(saved); err != nil {
			return fmt.Errorf("%w: %w", ErrBadSave, err)
		}
		if err := s.startTunables((*world.Tunable).Resume); err != nil {
			return err
		}
		return s.blobs.err
	}
	for e := range s.World.All() {
		s.blobs.supportAround(e)
	}
	return s.blobs.err
}

func (s *Server) addSystems() error {
	w := s.World
	w.Add(systems.NetworkReceive, false, "receive", "reads hellos, requests and inputs, and drops lost connections", func() {
		s.receiver.receive()
		s.lobby.endWaits()
	})
	w.AddTimers()
	if err := w.AddRules(s.receiver.applyInputs); err != nil {
		return err
	}
	w.Add(systems.PostTick, false, "restart", "begins the world again, if a rule has asked for that", s.restart)
	w.Add(systems.PostTick, false, "origins", "shifts floating origins that their bodies have strayed from", w.Frames.Recentre)
	w.Add(systems.Tracking, false, "changes", "notes which entities have changed", s.changes.noteChanges)
	w.Add(systems.Tracking, false, "colliders", "loads the ground under moving bodies, and unloads what nobody needs", s.supportBodies)
	w.Add(systems.Tracking, false, "interest", "works out which entities and ground each client should have", s.streamer.updateInterests)
	w.Add(systems.NetworkSend, false, "streams", "sends spawns and ground as far as each client's credit goes", s.streamer.sendStreams)
	w.Add(systems.NetworkSend, false, "snapshots", "encodes and sends snapshots", s.snapshotter.sendSnapshots)
	w.Add(systems.NetworkSend, false, "altered", "tells clients when a predicted system has been changed here", func() {
		s.SetAltered(s.Plugins.AppendAltered(nil))
	})
	w.Add(systems.AsyncIntegration, false, "chunks", "takes in the ground that workers have generated", s.blobs.collect)
	return nil
}

// Accept takes a new connection, which then has a few seconds to say hello. Any goroutine may call it.
func (s *Server) Accept(conn transport.Conn) {
	s.Do(func(s *Server) {
		s.players = append(s.players, &player{conn: conn, visitor: s.newVisitor(conn), link: newCapacity(), heard: s.tick})
	})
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
	start, m := s.options.Stopwatch(), &s.meters
	s.runInbox()
	if s.tape.record != nil && s.tape.switches.Changed(s.World) {
		s.tape.note(journal.Event{Switches: new(s.tape.switches.Off)})
	}
	s.tape.catchUp()
	s.tape.Step++
	s.tick++
	m.ticks++
	if m.ticks > 1 { // building the world is no stall
		m.slowTicks[s.tick%world.SnapshotInterval] = max(m.tickTimes.Last, s.options.Clock()-m.lastTickAt-s.Period())
	}
	m.lastTickAt = s.options.Clock()
	s.World.Registry.Run(s.tick)
	s.tape.catchUp()
	s.tape.recordTick()
	s.tape.Step = 0
	m.tickTimes.Add(s.options.Stopwatch() - start)
}

// Ticks returns how many ticks have run.
func (s *shared) Ticks() uint64 { return s.tick }

// Period returns the game time that one tick takes.
func (s *shared) Period() time.Duration { return s.Due(1) }

// Due returns the game time at which a tick is due.
func (s *shared) Due(tick uint64) time.Duration {
	rate := uint64(s.options.Settings.Tick.Rate)
	return time.Duration(tick/rate)*time.Second + time.Duration(tick%rate)*time.Second/time.Duration(rate)
}

// Wait returns once the workers are idle. A run on virtual time calls it between ticks.
func (s *Server) Wait() { s.blobs.jobs.Wait() }

// Close tells every client the reason, and stops the workers.
func (s *Server) Close(reason string) {
	s.runInbox()
	for _, p := range s.players {
		p.conn.Close(reason)
	}
	s.players = nil
	s.Plugins.Host.Close()
	s.blobs.close()
	s.World.Frames.DrainPool()
}

func (s *shared) ticksIn(d time.Duration) uint64 {
	return uint64(d.Seconds() * float64(s.options.Settings.Tick.Rate))
}
