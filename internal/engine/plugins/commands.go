package plugins

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"strings"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

// Bounds on plugins' commands, which keep the rules' numbers finite and a tick's work bounded.
const (
	maxGizmos       = 4096 // a tick
	maxSpawns       = 1024 // a tick
	fastestCommand  = 1e5  // m/s, and rad/s
	farthestCommand = 1e17 // m
	strongestField  = 1e4  // m/s²
)

var errJudging = errors.New("a crossing policy must not change the world")

// commands carries out what plugins ask for.
type commands struct {
	world *world.World
	log   *slog.Logger

	actions []*Action
	places  [maxActions]string // of those in the input

	holders  map[*world.Component]int // the versions of plugins that have declared each
	stored   int                      // words in their values, at most
	unplaced []string

	judging    bool       // a crossing policy is running
	predicting bool       // a predicted system is
	pose       world.Pose // the last that was read
	compared   [2][]uint64

	// These are of this tick.
	gizmos                []Gizmo
	panels                []plugin.Panel
	spawned, writes, sent int
	recounted             bool // stored has been
}

// entity returns the one with a handle, or nil if that has gone.
func (c *commands) entity(handle ecs.ID) *world.Entity {
	if e := c.world.ByHandle(handle); e != nil && e.In() != nil {
		return e
	}
	return nil
}

func (c *commands) Run(system string, predicted bool, run func()) {
	if !predicted {
		run()
		return
	}
	c.predicting = true
	c.world.Tracer.RunTraced(system, run)
	c.predicting = false
}

func (c *commands) Refuse(rule, call string, why error) {
	mistake, named := errors.AsType[world.Mistake](why)
	if !named {
		mistake = world.Mistake{What: call, Why: why.Error()}
	}
	mistake.Rule = rule
	c.world.Guard.Report(mistake)
}

func (c *commands) loose(handle ecs.ID) (*world.Entity, error) {
	switch e := c.entity(handle); {
	case c.judging:
		return nil, errJudging
	case e == nil:
		return nil, fmt.Errorf("there is no entity %v", handle)
	case !e.Movable():
		return nil, fmt.Errorf("%s follows a script, or is fixed", e.Name)
	default:
		return e, nil
	}
}

func (c *commands) frame(id systems.FrameID) (*frames.Frame, error) {
	if c.judging {
		return nil, errJudging
	}
	if frame := c.world.PluginFrame(id); frame != nil {
		return frame, nil
	}
	return nil, fmt.Errorf("there is no frame %d", id)
}

// checkPlace checks where and how a plugin would have an entity be.
func (c *commands) checkPlace(at plugin.Motion) error {
	_, err := c.frame(at.Frame)
	if err == nil && (!within(farthestCommand, at.Position[0], at.Position[1]) || !within(fastestCommand, at.Velocity[0], at.Velocity[1], at.Spin)) {
		err = fmt.Errorf("an entity is at most %g m out, and does at most %g m/s", farthestCommand, fastestCommand)
	}
	return err
}

// mayBear is checkPlace, and counts a spawn.
func (c *commands) mayBear(at plugin.Motion) error {
	if c.spawned >= maxSpawns {
		return fmt.Errorf("plugins spawn at most %d entities a tick", maxSpawns)
	}
	c.spawned++
	return c.checkPlace(at)
}

func (c *commands) Spawn(kind string, at plugin.Motion) (ecs.ID, error) {
	if kind == "" {
		return 0, fmt.Errorf("spawn one of %s", c.world.Game.PresetNames())
	}
	if err := c.mayBear(at); err != nil {
		return 0, err
	}
	return c.create(nil, &world.Creation{Preset: kind, At: at})
}

func (c *commands) create(by *world.Entity, creation *world.Creation) (ecs.ID, error) {
	command := world.Command{Create: creation}
	if by != nil {
		command.Entity = by.ID
	}
	c.world.Side.Commanded(command)
	e, err := creation.Carry(c.world, by)
	return handleOf(e), err
}

func (c *commands) Despawn(handle ecs.ID) error {
	e, err := c.writable(handle)
	if err == nil && e.PluginKind() == nil {
		_, err = c.loose(handle)
	}
	switch {
	case err != nil:
		return err
	case e.NextSpawn != 0:
		return errors.New("a pawn goes only with its player")
	}
	return c.world.Command(world.Command{Entity: e.ID, Despawn: true})
}

func (c *commands) Push(handle ecs.ID, change [2]float64) error {
	e, err := c.loose(handle)
	if err != nil || !e.Simulated { // what a client does not predict, the server moves
		return err
	}
	state := e.Body.SimState()
	state.Velocity = fmath.Add(state.Velocity, change)
	if !within(fastestCommand, state.Velocity[0], state.Velocity[1]) {
		return fmt.Errorf("it would pass %g m/s", fastestCommand)
	}
	return c.world.Command(world.Command{Entity: e.ID, Velocity: &state.Velocity})
}

func (c *commands) SetGravity(id systems.FrameID, g plugin.Gravity) error {
	frame, err := c.frame(id)
	switch {
	case err != nil:
		return err
	case id == 0:
		return errors.New("the root has no gravity")
	case !within(strongestField, g.Uniform[0], g.Uniform[1], g.Surface) || g.Surface != 0 && g.Radius < 1:
		return fmt.Errorf("a field is at most %g m/s², and its radius at least 1 m", strongestField)
	}
	if gravity := (physics.Gravity{Uniform: g.Uniform, Surface: g.Surface, Radius: g.Radius}); gravity != frame.Gravity() {
		return c.world.Command(world.Command{Entity: world.ID(id), Gravity: &gravity})
	}
	return nil
}

func (c *commands) Draw(g plugin.Gizmo) {
	gizmo := Gizmo{Gizmo: g}
	if e := c.entity(g.On); e != nil {
		gizmo.Entity = e.ID
	}
	if len(c.gizmos) < maxGizmos && (g.On == 0 || gizmo.Entity != 0) {
		c.gizmos = append(c.gizmos, gizmo)
	}
}

func (c *commands) Log(level slog.Level, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		c.log.Log(context.Background(), level, line)
	}
}

func (c *commands) SetCrossingPolicy(policy func(systems.Crossed) plugin.Verdict) {
	w := c.world
	w.Policy = nil
	if policy == nil {
		return
	}
	w.Policy = func(crossing frames.Crossing) frames.Verdict {
		e := w.Of(crossing.Body.Key())
		if e == nil {
			return frames.Allow
		}
		c.judging = true
		verdict := policy(systems.Crossed{Entity: e.Handle, From: systems.FrameID(w.FrameID(crossing.From)), To: systems.FrameID(w.FrameID(crossing.To))})
		c.judging = false
		result := [...]frames.Verdict{plugin.Allow: frames.Allow, plugin.Defer: frames.Defer, plugin.Veto: frames.Veto}[verdict]
		if result != frames.Allow {
			w.Side.Commanded(world.Command{Entity: e.ID, Verdict: result})
		}
		return result
	}
}

func within(limit float64, values ...float64) bool {
	for _, v := range values {
		if math.Abs(v) > limit {
			return false
		}
	}
	return true
}
