package stored

import (
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/game/rules"
)

var writeSample = flag.Bool("write-sample", false, "write the sample of the present version of a saved world, before its release")

// In the sample of version 2, Ann has walked a little way and been away for over a minute. Zoë is playing.
func writeVersion2(t *testing.T) {
	b := testbed.New(t, game, works)
	b.RestartAs(game)
	ann := b.Play("Ann", "")
	testbed.Controls[rules.Input](ann).X = rules.Full
	b.Until("she has walked", 5, func() bool { return ann.OnServer().State().Point()[0] > -10 })
	ann.Leave()
	b.Play("Zoë", "")
	b.Run(60)
	folder, err := state.Open(t.TempDir())
	check(t, err)
	defer folder.Close()
	check(t, folder.WriteWorld(state.Origin{Game: game.Name, Scenario: "works", Rate: 60}, b.Server.Save()()))
	data, err := os.ReadFile(folder.Path + "/" + state.WorldFile)
	check(t, err)
	check(t, os.MkdirAll("testdata/state2", 0o755))
	check(t, os.WriteFile("testdata/state2/"+state.WorldFile, data, 0o644))
	described := Describe(b.Server.World)
	delete(described.Globals, "plugin") // which is the running plugins' to fill
	for _, entity := range described.Entities {
		delete(entity, "Data") // which holds much that the game works out afresh
	}
	seen, err := json.Marshal(described)
	check(t, err)
	check(t, os.WriteFile("testdata/state2.seen", seen, 0o644))
}

func TestAStateOfVersion2OpensWhole(t *testing.T) {
	if *writeSample {
		writeVersion2(t)
	}
	b := testbed.New(t, game, works)
	b.Server.Close("")
	b.Server = Resume(t, game, works, "testdata/state2")
	Expect(t, b.Server.World, "testdata/state2.seen", 0)
	b.Clock.Add(b.Server.Due(b.Server.Ticks()))
	b.RestartAs(game)
	ann := b.Play("Ann", "").OnServer()
	if ann.ID != 15 || ann.State().From(frames.Pose{Position: frames.Local{-9.7, 20000.85}}).Len() > 0.5 {
		t.Errorf("Ann is entity %d, at %v", ann.ID, ann.State().Point())
	}
}
