package ui

import (
	"image"

	"github.com/orrery/orrery/render"
)

// InputMethod takes text through the system's input method, which composes the characters that no key has.
type InputMethod interface {
	// Type is called in each drawn frame in which a field has the focus, with its caret in device pixels. It returns
	// the text that is new and that which is being composed, and whether the input method has used the keys.
	Type(caret image.Rectangle) (typed, composing string, usedKeys bool)
	// Stop is called in each other one.
	Stop()
}

// compose has the input method serve the field that had the focus in the last drawn frame.
func (k *Kit) compose() {
	in, field := k.Input, k.field
	k.field, k.composing = nil, ""
	in.typing = field != nil
	if k.InputMethod == nil {
		return
	}
	if field == nil {
		k.InputMethod.Stop()
		return
	}
	typed, composing, usedKeys := k.InputMethod.Type(k.devicePixels(k.caret))
	k.composing = composing
	if usedKeys {
		in.Struck, in.Down = in.Struck[:0], in.Down[:0]
	}
	if typed != "" || usedKeys { // or else it would come twice
		in.Typed = []rune(typed)
	}
}

func (k *Kit) devicePixels(box render.Rect) image.Rectangle {
	s := k.scale
	return image.Rect(int(box.X*s), int(box.Y*s), int((box.X+box.W)*s)+1, int((box.Y+box.H)*s))
}

// KeyboardSpots returns where, in device pixels, a tap on this drawn frame leads to typing. An iPhone
// raises its keyboard only during the tap, which is over by the time that a field has the focus.
func (k *Kit) KeyboardSpots() []image.Rectangle { return k.keyboardSpots }

func (p *Panel) raiseKeyboardAt(box render.Rect) {
	if box.Overlaps(p.window()) {
		p.Kit.keyboardSpots = append(p.Kit.keyboardSpots, p.Kit.devicePixels(intersection(box, p.window())))
	}
}

// TypingButton is a Button that opens a field.
func (p *Panel) TypingButton(label string) bool {
	box := p.Row(0)
	chosen := p.Button(label, "")
	box.H = p.Row(0).Y - box.Y
	p.raiseKeyboardAt(box)
	return chosen
}
