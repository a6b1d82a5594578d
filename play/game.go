package play

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

// Game is all that a player's side needs. Input is the type given to sim.NewInput.
//
// Only Rules is needed. The functions run on one goroutine, in the order given here, and may share state.
type Game[Input any] struct {
	Rules      *sim.Game
	Title      string       // of the window; the default is the game's name
	Root       string       // what to call the root frame; the default is "World"
	Zoom       float64      // the usual one, in logical px/m; the default is 40
	Background render.Color // behind the world
	Actions    []Action     // the game's own; those of the menu, the zoom and the tools are added

	// Load runs once, before the first world, to put art in the atlas.
	Load func(*render.Atlas) error
	// Start runs for each new world before anything has arrived in it: on joining, after a
	// reload, and after a seek in a replay. It is the place to reset state, and to call [Bake].
	Start func(*Client) error
	// Controls reads the player's input, once a drawn frame while they are playing. No tap is lost between ticks.
	Controls func(*Client) Input
	// Autopilot takes its place with --autopilot, once a tick. A run without --seconds ends when it is done.
	Autopilot func(*Client) (controls Input, done bool, err error)
	// Update runs once a drawn frame, when all stands where it will be drawn. A seek in a replay also
	// runs it and Camera for the seconds before its target, so that whatever eases or fades is then where it was.
	Update func(*Client)
	// Camera amends a camera that is on the focus, upright in the root, and at the player's zoom.
	Camera func(*Client, *Camera)
	// Tripod returns the scenario's own camera, if it has one. The precision lab opens with it.
	Tripod func(*Client) (Camera, bool)
	// Draw draws one picture of the world. The lab asks for eight in a drawn frame, so it must not move anything on.
	Draw func(*Client, *Canvas)
	// HUD draws over the world, once a drawn frame.
	HUD func(*Client, *HUD)
	// Help fills the game's part of the panel of keys. Without it, that lists the actions that have a Help.
	Help func(*Client, *Panel)
	// Menu fills a page of the menu.
	Menu func(*Client, *Panel)
	// Pick returns the text that a click on the world copies, or none. It is for designers, so not on another's server.
	Pick func(*Client) string
	// Goals returns how far the game has got, for --stats.
	Goals func(*Client) (done, total int)
}

// Camera says what is in the picture.
type Camera struct {
	Anchor anchor.Anchor // in the middle of the screen, with its y axis up
	Zoom   float64       // logical px/m
	// Centred says that a tool wants the focus's own origin in the middle.
	Centred bool
}

// Action is something that a player does. They can give it other keys, in the menu or with the setting keys.NAME.
type Action struct {
	Name       string // of lower-case letters, digits and '_'
	Help       string // for the panel of keys; actions in a row with the same one share a line
	Keys       []ebiten.Key
	Pad        Pad
	Click      bool // the left mouse button does it too, and so does a finger on the world
	RightClick bool // the right mouse button does it too
	// Offered, if set, says when the action is of any use. It is asked while there is a focus.
	// At other times it has no button on a touch screen.
	Offered func(*Client) bool
}

// Pad is a control of a standard gamepad. On a touch screen the four directions are a stick, and any other action is a button.
type Pad uint8

// The controls. The directions are those of the left stick and of the cross.
const (
	PadA     = Pad(ui.PadA)
	PadB     = Pad(ui.PadB)
	PadX     = Pad(ui.PadX)
	PadY     = Pad(ui.PadY)
	PadLB    = Pad(ui.PadLB)
	PadRB    = Pad(ui.PadRB)
	PadLT    = Pad(ui.PadLT)
	PadRT    = Pad(ui.PadRT)
	PadUp    = Pad(ui.PadUp)
	PadDown  = Pad(ui.PadDown)
	PadLeft  = Pad(ui.PadLeft)
	PadRight = Pad(ui.PadRight)
)

// Directions returns the actions "up", "left", "down" and "right", on WASD, the arrows and the stick.
func Directions(help string) []Action {
	return []Action{
		{Name: "up", Help: help, Keys: []ebiten.Key{ebiten.KeyW, ebiten.KeyArrowUp}, Pad: PadUp},
		{Name: "left", Help: help, Keys: []ebiten.Key{ebiten.KeyA, ebiten.KeyArrowLeft}, Pad: PadLeft},
		{Name: "down", Help: help, Keys: []ebiten.Key{ebiten.KeyS, ebiten.KeyArrowDown}, Pad: PadDown},
		{Name: "right", Help: help, Keys: []ebiten.Key{ebiten.KeyD, ebiten.KeyArrowRight}, Pad: PadRight},
	}
}
