package world

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

// Pose is where an entity with a body is, for plugins to read. Built plugins have its layout compiled in.
type Pose struct {
	Frame              uint64
	Position, Velocity [2]float64
	Angle, Spin        float64
}

// Place marks an entity that has a frame of its own. Built plugins have its layout compiled in.
type Place struct {
	Frame   uint64
	Gravity plugin.Gravity // as the rules have set it
}

func (w *World) showToPlugins(e *Entity) {
	if e.Body != nil {
		w.poses.Set(e.Handle, w.poseOf(e.Body))
	}
	if e.Frame != nil {
		w.places.Set(e.Handle, w.placeOf(e))
	}
}

func (w *World) placeOf(e *Entity) Place {
	g := w.ruledGravity(e.Frame)
	return Place{uint64(e.ID), plugin.Gravity{Uniform: g.Uniform, Surface: g.Surface, Radius: g.Radius}}
}

// showPlace brings an entity's place component up to date with its frame.
func (w *World) showPlace(e *Entity) {
	if place := w.places.Get(e.Handle); place != nil {
		*place = w.placeOf(e)
	}
}

// RecordPose brings an entity's pose component up to date with its body.
func (w *World) RecordPose(e *Entity) {
	if pose := w.poses.Get(e.Handle); pose != nil && e.In() != nil {
		*pose = w.poseOf(e.Body)
	}
}

// copyPoses leaves the pose component behind while there is no plugin to read it.
func (w *World) copyPoses() {
	w.stalePoses = w.stalePoses || !w.plugins.Host.Used()
	if !w.stalePoses {
		w.EachMoved(w.RecordPose)
	}
}

// refreshPoses makes up for that, before a plugin's first system runs.
func (w *World) refreshPoses() {
	if w.stalePoses && w.plugins.Host.Used() {
		w.stalePoses = false
		for e := range w.byID.all {
			w.RecordPose(e)
		}
	}
}

func (w *World) poseOf(body *frames.Body) Pose {
	state := body.State()
	return Pose{uint64(w.FrameID(body.Frame())), state.Point(), state.Velocity, state.Angle, state.Spin}
}

// Gizmo is a plugin's mark, in terms that mean the same on both sides.
type Gizmo struct {
	plugin.Gizmo
	Entity ID // stands for On; zero if the gizmo is in Frame
}

// Plugins are the plugins of one side. Any goroutine may call its Append methods.
type Plugins struct {
	Host *pluginhost.Host

	world    *World
	commands commands
	infos    []systems.Info
	offers   []pluginhost.Offer
	panels   []plugin.Panel

	mutex   sync.Mutex // guards what was published at the end of the last tick
	gizmos  []Gizmo
	status  []pluginhost.Status
	altered []string
}

// NewPlugins returns a side's plugin host with nothing loaded. Call it once the other systems are registered.
// The cache, if not nil, is that of another side in the same process.
func (w *World) NewPlugins(log *slog.Logger, cache *pluginhost.Cache) *Plugins {
	p := &Plugins{world: w, commands: commands{world: w, log: log}}
	side := plugin.Server
	if w.Client {
		side = plugin.Client
	}
	p.Host = pluginhost.New(pluginhost.Options{
		Registry: w.Registry, World: w.ECS, Events: &w.Events, Scheduler: &w.Scheduler, Side: side, Cache: cache,
		Commands: &p.commands, Game: &p.commands,
	})
	w.plugins = p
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
	p.publish()
	return nil
}

// Loaded reports whether there is any plugin. It belongs to the goroutine that runs the ticks.
func (p *Plugins) Loaded() bool { return len(p.status) > 0 }

func (p *Plugins) publish() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.gizmos, p.commands.gizmos = p.commands.gizmos, p.gizmos[:0]
	p.panels, p.commands.panels = p.commands.panels, p.panels[:0]
	p.commands.spawned, p.commands.writes, p.commands.sent = 0, 0, 0
	if p.world.Client {
		p.commands.placeActions()
	} else {
		p.publishRoster()
	}
	p.status = p.Host.AppendStatus(p.status[:0])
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
