// Command server runs an Orrery world for players on a network.
package main

import (
	"github.com/orrery/orrery/host"
	"github.com/orrery/orrery/internal/game/rules"
)

func main() { host.Main(rules.Game) }
