// Command server runs an Orrery world for players on a network.
package main

import (
	"context"
	"log/slog"
	"os"

	"github.com/orrery/orrery/internal/cli"
	"github.com/orrery/orrery/internal/engine/serve"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/server"
)

func main() {
	cli.Main("server", "Serve an Orrery world, and print the invite to it.", &flags{})
}

func (f *flags) Run(ctx context.Context) (err error) {
	options := serve.Options{
		Server: server.Options{Plugins: f.Plugin, Log: slog.New(slog.NewTextHandler(os.Stderr, nil))},
		Web:    serve.Web{Folder: f.Web, Listen: f.WebListen, Origins: f.Origin, CertFile: f.TLSCert, KeyFile: f.TLSKey},
		Listen: f.Listen, PublicHost: f.PublicHost, InviteFile: f.InviteFile, Out: os.Stdout,
	}
	if options.Limit, err = cli.Seconds(f.Seconds); err != nil {
		return err
	}
	if options.Server.Engine, err = cli.Engine(f.Physics); err != nil {
		return err
	}
	if options.Server.Scenario, err = scenario.Load(f.Scenario); err != nil {
		return err
	}
	if options.Server.Settings, err = settings.Resolve(f.Config, f.Set); err != nil {
		return err
	}
	stats, err := serve.Run(ctx, options)
	if err != nil {
		return err
	}
	return cli.WriteStats(f.Stats, stats)
}
