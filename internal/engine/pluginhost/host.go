// Package pluginhost runs plugins in WebAssembly workers, and reloads them when they change.
// A Host belongs to the goroutine that runs the tick; only building and compiling happen elsewhere.
package pluginhost

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Commands is how plugins act on the game. Every number that reaches it is finite.
type Commands interface {
	Spawn(kind string, at plugin.Motion) (ecs.ID, error)
	Despawn(entity ecs.ID) error
	Push(entity ecs.ID, change [2]float64) error
	SetGravity(frame systems.FrameID, gravity plugin.Gravity) error
	Draw(gizmo plugin.Gizmo)
	Log(level slog.Level, line string)
	// Run runs one of a plugin's systems.
	Run(system string, predicted bool, run func())
	// Refuse names a call that could not be honoured.
	Refuse(rule, call string, why error)
	// SetCrossingPolicy is given nil when no plugin has a policy.
	SetCrossingPolicy(policy func(systems.Crossed) plugin.Verdict)
}

// Options say what a Host's plugins run in.
type Options struct {
	Registry  *systems.Registry
	World     *ecs.World
	Events    *systems.Events
	Scheduler *systems.Scheduler
	Side      plugin.Side
	Commands  Commands
	Game      Game

	Cache *Cache // another host's; may be nil
}

const (
	memoryLimit = 256 << 20 // bytes for one worker
	// startLimit is the least time that a worker has to start up in. That holds no tick back, so it may be longer than a call.
	startLimit = 5 * time.Second
)

// Host holds the plugins of one server or one client.
type Host struct {
	options   Options
	timeLimit time.Duration // for one call into a worker
	slots     []*slot
	kept      map[string]Kept // what each plugin last gave for a save, in this run or an earlier one
	engine    *engine         // made by the first Load

	background context.Context
	stop       context.CancelFunc
	watchers   sync.WaitGroup
	starting   sync.WaitGroup // those of the watchers that compile what a server has sent
	finished   chan candidate
}

// slot is one plugin, through all its versions.
type slot struct {
	status  Status
	current *instance // nil once unloaded
	sent    *sent     // nil unless the plugin is a server's
}

// candidate is a version that is ready to be enabled, or the reason why it is not.
type candidate struct {
	slot     *slot
	instance *instance
	err      error
}

// New returns a host with no plugins, and registers the system that takes in reloads.
func New(options Options) *Host {
	options.Cache = cmp.Or(options.Cache, newCache())
	h := &Host{options: options, timeLimit: time.Second, kept: map[string]Kept{}, finished: make(chan candidate)}
	h.background, h.stop = context.WithCancel(context.Background())
	options.Registry.MustAdd(systems.System{
		Name:        "orrery:plugins",
		Description: "swaps in plugins that have been rebuilt, once the tick is over",
		Phase:       systems.AsyncIntegration,
		Run:         h.takeFinished,
	})
	return h
}

// Cache returns what this host has compiled, for another to share.
func (h *Host) Cache() *Cache { return h.options.Cache }

// Used reports whether any plugin is loaded, has been, or is on its way.
func (h *Host) Used() bool { return len(h.slots) > 0 }

// Attach enables a guest that runs outside the worker, and so under none of its limits. It takes the place of
// one that has the same source. Call it between ticks.
func (h *Host) Attach(source string, start func(abi.Host) abi.Worker) error {
	in := h.newInstance(source)
	in.guest = start(in.serve)
	if err := in.describe(); err != nil {
		return err
	}
	if s := h.find(in.name); s != nil && s.status.Source == source {
		return h.reload(candidate{slot: s, instance: in})
	}
	return h.add(&slot{status: Status{Source: source}}, in)
}

func (h *Host) add(s *slot, in *instance) error {
	h.slots = append(h.slots, s)
	if err := h.install(s, in); err != nil {
		h.slots = h.slots[:len(h.slots)-1]
		return err
	}
	h.report(s, Loaded, "")
	in.drain()
	return nil
}

// Unload releases the named plugin, forgets what was kept of it, and reports whether it was running.
// A change to its file loads it again.
func (h *Host) Unload(name string) bool {
	delete(h.kept, name)
	s := h.find(name)
	if s == nil {
		return false
	}
	h.retire(s)
	h.report(s, Unloaded, "")
	return true
}

// Close disables every plugin, the newest first, and stops watching files.
func (h *Host) Close() {
	h.stop()
	h.watchers.Wait()
	for i := len(h.slots) - 1; i >= 0; i-- {
		h.retire(h.slots[i])
	}
	if h.engine != nil {
		h.engine.close()
		h.engine = nil
	}
}

func (h *Host) find(name string) *slot {
	for _, s := range h.slots {
		if s.current != nil && s.current.name == name {
			return s
		}
	}
	return nil
}

func (h *Host) takeFinished(systems.Step) {
	select {
	case c := <-h.finished:
		h.options.Registry.BetweenTicks(func() { _ = h.reload(c) }) // the status tells of a failure
	default:
	}
}
