//go:build !js

package play

import (
	"context"

	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/tools/command"
)

// Main runs a game as the command line says, and exits if that fails. Run the program with --help for its commands.
// Built for a browser, it joins the server that its page came from.
func Main[Input any](game Game[Input]) {
	cli.Main(func(ctx context.Context, arguments []string) error { return Run(ctx, game, arguments...) })
}

// Run is Main with other arguments, such as "--headless" and "--autopilot" for a test. A process can open only one window.
func Run[Input any](ctx context.Context, game Game[Input], arguments ...string) error {
	erased, err := game.erase()
	if err != nil {
		return err
	}
	return command.Run(ctx, erased, arguments)
}
