package ui

import "github.com/hajimehoshi/ebiten/v2"

// Pad is a control of a standard gamepad, by its name on the most common kind. Zero is none.
type Pad uint8

// The controls. The four directions are those of the left stick and of the cross; look is the right stick.
const (
	PadA Pad = iota + 1
	PadB
	PadX
	PadY
	PadLB
	PadRB
	PadLT
	PadRT
	PadSelect
	PadStart
	PadMovePress
	PadLookPress
	PadUp
	PadDown
	PadLeft
	PadRight
	PadLookUp
	PadLookDown
	PadLookLeft
	PadLookRight
	pads
)

func (p Pad) String() string {
	return [pads]string{"", "A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Select", "Start", "L3", "R3", "↑", "↓", "←", "→", "R↑", "R↓", "R←", "R→"}[p]
}

// PadState is how far each control is pushed, from 0 to 1.
type PadState [pads]float64

// AddSticks adds the sticks' positions, from -1 to 1 with y down, beyond their dead zone.
func (s *PadState) AddSticks(moveX, moveY, lookX, lookY float64) {
	const dead = 0.25
	push := func(low, high Pad, value float64) {
		s[low], s[high] = max(s[low], (-value-dead)/(1-dead)), max(s[high], (value-dead)/(1-dead))
	}
	push(PadLeft, PadRight, moveX)
	push(PadUp, PadDown, moveY)
	push(PadLookLeft, PadLookRight, lookX)
	push(PadLookUp, PadLookDown, lookY)
}

func readPads(ids []ebiten.GamepadID) (s PadState) {
	for _, id := range ids {
		// The first sixteen controls are in the order of the standard layout's buttons.
		for pad := PadA; pad <= PadRight; pad++ {
			s[pad] = max(s[pad], ebiten.StandardGamepadButtonValue(id, ebiten.StandardGamepadButton(pad-PadA)))
		}
		s.AddSticks(ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickHorizontal),
			ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickVertical),
			ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisRightStickHorizontal),
			ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisRightStickVertical))
	}
	return s
}
