// Command dist makes the builds to hand out. Run it inside the project: go run ./cmd/dist
package main

import (
	"context"
	"os"

	"github.com/orrery/orrery/internal/cli"
	"github.com/orrery/orrery/internal/tools/dist"
)

type flags struct {
	Out     string   `default:"dist" placeholder:"DIR" help:"Where the builds go (default: ${default})."`
	Release string   `placeholder:"NAME" help:"What --version says, such as v1.2.0. The default comes from git describe."`
	Target  []string `default:"linux/amd64,windows/amd64,darwin/arm64" placeholder:"OS/ARCH" help:"The desktop platforms (default: ${default}), or \"web\" for the browser client alone."`
}

func main() {
	cli.Main("dist", "Make archives of the client and the server, the browser client, and their checksums.", &flags{})
}

func (f *flags) Run(ctx context.Context) error {
	options, err := dist.NewOptions(f.Out, f.Release, f.Target)
	if err != nil {
		return cli.Usage(err)
	}
	return dist.Run(ctx, options, os.Stdout)
}
