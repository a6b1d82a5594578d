package main

import (
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/tools/windowtest"
)

// cabin has one spawn point in a frame and one outside it, so each press of the travel key is a crossing.
const cabin = `
[[ship]]
name = "Dock"
station = true
tiles = '''
####################
#..................#
#..................#
#..................#
####################
'''
[[spawn]]
name = "Inside"
frame = "Dock"
[[spawn]]
name = "Outside"
position = [100, 0]
`

func TestRealKeysInARealWindow(t *testing.T) {
	if _, err := exec.LookPath("xdotool"); err != nil || runtime.GOOS != "linux" {
		t.Skip("pressing keys needs xdotool, on Linux")
	}
	display, dir := windowtest.Display(t), t.TempDir()
	xdotool := func(arguments ...string) string {
		t.Helper()
		command := exec.CommandContext(t.Context(), "xdotool", arguments...)
		command.Env = append(os.Environ(), "DISPLAY="+display)
		output, err := command.Output()
		if err != nil {
			t.Fatalf("xdotool %v: %v", arguments, err)
		}
		return strings.TrimSpace(string(output))
	}
	write(t, dir, "w.toml", cabin)
	p := newProcess(t, dir, display, "--scenario", "w.toml", "--fps", "10", "--stats", "s.json", "--screenshot", "s.png")
	p.await("stderr", "joined")
	xdotool("windowfocus", "--sync", strings.Fields(xdotool("search", "--sync", "--onlyvisible", "--name", "^Orrery$"))[0])
	// Each tap is far shorter than a drawn frame. The help key's change is saved, which shows that all before it were taken.
	const saved = "orrery/settings.toml"
	tap := func(key string) { xdotool("key", "--delay", "0", key) }
	tap("h")
	p.await(saved, "show_help = false")
	time.Sleep(2 * time.Second) // the pawn takes no input behind the loading screen
	tap("t")
	time.Sleep(2 * time.Second)
	tap("F1")
	for deadline := time.Now().Add(time.Minute); strings.Contains(p.read(saved), "show_help") && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	time.Sleep(2 * time.Second) // for the server's word on the crossing
	if crossings := p.interrupt().exits(0, "").number("crossings"); crossings != 1 {
		t.Errorf("one tap of the travel key made %v crossings", crossings)
	}
	picture, err := png.Decode(strings.NewReader(p.read("s.png")))
	if err != nil {
		t.Fatal(err)
	}
	colors := map[color.Color]bool{}
	for x := range picture.Bounds().Dx() {
		colors[picture.At(x, picture.Bounds().Dy()/2+90)] = true
	}
	if len(colors) < 5 {
		t.Errorf("the screenshot has %d colours across the pawn", len(colors))
	}
}
