package game_test

import (
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/examples/plugins/lowgravity"
	"github.com/orrery/orrery/examples/plugins/stamina"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

// pluginRoom is the real rules in one place, 100 m in radius, whose gravity is 12 m/s² downwards.
type pluginRoom struct {
	*game.World
	t        *testing.T
	registry *systems.Registry
	plugins  *game.Plugins
	room     *game.Entity
	log      strings.Builder
	tick     uint64
}

func newPluginRoom(t *testing.T, client bool) *pluginRoom {
	r := &pluginRoom{t: t, World: game.NewWorld(game.Options{Frames: settings.Default().Frames, Rate: 60, Client: client})}
	r.registry = systems.NewRegistry(systems.Options{PhaseEnd: func(systems.Phase) { r.ECS.Flush() }})
	r.AddRules(r.registry)
	r.plugins = r.NewPlugins(game.PluginOptions{
		Registry: r.registry, Scheduler: &systems.Scheduler{}, Log: slog.New(slog.NewTextHandler(&r.log, nil)), Despawn: r.Despawn,
	})
	t.Cleanup(r.plugins.Host.Close)
	r.room = r.create(game.Def{Kind: game.KindPlace, Name: "room", Size: 100, Detail: &game.Detail{Gravity: mgl64.Vec2{0, -12}}}, r.Frames.Root())
	return r
}

func (r *pluginRoom) create(def game.Def, in *frames.Frame) *game.Entity {
	e, err := r.Create(def, game.Birth{In: in})
	if err != nil {
		r.t.Fatal(err)
	}
	r.ECS.Flush()
	return e
}

func (r *pluginRoom) link(p plugin.Plugin) {
	if err := r.plugins.Host.Link(p); err != nil {
		r.t.Fatal(err)
	}
}

func (r *pluginRoom) script(enable func(*plugin.Context)) {
	r.link(plugin.Plugin{Name: "Script", Enable: func(c *plugin.Context) error { enable(c); return nil }})
}

func (r *pluginRoom) run(ticks int) {
	for range ticks {
		r.tick++
		r.registry.Run(r.tick)
	}
}

func TestLowGravityStandsInForTheNativeSystem(t *testing.T) {
	r := newPluginRoom(t, false)
	crate := r.create(game.Def{Kind: game.KindProp, Size: 1}, r.room.Frame)
	check := func(speed float64, altered ...string) {
		t.Helper()
		r.run(60)
		if got := crate.Body.State().Velocity[1]; math.Abs(got+speed) > 1e-9 {
			t.Errorf("the crate falls at %v m/s, want %v", -got, speed)
		}
		if got := r.plugins.AppendAltered(nil); !slices.Equal(got, altered) {
			t.Errorf("altered: %q, want %q", got, altered)
		}
	}
	r.link(lowgravity.New())
	check(2, "replaces orrery:gravity with LowGravity:gravity 1.0")
	r.plugins.Host.Unload("LowGravity")
	check(2 + 12)
	r.script(func(c *plugin.Context) { c.SetEnabled("orrery:physics", false) })
	check(2+12, "switches off orrery:physics")
}

func TestStaminaDrainsRecoversAndOutlastsAReload(t *testing.T) {
	r := newPluginRoom(t, true)
	pawn := r.create(game.Def{Kind: game.KindPawn}, r.Frames.Root())
	gauge := func(input game.Input, ticks int, want string) {
		t.Helper()
		r.Pawns.Get(pawn.Handle).Input = input
		r.run(ticks)
		if got := r.plugins.AppendGizmos(nil); len(got) != 1 || got[0].Entity != pawn.ID || got[0].Label != want {
			t.Fatalf("gizmos %+v, want one of %s on the pawn", got, want)
		}
	}
	r.link(stamina.New())
	gauge(game.Input{}, 1, "100%")
	gauge(game.Input{X: game.Full, Boost: true}, 120, "50%")
	r.link(stamina.New())
	gauge(game.Input{X: game.Full}, 60, "60%")
}

func TestPluginSpawnsPushesReadsAndDespawns(t *testing.T) {
	r := newPluginRoom(t, false)
	var seen plugin.Motion
	r.script(func(c *plugin.Context) {
		poses, readErr := plugin.Read[plugin.Motion](c, "orrery:pose")
		ball, spawnErr := c.Spawn("ball", plugin.Motion{Position: [2]float64{500, 0}, Velocity: [2]float64{1, 0}})
		c.Push(ball, [2]float64{2, 6})
		_, addErr := c.Add(systems.System{Name: "end", Phase: systems.Tracking, Run: func(step systems.Step) {
			if step.Tick == 60 {
				seen, _ = poses.Get(ball)
				c.Despawn(ball)
			}
		}})
		if readErr != nil || spawnErr != nil || addErr != nil {
			t.Error(readErr, spawnErr, addErr)
		}
	})
	r.run(60)
	if !mgl64.Vec2(seen.Position).ApproxEqualThreshold(mgl64.Vec2{503, 6}, 1e-9) || r.Len() != 1 {
		t.Errorf("the ball was at %v, want (503, 6); %d entities are left, want the room alone", seen.Position, r.Len())
	}
}

func TestCommandsThatWouldBreakTheRulesAreRefused(t *testing.T) {
	room := systems.FrameID(1)
	spawn := func(c *plugin.Context, kind string, at plugin.Motion) {
		_, err := c.Spawn(kind, at)
		c.Logf("%v", err)
	}
	for says, command := range map[string]func(c *plugin.Context, pawn ecs.ID){
		"spawn a crate":        func(c *plugin.Context, _ ecs.ID) { spawn(c, "dragon", plugin.Motion{}) },
		"no frame 4294967297":  func(c *plugin.Context, _ ecs.ID) { spawn(c, "rock", plugin.Motion{Frame: room + 1<<32}) },
		"a spawn is at most":   func(c *plugin.Context, _ ecs.ID) { spawn(c, "rock", plugin.Motion{Spin: 1e300}) },
		"no entity":            func(c *plugin.Context, _ ecs.ID) { c.Push(99, [2]float64{}) },
		"it would pass":        func(c *plugin.Context, pawn ecs.ID) { c.Push(pawn, [2]float64{1e308, 0}) },
		"only with its player": func(c *plugin.Context, pawn ecs.ID) { c.Despawn(pawn) },
		"root has no gravity":  func(c *plugin.Context, _ ecs.ID) { c.SetGravity(0, plugin.Gravity{}) },
		"a field is at most":   func(c *plugin.Context, _ ecs.ID) { c.SetGravity(room, plugin.Gravity{Surface: 1, Radius: 1e-320}) },
	} {
		r := newPluginRoom(t, false)
		pawn := r.create(game.Def{Kind: game.KindPawn}, r.room.Frame)
		r.script(func(c *plugin.Context) { command(c, pawn.Handle) })
		if r.run(2); !strings.Contains(r.log.String(), says) || r.Len() != 2 {
			t.Errorf("want %q and 2 entities, got %d and\n%s", says, r.Len(), &r.log)
		}
	}
}

func TestPluginPolicyHoldsACrossingBack(t *testing.T) {
	r := newPluginRoom(t, false)
	crate := r.create(game.Def{Kind: game.KindProp, Size: 1}, r.room.Frame)
	verdict, crossed := plugin.Defer, ""
	r.script(func(c *plugin.Context) {
		c.Push(crate.Handle, [2]float64{600, 0})
		plugin.Subscribe(c, func(e systems.Crossed) { crossed += fmt.Sprint(e) })
		c.SetCrossingPolicy(func(e systems.Crossed) plugin.Verdict {
			c.Despawn(e.Entity)
			return verdict
		})
	})
	if r.run(30); crate.In() != r.room.Frame || !strings.Contains(r.log.String(), "must not change the world") {
		t.Fatalf("the crate has left, or the policy's command was not refused:\n%s", &r.log)
	}
	verdict = plugin.Allow
	if r.run(2); crossed != fmt.Sprint(systems.Crossed{Entity: crate.Handle, From: 1, To: 0}) {
		t.Errorf("crossings: %s", crossed)
	}
}
