package ui

import (
	"runtime"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/orrery/orrery/render"
)

const (
	repeatAfter = 400 * time.Millisecond
	repeatEvery = 60 * time.Millisecond
	notchPixels = 100 // a browser gives the wheel in pixels
)

// Input is the keyboard, mouse, gamepads and touch screen in one drawn frame. The zero value is idle.
type Input struct {
	Keymap Keymap

	Down, Struck          []ebiten.Key // held now, and pressed since the last drawn frame
	Typed                 []rune
	Cursor                render.Point // logical pixels
	Moved                 bool         // the cursor has
	Click, Drag           bool         // the left button went down, and is down
	RightClick, RightDrag bool         // the same of the right one
	Wheel                 float64      // notches away from the player
	OnPad                 bool         // the last thing touched was a gamepad
	Touch                 Touch

	mouse            render.Point
	pressedAt        render.Point // where the left button or the finger went down
	left, right      worldButton
	aim              aim
	pointing         bool // the mouse has moved since a key was pressed
	typing           bool // a text field has the focus, so keys and buttons do no actions
	pad              PadState
	padStruck        [pads]bool
	ids              []ebiten.GamepadID
	steady           time.Duration // since anything was pressed
	repeats, focused bool
	printed          map[ebiten.Key]string // what the keyboard's layout has on the keys; read each time the focus comes
}

// worldButton is a mouse button, for as long as its press began in the world and not on a panel.
type worldButton struct{ pressed, held bool }

func (b *worldButton) follow(pressedInWorld, down bool) {
	b.pressed = pressedInWorld
	b.held = pressedInWorld || b.held && down
}

// Sample reads the devices, after Begin. Nothing is held while the window lacks the focus.
func (k *Kit) Sample(elapsed time.Duration) {
	in := k.Input
	in.Forget()
	in.Down = in.Down[:0]
	in.Drag, in.RightDrag = false, false
	var pad PadState
	if ebiten.IsFocused() {
		in.readKeys()
		in.readMouse(k.scale)
		in.ids = ebiten.AppendGamepadIDs(in.ids[:0])
		pad = readPads(in.ids)
	}
	in.focused = ebiten.IsFocused()
	k.compose()
	k.settle(readFingers(k.scale), pad, elapsed)
}

// Pretend takes the place of Sample in a run without a window. A finger is known by its place in the list.
func (k *Kit) Pretend(pad PadState, touches []render.Point, elapsed time.Duration) {
	var fingers []finger
	for i, at := range touches {
		fingers = append(fingers, finger{id: ebiten.TouchID(i), at: at})
	}
	k.Input.Drag = false
	k.settle(fingers, pad, elapsed)
}

// settle works out what the devices mean, from the keys and the mouse that Input already holds.
func (k *Kit) settle(fingers []finger, pad PadState, elapsed time.Duration) {
	in := k.Input
	switch {
	case len(in.Struck) > 0 || in.Moved || in.Click || len(fingers) > 0:
		in.OnPad = false
	case slices.Max(pad[:]) > leastPush:
		in.OnPad = true
	}
	in.pointing = in.Moved || in.Click || in.pointing && len(in.Struck)+len(fingers) == 0
	if in.Click {
		in.pressedAt = in.Cursor
	}
	began := k.touch(fingers, &pad, elapsed)
	inWorld := !k.Hovered()
	in.left.follow((in.Click || began) && inWorld, in.Drag)
	in.right.follow(in.RightClick && inWorld, in.RightDrag)
	in.aim.follow(&pad, in.Touch.Shown && in.left.held)
	in.SetPad(pad)

	before := in.steady
	in.steady += elapsed
	if len(in.Struck) > 0 || in.padStruck != [pads]bool{} {
		in.steady = 0
	}
	in.repeats = in.steady > repeatAfter && in.steady/repeatEvery != before/repeatEvery
}

func (in *Input) readKeys() {
	if !in.focused {
		in.printed = readLayout()
	}
	in.Down, in.Struck = inpututil.AppendPressedKeys(in.Down), inpututil.AppendJustPressedKeys(in.Struck)
	in.Typed = ebiten.AppendInputChars(in.Typed)
}

func (in *Input) readMouse(scale float64) {
	x, y := ebiten.CursorPositionF()
	at := render.Point{x, y}
	in.Moved = at != in.mouse
	in.mouse = at
	in.Click = inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)
	in.Drag = ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)
	in.RightClick = inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonRight)
	in.RightDrag = ebiten.IsMouseButtonPressed(ebiten.MouseButtonRight)
	if in.Moved || in.Click || !in.Touch.Shown {
		in.Cursor = render.Point{x / scale, y / scale}
	}
	_, in.Wheel = ebiten.Wheel()
	if runtime.GOOS == "js" {
		in.Wheel /= notchPixels
	}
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
	in.Struck, in.Typed = in.Struck[:0], in.Typed[:0]
	in.padStruck, in.repeats = [pads]bool{}, false
	in.Click, in.RightClick = false, false
	in.left.pressed, in.right.pressed = false, false
	in.Moved, in.Wheel = false, 0
	in.Touch.struck = in.Touch.struck[:0]
}

// Take keeps an action's keys from whatever reads the input later in this drawn frame.
func (in *Input) Take(action string) {
	bound := func(key ebiten.Key) bool { return slices.Contains(in.Keymap[action].Keys, key) }
	in.Struck, in.Down = slices.DeleteFunc(in.Struck, bound), slices.DeleteFunc(in.Down, bound)
}

// TakeMouse keeps the mouse buttons from the actions that they are bound to.
func (in *Input) TakeMouse() { in.left, in.right = worldButton{}, worldButton{} }

// Pressed reports whether an action's key went down since the last drawn frame.
func (in *Input) Pressed(action string) bool {
	if in.typing {
		return false
	}
	bound := in.Keymap[action]
	return in.padStruck[bound.Pad] || bound.Click && in.left.pressed || bound.RightClick && in.right.pressed ||
		slices.Contains(in.Touch.struck, action) || slices.ContainsFunc(bound.Keys, in.KeyPressed)
}

// ClickedWorld reports whether the left button went down clear of the panels.
func (in *Input) ClickedWorld() bool { return in.left.pressed }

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
	if in.typing {
		return 0
	}
	bound := in.Keymap[action]
	if slices.ContainsFunc(bound.Keys, in.KeyHeld) || bound.Click && in.left.held || bound.RightClick && in.right.held || in.Touch.holds(action) {
		return 1
	}
	return in.pad[bound.Pad]
}

// KeyPressed is Pressed for one key. Shift, Control, Alt and Meta stand for the key on either side.
func (in *Input) KeyPressed(key ebiten.Key) bool {
	return slices.ContainsFunc(in.Struck, func(struck ebiten.Key) bool { return struck == key || Sideless(struck) == key })
}

// Shortcut reports whether Control or Meta is down, and the key with a capital letter on it was pressed.
// On a layout without that letter, the key is where a US keyboard has it.
func (in *Input) Shortcut(usKey ebiten.Key) bool {
	key := usKey
	for place, printed := range in.printed {
		if printed == usKey.String() {
			key = place
		}
	}
	return in.commanding() && in.KeyPressed(key)
}

// commanding leaves out AltGr, which Windows reports as Control and Alt.
func (in *Input) commanding() bool {
	return in.KeyHeld(ebiten.KeyControl) && !in.KeyHeld(ebiten.KeyAlt) || in.KeyHeld(ebiten.KeyMeta)
}

// KeyHeld is Held for one key.
func (in *Input) KeyHeld(key ebiten.Key) bool {
	return slices.Contains(in.Down, key) || in.KeyPressed(key)
}

// keyStepped is KeyPressed, and then true again and again while the key stays down.
func (in *Input) keyStepped(key ebiten.Key) bool {
	return in.KeyPressed(key) || in.repeats && in.KeyHeld(key)
}

func (in *Input) padStepped(pad Pad) bool {
	return in.padStruck[pad] || in.repeats && in.pad[pad] > 0.5
}

// step returns -1 for a step of the first key or control, and 1 for one of the second.
func (in *Input) step(backKey ebiten.Key, backPad Pad, onKey ebiten.Key, onPad Pad) int {
	switch {
	case in.keyStepped(backKey) || in.padStepped(backPad):
		return -1
	case in.keyStepped(onKey) || in.padStepped(onPad):
		return 1
	}
	return 0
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
	case in.Touch.Shown && bound.Button != "":
		return bound.Button
	case in.Touch.Shown && bound.Pad >= PadUp && bound.Pad <= PadRight, in.OnPad && bound.Pad != 0:
		return bound.Pad.String()
	case len(bound.Keys) > 0:
		return in.KeyLabel(bound.Keys[0])
	case bound.Click:
		return "Click"
	case bound.RightClick:
		return "Right click"
	}
	return "unbound"
}
