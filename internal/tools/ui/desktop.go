//go:build !js

package ui

import (
	"errors"
	"image"

	"github.com/atotto/clipboard"
	"github.com/hajimehoshi/ebiten/v2/exp/textinput"
)

// UseDesktop gives text fields the system's clipboard and input method.
func (k *Kit) UseDesktop() {
	k.Paste = paste
	k.Copy = copyText
	k.InputMethod = newComposer()
}

func paste() (string, error) {
	if clipboard.Unsupported {
		return "", errors.New("pasting needs wl-paste, xclip or xsel, and none is installed; --join also takes an invite")
	}
	text, err := clipboard.ReadAll()
	if err != nil {
		return "", errors.New("the clipboard holds no text")
	}
	return text, nil
}

func copyText(text string) error {
	if clipboard.Unsupported {
		return errors.New("copying needs wl-copy, xclip or xsel, and none is installed")
	}
	return clipboard.WriteAll(text)
}

// composer is the desktop's InputMethod. A browser has its own, since Ebitengine's needs eval, which the page forbids.
type composer struct {
	textinput.Composer
	caret            image.Rectangle
	typed, composing string
}

func newComposer() *composer {
	c := &composer{}
	c.OnNewSession = func() *textinput.SessionOptions { return &textinput.SessionOptions{CaretBounds: c.caret} }
	c.OnComposition = func(now *textinput.Composition) { c.composing = now.Text() }
	c.OnCommit = func(done *textinput.Commit) { c.typed += done.Text() }
	return c
}

func (c *composer) Type(caret image.Rectangle) (typed, composing string, usedKeys bool) {
	c.caret, c.typed = caret, ""
	was := c.composing
	_, _ = c.Update() // without an input method, plain typing still works
	return c.typed, c.composing, was != "" || c.composing != ""
}

func (c *composer) Stop() { c.Cancel() }
