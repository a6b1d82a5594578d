package endtoend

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
	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/testbed/linked"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

// pluginRoom is the real rules in one place, 100 m in radius, whose gravity is 12 m/s² downwards.
type pluginRoom struct {
	*world.World
	t      *testing.T
	server *server.Server
	room   *world.Entity
	log    strings.Builder
}

func newPluginRoom(t *testing.T) *pluginRoom {
	r := &pluginRoom{t: t}
	var err error
	r.server, err = server.New(server.Options{
		Game: open(rules.Game), Scenario: &world.Scenario{}, Settings: settings.Default(), Clock: meter.Stopwatch(), Stopwatch: meter.Stopwatch(),
		Log: slog.New(slog.NewTextHandler(&r.log, nil)),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.server.Close("the test has ended") })
	r.World = r.server.World
	r.room = r.made(rules.RegionKind.Spawn(faceOf(r.World), rules.Region{Name: "room", Radius: 100, Gravity: mgl64.Vec2{0, -12}}, sim.Place{}))
	return r
}

func (r *pluginRoom) made(e *sim.Entity, err error) *world.Entity {
	if err != nil {
		r.t.Fatal(err)
	}
	return r.Entity(world.ID(e.ID()))
}

func (r *pluginRoom) crate() *world.Entity {
	return r.made(rules.PropKind.Spawn(faceOf(r.World), rules.Prop{Kind: scenario.Crate, Size: 1}, sim.Place{In: r.room.Frame}))
}

func (r *pluginRoom) pawn() *world.Entity {
	pawn := r.made(rules.PawnKind.Spawn(faceOf(r.World), rules.Figure{}, sim.Place{In: r.room.Frame}))
	pawn.NextSpawn = world.BlockStart(0) // as if a player had it
	return pawn
}

func (r *pluginRoom) link(p plugin.Plugin) {
	if err := linked.Link(r.server.Plugins.Host, p); err != nil {
		r.t.Fatal(err)
	}
}

func (r *pluginRoom) script(enable func(*plugin.Context)) {
	r.link(plugin.Plugin{Name: "Script", Enable: func(c *plugin.Context) error { enable(c); return nil }})
}

func (r *pluginRoom) run(ticks int) {
	for range ticks {
		r.server.Tick()
	}
}

func TestLowGravityStandsInForTheNativeSystem(t *testing.T) {
	r := newPluginRoom(t)
	crate := r.crate()
	check := func(speed float64, altered ...string) {
		t.Helper()
		r.run(60)
		if got := crate.Body.State().Velocity[1]; math.Abs(got+speed) > 1e-9 {
			t.Errorf("the crate falls at %v m/s, want %v", -got, speed)
		}
		if got := r.server.Plugins.AppendAltered(nil); !slices.Equal(got, altered) {
			t.Errorf("altered: %q, want %q", got, altered)
		}
	}
	r.link(lowgravity.New())
	check(2, "replaces orrery:gravity with LowGravity:gravity 1.0")
	r.server.Plugins.Host.Unload("LowGravity")
	check(2 + 12)
	r.script(func(c *plugin.Context) { c.SetEnabled("orrery:physics", false) })
	check(2+12, "switches off orrery:physics")
}

func TestStaminaDrainsRecoversAndOutlastsAReload(t *testing.T) {
	g := startPluginGame(t, nil, stamina.New)
	gauge := func(held rules.Held, ticks int, want string) {
		t.Helper()
		g.play(ticks, rules.Input{Held: held})
		if got := g.Client.Plugins.AppendGizmos(nil); len(got) != 1 || got[0].Entity != g.Client.Pawn().ID || got[0].Label != want {
			t.Fatalf("gizmos %+v, want one of %s on the pawn", got, want)
		}
	}
	gauge(rules.Held{}, 240, "100%")
	gauge(rules.Held{X: full, Boost: true}, 120, "50%")
	if err := linked.Link(g.Client.Plugins.Host, stamina.New()); err != nil {
		t.Fatal(err)
	}
	gauge(rules.Held{X: full}, 60, "60%")
}

func TestPluginSpawnsPushesReadsAndDespawns(t *testing.T) {
	r := newPluginRoom(t)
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
	r.run(61)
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
		"[crate, ball, rock]":  func(c *plugin.Context, _ ecs.ID) { spawn(c, "dragon", plugin.Motion{}) },
		"no frame 4294967297":  func(c *plugin.Context, _ ecs.ID) { spawn(c, "rock", plugin.Motion{Frame: room + 1<<32}) },
		"an entity is at most": func(c *plugin.Context, _ ecs.ID) { spawn(c, "rock", plugin.Motion{Spin: 1e300}) },
		"no entity":            func(c *plugin.Context, _ ecs.ID) { c.Push(99, [2]float64{}) },
		"it would pass":        func(c *plugin.Context, pawn ecs.ID) { c.Push(pawn, [2]float64{1e308, 0}) },
		"only with its player": func(c *plugin.Context, pawn ecs.ID) { c.Despawn(pawn) },
		"root has no gravity":  func(c *plugin.Context, _ ecs.ID) { c.SetGravity(0, plugin.Gravity{}) },
		"a field is at most":   func(c *plugin.Context, _ ecs.ID) { c.SetGravity(room, plugin.Gravity{Surface: 1, Radius: 1e-320}) },
	} {
		r := newPluginRoom(t)
		pawn := r.pawn()
		r.script(func(c *plugin.Context) { command(c, pawn.Handle) })
		if r.run(2); !strings.Contains(r.log.String(), says) || r.Len() != 2 {
			t.Errorf("want %q and 2 entities, got %d and\n%s", says, r.Len(), &r.log)
		}
	}
}

func TestPluginPolicyHoldsACrossingBack(t *testing.T) {
	r := newPluginRoom(t)
	crate := r.crate()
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
