// Command client plays Orrery, and holds its tools.
package main

import (
	"github.com/alecthomas/kong"

	"github.com/orrery/orrery/internal/cli"
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Play      playCommand      `cmd:"" default:"withargs" help:"Play a scenario, or join a server. This is the default."`
	Precision precisionCommand `cmd:"" help:"Measure how steadily the renderer draws."`
	Check     checkCommand     `cmd:"" help:"Validate a scenario, and print it as normalised JSON."`
	Replay    replayCommand    `cmd:"" help:"Watch a recording or a bug bundle, or verify it."`
	Report    reportCommand    `cmd:"" help:"Turn recordings and bug bundles into one HTML page."`
	Bots      botsCommand      `cmd:"" help:"Join a server with wandering players."`
}

func main() {
	cli.Main("client", "Walk and fly in worlds of nested, moving physics frames.", &commands{})
}
