//go:build !js

package pluginhost

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/systems"
)

func (r *rig) listing() string {
	var names []string
	for _, info := range r.Registry.AppendInfo(nil) {
		names = append(names, info.Name)
	}
	return strings.Join(names, " ")
}

func TestHundredReloadsInAThousandTicksLoseNoTick(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		r.start("count")
		r.Registry.MustAdd(systems.System{Name: "n:last", Phase: systems.AsyncIntegration, Run: func(systems.Step) {}})
		for tick := 1; tick <= 1000; tick++ {
			if tick%10 == 5 {
				r.want(r.start("count"), fmt.Sprintf("Probe:count#2; disabled at %d; plugin Probe 1 (server) reloaded", tick-1))
			}
			r.step()
		}
		r.want(r.listing(), "n:pre n:a n:b orrery:plugins Probe:count n:last")
		if status := r.AppendStatus(nil); len(status) != 1 || status[0].Reloads != 100 {
			t.Errorf("status: %+v", status)
		}
		r.Close()
		r.want(r.take(), "disabled at 1000")
	})
}

// stepUntil runs ticks while the host works in the background, and returns all that the last one logged.
func (r *rig) stepUntil(logged string) string {
	r.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if got := r.step(); strings.Contains(got, logged) {
			return got
		}
	}
	r.t.Fatalf("never logged %q; the status is %v", logged, r.AppendStatus(nil))
	return ""
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestSpoiledFileLeavesTheOldVersionRunning(t *testing.T) {
	r := newRig(t, true)
	wasm, path := string(r.built().wasm), filepath.Join(t.TempDir(), "probe.wasm")
	write(t, path, wasm)
	r.choose("count")
	r.options.Cache = r.built().cache
	if err := r.Load(path); err != nil {
		t.Fatal(err)
	}
	r.want(r.AppendStatus(nil)[0].Hash, fmt.Sprintf("%x", sha256.Sum256([]byte(wasm))))
	for _, c := range []struct{ content, cause string }{
		{wasm[:len(wasm)/2], "the file is not whole, valid WebAssembly"},
		{"", "the file is empty"},
		{"plain text", "the file is not whole, valid WebAssembly"},
		{wasm[:8], "the file is WebAssembly, but not a plugin"},
	} {
		write(t, path, c.content)
		r.stepUntil("keeps its old version: " + c.cause)
	}
	write(t, path+".new", wasm)
	if err := os.Rename(path+".new", path); err != nil {
		t.Fatal(err)
	}
	r.stepUntil("reloaded")
	if status := r.AppendStatus(nil)[0]; status.Problem() {
		t.Errorf("the error is still shown: %v", status)
	}
	r.step()
	r.Close()
	r.want(r.take(), fmt.Sprint("disabled at ", r.tick))
}

func TestDirectoryIsRebuiltOnSave(t *testing.T) {
	r := newRig(t, true)
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), "module greeter\n\ngo 1.26.0\n")
	write(t, filepath.Join(dir, "go.work"), fmt.Sprintf("go 1.26.0\n\nuse .\nuse %q\n", root))
	save := func(greeting string) {
		write(t, filepath.Join(dir, "greeter.go"), `package greeter
import ("github.com/orrery/orrery/systems"; "github.com/orrery/orrery/systems/plugin")
func New() plugin.Plugin { return plugin.Plugin{Name: "Probe", Enable: func(c *plugin.Context) error {
	_, err := c.Add(systems.System{Name: "greet", Run: func(systems.Step) { c.Logf(`+greeting+`) }})
	return err
}}}`)
	}
	save(`"one"`)
	if err := r.Load(dir); err != nil {
		t.Fatal(err)
	}
	r.want(r.step(), "plugin Probe (server) loaded; a; b; one")
	save(`two`)
	r.stepUntil("greeter.go:4:81: undefined: two")
	r.want(r.step(), "a; b; one")
	save(`"two"`)
	r.want(r.stepUntil("reloaded"), "a; b; one; plugin Probe (server) reloaded")
	r.want(r.step(), "a; b; two")
}

func TestFirstLoadNamesWhatIsWrong(t *testing.T) {
	r := newRig(t, true)
	for path, says := range map[string]string{
		"testdata/absent.wasm": "absent.wasm",
		"host.go":              "not whole, valid WebAssembly",
		"testdata":             "no Go files",
		"../../suggest":        "must export func New() plugin.Plugin",
	} {
		if err := r.Load(path); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", path, err, says)
		}
	}
}
