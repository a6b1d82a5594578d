//go:build !js

package play_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/sim"
)

const module = "github.com/orrery/orrery"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// program is a game that has been built in a module of its own.
type program struct {
	t      *testing.T
	folder string
}

func build(t *testing.T, files map[string]string) program {
	t.Helper()
	if testing.Short() {
		t.Skip("this test builds a program")
	}
	root, p := must(filepath.Abs("..")), program{t, t.TempDir()}
	// With the project's own requirements, nothing has to be fetched.
	files["go.sum"] = string(must(os.ReadFile("../go.sum")))
	files["go.mod"] = strings.Replace(string(must(os.ReadFile("../go.mod"))), module, "game", 1) +
		fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", module, root)
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(p.folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	p.finish(exec.CommandContext(t.Context(), "go", "build", "-o", "game.exe"))
	return p
}

func (p program) command(arguments string) *exec.Cmd {
	c := exec.CommandContext(p.t.Context(), filepath.Join(p.folder, "game.exe"), strings.Fields(arguments)...)
	c.Dir, c.Env = p.folder, append(os.Environ(), "XDG_CONFIG_HOME="+p.folder)
	return c
}

func (p program) finish(c *exec.Cmd) string {
	p.t.Helper()
	c.Dir = p.folder
	said, err := c.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%v: %v\n%s", c.Args, err, said)
	}
	return string(said)
}

func (p program) stats(file string) (stats struct{ Corrections, Crossings, Entities, Snapshots int }) {
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(p.folder, file))), &stats); err != nil {
		p.t.Fatal(err)
	}
	return stats
}

func TestTheManualLeadsToTwoPlayers(t *testing.T) {
	page, files := strings.ReplaceAll(string(must(os.ReadFile("../docs/make-a-game.md"))), "\r", ""), map[string]string{}
	for _, found := range regexp.MustCompile("(?s)Save this as `(.*?)`.*?```go\n(.*?)```").FindAllStringSubmatch(page, -1) {
		files[found[1]] = found[2]
	}
	p := build(t, files)
	server := p.command("serve --seconds 120")
	lines := bufio.NewScanner(must(server.StdoutPipe()))
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has ended it
	invite := ""
	for invite == "" && lines.Scan() {
		_, invite, _ = strings.Cut(lines.Text(), "--join ")
	}
	// A walker waits a minute for a player who has left, so the second finds the first's.
	p.finish(p.command("--headless --seconds 1 --name Ada --join " + invite))
	p.finish(p.command("--headless --seconds 3 --name Bo --stats bo.json --join " + invite))
	if got := p.stats("bo.json").Entities; got != 1+20+2 {
		t.Errorf("the second player has %d entities, and not a carousel, 20 coins and two walkers", got)
	}
}

func TestSailPlaysInAModuleOfItsOwn(t *testing.T) {
	files := map[string]string{}
	for _, name := range must(filepath.Glob("../examples/sail/*.go")) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		files[filepath.Base(name)] = string(must(os.ReadFile(name)))
	}
	p := build(t, files)
	p.finish(p.command("--headless --autopilot --seconds 60 --link rtt=150ms --record game.rec --stats s.json"))
	if stats := p.stats("s.json"); stats.Corrections != 0 || stats.Crossings < 2 || stats.Snapshots < 1000 {
		t.Errorf("it must board the hulk without a correction: %+v", stats)
	}
	if said := p.finish(p.command("replay game.rec --verify")); !strings.Contains(said, "ticks match") {
		t.Error(said)
	}
}

func TestMisuseIsNamedAtTheStart(t *testing.T) {
	type controls struct{ Go bool }
	rules := sim.NewGame("test", "1")
	sim.NewInput[controls](rules)
	withActions := func(names ...string) error {
		game := play.Game[controls]{Rules: rules}
		for _, name := range names {
			game.Actions = append(game.Actions, play.Action{Name: name})
		}
		return play.Run(t.Context(), game, "--headless", "--seconds=0.1")
	}
	for words, err := range map[string]error{
		"no Rules":                 play.Run(t.Context(), play.Game[controls]{}),
		"give a int":               play.Run(t.Context(), play.Game[int]{Rules: rules, Controls: func(*play.Client) int { return 0 }}),
		"has no autopilot":         play.Run(t.Context(), play.Game[controls]{Rules: rules}, "--headless", "--autopilot"),
		"has no scenarios":         play.Run(t.Context(), play.Game[controls]{Rules: rules}, "--scenario=moon"),
		`"go" is declared twice`:   withActions("go", "go"),
		`"menu" is declared twice`: withActions("menu"),
		`"Go on" needs a name`:     withActions("Go on"),
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
