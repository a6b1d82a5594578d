// Package build compiles a game's programs for any platform.
package build

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"strings"
)

// Module is the project's import path.
const Module = "github.com/orrery/orrery"

// Target is a platform to compile for. The zero value is this machine, as its go command is set up.
type Target struct{ OS, Arch string }

// Browser returns the target of the browser client.
func Browser() Target { return Target{"js", "wasm"} }

func (t Target) String() string { return t.OS + "/" + t.Arch }

// Compile builds a main package into the file out, stamped with a release for --version.
func Compile(ctx context.Context, target Target, release, out, main string) error {
	_, err := Go(ctx, target, "build", "-ldflags=-s -w -X "+Module+"/internal/version.release="+release, "-o", out, main)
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

// Game says which programs a game has.
type Game struct {
	Name, Title string // for files, and for people
	// These are main packages. Without a Server, the client's serve command is the server.
	Client, Server, Browser string
}

// BuiltIn returns the project's own game.
func BuiltIn() Game {
	return Game{Name: "orrery", Title: "Orrery", Client: Module + "/cmd/client", Server: Module + "/cmd/server", Browser: Module + "/cmd/web"}
}

// Find returns the game of one main package that calls play.Main. It is named after the package's folder.
func Find(ctx context.Context, main string) (Game, error) {
	listed, err := Go(ctx, Target{}, "list", "-f", "{{.Name}} {{.ImportPath}}", "--", main)
	if err != nil {
		return Game{}, err
	}
	main, found := strings.CutPrefix(listed, "main ")
	if !found || strings.Contains(main, "\n") {
		return Game{}, fmt.Errorf("a game is one main package, and this is: %s", listed)
	}
	name := path.Base(main) // an import path is ASCII
	return Game{Name: name, Title: strings.ToUpper(name[:1]) + name[1:], Client: main, Browser: main}, nil
}
