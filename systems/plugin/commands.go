package plugin

import (
	"fmt"
	"image/color"

	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Motion is where an entity is and how it moves, in the coordinates of its frame.
type Motion struct {
	Frame    systems.FrameID
	Position [2]float64 // m
	Velocity [2]float64 // m/s
	Angle    float64    // rad, counter-clockwise
	Spin     float64    // rad/s
}

// Gravity is a frame's field: a uniform one, a radial one about the frame's centre, or their sum.
type Gravity struct {
	Uniform [2]float64 // m/s²
	Surface float64    // m/s² at Radius
	Radius  float64    // m
}

// Gizmo is a mark drawn over the game for one tick: a line, a circle about From, a label at From, or several.
type Gizmo struct {
	Frame    systems.FrameID
	On       ecs.ID     // if set, the gizmo is in this entity's coordinates and moves with it, and Frame is ignored
	From, To [2]float64 // m; no line if they are equal
	Radius   float64    // m; no circle if it is zero
	Color    color.RGBA // the zero value is white
	Label    string
}

// Verdict is a policy's answer to a crossing.
type Verdict uint8

// The verdicts. When several plugins have a policy, the highest wins.
const (
	Allow Verdict = iota
	Defer         // not yet: ask again next tick
	Veto
)

// Spawn creates an entity of one of the game's kinds, which exists from the end of the phase. Only a server spawns.
func (c *Context) Spawn(kind string, at Motion) (ecs.ID, error) {
	r := c.ask(abi.Put(abi.PutString(c.begin(abi.Spawn), kind), at))
	if err := takeError(&r); err != nil {
		return 0, err
	}
	return abi.Take[ecs.ID](&r), nil
}

// Despawn removes an entity. Only a server despawns, except that a client does so with what it predicts of a plugin's [Kind].
func (c *Context) Despawn(entity ecs.ID) { c.ask(abi.Put(c.begin(abi.Despawn), entity)) }

// Push adds to an entity's velocity, in m/s along the axes of its frame.
func (c *Context) Push(entity ecs.ID, change [2]float64) {
	c.ask(abi.Put(abi.Put(c.begin(abi.Push), entity), change))
}

// SetGravity sets a frame's field, until another system sets it.
func (c *Context) SetGravity(frame systems.FrameID, gravity Gravity) {
	c.ask(abi.Put(abi.Put(c.begin(abi.SetGravity), frame), gravity))
}

// Draw shows a gizmo until the next tick.
func (c *Context) Draw(g Gizmo) {
	m := abi.Put(abi.Put(abi.Put(abi.Put(c.begin(abi.Draw), g.Frame), g.On), g.From), g.To)
	c.ask(abi.PutString(abi.Put(abi.Put(m, g.Radius), g.Color), g.Label))
}

// Logf writes a line to the game's log, under the plugin's name.
func (c *Context) Logf(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	c.ask(abi.PutString(c.begin(abi.Log), text))
}

// SetCrossingPolicy has policy judge each crossing before it happens. Nil ends the policy.
func (c *Context) SetCrossingPolicy(policy func(systems.Crossed) Verdict) {
	delete(c.callbacks, c.policy)
	c.policy = 0
	if policy != nil {
		c.policy = c.remember(func(r *abi.Reader) { c.last = abi.Put(c.last[:0], policy(abi.Take[systems.Crossed](r))) })
	}
	c.ask(abi.Put(c.begin(abi.SetPolicy), c.policy))
}
