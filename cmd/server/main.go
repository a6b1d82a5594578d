// Command server runs an Orrery world for players on a network.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/scenario"
	"github.com/orrery/orrery/internal/serve"
	"github.com/orrery/orrery/internal/server"
	"github.com/orrery/orrery/internal/settings"
)

type flags struct {
	Scenario   string   `default:"tour" placeholder:"NAME|FILE" help:"A built-in scenario, or a TOML file."`
	Listen     string   `default:"127.0.0.1:0" placeholder:"ADDR" help:"The UDP address to serve on; port 0 picks one. Only this machine can reach the default."`
	InviteFile string   `placeholder:"FILE" help:"Also write the invite here."`
	Seconds    float64  `placeholder:"N" help:"Stop after this much game time."`
	Config     string   `placeholder:"FILE" help:"A settings file."`
	Set        []string `sep:"none" placeholder:"KEY=VALUE" help:"Change one setting."`
	Plugin     []string `sep:"none" placeholder:"FILE|DIR" help:"Load a plugin, and reload it when it changes."`
	Stats      string   `placeholder:"FILE" help:"Write the counters here as JSON at the end."`
}

func main() {
	var f flags
	kong.Parse(&f, kong.Name("server"), kong.Description("Serve an Orrery world, and print the invite to it."), kong.Exit(func(code int) { os.Exit(min(code, 2)) }))
	if err := f.run(); err != nil {
		fmt.Fprintln(os.Stderr, "server:", err)
		if errors.As(err, new(*scenario.Error)) || errors.Is(err, game.ErrBadPlugin) {
			os.Exit(2)
		}
		os.Exit(1)
	}
}

func (f flags) run() error {
	world, err := scenario.Load(f.Scenario)
	if err != nil {
		return err
	}
	config, err := settings.Resolve(f.Config, f.Set)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	stats, err := serve.Run(ctx, serve.Options{
		Server: server.Options{Scenario: world, Settings: config, Plugins: f.Plugin, Log: slog.New(slog.NewTextHandler(os.Stderr, nil))},
		Listen: f.Listen, InviteFile: f.InviteFile, Limit: time.Duration(f.Seconds * float64(time.Second)), Out: os.Stdout,
	})
	if err != nil || f.Stats == "" {
		return err
	}
	data, err := json.MarshalIndent(stats, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(f.Stats, append(data, '\n'), 0o644)
}
