package game

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

// Player is what plugins can read of a pawn. Built plugins have its layout
// compiled in, as they have those of Pose and Place, so it does not follow Pawn.
type Player struct {
	Move                           [2]float64 // right and up, from -1 to 1
	Boost, Brake, Grounded, Seated bool
}

// Gizmo is a plugin's mark, in terms that mean the same on both sides.
type Gizmo struct {
	plugin.Gizmo
	Entity ID // stands for On; zero if the gizmo is in Frame
}

// PluginOptions say what one side's plugins run in.
type PluginOptions struct {
	Registry  *systems.Registry
	Scheduler *systems.Scheduler
	Log       *slog.Logger
	Despawn   func(*Entity)     // nil on a client
	Cache     *pluginhost.Cache // optional
}

// Plugins are the plugins of one side. Any goroutine may call its Append methods.
type Plugins struct {
	Host *pluginhost.Host

	world    *World
	registry *systems.Registry
	commands commands
	players  *ecs.Component[Player]
	infos    []systems.Info

	mutex   sync.Mutex // guards what was published at the end of the last tick
	gizmos  []Gizmo
	status  []pluginhost.Status
	altered []string
}

// NewPlugins returns a side's plugin host with nothing loaded. Call it once the native systems are registered.
func (w *World) NewPlugins(options PluginOptions) *Plugins {
	p := &Plugins{world: w, registry: options.Registry, players: ecs.Register[Player](w.ECS, "orrery:player")}
	p.commands = commands{world: w, log: options.Log, despawn: options.Despawn, spawned: map[ecs.ID]*Entity{}}
	side := plugin.Server
	if w.client {
		side = plugin.Client
	}
	p.Host = pluginhost.New(pluginhost.Options{
		Registry: options.Registry, World: w.ECS, Events: &w.Events, Scheduler: options.Scheduler, Side: side, Commands: &p.commands,
		Cache: options.Cache,
	})
	options.Registry.MustAdd(systems.System{
		Name: "orrery:views", Description: "brings the components that plugins read up to date",
		Phase: systems.PreTick, Predicted: true, Run: p.refreshViews,
	})
	options.Registry.MustAdd(systems.System{
		Name: "orrery:publish", Description: "hands plugins' gizmos and status to the screen, and notes changes to predicted systems",
		Phase: systems.AsyncIntegration, Run: p.publish,
	})
	return p
}

// ErrBadPlugin matches every error of Plugins.Load, which is a bad input and no fault of the program.
var ErrBadPlugin = errors.New("cannot load")

// Load loads each .wasm file or source directory in turn. If one fails, it closes the host.
func (p *Plugins) Load(paths []string) error {
	for _, path := range paths {
		if err := p.Host.Load(path); err != nil {
			p.Host.Close()
			return fmt.Errorf("%w %w", ErrBadPlugin, err)
		}
	}
	p.publish(systems.Step{})
	return nil
}

func (p *Plugins) refreshViews(systems.Step) {
	w := p.world
	for batch := range ecs.Query1(w.Pawns) {
		for i, pawn := range batch.A {
			player := Player{[2]float64{axis(pawn.Input.X), axis(pawn.Input.Y)}, pawn.Input.Boost, pawn.Input.Brake, pawn.Grounded, pawn.Seated}
			if view := p.players.Get(batch.IDs[i]); view != nil {
				*view = player
			} else {
				p.players.Set(batch.IDs[i], player)
			}
		}
	}
	// A correction or a replayed tick has moved bodies since their poses were last recorded.
	if w.client && len(p.status) > 0 {
		w.EachMoved(w.RecordPose)
	}
}

func (p *Plugins) publish(systems.Step) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.gizmos, p.commands.gizmos = p.commands.gizmos, p.gizmos[:0]
	clear(p.commands.spawned)
	p.status = p.Host.AppendStatus(p.status[:0])
	p.altered, p.infos = p.altered[:0], p.registry.AppendInfo(p.infos[:0])
	for i := range p.infos {
		if change := p.alteration(&p.infos[i]); change != "" {
			p.altered = append(p.altered, change)
		}
	}
}

// alteration says how a predicted system differs from the native rules, in words that are equal on two sides that agree.
func (p *Plugins) alteration(info *systems.Info) string {
	switch native := info.Owner == ""; {
	case !info.Predicted || native == info.Enabled || native && len(info.ReplacedBy) > 0:
		return ""
	case native:
		return "switches off " + info.Name
	}
	name := info.Name
	if i := slices.IndexFunc(p.status, func(s pluginhost.Status) bool { return s.Name == info.Owner }); i >= 0 {
		name = strings.TrimSpace(name + " " + p.status[i].Version)
	}
	if info.Replaces != "" {
		return "replaces " + info.Replaces + " with " + name
	}
	return "adds " + name
}

// AppendGizmos appends what the plugins drew in the last tick.
func (p *Plugins) AppendGizmos(dst []Gizmo) []Gizmo {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return append(dst, p.gizmos...)
}

// AppendStatus appends each plugin's status as of the last tick.
func (p *Plugins) AppendStatus(dst []pluginhost.Status) []pluginhost.Status {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return append(dst, p.status...)
}

// AppendAltered appends a phrase, such as "switches off orrery:doors", for each change to the predicted systems.
func (p *Plugins) AppendAltered(dst []string) []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return append(dst, p.altered...)
}
