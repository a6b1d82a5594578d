// Package cli is what the commands share: parsing, the check of output files, exit codes and the stats file.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/version"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/physics/chipmunk"
	"github.com/orrery/orrery/textfile"
)

// Name returns the name that the program was started by.
func Name() string { return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") }

// Main calls run with a context that a signal ends, and the program's arguments. It exits 1 on a failure and 2 on bad input.
func Main(run func(ctx context.Context, arguments []string) error) {
	ctx, stop := signal.NotifyContext(context.Background(), endings()...)
	context.AfterFunc(ctx, stop) // so that a second signal kills
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", Name(), err)
		alert(Name(), err.Error())
		os.Exit(ExitCode(err))
	}
}

// Run parses arguments into grammar, and calls the Run method of the command that they pick, which may take ctx.
func Run(ctx context.Context, description string, grammar any, arguments []string, options ...kong.Option) error {
	options = append(options, kong.Name(Name()), kong.Description(description), kong.Vars{"version": version.String()}, kong.BindFor(ctx))
	parsed, err := kong.Must(grammar, options...).Parse(arguments)
	if err != nil {
		return Usage(err)
	}
	err = checkOutputs(parsed)
	if err != nil {
		return err
	}
	return parsed.Run()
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
	case errors.As(err, new(usageError)), errors.As(err, new(*textfile.Error)), errors.Is(err, plugins.ErrBadPlugin):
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
