package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSavingKeepsComments(t *testing.T) {
	const (
		before = "# For the laptop.\nframes.pool_size = 16\n\n[player]\nName = 'Zoë = #1' # as on the forum\n\n[keys] # left hand\njump = [\"Space\", \"W\"] # both\n"
		after  = "# For the laptop.\nframes.pool_size = 8\n\n[player]\nName = \"Ann\" # as on the forum\n\n[keys] # left hand\nuse = [\"E\"]\njump = [\"J\"] # both\n\n[window]\nui_scale = 2\n"
	)
	for _, newline := range []string{"\n", "\r\n"} {
		path := filepath.Join(t.TempDir(), "settings.toml")
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(before, "\n", newline)), 0o600); err != nil {
			t.Fatal(err)
		}
		err := Update(path, "frames.pool_size=8", "player.name=Ann", "keys.jump=J", "keys.use=E", "window.ui_scale=2")
		if got, _ := os.ReadFile(path); err != nil || string(got) != strings.ReplaceAll(after, "\n", newline) {
			t.Errorf("it holds %q: %v", got, err)
		}
	}
}

func TestWhatCannotBeEditedInPlaceIsKeptBeside(t *testing.T) {
	for _, text := range []string{"[keys]\njump = [\n  \"Space\", # the usual\n]\n", "version = 99\n", "[player]\nnmae = 'a slip'\n"} {
		path := filepath.Join(t.TempDir(), "settings.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		err := File(path).Replace(Default())
		if err != nil || string(readFile(t, path+".earlier")) != text || string(readFile(t, path)) != "version = 1\n" {
			t.Errorf("%q became %q: %v", text, readFile(t, path), err)
		}
	}
}
