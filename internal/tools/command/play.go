//go:build !js

package command

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/engine/disk"
	"github.com/orrery/orrery/internal/engine/logbook"
	"github.com/orrery/orrery/internal/engine/rebuild"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/serve"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/identity"
	"github.com/orrery/orrery/internal/tools/lab"
	"github.com/orrery/orrery/internal/tools/recording/bugkey"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/net/transport"
)

type playCommand struct {
	Scenario   string               `placeholder:"NAME|FILE" xor:"world" help:"One of the game's scenarios, or a file, which is reloaded when it is saved."`
	Join       *string              `placeholder:"INVITE" xor:"world" help:"Join a server."`
	From       serve.From           `embed:""`
	Name       string               `placeholder:"NAME" help:"The name that other players see. With --from, whose place to take."`
	Link       transport.Conditions `placeholder:"rtt=150ms,jitter=20ms,loss=5%" help:"Make the network worse. Also: burst, duplicate, reorder, bandwidth."`
	Identity   string               `placeholder:"FILE" help:"Your secret on a server, made if missing. The default is one for each name, in your own folder."`
	Headless   bool                 `help:"Open no window; without --join, run as fast as possible."`
	Autopilot  bool                 `help:"Let the game play itself, and without --seconds exit when it is done."`
	Seconds    *float64             `placeholder:"N" help:"Exit after this much game time."`
	FPS        *float64             `name:"fps" placeholder:"N" help:"Drawn frames a game second: 60 when headless, and a cap on a window."`
	Seed       *int64               `placeholder:"N" help:"Replace the scenario's seed, and seed the link. A headless run then repeats exactly."`
	Physics    string               `enum:"builtin,chipmunk" default:"builtin" help:"The physics engine: builtin or chipmunk."`
	Config     string               `placeholder:"FILE" help:"A settings file, in place of your own."`
	Set        []string             `sep:"none" placeholder:"KEY=VALUE" help:"Change one setting for this run."`
	Plugin     []string             `sep:"none" placeholder:"FILE|DIR" help:"Load a plugin, and reload it when it changes."`
	Watch      bool                 `help:"When the game's Go source is saved, build it again and carry on in the same world."`
	Stats      string               `output:"stats" placeholder:"FILE" help:"Write the counters here as JSON at the end."`
	Screenshot string               `output:"screenshot" placeholder:"FILE" help:"Save the last drawn frame as a PNG."`
	Sound      string               `output:"sound" placeholder:"FILE" help:"Write what the player hears, as a WAV file."`
	Motion     string               `output:"motion" placeholder:"FILE" help:"Write where each body is in each drawn frame, as CSV."`
	Record     string               `output:"recording" placeholder:"FILE" help:"Record the game, for the replay and report commands."`
}

func (c *playCommand) Run(ctx context.Context, game *display.Game) error {
	book := logbook.Open(os.Stderr)
	defer book.Close()
	ctx, child := rebuild.Join(ctx)
	if child != nil && child.Later {
		c.numberOutputs()
	}
	options, err := c.options(game, book.Logger(), child != nil)
	if err != nil {
		return err
	}
	switch {
	case child != nil:
		err = takeOver(child, &options)
		if err != nil {
			return err
		}
	case c.Watch:
		return rebuild.Supervise(ctx, book.Logger())
	}
	keyring := &identity.Keyring{}
	defer keyring.Close()
	options.Secret, err = c.secret(game, keyring)
	if err != nil {
		return cli.Usage(err)
	}
	if c.Motion != "" {
		file, err := os.Create(c.Motion)
		if err != nil {
			return fmt.Errorf("cannot write the motion: %w", err)
		}
		options.Tools = append(options.Tools, app.MotionTool(file))
	}
	stats, err := runWithSound(ctx, options, c.Sound)
	return errors.Join(err, cli.WriteStats(c.Stats, stats))
}

// numberOutputs keeps a later build under --watch from replacing what an earlier one has recorded.
func (c *playCommand) numberOutputs() {
	for _, path := range []*string{&c.Record, &c.Motion, &c.Sound} {
		if *path != "" {
			*path = disk.FreeName(*path)
		}
	}
}

func (c *playCommand) options(game *display.Game, log *slog.Logger, supervised bool) (o app.Options, err error) {
	o = app.Options{Game: game, Autopilot: c.Autopilot, Headless: c.Headless, Seed: c.Seed, Screenshot: c.Screenshot, Join: app.JoinByInvite, Text: (*ui.Kit).UseDesktop}
	o.Tools = append(o.Tools, lab.Tool(nil))
	o.Session = session.Options{Link: c.Link, Plugins: c.Plugin, Log: log}
	o.Tools = append(o.Tools, bugkey.Tool(bugkey.Options{Record: c.Record, Engine: c.Physics, Arguments: os.Args[1:], Log: log}))
	if c.Headless && c.Screenshot != "" {
		return o, cli.Usage(errors.New("--screenshot needs a window, and --headless opens none"))
	}
	if c.FPS != nil {
		o.FPS = *c.FPS
		if !(o.FPS >= 0.1 && o.FPS <= 10000) {
			return o, cli.Usage(fmt.Errorf("--fps must be from 0.1 to 10000, not %v", o.FPS))
		}
	}
	o.Limit, err = cli.Seconds(c.Seconds)
	if err != nil {
		return o, err
	}
	o.Session.Engine, err = cli.Engine(c.Physics)
	if err != nil {
		return o, err
	}
	moment, err := c.From.Moment(game.Rules, o.Session.Engine, supervised)
	if err == nil && moment != nil {
		err = c.takePlace(moment)
	}
	if err != nil {
		return o, err
	}
	if c.Name != "" {
		c.Set = append(c.Set, "player.name="+c.Name)
	}
	if err := o.LoadSettings(c.Config, c.Set); err != nil {
		return o, err
	}
	if c.Join != nil {
		o.Session.Dial, err = o.Join(*c.Join)
		return o, cli.Usage(err)
	}
	if moment != nil {
		o.Session.Scenario, o.Session.Saved = moment.Scenario, moment.Saved
		return o, nil
	}
	o.Session.Scenario, err = game.Rules.Scenario(c.Scenario)
	return o, cli.Usage(err)
}

// takePlace has the player join a recorded moment as one of its players, and with its server's settings.
func (c *playCommand) takePlace(moment *replay.Moment) error {
	c.Set = slices.Concat(moment.Settings, c.Set)
	switch {
	case len(moment.Players) == 0:
	case c.Name == "":
		c.Name = moment.Players[0]
	case !slices.Contains(moment.Players, c.Name):
		return cli.Usage(fmt.Errorf("--name is %q, and the players at that moment are %q", c.Name, moment.Players))
	}
	return nil
}

func (c *playCommand) secret(game *display.Game, keyring *identity.Keyring) (func(name string) (string, error), error) {
	if c.Identity != "" {
		secret, err := identity.Read(c.Identity)
		return func(string) (string, error) { return secret, nil }, err
	}
	return func(name string) (string, error) {
		if c.Headless && name == "" {
			return "", nil
		}
		own, err := settings.DefaultPath(game.Rules.Name)
		if err != nil {
			return "", err
		}
		keyring.Folder = filepath.Join(filepath.Dir(own), "identities")
		return keyring.Secret(name)
	}, nil
}
