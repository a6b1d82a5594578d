package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/serve"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/net/transport"
)

const emptyWorld = "[[frame]]\nname = \"Void\"\n[[spawn]]\nname = \"Start\"\nframe = \"Void\"\n"

func TestExitCodes(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "bad.toml", "[[frame]]\nnmae = \"A\"\n")
	for _, c := range []struct {
		arguments string
		code      int
		says      string
	}{
		{"--version", 0, "Orrery"},
		{"--help", 0, "precision"},
		{"check tour", 0, `"name": "tour"`},
		{"precision doorstep --frames 5", 0, "shifted"},
		{"precision turning-ground --frames 30 --mode float32 --max-jitter 0.01", 1, "jitter"},
		{"precision --mode float16", 2, "float16"},
		{"check bad.toml", 2, "bad.toml:2"},
		{"--scenario bad.toml", 2, "bad.toml:2"},
		{"--scenario tuor", 2, `"tour"`},
		{"--nonsense", 2, "--nonsense"},
		{"--link rtt=fast", 2, "fast"},
		{"--join nonsense", 2, "invite"},
		{"--join x --scenario tour", 2, "--join"},
		{"bots nonsense --count 1", 2, "invite"},
		{"--set tick.rat=30", 2, "tick.rate"},
		{"--set keys.jump=Spcae", 2, "Space"},
		{"--set keys.jmup=J", 2, "jump"},
		{"--config missing.toml", 2, "missing.toml"},
		{"--fps 0", 2, "--fps"},
		{"--seconds NaN", 2, "--seconds"},
		{"--physics box2d", 2, "chipmunk"},
		{"--headless --screenshot s.png", 2, "needs a window"},
		{"--headless --plugin missing.wasm", 2, "missing.wasm"},
		{"--headless --seconds 0.1 --stats no/such/s.json", 1, "cannot write the stats"},
	} {
		newProcess(t, dir, "", strings.Fields(c.arguments)...).exits(c.code, c.says)
	}
}

func TestNoDisplayIsOneLine(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can lack a display")
	}
	said := newProcess(t, t.TempDir(), "").exits(1, "--headless").read("stderr")
	if strings.Count(said, "\n") != 1 {
		t.Errorf("it said %q", said)
	}
}

func TestAutopilotPlaysTheTour(t *testing.T) {
	p := headless(t, t.TempDir(), "--autopilot --link rtt=100ms --fps 15").exits(0, "")
	if p.stat("route_done") != "true" || p.number("crossings") < 3 || p.number("arrivals.failed") != 0 ||
		p.number("ticks") > 3*60*60 || p.number("pose_moves_max") > 2 {
		t.Error(p.read("s.json"))
	}
	for key := range strings.FieldsSeq(`drawn_frames corrections late_inputs snapshots predictions_checked resyncs bytes_in_per_s
		arrivals.offered arrivals.admitted arrivals.cancelled arrivals.pending arrivals.inline arrivals.max_per_frame
		arrivals.ms_p99 arrivals.ms_max frame_cpu_ms.p50 frame_cpu_ms.p99 frame_cpu_ms.max`) {
		p.number(key)
	}
	var systems []struct {
		Name, Phase string
		Enabled     bool
		Runs        float64
		Mean        float64 `json:"mean_us"`
	}
	if err := json.Unmarshal([]byte(p.stat("systems")), &systems); err != nil {
		t.Fatal(err)
	}
	if last := systems[len(systems)-1]; last.Name != "orrery:draw" || last.Phase == "" || !last.Enabled || last.Mean <= 0 || last.Runs < 0.9*p.number("drawn_frames") {
		t.Errorf("drawing is not timed in every drawn frame: %+v", last)
	}
}

func TestWithoutTheHoldFramesMoveEveryStep(t *testing.T) {
	if moves := headless(t, t.TempDir(), "--seconds 3 --fps 15 --set prediction.hold=false").exits(0, "").number("pose_moves_max"); moves < 6 {
		t.Errorf("pose_moves_max is %v", moves)
	}
}

func TestGameTimeDoesNotDependOnTheFrameRate(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "w.toml", emptyWorld)
	for fps, frames := range map[string]float64{"7": 70, "59.94": 600, "144": 1440} {
		p := headless(t, dir, "--scenario w.toml --seconds 10 --fps "+fps).exits(0, "")
		// The greeting takes up to a tick and a drawn frame, and runs no step.
		if drawn, ticks := p.number("drawn_frames"), p.number("ticks"); drawn > frames || drawn < frames-4 || ticks < 580 || ticks > 615 {
			t.Errorf("--fps %s: %v drawn frames and %v ticks", fps, drawn, ticks)
		}
	}
}

func TestSeedDecidesTheLink(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "w.toml", emptyWorld)
	run := func(seed string) string {
		p := headless(t, dir, "--scenario w.toml --seconds 20 --fps 20 --link rtt=80ms,loss=30% --seed "+seed).exits(0, "")
		return p.stat("snapshots") + " " + p.stat("predictions_checked")
	}
	if first, again, other := run("1"), run("1"), run("2"); first != again || first == other {
		t.Errorf("seed 1 gave %s and %s, and seed 2 %s", first, again, other)
	}
}

func TestStuckAutopilotFailsWithStats(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "w.toml", emptyWorld+"[[route]]\ndo = \"climb\"\nspeed = 10\n")
	if p := headless(t, dir, "--scenario w.toml --autopilot --fps 2").exits(1, "stuck at step 1"); p.stat("route_done") != "false" {
		t.Error("the route counts as done")
	}
}

func TestHeadlessLeavesTheUsersSettingsAlone(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "orrery/settings.toml", "this is no TOML")
	headless(t, dir, "--seconds 0.1").exits(0, "")
}

func TestSavedScenarioReloadsAndABadOneDoesNot(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "w.toml", emptyWorld)
	p := headless(t, dir, "--scenario w.toml")
	p.await("stderr", "joined")
	write(t, dir, "w.toml", emptyWorld+"oops = 1\n")
	p.await("stderr", "w.toml:6")
	write(t, dir, "w.toml", emptyWorld+"[[route]]\ndo = \"jump\"\n")
	p.await("stderr", "reloaded the scenario")
	p.interrupt().exits(0, "kept the old world").number("ticks")
}

// listen starts a server on loopback, and returns its invite.
func listen(t *testing.T) (invite string) {
	t.Helper()
	game := opaque.Open((*opaque.Of[world.Game])(rules.Game))
	file := filepath.Join(t.TempDir(), "w.toml")
	if err := os.WriteFile(file, []byte(emptyWorld), 0o600); err != nil {
		t.Fatal(err)
	}
	scenario, err := game.Scenario(file)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	done, folder := make(chan struct{}), &process{Cmd: &exec.Cmd{Dir: t.TempDir()}, t: t}
	go func() {
		defer close(done)
		if _, err := serve.Run(ctx, serve.Options{
			Server: server.Options{Game: game, Scenario: scenario, Settings: settings.Default()},
			Listen: "127.0.0.1:0", InviteFile: filepath.Join(folder.Dir, "invite"), Out: io.Discard,
		}); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { cancel(); <-done })
	folder.await("invite", "\n")
	return strings.TrimSpace(folder.read("invite"))
}

func TestJoining(t *testing.T) {
	invite := listen(t)
	if snapshots := headless(t, t.TempDir(), "--seconds 2 --join "+invite).exits(0, "").number("snapshots"); snapshots == 0 {
		t.Error("no snapshot came")
	}
	stale, err := transport.ParseInvite(invite)
	if err != nil {
		t.Fatal(err)
	}
	stale.Token = transport.NewToken()
	headless(t, t.TempDir(), "--join "+stale.String()).exits(1, "token is wrong").number("ticks")
}
