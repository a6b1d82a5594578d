package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/tools/windowtest"
)

func command(t *testing.T, dir, arguments string) *process {
	t.Helper()
	return newProcess(t, dir, "", strings.Fields(arguments)...)
}

func TestRecordVerifyAndReport(t *testing.T) {
	dir := t.TempDir()
	p := headless(t, dir, "--scenario rider --autopilot --seconds 4 --fps 30 --name Ada --link rtt=400ms --record a.orec").exits(0, "")
	command(t, dir, "replay a.orec --verify").exits(0, "all "+p.stat("ticks")+" ticks match")
	command(t, dir, "report a.orec a.orec --out r.html --csv r.csv").exits(0, "Ada: ")
	if !strings.Contains(p.read("r.html"), "The round trip was 4") || !strings.Contains(p.read("r.csv"), " replay a.orec --at ") {
		t.Errorf("the report lacks the round trip, or its command:\n%s", p.read("r.csv"))
	}
	whole := p.read("a.orec")
	write(t, dir, "cut.orec", whole[:len(whole)-100])
	command(t, dir, "replay cut.orec --verify").exits(0, "cut short")
	write(t, dir, "bad.orec", whole[:len(whole)/2]+"damage"+whole[len(whole)/2:])
	for arguments, says := range map[string]string{
		"replay bad.orec --verify":         "bad.orec: the recording is damaged at byte",
		"replay r.html":                    "neither a recording nor a bug bundle",
		"replay none.orec":                 "none.orec: ",
		"replay a.orec --at 9m":            "which runs from 0:00.0 to 0:04.0",
		"replay a.orec --at soon":          "is not a time",
		"report a.orec bad.orec --out x":   "bad.orec: ",
		"report --out a.orec cut.orec":     "would replace it",
		"replay a.orec --verify --at 0:01": "takes no --at",
	} {
		command(t, dir, arguments).exits(2, says)
	}
	headless(t, dir, "--scenario rider --seconds 1 --record missing/b.orec").exits(1, "cannot write the recording to missing")
}

func TestTheBugKeyAndItsReplay(t *testing.T) {
	if _, err := exec.LookPath("xdotool"); err != nil || runtime.GOOS != "linux" {
		t.Skip("pressing keys needs xdotool, on Linux")
	}
	display, dir := windowtest.Display(t), t.TempDir()
	xdotool := func(arguments ...string) {
		t.Helper()
		command := exec.CommandContext(t.Context(), "xdotool", arguments...)
		command.Env = append(os.Environ(), "DISPLAY="+display)
		if err := command.Run(); err != nil {
			t.Fatalf("xdotool %v: %v", arguments, err)
		}
	}
	write(t, dir, "w.toml", cabin)
	p := newProcess(t, dir, display, "--scenario", "w.toml", "--fps", "10")
	p.await("stderr", "joined")
	xdotool("search", "--sync", "--onlyvisible", "--name", "^Orrery$", "windowfocus", "--sync")
	// The help key's change is saved, which shows that keys are being taken.
	xdotool("key", "h")
	p.await("orrery/settings.toml", "show_help = false")
	time.Sleep(2 * time.Second) // for the pawn to arrive
	xdotool("key", "F8", "sleep", "3", "type", "it shook")
	xdotool("sleep", "1", "key", "Return")
	p.await("stderr", "saved a bug report")
	p.interrupt().exits(0, "")

	bundles, _ := filepath.Glob(filepath.Join(dir, "orrery-bug-*.zip"))
	if len(bundles) != 1 {
		t.Fatalf("the bundles are %v", bundles)
	}
	r, err := replay.Open(bundles[0])
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if b := r.Bundle; b.Note != "it shook" || len(b.Screenshot) < 1000 || len(b.Chain) != 2 || b.Chain[1].Frame != "Dock" || !strings.Contains(string(b.Settings), "show_help = false") {
		t.Errorf("note %q, chain %v, a screenshot of %d bytes, settings:\n%s", b.Note, b.Chain, len(b.Screenshot), b.Settings)
	}
	newProcess(t, dir, "", "replay", "--verify", bundles[0]).exits(0, "ticks match")
	if p := newProcess(t, dir, display, "replay", bundles[0], "--seconds", "0.5", "--screenshot", "s.png").exits(0, ""); len(p.read("s.png")) < 1000 {
		t.Error("the replay drew nothing")
	}
	// A screenshot replaces an earlier one.
	newProcess(t, dir, display, "replay", bundles[0], "--seconds", "0.1", "--screenshot", "s.png").exits(0, "")
}
