package main

import (
	"os"

	"github.com/orrery/orrery/internal/game/scenario"
)

type checkCommand struct {
	File string `arg:"" help:"A TOML file, or a built-in scenario."`
}

func (c *checkCommand) Run() error {
	world, err := scenario.Load(c.File)
	if err != nil {
		return err
	}
	data, err := world.JSON()
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(data)
	return err
}
