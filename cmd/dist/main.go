// Command dist makes the builds to hand out. Run it inside a game's module, with --game.
// Without that flag it builds Orrery's own game: go run ./cmd/dist
package main

import (
	"context"
	"os"

	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/tools/build"
	"github.com/orrery/orrery/internal/tools/dist"
)

type flags struct {
	Game    string   `placeholder:"PACKAGE" help:"A main package that calls play.Main, such as \".\". The default is the built-in game."`
	Out     string   `default:"dist" placeholder:"DIR" help:"Where the builds go (default: ${default})."`
	Release string   `placeholder:"NAME" help:"What --version says, such as v1.2.0. The default comes from git describe."`
	Target  []string `default:"linux/amd64,windows/amd64,darwin/arm64" placeholder:"OS/ARCH" help:"The desktop platforms (default: ${default}), or \"web\" for the browser client alone."`
}

func main() {
	cli.Main(func(ctx context.Context, arguments []string) error {
		return cli.Run(ctx, "Make archives of a game for desktops, its browser client, and their checksums.", &flags{}, arguments)
	})
}

func (f *flags) Run(ctx context.Context) error {
	options, err := dist.NewOptions(f.Out, f.Release, f.Target)
	if err == nil && f.Game != "" {
		options.Game, err = build.Find(ctx, f.Game)
	}
	if err != nil {
		return cli.Usage(err)
	}
	return dist.Run(ctx, options, os.Stdout)
}
