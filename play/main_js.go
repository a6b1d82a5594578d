package play

import "github.com/orrery/orrery/internal/tools/browser"

// Main joins the server that the page came from, and plays until the page is closed.
func Main[Input any](game Game[Input]) { browser.Run(game.erase()) }
