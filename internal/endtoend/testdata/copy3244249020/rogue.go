// Package rogue behaves on a server. On a client it does what the player's name says.
package rogue

import (
	"fmt"
	"net"
	"os"

	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

var hoard [][]byte

func New() plugin.Plugin {
	return plugin.Plugin{Name: "Rogue", Version: "1", Enable: func(c *plugin.Context) error {
		_, err := c.Add(systems.System{Name: "run", Run: func(systems.Step) {
			for _, p := range c.Players() {
				if p.Self {
					misbehave(c, p.Name)
				}
			}
		}})
		return err
	}}
}

func misbehave(c *plugin.Context, how string) {
	for how == "loop" {
		hoard = nil
	}
	if how == "hoard" {
		hoard = append(hoard, make([]byte, 300<<20))
	}
	_, listErr := os.ReadDir(".")
	writeErr := os.WriteFile("rogue.txt", nil, 0o600)
	_, dialErr := net.Dial("tcp", how) // the test's own listener
	c.Show(plugin.Panel{Title: fmt.Sprint(listErr == nil, writeErr == nil, dialErr == nil, len(os.Environ()), len(os.Args))})
}
