package client

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
)

// effects is what plugins did to the simulation. A recording holds that and
// not their code, and places each command by the rules begun before it.
type effects struct {
	rules    uint64  // begun in this drawn frame, replays included
	commands []event // those that are yet to be repeated
}

// witness is the client's game.Witness.
type witness struct{ *Client }

func (c *Client) witnessPlugins() {
	if c.World.Witness = (witness{c}); c.tape.repeating {
		c.World.Policy = witness{c}.repeatVerdict
	}
}

func (w witness) BeforeRule() {
	t := &w.tape
	for len(t.commands) > 0 && t.commands[0].number <= t.rules {
		w.repeatCommand(t.commands[0])
		t.commands = t.commands[1:]
	}
	t.rules++
}

func (w witness) Pushed(e *game.Entity) {
	velocity := e.Body.SimState().Velocity
	w.tape.note(event{kind: pluginPush, number: w.tape.rules, key: entityKey(e.ID), values: velocity[:]})
}

func (w witness) GravitySet(frame *frames.Frame) {
	g := frame.Gravity()
	w.tape.note(event{
		kind: pluginGravity, number: w.tape.rules, key: entityKey(w.World.FrameID(frame)),
		values: []float64{g.Uniform[0], g.Uniform[1], g.Surface, g.Radius},
	})
}

func (w witness) Judged(e *game.Entity, verdict frames.Verdict) {
	if verdict != frames.Allow {
		w.tape.note(event{kind: pluginVerdict, number: w.tape.rules, key: entityKey(e.ID), channel: transport.Channel(verdict)})
	}
}

// repeatCommand passes over what cannot be done: the tick's hash then tells of it.
func (w witness) repeatCommand(e event) {
	entity := w.World.Entity(e.key.Entity)
	switch v := e.values; {
	case entity == nil || entity.In() == nil:
	case e.kind == pluginPush && len(v) == 2 && entity.Body != nil:
		state := entity.Body.SimState()
		state.Velocity = mgl64.Vec2(v)
		_ = entity.Body.SetSimState(state)
	case e.kind == pluginGravity && len(v) == 4 && entity.Frame != nil:
		_ = entity.Frame.SetGravity(physics.Gravity{Uniform: mgl64.Vec2(v), Surface: v[2], Radius: v[3]})
	}
}

func (w witness) repeatVerdict(crossing frames.Crossing) frames.Verdict {
	t, id := &w.tape, game.ID(crossing.Body.Key())
	i := slices.IndexFunc(t.commands, func(e event) bool { return e.kind == pluginVerdict && e.number == t.rules && e.key.Entity == id })
	if i < 0 {
		return frames.Allow
	}
	verdict := frames.Verdict(t.commands[i].channel)
	t.commands = slices.Delete(t.commands, i, i+1)
	return verdict
}
