//go:build linux

package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

//go:embed *.toml
var scenarios embed.FS

//go:embed step/main.go
var stepSource []byte

// side is one version of the project: its sources, and the folder in which its programs are built and run.
type side struct{ source, folder string }

func run(ctx context.Context, dir string, env []string, program string, args ...string) (*os.ProcessState, error) {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	if out, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s", filepath.Base(program), args[0], err, bytes.TrimSpace(out[max(0, len(out)-2000):]))
	}
	return command.ProcessState, nil
}

func checkOut(ctx context.Context, commit, to string) error {
	if _, err := run(ctx, "", nil, "git", "archive", "--prefix", filepath.Base(to)+"/", "-o", to+".tar", "--end-of-options", commit); err != nil {
		return err
	}
	_, err := run(ctx, filepath.Dir(to), nil, "tar", "-xf", to+".tar")
	return err
}

func (s side) build(ctx context.Context) error {
	if err := os.CopyFS(s.folder, scenarios); err != nil {
		return err
	}
	step := filepath.Join(s.folder, "step.go")
	if err := os.WriteFile(step, stepSource, 0o600); err != nil {
		return err
	}
	if _, err := run(ctx, s.source, nil, "go", "build", "-o", s.folder, step); err != nil {
		return err
	}
	_, err := run(ctx, s.source, nil, "go", "build", "-o", s.folder, "./cmd/client", "./cmd/server", "./cmd/dist")
	return err
}

// run keeps a program away from the user's own settings.
func (s side) run(ctx context.Context, program string, args ...string) (*os.ProcessState, error) {
	env := []string{"XDG_CONFIG_HOME=" + s.folder, "XDG_STATE_HOME=" + s.folder, "XDG_DATA_HOME=" + s.folder, "LIBGL_ALWAYS_SOFTWARE=1"}
	return run(ctx, s.folder, env, filepath.Join(s.folder, program), args...)
}

// outcome is what a client or a server says of its run, and the most memory that it held.
type outcome struct {
	DrawnFrames float64               `json:"drawn_frames"`
	FrameCPU    struct{ P50 float64 } `json:"frame_cpu_ms"`
	Tick        struct{ P50 float64 } `json:"tick_ms"`
	Entities    int                   `json:"entities"`
	Chunks      int                   `json:"chunks"`
	ClientsMax  int                   `json:"clients_max"`
	Arrivals    struct {
		P99 float64 `json:"ms_p99"`
	} `json:"arrivals"`
	peakMB float64
}

func (s side) stats(ctx context.Context, program string, args ...string) (o outcome, err error) {
	state, err := s.run(ctx, program, append(args, "--stats", "stats.json")...)
	if err != nil {
		return o, err
	}
	o.peakMB = float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
	data, err := os.ReadFile(filepath.Join(s.folder, "stats.json"))
	if err != nil {
		return o, err
	}
	return o, json.Unmarshal(data, &o)
}
