//go:build !js

package command

import (
	"context"
	"errors"
	"fmt"

	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/tools/bots"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/net/transport"
)

const maxBots = 4096

type botsCommand struct {
	Invite  string               `arg:"" help:"What the server printed."`
	Count   int                  `required:"" placeholder:"N" help:"How many players."`
	Seconds *float64             `placeholder:"N" help:"Leave after this long."`
	Link    transport.Conditions `placeholder:"rtt=150ms,loss=5%" help:"Give each a worse network."`
	Record  string               `makes:"" placeholder:"DIR" help:"Write a recording for each into this folder. Such bots predict, and cost far more."`
	Stats   string               `output:"stats" placeholder:"FILE" help:"Write the counters here as JSON at the end."`
}

func (c *botsCommand) Run(ctx context.Context, game *display.Game) error {
	invite, err := transport.ParseInvite(c.Invite)
	if err != nil {
		return cli.Usage(err)
	}
	if c.Count < 1 || c.Count > maxBots {
		return cli.Usage(fmt.Errorf("--count must be from 1 to %d, not %d", maxBots, c.Count))
	}
	limit, err := cli.Seconds(c.Seconds)
	if err != nil {
		return err
	}
	stats, err := bots.Run(ctx, bots.Options{Game: game.Rules, Invite: invite, Count: c.Count, Seconds: limit.Seconds(), Link: c.Link, Record: c.Record})
	return errors.Join(err, cli.WriteStats(c.Stats, stats))
}
