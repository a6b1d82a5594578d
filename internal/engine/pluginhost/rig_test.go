//go:build !js

package pluginhost

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"

	"github.com/orrery/orrery/internal/engine/pluginhost/testdata/probe"
	"github.com/orrery/orrery/internal/engine/testbed/linked"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

type builtProbe struct {
	wasm     []byte
	cache    *Cache
	engine   *engine
	compiled wazero.CompiledModule
}

// buildProbe is shared because building and compiling take seconds.
var buildProbe = sync.OnceValues(func() (b builtProbe, err error) {
	src, err := openSource("testdata/probe")
	if err != nil {
		return b, err
	}
	defer src.close()
	if b.wasm, err = build(context.Background(), src.path); err != nil {
		return b, err
	}
	b.cache = newCache()
	if b.engine, err = newEngine(b.cache); err != nil {
		return b, err
	}
	b.compiled, err = b.engine.compile(context.Background(), b.wasm)
	return b, err
})

// rig is a host in a small game that writes down all that happens: native systems, commands and the log.
type rig struct {
	*Host
	Options
	Game     // nil: package plugins tests that part
	t        testing.TB
	inWorker bool
	script   *ecs.Component[probe.Script]
	position *ecs.Component[[2]float64]
	policy   func(systems.Crossed) plugin.Verdict
	lines    []string
	tick     uint64
}

func newRig(t testing.TB, inWorker bool) *rig {
	r := &rig{t: t, inWorker: inWorker}
	world := ecs.NewWorld()
	r.Options = Options{
		Registry: systems.NewRegistry(systems.Options{Delta: 0.5, PhaseEnd: func(systems.Phase) { world.Flush() }}),
		World:    world, Events: &systems.Events{}, Scheduler: &systems.Scheduler{}, Commands: r, Game: r,
	}
	r.script, r.position = ecs.Register[probe.Script](world, "test:script"), ecs.Register[[2]float64](world, "test:position")
	r.script.Set(world.Create(), probe.Script{})
	world.Flush()
	r.Registry.MustAdd(systems.System{Name: "n:pre", Phase: systems.PreTick, Run: r.Scheduler.Run})
	for _, name := range []string{"a", "b"} {
		r.Registry.MustAdd(systems.System{Name: "n:" + name, Predicted: name == "a", Run: func(systems.Step) { r.Log(slog.LevelInfo, name) }})
	}
	r.Host = New(r.Options)
	r.timeLimit = time.Minute
	t.Cleanup(r.Close)
	return r
}

// inBoth runs a test with the plugin linked in, and again with it in the worker.
func inBoth(t *testing.T, test func(*testing.T, *rig)) {
	t.Run("linked", func(t *testing.T) { test(t, newRig(t, false)) })
	t.Run("worker", func(t *testing.T) { test(t, newRig(t, true)) })
}

func (r *rig) choose(script string) {
	for chunk := range ecs.Query1(r.script) {
		chunk.A[0] = probe.Script{}
		copy(chunk.A[0][:], script)
	}
}

// try loads or reloads the probe.
func (r *rig) try(script string) error {
	r.choose(script)
	if !r.inWorker {
		return linked.Link(r.Host, probe.New())
	}
	b := r.built()
	in, err := r.startWorker(b.engine, b.compiled, "hash")
	if err != nil {
		return err
	}
	if len(r.slots) > 0 {
		return r.reload(candidate{slot: r.slots[0], instance: in})
	}
	return r.add(&slot{}, in)
}

func (r *rig) built() builtProbe {
	b, err := buildProbe()
	if err != nil {
		r.t.Fatal(err)
	}
	return b
}

// start loads the probe, and forgets what that logged.
func (r *rig) start(script string) (logged string) {
	r.t.Helper()
	if err := r.try(script); err != nil {
		r.t.Fatal(err)
	}
	return r.take()
}

func (r *rig) take() string {
	text := strings.Join(r.lines, "; ")
	r.lines = r.lines[:0]
	return text
}

func (r *rig) step() string {
	r.tick++
	r.Registry.Run(r.tick)
	return r.take()
}

func (r *rig) want(got, want string) {
	r.t.Helper()
	if got != want {
		r.t.Fatalf("\n got %s\nwant %s", got, want)
	}
}

func (r *rig) Log(_ slog.Level, line string) {
	r.lines = append(r.lines, strings.TrimPrefix(line, "Probe (server): "))
}

func (r *rig) note(command string, args ...any) error {
	r.Log(slog.LevelInfo, fmt.Sprint(command, args))
	return nil
}

func (r *rig) Spawn(kind string, at plugin.Motion) (ecs.ID, error) {
	r.Events.FrameCreated.Emit(systems.FrameCreated{Frame: 9, Parent: at.Frame})
	return r.World.Create(), r.note("spawn", kind, at)
}

func (r *rig) Despawn(id ecs.ID) error                              { return r.note("despawn", id) }
func (r *rig) Push(id ecs.ID, change [2]float64) error              { return r.note("push", id, change) }
func (r *rig) SetGravity(f systems.FrameID, g plugin.Gravity) error { return r.note("gravity", f, g) }
func (r *rig) Draw(g plugin.Gizmo)                                  { _ = r.note("draw", g) }

func (r *rig) SetCrossingPolicy(policy func(systems.Crossed) plugin.Verdict) { r.policy = policy }

func (r *rig) Inspect(ecs.ID) plugin.Entity   { return plugin.Entity{} }
func (*rig) Column(string) Column             { return nil }
func (*rig) Run(_ string, _ bool, run func()) { run() }

func (r *rig) Refuse(rule, call string, why error) {
	r.Log(slog.LevelWarn, fmt.Sprintf("%s is refused %s: %v", rule, call, why))
}
