// Package pluginhost runs plugins, linked in or in a WebAssembly worker, and reloads them when they change.
// A Host belongs to the goroutine that runs the tick; only building and compiling happen elsewhere.
package pluginhost

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

// Commands is how plugins act on the game. Every number that reaches it is finite.
type Commands interface {
	Spawn(kind string, at plugin.Motion) (ecs.ID, error)
	Despawn(entity ecs.ID) error
	Push(entity ecs.ID, change [2]float64) error
	SetGravity(frame systems.FrameID, gravity plugin.Gravity) error
	Draw(gizmo plugin.Gizmo)
	Log(level slog.Level, line string)
	// SetCrossingPolicy is given nil when no plugin has a policy.
	SetCrossingPolicy(policy func(systems.Crossed) plugin.Verdict)
}

// Options say what a Host's plugins run in. The cache and the limits are optional.
type Options struct {
	Registry  *systems.Registry
	World     *ecs.World
	Events    *systems.Events
	Scheduler *systems.Scheduler
	Side      plugin.Side
	Commands  Commands
	Game      Game

	Cache       *Cache        // another host's
	TimeLimit   time.Duration // for one call into a worker; 1 s by default
	MemoryLimit int           // bytes for one worker; 256 MiB by default
}

const (
	defaultMemoryLimit = 256 << 20
	// startLimit is the least time that a worker has to start up in. That holds no tick back, so it may be longer than a call.
	startLimit = 5 * time.Second
)

// Host holds the plugins of one server or one client.
type Host struct {
	options Options
	slots   []*slot
	engine  *engine // made by the first Load

	background context.Context
	stop       context.CancelFunc
	watchers   sync.WaitGroup
	starting   sync.WaitGroup // those of the watchers that compile what a server has sent
	finished   chan candidate
}

// slot is one --plugin argument or linked plugin, through all its versions.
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
	options.TimeLimit = cmp.Or(options.TimeLimit, time.Second)
	options.MemoryLimit = cmp.Or(options.MemoryLimit, defaultMemoryLimit)
	options.Cache = cmp.Or(options.Cache, newCache())
	h := &Host{options: options, finished: make(chan candidate)}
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

// Link enables a plugin in this process, where nothing limits its time or memory. A linked plugin of the same
// name is its predecessor. Call it between ticks.
func (h *Host) Link(p plugin.Plugin) error {
	in := h.newInstance(linkedSource)
	in.guest = linked{plugin.Serve(p, in.serve)}
	if err := in.describe(); err != nil {
		return fmt.Errorf("plugin %q: %w", p.Name, err)
	}
	if s := h.find(p.Name); s != nil && s.status.Source == linkedSource {
		return h.reload(candidate{slot: s, instance: in})
	}
	if err := h.add(&slot{status: Status{Source: linkedSource}}, in); err != nil {
		return fmt.Errorf("plugin %q: %w", p.Name, err)
	}
	return nil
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

// Unload releases the named plugin, and reports whether it was running. A change to its file loads it again.
func (h *Host) Unload(name string) bool {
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
