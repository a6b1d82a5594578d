// Package cli is what the commands share: parsing, exit codes and the stats file.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/version"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/physics/chipmunk"
	"github.com/orrery/orrery/textfile"
)

// Main parses the arguments into grammar, and calls the Run method of the command that they pick.
// Run may take a context.Context, which a signal ends. Main exits 1 on a failure and 2 on bad input.
func Main(name, description string, grammar any) {
	parsed := kong.Parse(grammar, kong.Name(name), kong.Description(description), kong.Vars{"version": version.String()},
		kong.Exit(func(code int) { os.Exit(min(code, 2)) }))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal kills
	parsed.BindTo(ctx, (*context.Context)(nil))
	err := parsed.Run()
	stop()
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		alert(name, err.Error())
		os.Exit(ExitCode(err))
	}
}

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usage marks an error as bad usage or a bad input file. It leaves nil as it is.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// ExitCode returns 0 for nil, 2 for bad usage or a bad input file, and 1 for any other failure.
func ExitCode(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.As(err, new(usageError)), errors.As(err, new(*textfile.Error)), errors.Is(err, game.ErrBadPlugin):
		return 2
	}
	return 1
}

// Seconds checks the value of --seconds. Without the flag it returns zero, for no limit.
func Seconds(flag *float64) (time.Duration, error) {
	const most = 1e9
	if flag == nil {
		return 0, nil
	}
	if !(*flag > 0 && *flag <= most) {
		return 0, Usage(fmt.Errorf("--seconds must be above 0 and at most %.0f, not %v", most, *flag))
	}
	return max(time.Duration(*flag*float64(time.Second)), 1), nil
}

// Engine returns the physics engine that --physics names.
func Engine(name string) (physics.Engine, error) {
	if name == "chipmunk" {
		engine, err := chipmunk.New()
		return engine, Usage(err)
	}
	return physics.Builtin{}, nil
}

// WriteStats writes counters as JSON, unless the path is empty.
func WriteStats[Stats any](path string, stats Stats) error {
	if path == "" {
		return nil
	}
	data, err := json.MarshalIndent(stats, "", "  ")
	if err == nil {
		err = os.WriteFile(path, append(data, '\n'), 0o644)
	}
	if err != nil {
		return fmt.Errorf("cannot write the stats: %w", err)
	}
	return nil
}
