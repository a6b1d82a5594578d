package main

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/net/transport"
)

const asServer = "ORRERY_TEST_AS_SERVER"

// TestMain lets the test binary stand in for the command, which saves building it.
func TestMain(m *testing.M) {
	if os.Getenv(asServer) != "" {
		main()
		return
	}
	m.Run()
}

func command(t *testing.T, arguments ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	c := exec.CommandContext(ctx, self, arguments...)
	c.Dir, c.Env = t.TempDir(), append(os.Environ(), asServer+"=1")
	return c
}

func readStats(t *testing.T, c *exec.Cmd) (stats server.Stats) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(c.Dir, "stats.json"))
	if err == nil {
		err = json.Unmarshal(data, &stats)
	}
	if err != nil {
		t.Fatal(err)
	}
	return stats
}

func TestASignalSaysGoodbyeAndWritesStats(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send a signal to one process")
	}
	// Under nohup the server would inherit that hangups are ignored, unless this process catches them.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	defer signal.Reset(syscall.SIGHUP)
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			c := command(t, "--scenario=sandbox", "--invite-file=invite", "--stats=stats.json")
			player := join(t, c)
			for player.Client.Err() == nil && player.Client.Stats().Snapshots == 0 {
				drawFrame(player)
			}
			if err := c.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			for player.Client.Err() == nil {
				drawFrame(player)
			}
			if got := player.Client.Err().Error(); got != "the server has stopped" {
				t.Errorf("the player was told %q", got)
			}
			if err := c.Wait(); err != nil {
				t.Fatal(err)
			}
			if stats := readStats(t, c); stats.ClientsMax != 1 || stats.Ticks == 0 || stats.TickMs.Max <= 0 {
				t.Errorf("stats: %+v", stats)
			}
		})
	}
}

// join starts a server, and joins by the invite that it prints and writes to a file.
func join(t *testing.T, c *exec.Cmd) *session.Session {
	t.Helper()
	out, err := c.StdoutPipe()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(out)
	for lines.Scan() && !strings.Contains(lines.Text(), "--join") {
		continue
	}
	invite, err := transport.ParseInvite(lines.Text())
	if err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(invite.Address, "127.0.0.1:") {
		t.Fatalf("the default address is %s, not loopback", invite.Address)
	}
	if written, err := os.ReadFile(filepath.Join(c.Dir, "invite")); string(written) != invite.String()+"\n" {
		t.Errorf("the invite file holds %q (%v)", written, err)
	}
	player, err := session.Start(t.Context(), session.Options{Game: opaque.Open((*opaque.Of[world.Game])(rules.Game)), Dial: session.DialInvite(invite), Settings: settings.Default()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(player.Close)
	return player
}

func drawFrame(player *session.Session) {
	player.Client.Frame(reflect.Value{})
	time.Sleep(5 * time.Millisecond)
}

func TestSecondsAreGameTime(t *testing.T) {
	c := command(t, "--scenario=sandbox", "--seconds=0.2", "--set=tick.rate=50", "--stats=stats.json")
	if out, err := c.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if stats := readStats(t, c); stats.Ticks != 10 {
		t.Errorf("0.2 s at 50 ticks/s took %d ticks", stats.Ticks)
	}
}

func TestExitCodesAndCauses(t *testing.T) {
	for _, c := range []struct {
		arguments string
		code      int
		says      string
	}{
		{"--version", 0, runtime.GOOS + "/" + runtime.GOARCH},
		{"--seconds=-1", 2, "--seconds"},
		{"--seconds=NaN", 2, "--seconds"},
		{"--listen=7460", 2, "HOST:PORT"},
		{"--listen=127.0.0.1:70000", 2, "65535"},
		{"--public-host=localhost:80", 2, "--public-host"},
		{"--scenario=tuor", 2, "tour"},
		{"--set=tick.rat=3", 2, "tick.rate"},
		{"--web=.", 2, "browser build"},
		{"--web=. --tls-cert=a", 2, "--tls-key"},
		{"--web=. --origin=[", 2, "--origin"},
		{"--origin=localhost", 2, "need --web"},
		{"--scenario=sandbox --invite-file=absent/invite", 1, "cannot write the invite"},
	} {
		run := command(t, strings.Fields(c.arguments)...)
		out, _ := run.CombinedOutput()
		if code := run.ProcessState.ExitCode(); code != c.code || !strings.Contains(string(out), c.says) {
			t.Errorf("server %s: exit %d and %q, want %d and %q", c.arguments, code, out, c.code, c.says)
		}
	}
}
