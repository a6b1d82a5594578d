package serve_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/serve"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

const errand = `name = "errand"
[[planet]]
name = "Moon"
radius = 4000
plain = 100
[[spawn]]
frame = "Moon"
position = [0, 4001]
[[zone]]
name = "Far"
frame = "Moon"
position = [-20, 4001]
radius = 3
[[goal]]
do = "reach"
text = "Go thre"
at = "Far"
`

// briefly serves for a few ticks, and returns the log.
func briefly(t *testing.T, options serve.Options) (string, error) {
	var log bytes.Buffer
	options.Console, options.Log, options.Limit = "", &log, 40*time.Millisecond
	_, err := serve.Run(t.Context(), options)
	return log.String(), err
}

func keptSaves(folder string) []string {
	paths, _ := filepath.Glob(filepath.Join(folder, state.KeptFolder, "*")) // the pattern is sound
	return paths
}

func TestAnEditedScenarioLocksNobodyOut(t *testing.T) {
	folder, file := t.TempDir(), filepath.Join(t.TempDir(), "errand.toml")
	text := errand
	for _, c := range []struct{ old, new, goal, says string }{
		{"", "", "Go thre", ""},
		{"Go thre", "Go ther", "Go ther", "takes a part"},
		{"Go ther", "Go there", "Go there", "takes a part"},
		{`"errand"`, `"the errand"`, "Go there", "went on"},
		{"[[goal]]", "[[goal]]\ndo = 'reach'\ntext = 'First'\nat = 'Far'\n[[goal]]", "Go there", "a list has grown or shrunk"},
		{"radius = 4000", "radius = 3000", "Go there", "the changes to entities"},
		{"[[planet]]", "[[planet]]\nname = 'Earlier'\nposition = [1e6, 0]\nradius = 500\n[[planet]]", "Go there", "adds, removes"},
	} {
		text = strings.Replace(text, c.old, c.new, 1)
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var log bytes.Buffer
		options := lasting(t, folder, file)
		options.Log = &log
		r := start(t, options)
		ann := r.admitted("Ann", "a")
		began := ask(r, (*server.Server).Ticks)
		r.until("her to fall, if there is no ground", func() bool { return ask(r, (*server.Server).Ticks) > began+20 })
		height := ask(r, func(s *server.Server) float64 { return s.World.Entity(ann.Welcome.Pawn).State().Point()[1] })
		goal := rules.Brief.Get((*sim.World)(opaque.Hide(ann.World))).Goals[0].Text
		r.leave()
		r.stop()
		if ann.Welcome.Pawn != 2 || math.Abs(height-4000.85) > 0.02 || goal != c.goal || !strings.Contains(log.String(), c.says) {
			t.Errorf("with %q she has pawn %d at a height of %v, and the goal %q:\n%s", c.new, ann.Welcome.Pawn, height, goal, &log)
		}
	}
}

func TestAnEditToTheGroundUnderASaveOfVersion1IsNamed(t *testing.T) {
	text, err := os.ReadFile("testdata/yard.toml")
	if err != nil {
		t.Fatal(err)
	}
	for edit, says := range map[[2]string]string{{"count = 3", "count = 4"}: "", {"plain = 2000", "plain = 100"}: `changed the planet "planet"`} {
		t.Run(edit[1], func(t *testing.T) {
			folder := sampleState(t)
			t.Chdir(t.TempDir()) // away from the file that the save names
			if err := os.WriteFile("yard.toml", bytes.Replace(text, []byte(edit[0]), []byte(edit[1]), 1), 0o600); err != nil {
				t.Fatal(err)
			}
			_, err := briefly(t, lasting(t, folder, "yard.toml"))
			if (err == nil) != (says == "") || err != nil && !strings.Contains(err.Error(), says) {
				t.Errorf("%q gives %v", edit[1], err)
			}
		})
	}
}

// serveChest serves a game whose one chest has a purse, and returns what that last held.
func serveChest[Purse any](t *testing.T, folder string, first Purse, name string, formerly ...string) (last Purse, log string, err error) {
	g := sim.NewGame("chest", "1")
	purses := sim.NewComponent[Purse](g, name).Was(formerly...)
	chests := sim.NewKind(g, "chest", func(*sim.Entity, *struct{}) sim.Parts { return sim.Parts{Body: &physics.BodyDef{Mass: 1}} })
	g.OnStart(func(w *sim.World) error {
		chest, err := chests.Spawn(w, struct{}{}, sim.Place{})
		purses.Set(chest, first)
		return err
	})
	g.Authority(systems.Tick, "look", "reads the purse", func(w *sim.World) {
		for _, purse := range purses.Each(w) {
			last = *purse
		}
	})
	options := sandbox(t)
	options.Server.Game, options.Server.Scenario = opaque.Open((*opaque.Of[world.Game])(g)), &world.Scenario{}
	options.State = folder
	log, err = briefly(t, options)
	return last, log, err
}

func TestAWorldOutlastsItsTypes(t *testing.T) {
	folder := t.TempDir()
	if _, _, err := serveChest(t, folder, struct{ Gold, Hats int }{1000, 2}, "purse"); err != nil {
		t.Fatal(err)
	}
	if _, _, err := serveChest(t, folder, struct{ Gold, Hats int8 }{}, "purse"); err == nil || !strings.Contains(err.Error(), `"purse": Gold holds 1000`) {
		t.Errorf("a number that does not fit gives %v", err)
	}
	type renamed struct {
		Coins float64 `was:"Gold"`
		Hats  int
	}
	got, _, err := serveChest(t, folder, renamed{}, "wallet", "purse")
	if err != nil || got != (renamed{1000, 2}) || len(keptSaves(folder)) > 0 {
		t.Fatalf("it has become %+v, and %q is kept: %v", got, keptSaves(folder), err)
	}

	before, _ := os.ReadFile(filepath.Join(folder, state.WorldFile))
	for run := range 3 {
		_, log, err := serveChest(t, folder, struct{ Coins int }{}, "wallet")
		if err != nil || strings.Contains(log, "the field Hats of the component") != (run == 0) {
			t.Errorf("run %d gives %v, and says:\n%s", run, err, log)
		}
	}
	kept := keptSaves(folder)
	if len(kept) != 1 {
		t.Fatalf("%q are kept", kept)
	}
	if now, _ := os.ReadFile(kept[0]); !bytes.Equal(now, before) {
		t.Errorf("%s is not the save as it was", kept[0])
	}
}

func TestAWorldThatTheHostReplacesIsKept(t *testing.T) {
	folder := t.TempDir()
	r := start(t, lasting(t, folder, "testdata/yard.toml"))
	r.admitted("Ann", "a")
	r.act("restart", `{}`)
	r.until("the old world to be kept", func() bool { return len(keptSaves(folder)) == 1 })
}

func TestARecordingGoesOnInANewFileThatStandsAlone(t *testing.T) {
	folder := t.TempDir()
	options := lasting(t, "", "testdata/yard.toml")
	options.Record, options.RecordLimit = filepath.Join(folder, "world.orec"), 1
	r := start(t, options)
	r.walkTo(r.admitted("Ann", "a"), 3)
	ran := r.stop().Ticks
	paths, _ := filepath.Glob(filepath.Join(folder, "*"))
	verified := 0
	for _, path := range paths {
		recording, err := replay.Open(path)
		r.must(err)
		defer recording.Close()
		ticks, err := replay.Verify(t.Context(), recording, r.game, nil)
		if err != nil || recording.CutShort {
			t.Errorf("%s: %v", path, err)
		}
		verified += ticks
	}
	if len(paths) < 3 || verified != int(ran) {
		t.Errorf("%q hold %d ticks of %d", paths, verified, ran)
	}
}
