package settings

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// TOML returns the text of a file that holds only what differs from the
// defaults, so that a later build's better default still reaches the user.
func (s Settings) TOML() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "version = %d\n", Version)
	open := ""
	write := func(table, key, value string) {
		if table != open {
			fmt.Fprintf(&out, "\n[%s]\n", table)
			open = table
		}
		fmt.Fprintf(&out, "%s = %s\n", key, value)
	}
	usual := Default()
	defaults := usual.fields()
	for i, f := range s.fields() {
		if f.get() != defaults[i].get() {
			table, key, _ := strings.Cut(f.Key, ".")
			write(table, key, f.literal())
		}
	}
	for _, action := range slices.Sorted(maps.Keys(s.Keys)) {
		var names []string
		for _, name := range s.Keys[action] {
			names = append(names, quote(name))
		}
		write(keysTable, action, "["+strings.Join(names, ", ")+"]")
	}
	return out.Bytes()
}

func (f field) literal() string {
	switch {
	case f.Kind == Switch:
		return strconv.FormatBool(*f.on)
	case f.Kind == Text || f.Unit != "":
		return quote(f.get())
	}
	return f.get()
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

// Save replaces the file at path in one step, and makes its folder if need be.
// It leaves alone a file that it cannot read, which may be a newer build's or hold a small slip.
func (s Settings) Save(path string) error {
	if _, err := LoadIfPresent(path); err != nil {
		return fmt.Errorf("settings not saved: %w", err)
	}
	data := s.TOML()
	if _, err := Parse("", data); err != nil {
		return fmt.Errorf("settings not saved: %w", err)
	}
	if err := replaceFile(path, data); err != nil {
		return fmt.Errorf("settings not saved: %w", err)
	}
	return nil
}

// Update applies assignments to the file at path and to nothing else, so that
// an edit in a menu does not also store what --set gave for one run.
func Update(path string, assignments ...string) error {
	s, err := LoadIfPresent(path)
	if err == nil {
		err = s.setAll(assignments)
	}
	if err != nil {
		return fmt.Errorf("settings not saved: %w", err)
	}
	return s.Save(path)
}

func replaceFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := os.FileMode(0o600)
	if old, err := os.Stat(path); err == nil {
		if !old.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file", path)
		}
		mode = old.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".settings-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Store is where a player's own settings are kept.
type Store interface {
	// Update applies assignments, each as "KEY=VALUE".
	Update(assignments ...string) error
	// Replace stores settings in place of whatever is there.
	Replace(Settings) error
}

// File is the Store at a path.
type File string

// Update implements Store.
func (f File) Update(assignments ...string) error { return Update(string(f), assignments...) }

// Replace implements Store.
func (f File) Replace(s Settings) error { return replaceFile(string(f), s.TOML()) }
