//go:build js

package browser

import (
	"errors"
	"fmt"
	"strings"
	"syscall/js"

	"github.com/orrery/orrery/internal/engine/settings"
)

// loadSettings returns the defaults with an error.
func (t *tab) loadSettings() (settings.Settings, error) {
	return settings.Parse("this browser's settings", []byte(t.page.Call("recall", "settings").String()))
}

// saveSettings leaves alone what it cannot read, which may be a newer build's.
func (t *tab) saveSettings(assignments ...string) error {
	stored, err := t.loadSettings()
	if err != nil {
		return fmt.Errorf("settings not saved: %w", err)
	}
	for _, assignment := range assignments {
		if err := stored.Set(assignment); err != nil {
			return fmt.Errorf("settings not saved: %w", err)
		}
		if name, ok := strings.CutPrefix(assignment, "player.name="); ok {
			t.page.Call("keep", "name", name)
		}
	}
	if !t.page.Call("keep", "settings", string(stored.TOML())).Bool() {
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
