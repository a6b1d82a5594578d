package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

const asClient = "ORRERY_TEST_AS_CLIENT"

// TestMain lets the test binary stand in for the client, which saves building one.
func TestMain(m *testing.M) {
	if os.Getenv(asClient) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// process is the client, with a folder of its own as both its home and its working directory.
type process struct {
	*exec.Cmd
	t      *testing.T
	stdout bytes.Buffer
}

func newProcess(t *testing.T, dir, display string, arguments ...string) *process {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	p := &process{Cmd: exec.CommandContext(t.Context(), self, arguments...), t: t}
	p.Env = append(os.Environ(), asClient+"=1", "DISPLAY="+display, "XDG_CONFIG_HOME="+dir)
	stderr, err := os.Create(filepath.Join(dir, "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer stderr.Close()
	p.Dir, p.Stdout, p.Stderr = dir, &p.stdout, stderr
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *process) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(p.Dir, name))
	return string(data)
}

func (p *process) await(file, text string) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(p.read(file), text); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("%s never held %q; the client said:\n%s", file, text, p.read("stderr"))
		}
	}
}

func (p *process) exits(code int, says string) *process {
	p.t.Helper()
	_ = p.Wait() // the exit code says it all
	if said := p.read("stderr") + p.stdout.String(); p.ProcessState.ExitCode() != code || !strings.Contains(said, says) {
		p.t.Fatalf("%v: exit %d, want %d and %q; it said:\n%s", p.Args[1:], p.ProcessState.ExitCode(), code, says, said)
	}
	return p
}

func (p *process) interrupt() *process {
	p.t.Helper()
	if runtime.GOOS == "windows" {
		p.t.Skip("Windows cannot send an interrupt")
	}
	if err := p.Process.Signal(os.Interrupt); err != nil {
		p.t.Fatal(err)
	}
	return p
}

// stat returns the JSON at a path such as "arrivals.failed" in s.json.
func (p *process) stat(path string) string {
	p.t.Helper()
	value := json.RawMessage(p.read("s.json"))
	for key := range strings.SplitSeq(path, ".") {
		var object map[string]json.RawMessage
		if err := json.Unmarshal(value, &object); err != nil || object[key] == nil {
			p.t.Fatalf("the stats have no %s (%v)", path, err)
		}
		value = object[key]
	}
	return string(value)
}

func (p *process) number(path string) (value float64) {
	p.t.Helper()
	if err := json.Unmarshal([]byte(p.stat(path)), &value); err != nil {
		p.t.Fatalf("%s: %v", path, err)
	}
	return value
}

func headless(t *testing.T, dir, arguments string) *process {
	t.Helper()
	return newProcess(t, dir, "", strings.Fields("--headless --stats s.json "+arguments)...)
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
