package world

import (
	"fmt"
	"math"
	"reflect"
	"slices"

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
	Write    *Write      // to one of the game's components
	Create   *Creation   // on its behalf, or with no entity the server's
	Despawn  bool
	Gravity  *physics.Gravity // its frame's new field
	Verdict  frames.Verdict   // on its crossing, unless that was allowed
}

// Write is the new value of one of the game's components.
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

func (w *World) command(c Command) error {
	w.Side.Commanded(c)
	return w.Carry(c)
}

// Carry carries out a command, other than a verdict.
func (w *World) Carry(c Command) (err error) {
	switch e := w.Entity(c.Entity); {
	case c.Create != nil && c.Entity == 0:
		_, err = c.Create.carry(w, nil)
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
		_, err = c.Create.carry(w, e)
	case c.Despawn:
		w.Doom(e)
	case c.Gravity != nil && e.Frame != nil:
		return w.OverrideGravity(e.Frame, *c.Gravity)
	}
	return err
}

func stateOf(m plugin.Motion) frames.State {
	return frames.State{Pose: frames.Pose{Position: m.Position, Angle: math.Mod(m.Angle, 2*math.Pi)}, Velocity: m.Velocity, Spin: m.Spin}
}

func (w *World) pluginFrame(id systems.FrameID) *frames.Frame {
	if id > math.MaxUint32 {
		return nil
	}
	return w.Frame(ID(id))
}

func (e *Entity) setPose(pose Pose) error {
	w := e.World
	defer w.RecordPose(e)
	if was := w.poseOf(e.Body); was.Frame == pose.Frame && was.Position == pose.Position && was.Angle == pose.Angle {
		state := e.Body.SimState()
		state.Velocity, state.Spin = pose.Velocity, pose.Spin
		return e.Body.SetSimState(state)
	}
	in := w.pluginFrame(systems.FrameID(pose.Frame))
	if in == nil {
		return fmt.Errorf("there is no frame %d", pose.Frame)
	}
	if w.Game.Displace != nil {
		w.Game.Displace(e)
	}
	return e.Teleport(in, stateOf(pose.motion()))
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

func (c *Creation) carry(w *World, by *Entity) (*Entity, error) {
	birth := Birth{In: w.pluginFrame(c.At.Frame), State: stateOf(c.At), Late: true}
	if c.Preset != "" {
		presets := w.Game.Presets
		index := slices.IndexFunc(presets, func(p Preset) bool { return p.Name == c.Preset })
		if index < 0 {
			return nil, fmt.Errorf("there is no kind %q: spawn one of %s", c.Preset, presetNames(presets))
		}
		return w.Create(presets[index].Kind, presets[index].Data(), birth)
	}
	if by == nil {
		return w.Create(w.Game.ForPlugins.Kind, reflect.ValueOf(new(c.Kind)), birth)
	}
	return w.CreateBy(by, w.Game.ForPlugins.Kind, reflect.ValueOf(new(c.Kind)), birth)
}
