package replay

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

func TestVerifyingAServerNamesTheRuleThatDoesNotRepeat(t *testing.T) {
	declared := sim.NewGame("tops", "1")
	tops := sim.NewKind(declared, "top", func(*sim.Entity, *struct{}) sim.Parts {
		return sim.Parts{Body: &physics.BodyDef{Mass: 1, NeverSleeps: true, Shapes: []physics.Shape{physics.NewCircle([2]float64{}, 1)}}}
	})
	declared.OnStart(func(w *sim.World) error {
		_, err := tops.Spawn(w, struct{}{}, sim.Place{})
		return err
	})
	declared.Authority(systems.Tick, "whip", "spins each top", func(w *sim.World) {
		for top := range tops.Each(w) {
			if w.Tick() == 40 {
				top.SetMotion(physics.State{Spin: rand.Float64()})
			}
		}
	})
	uneven := opaque.Open((*opaque.Of[world.Game])(declared))

	b := testbed.New(t, uneven, "")
	scenario, err := uneven.Scenario("")
	b.Check(err)
	began, err := server.StartOf(server.Options{Scenario: scenario, Settings: settings.Default()}, "")
	b.Check(err)
	k := &take{Bed: b, path: filepath.Join(t.TempDir(), "tops.orec")}
	k.recorder = NewRecorder(Options{Game: uneven, Path: k.path, Engine: "builtin", Server: true})
	k.recorder.Begin()
	b.Server.Record("run", began, k.recorder.Record)
	b.Run(1)
	k.finish()

	r, err := Open(k.path)
	b.Check(err)
	defer r.Close()
	const want = "the rule tops:whip gives different results from the same state: motion.Spin of top 1 is 0."
	if _, err := Verify(t.Context(), r, uneven, nil); err == nil || !strings.Contains(err.Error(), "tick 40, ") || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}
