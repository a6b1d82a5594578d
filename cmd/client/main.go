// Command client plays Orrery, and holds its tools.
package main

import (
	"github.com/orrery/orrery/internal/game/view"
	"github.com/orrery/orrery/play"
)

func main() { play.Main(view.Game()) }
