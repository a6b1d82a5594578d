//go:build !js

package release

import (
	"archive/zip"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const world = `
[[planet]]
name = "P"
radius = 100000
gravity = 6
plain = 300
[[prop]]
frame = "P"
position = [20, 100050]
[[spawn]]
frame = "P"
position = [-3, 100001.2]
`

// The plugins are compiled from the release's own sources, so they speak its ABI whatever today's packages say.
func TestPluginsBuiltAgainstTheReleaseRun(t *testing.T) {
	kit, err := zip.OpenReader("testdata/plugin-kit.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer kit.Close()
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	if err := errors.Join(
		os.CopyFS(dir, kit), os.CopyFS(in("witness"), os.DirFS("testdata/witness")),
		os.WriteFile(in("go.mod"), []byte("module github.com/orrery/orrery\ngo 1.26.0\n"), 0o600),
		os.WriteFile(in("world.toml"), []byte(world), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	out, err := exec.CommandContext(t.Context(), "go", "run", "../../cmd/client", "--headless", "--seconds", "4", "--scenario", in("world.toml"),
		"--plugin", in("witness"), "--plugin", in("examples/plugins/lowgravity/wasm"), "--plugin", in("examples/plugins/stamina")).CombinedOutput()
	log := string(out)
	if err != nil || strings.Contains(log, "unloaded") {
		t.Fatalf("%v\n%s", err, log)
	}
	for _, side := range []string{"server", "client"} {
		if !strings.Contains(log, side+" sees pawn=true grounded=true x=-3 ") {
			t.Errorf("the %s's plugin did not see the pawn standing at its spawn point:\n%s", side, log)
		}
	}
	// Under a sixth of 6 m/s², the crate falls at 2 m/s after 2 s.
	var speed float64
	if found := regexp.MustCompile(`server sees pawn=false grounded=false x=20 vy=([-.\d]+)`).FindStringSubmatch(log); found != nil {
		speed, _ = strconv.ParseFloat(found[1], 64)
	}
	if math.Abs(speed+2) > 0.1 {
		t.Errorf("the crate falls at %v m/s, want -2:\n%s", speed, log)
	}
}
