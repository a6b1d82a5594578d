package ui

import "image"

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
	c, s := k.caret, k.scale
	typed, composing, usedKeys := k.InputMethod.Type(image.Rect(int(c.X*s), int(c.Y*s), int((c.X+c.W)*s)+1, int((c.Y+c.H)*s)))
	k.composing = composing
	if usedKeys {
		in.Struck, in.Down = in.Struck[:0], in.Down[:0]
	}
	if typed != "" || usedKeys { // or else it would come twice
		in.Typed = []rune(typed)
	}
}
