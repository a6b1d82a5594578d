//go:build js

package browser

import "image"

// Type implements ui.InputMethod, with a hidden field of the page. That also takes what is pasted.
func (t *tab) Type(caret image.Rectangle) (typed, composing string, usedKeys bool) {
	text := t.page.Call("type", caret.Min.X, caret.Min.Y)
	return text.Get("typed").String(), text.Get("composing").String(), false
}

// Stop implements ui.InputMethod.
func (t *tab) Stop() { t.page.Call("stopTyping") }
