// Sail is a whole multiplayer game: steer a boat, shoot barrels and other boats, and board them for their chests.
// It is written to be read and copied.
//
// The server and every client run the rules:
//
//	game.go       what is declared, and the order of the rules
//	sea.go        islands and barrels, and the world's start
//	boats.go      a body that carries a frame
//	crew.go       players, who walk on decks and take the helm
//	cannon.go     shots that appear with the key
//	score.go      a global, and a rule of the server's alone
//
// Only a player's side runs these:
//
//	main.go       keys and controls
//	draw.go       the picture, with draw_sea.go and draw_boat.go
//	hud.go        the score, hints and pointers
//	sounds.go     sounds made from formulas
//	autopilot.go  a player for tests
package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

func main() { play.Main(client) }

var client = play.Game[Controls]{
	Rules:      game,
	Title:      "Sail",
	Root:       "Sea",
	Zoom:       18, // px/m
	Background: render.RGB(0x14638c),
	Actions: append(play.Directions("Move"),
		play.Action{Name: "helm", Help: "Take the helm, or leave it", Keys: []ebiten.Key{ebiten.KeyF}, Pad: play.PadX},
		play.Action{Name: "fire", Help: "Fire both cannon", Keys: []ebiten.Key{ebiten.KeySpace}, Pad: play.PadA},
	),
	Controls:  readControls,
	Autopilot: autopilot,
	Update:    playSounds,
	Draw:      draw,
	HUD:       drawHUD,
}

func readControls(c *play.Client) Controls {
	return Controls{
		Move: vec{c.Axis("left", "right"), c.Axis("down", "up")},
		Use:  sim.Press(c.Pressed("helm")),
		Fire: sim.Press(c.Pressed("fire")),
	}
}
