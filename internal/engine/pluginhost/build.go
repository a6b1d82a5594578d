//go:build !js

package pluginhost

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// mainSource turns a package that exports New into a worker's program.
const mainSource = `package main

import (
	"github.com/orrery/orrery/systems/plugin"

	source %q
)

func init() { plugin.Export(source.New()) }
func main() {}
`

// build compiles the Go package in dir to WebAssembly, and writes nothing into dir.
func build(ctx context.Context, dir string) ([]byte, error) {
	listing, err := runGo(ctx, dir, "list", "-e", "-find", "-f", "{{.Name}} {{.ImportPath}}")
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "orrery-plugin-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	output := filepath.Join(scratch, "plugin.wasm")
	args := []string{"build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output}
	if name, importPath, _ := strings.Cut(strings.TrimRight(listing, "\r\n"), " "); name != "main" && name != "" {
		overlay, err := writeMain(scratch, filepath.Join(dir, "orrery-worker", "main.go"), importPath)
		if err != nil {
			return nil, err
		}
		args = append(args, "-overlay", overlay, "./orrery-worker")
	}
	if _, err := runGo(ctx, dir, args...); err != nil {
		if strings.Contains(err.Error(), "source.New") {
			return nil, errors.New("the package must export func New() plugin.Plugin")
		}
		return nil, err
	}
	return os.ReadFile(output)
}

// writeMain returns an overlay file, which shows the go command a main package at a path where there is none.
func writeMain(scratch, at, importPath string) (string, error) {
	main, overlay := filepath.Join(scratch, "main.go"), filepath.Join(scratch, "overlay.json")
	text, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{at: main}})
	return overlay, errors.Join(err,
		os.WriteFile(main, fmt.Appendf(nil, mainSource, importPath), 0o600),
		os.WriteFile(overlay, text, 0o600))
}

func runGo(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	cmd.Env = append(cmd.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("building a directory needs the go command on the PATH; a .wasm file does not")
	case err != nil && stderr.Len() > 0:
		lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "# ") })
		return "", errors.New("it does not compile:\n" + strings.Join(lines, "\n"))
	}
	return string(out), err
}
