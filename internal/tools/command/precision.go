//go:build !js

package command

import (
	"errors"
	"fmt"
	"os"

	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/precision"
)

type precisionCommand struct {
	Cases     []string `arg:"" optional:"" name:"case" help:"Built-in cases or TOML files; none means every built-in case."`
	Mode      string   `placeholder:"MODE" help:"float32, float64, origin or shifted; none means all."`
	Frames    int      `default:"600" placeholder:"N" help:"Drawn frames of each case."`
	Trace     string   `output:"trace" placeholder:"FILE" help:"Write each marker's place on the screen as CSV."`
	Report    string   `output:"precision report" placeholder:"FILE" help:"Write an HTML page with charts."`
	MaxJitter *float64 `placeholder:"PX" help:"Fail if any marker shakes by more than this."`
}

func (c *precisionCommand) Run(game *display.Game) error {
	if c.Frames < 1 {
		return cli.Usage(fmt.Errorf("--frames must be above 0, not %d", c.Frames))
	}
	options := precision.Options{
		Cases: c.Cases, Mode: c.Mode, Frames: c.Frames, Trace: c.Trace, Report: c.Report, MaxJitter: c.MaxJitter, Out: os.Stdout,
	}
	if game.Rules.Load != nil {
		options.Check = func(file string) error { _, err := game.Rules.Load(file); return err }
	}
	err := precision.Run(options)
	if errors.As(err, &precision.UsageError{}) {
		return cli.Usage(err)
	}
	return err
}
