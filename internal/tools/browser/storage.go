//go:build js

package browser

import (
	"errors"
	"fmt"
	"strings"
	"syscall/js"

	"github.com/orrery/orrery/internal/engine/settings"
)

// loadSettings returns what it can read, with the first thing that it cannot.
func (t *tab) loadSettings() (settings.Settings, error) {
	return settings.Salvage("this browser's settings", []byte(t.page.Call("recall", "settings").String()))
}

// Update implements settings.Store. What it cannot read may be a newer build's, so it keeps a copy of that.
func (t *tab) Update(assignments ...string) error {
	stored, err := t.loadSettings()
	if err != nil {
		t.page.Call("keep", "unread-settings", t.page.Call("recall", "settings"))
	}
	for _, assignment := range assignments {
		if err := stored.Set(assignment); err != nil {
			return fmt.Errorf("settings not saved: %w", err)
		}
		if name, ok := strings.CutPrefix(assignment, "player.name="); ok {
			t.page.Call("rename", name)
		}
	}
	return t.Replace(stored)
}

// Replace implements settings.Store.
func (t *tab) Replace(s settings.Settings) error {
	if !t.page.Call("keep", "settings", string(s.TOML())).Bool() {
		return errors.New("settings not saved: this browser does not let the page store anything")
	}
	return nil
}

// download offers a file to the player.
func (t *tab) download(name string, data []byte) (where string, _ error) {
	bytes := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(bytes, data)
	t.page.Call("offer", name, bytes)
	return name + ", in your downloads", nil
}
