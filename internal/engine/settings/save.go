package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/engine/disk"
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
	for _, name := range slices.Sorted(maps.Keys(s.Tunables)) {
		write(GameTable, name, quote(s.Tunables[name].Text))
	}
	for _, action := range slices.Sorted(maps.Keys(s.Keys)) {
		write(keysTable, action, s.bindingLiteral(action))
	}
	return out.Bytes()
}

func (s Settings) bindingLiteral(action string) string {
	var names []string
	for _, name := range s.Keys[action] {
		names = append(names, quote(name))
	}
	return "[" + strings.Join(names, ", ") + "]"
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
	if _, err := Parse("", s.TOML()); err != nil {
		return fmt.Errorf("settings not saved: %w", err)
	}
	if err := s.replaceFile(path); err != nil {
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

// replaceFile loses nothing that a person has typed. A file with comments is edited in place.
// If that cannot be done, or the file cannot be read, it is first copied to a name of its own.
func (s Settings) replaceFile(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(path), 0o750)
		if err != nil {
			return err
		}
		return disk.Replace(path, s.TOML(), disk.Private)
	}
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	mode := info.Mode().Perm()
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	_, unreadable := Parse(path, old)
	if unreadable == nil && !bytes.ContainsRune(old, '#') {
		return disk.Replace(path, s.TOML(), mode)
	}
	if edited, ok := s.editInto(old); ok {
		return disk.Replace(path, edited, mode)
	}
	err = disk.Replace(disk.FreeName(path+".earlier"), old, mode)
	if err != nil {
		return err
	}
	return disk.Replace(path, s.TOML(), mode)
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
func (f File) Replace(s Settings) error { return s.replaceFile(string(f)) }
