// Package build compiles the project's commands for any platform.
package build

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// Module is the project's import path.
const Module = "github.com/orrery/orrery"

// Target is a platform to compile for. The zero value is this machine, as its go command is set up.
type Target struct{ OS, Arch string }

// Browser returns the target of the browser client.
func Browser() Target { return Target{"js", "wasm"} }

func (t Target) String() string { return t.OS + "/" + t.Arch }

// Compile builds cmd/command into the file out, stamped with a release for --version.
func Compile(ctx context.Context, target Target, release, out, command string) error {
	_, err := Go(ctx, target, "build", "-ldflags=-s -w -X "+Module+"/internal/version.release="+release, "-o", out, Module+"/cmd/"+command)
	return err
}

// Go runs the go command for a target, and returns what it printed.
func Go(ctx context.Context, target Target, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, "go", arguments...)
	if target != (Target{}) {
		command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+target.OS, "GOARCH="+target.Arch)
	}
	var complaint bytes.Buffer
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s for %s: %w\n%s", arguments[0], target, err, bytes.TrimSpace(complaint.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}
