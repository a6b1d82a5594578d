//go:build !js

package command

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/lab"
	"github.com/orrery/orrery/internal/tools/recording/viewer"
	"github.com/orrery/orrery/internal/tools/report"
)

type replayCommand struct {
	File       string   `arg:"" help:"A recording, or a bug bundle."`
	Verify     bool     `help:"Open no window: simulate it again, and check every tick's hash."`
	At         *string  `placeholder:"TIME" help:"Open paused at a time, such as 1m23.5s."`
	Follow     string   `placeholder:"NAME" help:"In a server's recording, the player to watch first."`
	Seconds    *float64 `placeholder:"N" help:"Close the window after this much real time."`
	Screenshot string   `output:"screenshot" placeholder:"FILE" help:"Save the last drawn frame as a PNG."`
	Sound      string   `output:"sound" placeholder:"FILE" help:"Write what the player hears, as a WAV file."`
	Config     string   `placeholder:"FILE" help:"A settings file, in place of your own."`
	Set        []string `sep:"none" placeholder:"KEY=VALUE" help:"Change a setting of the window or the picture for this run."`
}

func (c *replayCommand) Run(ctx context.Context, game *display.Game) error {
	if c.Verify && (c.At != nil || c.Seconds != nil || c.Screenshot != "" || c.Sound != "") {
		return cli.Usage(errors.New("--verify checks the whole file with no window, so it takes no --at, --seconds, --screenshot or --sound"))
	}
	recording, err := replay.Open(c.File)
	if err != nil {
		return err
	}
	defer recording.Close()
	if c.Verify {
		return verify(ctx, recording, game)
	}
	return c.watch(ctx, recording, game)
}

func verify(ctx context.Context, r *replay.Recording, game *display.Game) error {
	engine, err := cli.Engine(r.Info.Engine)
	if err != nil {
		return fmt.Errorf("%s was recorded with Chipmunk: %w", r.Name, err)
	}
	ticks, err := replay.Verify(ctx, r, game.Rules, engine)
	if errors.As(err, new(*replay.Error)) {
		return err
	} else if err != nil {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	fmt.Printf("%s: all %d ticks match, from %s to %s.\n", r.Name, ticks, replay.FormatTime(r.Start()), replay.FormatTime(r.End()))
	if r.CutShort {
		fmt.Println("The file was cut short, and is verified as far as it goes.")
	}
	return nil
}

func (c *replayCommand) watch(ctx context.Context, r *replay.Recording, game *display.Game) (err error) {
	var start *time.Duration
	if c.At != nil {
		at, err := replay.ParseTime(*c.At)
		if err != nil {
			return cli.Usage(fmt.Errorf("--at: %w", err))
		}
		if at < r.Start()-time.Second || at > r.End()+time.Second {
			return cli.Usage(fmt.Errorf("--at %s is outside %s, which runs from %s to %s", *c.At, c.File, report.Clock(r.Start(), 1), report.Clock(r.End(), 1)))
		}
		start = &at
	}
	v := viewer.New(r, start, c.Follow)
	options := app.Options{Game: game, Screenshot: c.Screenshot, Drive: v.Drive, Tools: []app.Tool{v.Tool(), lab.Tool(func(*app.App) lab.Time { return v })}}
	options.Limit, err = cli.Seconds(c.Seconds)
	if err != nil {
		return err
	}
	if err := options.LoadSettings(c.Config, c.Set); err != nil {
		return err
	}
	_, err = runWithSound(ctx, options, c.Sound)
	return err
}
