//go:build js

// Command web is the client for browsers. cmd/dist builds it, with the page that starts it.
package main

import (
	"github.com/orrery/orrery/internal/game/view"
	"github.com/orrery/orrery/play"
)

func main() { play.Main(view.Game()) }
