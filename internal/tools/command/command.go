//go:build !js

// Package command is the command line of a game's client.
package command

import (
	"context"

	"github.com/alecthomas/kong"

	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/engine/serve"
	"github.com/orrery/orrery/internal/tools/display"
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Play      playCommand      `cmd:"" default:"withargs" help:"Play, or join a server. This is the default."`
	Serve     serveCommand     `cmd:"" help:"Serve a world, and print the invite to it."`
	Replay    replayCommand    `cmd:"" help:"Watch a recording or a bug bundle, or verify it."`
	Report    reportCommand    `cmd:"" help:"Turn recordings and bug bundles into one page that says what went wrong."`
	Precision precisionCommand `cmd:"" help:"Measure how steadily the renderer draws."`
	Check     checkCommand     `cmd:"" help:"Validate a scenario, and print it as normalised JSON."`
	Bots      botsCommand      `cmd:"" help:"Join a server with wandering players."`
}

type serveCommand struct {
	Flags serve.Flags `embed:""`
}

func (c *serveCommand) Run(ctx context.Context, game *display.Game) error {
	return c.Flags.Serve(ctx, game.Rules, cli.Name())
}

// Run carries out a command line.
func Run(ctx context.Context, game *display.Game, arguments []string) error {
	return cli.Run(ctx, "Play "+game.Title+".", &commands{}, arguments, kong.Bind(game))
}
