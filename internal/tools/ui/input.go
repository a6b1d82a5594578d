package ui

import (
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/orrery/orrery/render"
)

const (
	repeatAfter = 400 * time.Millisecond
	repeatEvery = 60 * time.Millisecond
)

// Input is the keyboard, mouse and gamepads in one drawn frame. The zero value is idle.
type Input struct {
	Keymap Keymap

	Down, Struck []ebiten.Key // held now, and pressed since the last drawn frame
	Typed        []rune
	Cursor       render.Point // logical pixels
	Moved        bool         // the cursor has
	Click, Drag  bool         // the left button went down, and is down
	Wheel        float64      // notches away from the player
	OnPad        bool         // the last thing touched was a gamepad

	pad              PadState
	padStruck        [pads]bool
	ids              []ebiten.GamepadID
	steady           time.Duration // since anything was pressed
	repeats, focused bool
	letters          map[ebiten.Key]string // what the keyboard's layout prints on them; read each time the focus comes
}

// Sample reads the devices. Nothing is held while the window lacks the focus.
func (in *Input) Sample(scale float64, elapsed time.Duration) {
	in.Forget()
	x, y := ebiten.CursorPositionF()
	cursor := render.Point{x / scale, y / scale}
	in.Moved, in.Cursor, in.Down, in.Drag = cursor != in.Cursor, cursor, in.Down[:0], false
	if !ebiten.IsFocused() {
		in.SetPad(PadState{})
		in.focused = false
		return
	}
	if !in.focused {
		in.focused, in.letters = true, readLetters()
	}
	in.Down, in.Struck = inpututil.AppendPressedKeys(in.Down), inpututil.AppendJustPressedKeys(in.Struck)
	in.Typed = ebiten.AppendInputChars(in.Typed)
	in.Click, in.Drag = inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft), ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)
	_, wheel := ebiten.Wheel()
	in.Wheel = max(-5, min(wheel, 5)) // a browser counts pixels
	in.ids = ebiten.AppendGamepadIDs(in.ids[:0])
	in.SetPad(readPads(in.ids))

	before := in.steady
	if in.steady += elapsed; len(in.Struck) > 0 || in.padStruck != [pads]bool{} {
		in.steady, in.OnPad = 0, len(in.Struck) == 0
	}
	in.repeats = in.steady > repeatAfter && in.steady/repeatEvery != before/repeatEvery
}

// SetPad takes the gamepads' state for this drawn frame.
func (in *Input) SetPad(state PadState) {
	for pad := range state {
		in.padStruck[pad] = state[pad] > 0.5 && in.pad[pad] <= 0.5
	}
	in.pad = state
}

// Forget drops this drawn frame's presses, so that nothing else acts on them.
func (in *Input) Forget() {
	in.Struck, in.Typed, in.padStruck = in.Struck[:0], in.Typed[:0], [pads]bool{}
	in.Click, in.Moved, in.Wheel, in.repeats = false, false, 0, false
}

// Pressed reports whether an action's key went down since the last drawn frame.
func (in *Input) Pressed(action string) bool {
	bound := in.Keymap[action]
	return in.padStruck[bound.Pad] || slices.ContainsFunc(bound.Keys, in.KeyPressed)
}

// Repeated is Pressed, and then true again and again while the key stays down.
func (in *Input) Repeated(action string) bool {
	return in.Pressed(action) || in.repeats && in.Held(action)
}

// Held reports whether an action's key is down, or was tapped since the last drawn frame.
func (in *Input) Held(action string) bool { return in.amount(action) > 0.3 }

// Axis returns how far one action outweighs its opposite, from -1 to 1.
func (in *Input) Axis(negative, positive string) float64 {
	return in.amount(positive) - in.amount(negative)
}

func (in *Input) amount(action string) float64 {
	bound := in.Keymap[action]
	if slices.ContainsFunc(bound.Keys, in.KeyHeld) {
		return 1
	}
	return in.pad[bound.Pad]
}

// KeyPressed is Pressed for one key.
func (in *Input) KeyPressed(key ebiten.Key) bool { return slices.Contains(in.Struck, key) }

// KeyHeld is Held for one key.
func (in *Input) KeyHeld(key ebiten.Key) bool {
	return slices.Contains(in.Down, key) || in.KeyPressed(key)
}

func (in *Input) stepped(key ebiten.Key, pad Pad) bool {
	return in.KeyPressed(key) || in.padStruck[pad] || in.repeats && (in.KeyHeld(key) || in.pad[pad] > 0.5)
}

// Accept reports whether the player has said yes to a menu.
func (in *Input) Accept() bool {
	return in.KeyPressed(ebiten.KeyEnter) || in.KeyPressed(ebiten.KeyNumpadEnter) || in.padStruck[PadA]
}

// Back reports whether the player has asked to leave a menu.
func (in *Input) Back() bool {
	return in.KeyPressed(ebiten.KeyEscape) || in.padStruck[PadB] || in.padStruck[PadStart]
}

// Label returns the name of an action's first key, or of its button if a gamepad is in use.
func (in *Input) Label(action string) string {
	switch bound := in.Keymap[action]; {
	case in.OnPad && bound.Pad != 0:
		return bound.Pad.String()
	case len(bound.Keys) > 0:
		return in.KeyLabel(bound.Keys[0])
	}
	return "unbound"
}
