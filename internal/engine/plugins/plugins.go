// Package plugins is the face that a world shows to plugins. It serves their requests from the game's own declarations
// and records, by the law that holds for the game's rules. Package pluginhost runs their code.
package plugins

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

// Gizmo is a plugin's mark, in terms that mean the same on both sides.
type Gizmo struct {
	plugin.Gizmo
	Entity world.ID // stands for On; zero if the gizmo is in Frame
}

// Plugins are the plugins of one side. Any goroutine may call its Append methods.
type Plugins struct {
	Host *pluginhost.Host

	world    *world.World
	commands commands
	infos    []systems.Info
	offers   []pluginhost.Offer
	panels   []plugin.Panel
	missing  []pluginhost.Status

	mutex   sync.Mutex // guards what was published at the end of the last tick
	gizmos  []Gizmo
	status  []pluginhost.Status
	altered []string
}

// New returns a side's plugin host with nothing loaded. Call it once the other systems are registered.
// The cache, if not nil, is that of another side in the same process.
func New(w *world.World, log *slog.Logger, cache *pluginhost.Cache) *Plugins {
	p := &Plugins{world: w, commands: commands{world: w, log: log, holders: map[*world.Component]int{}}}
	side := plugin.Server
	if w.Client {
		side = plugin.Client
	}
	p.Host = pluginhost.New(pluginhost.Options{
		Registry: w.Registry, World: w.ECS, Events: &w.Events, Scheduler: &w.Scheduler, Side: side, Cache: cache,
		Commands: &p.commands, Game: &p.commands,
	})
	w.OnPluginMessage = p.deliver
	w.Attach, w.Reattach = p.attach, p.reattach
	w.Add(systems.AsyncIntegration, false, "publish", "hands plugins' gizmos and status to the screen, and notes changes to predicted systems", p.publish)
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
	if !p.world.Client {
		p.findMissing()
	}
	p.publish()
	return nil
}

func (p *Plugins) publish() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.gizmos, p.commands.gizmos = p.commands.gizmos, p.gizmos[:0]
	p.panels, p.commands.panels = p.commands.panels, p.panels[:0]
	p.commands.spawned = 0
	p.commands.writes = 0
	p.commands.sent = 0
	p.commands.recounted = false
	if p.Host.Used() {
		p.world.Past.KeepPastForPlugins()
	}
	if p.world.Client {
		p.commands.placeActions()
	} else {
		p.publishRoster()
	}
	p.status = p.Host.AppendStatus(p.status[:0])
	p.missing = slices.DeleteFunc(p.missing, func(missing pluginhost.Status) bool {
		return slices.ContainsFunc(p.status, func(s pluginhost.Status) bool { return s.Name == missing.Name })
	})
	p.status = append(p.status, p.missing...)
	p.altered, p.infos = p.altered[:0], p.world.Registry.AppendInfo(p.infos[:0])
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
