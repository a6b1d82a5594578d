// Command dist makes the builds to hand out. Run it inside the project: go run ./cmd/dist
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/orrery/orrery/internal/dist"
)

type flags struct {
	Out     string   `default:"dist" placeholder:"DIR" help:"Where the builds go (default: ${default})."`
	Release string   `placeholder:"NAME" help:"What --version says, such as v1.2.0. The default comes from git describe."`
	Target  []string `default:"linux/amd64,windows/amd64,darwin/arm64" placeholder:"OS/ARCH" help:"The desktop platforms (default: ${default}), or \"web\" for the browser client alone."`
}

func main() {
	var f flags
	parsed := kong.Parse(&f, kong.Name("dist"), kong.Exit(func(code int) { os.Exit(min(code, 2)) }),
		kong.Description("Make archives of the client and the server, the browser client, and their checksums."))
	options, err := dist.NewOptions(f.Out, f.Release, f.Target)
	if err != nil {
		parsed.Errorf("%v", err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = dist.Run(ctx, options, os.Stdout)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}
