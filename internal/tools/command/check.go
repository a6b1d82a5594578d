//go:build !js

package command

import (
	"os"

	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/tools/display"
)

type checkCommand struct {
	File string `arg:"" help:"A TOML file, or a built-in scenario."`
}

func (c *checkCommand) Run(game *display.Game) error {
	scenario, err := game.Rules.Scenario(c.File)
	if err != nil || scenario.JSON == nil {
		return cli.Usage(err)
	}
	data, err := scenario.JSON()
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(data)
	return err
}
