// Package host turns a game that is declared with package sim into a server, without Ebitengine.
//
// A program made with package play can serve too. This one is for a machine that should only do that.
package host

import (
	"context"

	"github.com/alecthomas/kong"
	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/serve"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/sim"
)

// Main serves a game as the command line says, and exits if that fails. Run the program with --help for its flags.
func Main(game *sim.Game) {
	cli.Main(func(ctx context.Context, arguments []string) error { return Run(ctx, game, arguments...) })
}

// Run is Main with other arguments. It returns when ctx ends, or after --seconds.
func Run(ctx context.Context, game *sim.Game, arguments ...string) error {
	c := command{game: opaque.Open((*opaque.Of[world.Game])(game))}
	if err := c.game.Seal(); err != nil {
		return err
	}
	return cli.Run(ctx, "Serve a world of "+game.Name()+", and print the invite to it.", &c, arguments)
}

type command struct {
	Flags   serve.Flags      `embed:""`
	Version kong.VersionFlag `help:"Print the build's version."`
	game    *world.Game
}

func (c *command) Run(ctx context.Context) error { return c.Flags.Serve(ctx, c.game, "client") }
