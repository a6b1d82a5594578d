//go:build !js

package pluginhost

import (
	"fmt"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine/testbed/linked"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

func TestSystemsRunAtTheirPlacesWithTheEnginesDelta(t *testing.T) {
	inBoth(t, func(_ *testing.T, r *rig) {
		r.want(r.start("places"), "server; Probe:end; Probe:before; plugin Probe 1 (server) loaded")
		r.want(r.step(), "Probe:before; a; after; b; end {1 0.5 false}")
	})
}

func TestReplacementsAndSwitchesEndWithTheLastPlugin(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		r.want(r.start("holds"), "plugin Probe 1 (server) loaded")
		r.want(r.step(), "instead")
		err := linked.Link(r.Host, plugin.Plugin{Name: "Other", Enable: func(c *plugin.Context) error {
			c.SetEnabled("n:a", false)
			return nil
		}})
		if err != nil || !r.Unload("Probe") || r.Unload("Probe") {
			t.Fatal("could not link one plugin and unload the other once:", err)
		}
		r.want(r.take(), "plugin Other (server) loaded; disabled at 0; plugin Probe 1 (server) released")
		r.want(r.step(), "b")
		r.Unload("Other")
		r.take()
		r.want(r.step(), "a; b")
	})
}

func TestChangesFromARunningSystemWaitForTheTicksEnd(t *testing.T) {
	inBoth(t, func(_ *testing.T, r *rig) {
		r.start("inside")
		r.want(r.step(), "Probe:late; instead; b")
		r.want(r.step(), "a; late")
	})
}

func TestSubscriptionsAndTimersGoWithThePlugin(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		emit := func() string {
			r.Events.FrameCreated.Emit(systems.FrameCreated{Frame: 1, Parent: 2})
			r.Events.FrameReleasing.Emit(systems.FrameReleasing{Frame: 3})
			r.Events.FrameShifted.Emit(systems.FrameShifted{Frame: 4, Origin: [2]float64{5, 6}})
			r.Events.Crossed.Emit(systems.Crossed{Entity: 7, From: 8, To: 9})
			r.Events.Arrived.Emit(systems.Arrived{Entity: 10, Frame: 11})
			r.Events.Joined.Emit(systems.Joined{Pawn: 12, Name: "pilot"})
			return strings.ReplaceAll(r.take(), "systems.", "")
		}
		r.start("events")
		r.want(emit(), "FrameCreated{1 2}; FrameReleasing{3}; FrameShifted{4 [5 6]}; Crossed{7v0 8 9}; Arrived{10v0 11}; Joined{12v0 pilot}")
		r.want(r.step(), "every; a; b")
		r.want(r.step(), "after; every; a; b")
		r.want(r.step(), "every; a; b")
		r.Unload("Probe")
		r.take()
		r.want(emit()+r.step(), "a; b")
		if r.Scheduler.Len() != 0 {
			t.Error("a timer outlived its plugin")
		}
	})
}

func TestOwnComponentsAreBufferedPrivateAndHandedOver(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		r.start("own")
		pawns := []ecs.ID{r.World.Create(), r.World.Create(), r.World.Create(), 77}
		for _, pawn := range pawns {
			r.Events.Joined.Emit(systems.Joined{Pawn: pawn})
		}
		r.want(r.step(), "had 0; a; b; 1v1 is 11; 2v1 is 21; 3v1 is 31")
		for _, name := range []string{"age", "Probe:age"} {
			if _, found := r.World.Layout(name); found {
				t.Errorf("the engine sees %s", name)
			}
		}
		r.World.Destroy(pawns[0])
		r.start("own")
		r.want(r.step(), "had 2; a; b; 3v1 is 32; 2v1 is 22")
		r.Events.Arrived.Emit(systems.Arrived{Entity: pawns[2]})
		r.want(r.step(), "had 1; a; b; 2v1 is 23")
	})
}

func TestEngineComponentsAreReadInChunksAndNeverWritten(t *testing.T) {
	inBoth(t, func(_ *testing.T, r *rig) {
		flag := ecs.Register[uint8](r.World, "test:flag")
		ecs.Register[string](r.World, "test:name")
		const n = 2*ecs.ChunkSize + 3
		for i := 1; i <= n; i++ {
			id := r.World.Create()
			flag.Set(id, 2)
			r.position.Set(id, [2]float64{float64(i), 0})
		}
		r.position.Set(r.World.Create(), [2]float64{1e9, 0})
		r.want(r.start("reads"), `there is no component "test:nope"; `+
			`component "test:name" holds pointers, so Read cannot copy it: use Open; `+
			`component "test:position" is laid out as [2]float64, not [2]float32; plugin Probe 1 (server) loaded`)
		read := fmt.Sprintf("3 chunks, sum %v, false", float64(n*(n+1)))
		r.want(r.step(), "a; b; "+read)
		r.want(r.step(), "a; b; warning: a write to test:flag or test:position was ignored: engine components are read-only, so use a command; "+read)
		r.want(r.step(), "a; b; "+read)
	})
}

func TestCommandsReachTheGame(t *testing.T) {
	inBoth(t, func(_ *testing.T, r *rig) {
		r.start("commands")
		r.want(r.step(), "a; b; spawn[ship {2 [3 4] [0 0] 0 5}]; spawned 1v1 <nil>; a number is infinite or NaN; "+
			"push[1v1 [1 2]]; Probe:act is refused Push: a number is infinite or NaN; gravity[2 {[0 0] 1 9}]; "+
			"draw[{2 1v1 [0 0] [6 7] 8 {255 255 255 255} here}]; despawn[1v1]; systems.FrameCreated{9 2}")
	})
}

func TestClientCannotSpawnOrDespawn(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		r.options.Side = plugin.Client
		r.start("commands")
		got := r.step()
		if strings.Contains(got, "spawn[") || !strings.Contains(got, "is refused Despawn: only a server") {
			t.Error(got)
		}
	})
}

func TestReplayRepeatsPushesButNotEffects(t *testing.T) {
	inBoth(t, func(_ *testing.T, r *rig) {
		r.start("replay")
		r.Registry.Replay(1)
		r.want(r.take(), "push[0v0 [1 0]]")
		r.want(r.step(), "push[0v0 [1 0]]; draw[{0 0v0 [0 0] [0 0] 0 {255 255 255 255} }]; pushed; b")
	})
}

func TestStrictestCrossingPolicyWins(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		verdicts := func() string {
			return fmt.Sprint(r.policy(systems.Crossed{To: 0}), r.policy(systems.Crossed{To: 1}), r.policy(systems.Crossed{To: 2}))
		}
		r.start("policy")
		r.want(verdicts(), fmt.Sprint(plugin.Allow, plugin.Defer, plugin.Veto))
		if err := linked.Link(r.Host, plugin.Plugin{Name: "Slow", Enable: func(c *plugin.Context) error {
			c.SetCrossingPolicy(func(systems.Crossed) plugin.Verdict { return plugin.Defer })
			return nil
		}}); err != nil {
			t.Fatal(err)
		}
		r.want(verdicts(), fmt.Sprint(plugin.Defer, plugin.Defer, plugin.Veto))
		r.Unload("Slow")
		if r.Unload("Probe"); r.policy != nil {
			t.Error("a policy outlived its plugin")
		}
	})
}

func TestWorkerHasNoFilesOrEnvironmentAndPrintsToTheLog(t *testing.T) {
	r := newRig(t, true)
	r.want(r.start("sandbox"), "true true 0; plugin Probe 1 (server) loaded")
}

func TestBadPluginNamesAreRefused(t *testing.T) {
	r := newRig(t, true)
	r.start("idle")
	for name, says := range map[string]string{"": "letters", "a:b": "letters", "Orrery": "native", "Probe": "taken"} {
		if err := linked.Link(r.Host, plugin.Plugin{Name: name}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want %q", name, err, says)
		}
	}
}
