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

	"github.com/orrery/orrery/internal/build"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/scenario"
	"github.com/orrery/orrery/internal/serve"
	"github.com/orrery/orrery/internal/server"
	"github.com/orrery/orrery/internal/settings"
)

func main() {
	var f flags
	kong.Parse(&f, kong.Name("server"), kong.Description("Serve an Orrery world, and print the invite to it."),
		kong.Vars{"version": build.Version()}, kong.Exit(func(code int) { os.Exit(min(code, 2)) }))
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
	engine, err := f.engine()
	if err != nil {
		return err
	}
	// quic-go's advice about UDP buffers is for far more traffic than a game makes.
	if err := os.Setenv("QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING", "true"); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	stats, err := serve.Run(ctx, serve.Options{
		Server: server.Options{Scenario: world, Settings: config, Engine: engine, Plugins: f.Plugin, Log: slog.New(slog.NewTextHandler(os.Stderr, nil))},
		Web:    serve.Web{Folder: f.Web, Listen: f.WebListen, Origins: f.Origin, CertFile: f.TLSCert, KeyFile: f.TLSKey},
		Listen: f.Listen, PublicHost: f.PublicHost, InviteFile: f.InviteFile, Limit: time.Duration(f.Seconds * float64(time.Second)), Out: os.Stdout,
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
