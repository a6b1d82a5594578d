//go:build unix

package rebuild_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// program adds its rule to a world, which is a line of text, and hands that on.
const program = `package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"time"

	"github.com/orrery/orrery/internal/engine/rebuild"
)

func main() {
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt)
	ctx, child := rebuild.Join(ctx)
	if child == nil {
		fmt.Println("ended with", rebuild.Supervise(ctx, slog.Default()))
		return
	}
	world, _ := os.ReadFile(child.State())
	world = append(world, rule()...)
	for shown := ""; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		if now := fmt.Sprintf("world %s: %s", world, child.Status().Problem); now != shown {
			shown = now
			fmt.Println(now)
		}
	}
	if child.HandingOver() {
		os.WriteFile(child.State(), world, 0o600)
	}
}
`

func TestEachBuildTakesOverAndABadOneDoesNot(t *testing.T) {
	const module = "github.com/orrery/orrery"
	folder := t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	read := func(path string) string {
		data, err := os.ReadFile(path)
		check(err)
		return string(data)
	}
	write := func(name, text string) { check(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)) }
	setRule := func(body string) { write("rule.go", "package main\n\nfunc rule() string { "+body+" }\n") }
	root, err := filepath.Abs("../../..")
	check(err)
	write("go.sum", read(root+"/go.sum"))
	write("go.mod", strings.Replace(read(root+"/go.mod"), module, module+"/game", 1)+fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", module, root))
	write("main.go", program)
	setRule(`return "a"`)
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", "game")
	build.Dir = folder
	if said, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}

	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	check(err)
	defer out.Close()
	game := exec.CommandContext(t.Context(), "./game")
	game.Dir, game.Env = folder, append(os.Environ(), "TMPDIR="+t.TempDir())
	game.Stdout, game.Stderr = out, out
	check(game.Start())
	await := func(text string) {
		t.Helper()
		for began := time.Now(); !strings.Contains(read(out.Name()), text); time.Sleep(10 * time.Millisecond) {
			if time.Since(began) > time.Minute {
				t.Fatalf("it never said %q, but:\n%s", text, read(out.Name()))
			}
		}
	}
	await("world a:")
	setRule(`return "b"`)
	await("world ab:")
	setRule(`return c`)
	await("world ab: ./rule.go:3:29: undefined: c")
	setRule(`panic("a slip")`)
	await("world abb: panic: a slip")
	check(game.Process.Signal(os.Interrupt))
	check(game.Wait())
	await("ended with <nil>")
}
