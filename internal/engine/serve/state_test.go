package serve_test

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/serve"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
)

func lasting(t *testing.T, folder, scenario string) serve.Options {
	t.Helper()
	options := withConsole(t)
	start, err := options.Server.Game.Scenario(scenario)
	if err != nil {
		t.Fatal(err)
	}
	options.State, options.Source, options.Server.Scenario = folder, scenario, start
	return options
}

func (r *rig) walkTo(c *client.Client, x float64) pawn {
	name := c.Welcome.Name
	c.Pilot = func() reflect.Value { return reflect.ValueOf(&rules.Input{Held: rules.Held{X: rules.Full}}) }
	r.until(name+" to walk", func() bool { return r.pawn(name).x > x })
	c.Pilot = nil
	r.until(name+" to stop", func() bool { return r.pawn(name).Held.X == 0 })
	return r.pawn(name)
}

func TestARestartKeepsTheInviteThePlayersAndTheWorld(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "state")
	r := start(t, lasting(t, folder, "sandbox"))
	r.act("scenario", `{"text":"testdata/yard.toml"}`)
	ann, bob := r.admitted("Ann", "a"), r.admitted("Bob", "b")
	r.act("ban", `{"player":2}`)
	r.until("the ban", func() bool { return bob.Err() != nil })
	was := r.walkTo(ann, 3)
	if _, err := serve.Open(lasting(t, folder, "sandbox")); err == nil || !strings.Contains(err.Error(), "another server") {
		t.Errorf("a second server on the folder gives %v", err)
	}
	r.stop()

	next := start(t, lasting(t, folder, "sandbox"))
	if next.Invite != r.Invite || next.Console != r.Console {
		t.Errorf("the invite was %s and is %s", r.Invite, next.Invite)
	}
	next.turnedAway("Bob", "b", "banned")
	stranger, back := next.admitted("Ann", "not hers"), next.admitted("Ann", "a")
	if now := next.pawn("Ann"); back.Welcome.Pawn != world.ID(was.id) || stranger.Welcome.Name != "Ann 2" || now.x < was.x || back.Welcome.Scenario != "yard" {
		t.Errorf("Ann was %+v and is %+v, in %s", was, now, back.Welcome.Scenario)
	}
	for _, name := range []string{state.AccessFile, state.WorldFile} {
		if info, err := os.Stat(filepath.Join(folder, name)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info.Mode(), err)
		}
	}
}

// sampleState returns a copy of the stored folder of version 1, without its ports, which may be in use.
func sampleState(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/state1")); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestTheSampleStateOpens(t *testing.T) {
	folder := sampleState(t)
	// What a kill leaves of a save that it cut short.
	if err := os.WriteFile(filepath.Join(folder, state.WorldFile+".partial"), []byte("orrery wor"), 0o600); err != nil {
		t.Fatal(err)
	}
	r := start(t, lasting(t, folder, "testdata/yard.toml"))
	c := r.admitted("Zoë", "her secret")
	if got := r.pawn("Zoë"); got.x < 3 || c.Welcome.Pawn != world.ID(got.id) || ask(r, (*server.Server).Stats).Entities != 5 {
		t.Errorf("she is %+v", got)
	}
}

func TestAStateThatDoesNotFitIsRefusedAndKept(t *testing.T) {
	replace := func(old, with string) func([]byte) []byte {
		return func(data []byte) []byte { return bytes.Replace(data, []byte(old), []byte(with), 1) }
	}
	for _, c := range []struct {
		file, scenario, says string
		spoil                func([]byte) []byte
	}{
		{state.WorldFile, "sandbox", `from the scenario "yard"`, bytes.Clone},
		{state.WorldFile, "", "checksum", func(data []byte) []byte { return data[:len(data)/2] }},
		{state.WorldFile, "", "checksum", func(data []byte) []byte { data[100]++; return data }},
		{state.WorldFile, "", "damaged", func([]byte) []byte { return nil }},
		{state.WorldFile, "", "newer release", replace("world 1", "world 3")},
		{state.AccessFile, "", "newer release", replace(`"version": 1`, `"version": 2`)},
		{state.AccessFile, "", "damaged", replace("BEGIN", "BEGUN")},
	} {
		folder := sampleState(t)
		path := filepath.Join(folder, c.file)
		data, _ := os.ReadFile(path)
		data = c.spoil(data)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := serve.Open(lasting(t, folder, cmp.Or(c.scenario, "testdata/yard.toml")))
		if cli.ExitCode(err) != 2 || !strings.Contains(err.Error(), c.says) || !strings.Contains(err.Error(), path) {
			t.Errorf("want %q, got %v", c.says, err)
		}
		if now, _ := os.ReadFile(path); !bytes.Equal(now, data) {
			t.Errorf("after %q, %s was changed", c.says, c.file)
		}
	}
}
