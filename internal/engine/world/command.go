package world

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

// Command is what a plugin did to the simulation. A recording holds that, and not the plugin.
type Command struct {
	Entity   ID
	Velocity *mgl64.Vec2 // its body's new one
	Pose     *Pose       // likewise
	Write    *Write      // to one of the game's components, or with no entity to a global
	Held     bool        // a predicted system writes to it on a client that does not simulate it
	Create   *Creation   // on its behalf, or with no entity the server's
	Despawn  bool
	Gravity  *physics.Gravity // its frame's new field
	Verdict  frames.Verdict   // on its crossing, unless that was allowed
}

// Write is the new value of one of the game's components or globals.
type Write struct {
	Component string
	Data      []byte
}

// Creation is a plugin's spawn of an entity.
type Creation struct {
	Kind   plugin.Kind
	At     plugin.Motion
	Preset string // one of the game's, in place of Kind
}

// Pose is where an entity with a body is, as plugins read it. Built plugins have its layout compiled in.
type Pose struct {
	Frame              uint64
	Position, Velocity [2]float64
	Angle, Spin        float64
}

// Pose returns that of an entity with a body.
func (e *Entity) Pose() Pose {
	state := e.Body.State()
	return Pose{uint64(e.World.FrameID(e.Body.Frame())), state.Point(), state.Velocity, state.Angle, state.Spin}
}

// Motion returns the pose in a plugin's terms.
func (p Pose) Motion() plugin.Motion {
	return plugin.Motion{Frame: systems.FrameID(p.Frame), Position: p.Position, Velocity: p.Velocity, Angle: p.Angle, Spin: p.Spin}
}

// Command has a command recorded, and carries it out.
func (w *World) Command(c Command) error {
	w.Side.Commanded(c)
	return w.Carry(c)
}

// Carry carries out a command, other than a verdict.
func (w *World) Carry(c Command) (err error) {
	e := w.Entity(c.Entity)
	if c.Held && e != nil {
		e.markWritten()
	}
	switch {
	case c.Create != nil && c.Entity == 0:
		_, err = c.Create.Carry(w, nil)
	case c.Write != nil && c.Entity == 0:
		return c.Write.carryGlobal(w)
	case e == nil || e.In() == nil:
		return fmt.Errorf("there is no entity %d", c.Entity)
	case c.Velocity != nil && e.Body != nil:
		state := e.Body.SimState()
		state.Velocity = *c.Velocity
		return e.Body.SetSimState(state)
	case c.Pose != nil && e.Body != nil:
		return e.setPose(*c.Pose)
	case c.Write != nil:
		return c.Write.carry(e)
	case c.Create != nil:
		_, err = c.Create.Carry(w, e)
	case c.Despawn:
		w.DespawnLater(e)
	case c.Gravity != nil && e.Frame != nil:
		return w.OverrideGravity(e.Frame, *c.Gravity)
	}
	return err
}

// StateOf returns a plugin's motion in the engine's terms.
func StateOf(m plugin.Motion) frames.State {
	return frames.State{Pose: frames.Pose{Position: m.Position, Angle: math.Mod(m.Angle, 2*math.Pi)}, Velocity: m.Velocity, Spin: m.Spin}
}

// PluginFrame is Frame, for an id that a plugin gives.
func (w *World) PluginFrame(id systems.FrameID) *frames.Frame {
	if id > math.MaxUint32 {
		return nil
	}
	return w.Frame(ID(id))
}

func (e *Entity) setPose(pose Pose) error {
	w := e.World
	if was := e.Pose(); was.Frame == pose.Frame && was.Position == pose.Position && was.Angle == pose.Angle {
		state := e.Body.SimState()
		state.Velocity, state.Spin = pose.Velocity, pose.Spin
		return e.Body.SetSimState(state)
	}
	in := w.PluginFrame(systems.FrameID(pose.Frame))
	if in == nil {
		return fmt.Errorf("there is no frame %d", pose.Frame)
	}
	if w.Game.Displace != nil {
		w.Game.Displace(e)
	}
	return e.Teleport(in, StateOf(pose.Motion()))
}

func (written *Write) carry(e *Entity) error {
	g := e.World.Game
	d := g.Find(SortComponent, written.Component)
	if d == nil || !g.Components[d.Index].Value(e).IsValid() {
		return fmt.Errorf("entity %d has no component %q", e.ID, written.Component)
	}
	c := g.Components[d.Index]
	err := c.Codec.Read(written.Data, c.Value(e))
	if c.OnLoad != nil {
		e.Derive(func() { c.OnLoad(e) })
	}
	return err
}

func (written *Write) carryGlobal(w *World) error {
	global := w.Game.Find(SortGlobal, written.Component)
	if global == nil {
		return fmt.Errorf("there is no global %q", written.Component)
	}
	if _, err := global.Decode(written.Data); err != nil {
		return err
	}
	value := w.Globals[global.Index]
	err := cmp.Or(global.Codec.Read(written.Data, value), Prepare(value))
	w.Side.GlobalSet(global)
	return err
}

// Carry spawns the entity, on behalf of another if that is not nil.
func (c *Creation) Carry(w *World, by *Entity) (*Entity, error) {
	birth := Birth{In: w.PluginFrame(c.At.Frame), State: StateOf(c.At)}
	if c.Preset != "" {
		presets := w.Game.Presets
		index := slices.IndexFunc(presets, func(p Preset) bool { return p.Name == c.Preset })
		if index < 0 {
			return nil, fmt.Errorf("there is no kind %q: spawn one of %s", c.Preset, w.Game.PresetNames())
		}
		return w.Create(presets[index].Kind, presets[index].Data(), birth)
	}
	if by == nil {
		return w.Create(w.Game.ForPlugins.Kind, reflect.ValueOf(new(c.Kind)), birth)
	}
	return w.CreateBy(by, w.Game.ForPlugins.Kind, reflect.ValueOf(new(c.Kind)), birth)
}

// PresetNames lists what plugins can spawn, for a message.
func (g *Game) PresetNames() string {
	names := make([]string, len(g.Presets))
	for i, preset := range g.Presets {
		names[i] = preset.Name
	}
	return "[" + strings.Join(names, ", ") + "]"
}

// AppendWithoutPlugins appends a predicted record as it would be on a client that runs no plugin.
func (g *Game) AppendWithoutPlugins(dst, record []uint64) []uint64 {
	return Rewrite(dst, record, func(dst, sections []uint64) []uint64 { return g.AppendSpan(dst, sections, Rewound) })
}
