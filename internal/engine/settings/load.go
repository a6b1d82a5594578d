package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/textfile"
)

// Version is the newest file format that this build reads. A file without one is version 1.
const Version = 1

// DefaultPath returns where the user's own settings for a game are kept. It fails where
// there is no such folder, as in a browser.
func DefaultPath(game string) (string, error) {
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("find the settings folder: %w", err)
	}
	return filepath.Join(folder, game, "settings.toml"), nil
}

// Resolve returns the defaults, changed by the file at path unless that is
// empty, and then by each assignment in turn.
func Resolve(path string, assignments []string) (Settings, error) {
	s := Default()
	if path != "" {
		var err error
		s, err = Load(path)
		if err != nil {
			return Default(), err
		}
	}
	if err := s.setAll(assignments); err != nil {
		return Default(), err
	}
	return s, nil
}

func (s *Settings) setAll(assignments []string) error {
	for _, assignment := range assignments {
		if err := s.Set(assignment); err != nil {
			return err
		}
	}
	return nil
}

// Load reads a settings file over the defaults. With an error it returns the defaults.
func Load(path string) (Settings, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return Default(), err
	}
	return Parse(path, data)
}

// LoadIfPresent is Load for a file that need not exist yet, such as the one at DefaultPath.
func LoadIfPresent(path string) (Settings, error) {
	s, err := Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	return s, err
}

// Parse reads the text of a settings file over the defaults. The name is for errors.
func Parse(name string, data []byte) (Settings, error) {
	s, err := Salvage(name, data)
	if err != nil {
		return Default(), err
	}
	return s, nil
}

// Salvage is Parse for where nobody can mend the text. With its first error it returns all that it could read.
func Salvage(name string, data []byte) (Settings, error) {
	s := Default()
	root, err := textfile.Parse(name, data)
	if err == nil {
		err = root.CheckVersion(Version)
	}
	if err != nil {
		return s, err
	}
	entries, err := root.Entries()
	for _, entry := range entries {
		if entry != root.Get("version") {
			err = cmp.Or(err, s.read(entry.Key, entry))
		}
	}
	return s, err
}

func (s *Settings) read(key string, value *textfile.Value) error {
	if value.Kind == textfile.Table && !strings.Contains(key, ".") {
		return s.readTable(value)
	}
	var err error
	action, binding := actionOf(key)
	name, tuning := tunableOf(key)
	switch {
	case binding && value.Kind == textfile.List:
		var names []string
		for _, item := range value.Items {
			if item.Kind != textfile.String {
				return item.Errorf("%s must be %s, not %s", item.Key, textfile.String, item.Kind)
			}
			names = append(names, item.Text)
		}
		err = s.bind(action, names)
	case value.Kind == textfile.Table || value.Kind == textfile.List:
		err = fmt.Errorf("%s takes one value under a [table] in single brackets, not %s", textfile.Quote(key), value.Kind)
	case tuning:
		err = s.setTunable(name, Typed{Text: value.Text, source: value})
	default:
		err = s.set(key, value.Text)
	}
	if err != nil {
		return value.Errorf("%w", err)
	}
	return nil
}

func (s *Settings) readTable(table *textfile.Value) error {
	var known []string
	for _, option := range Options() {
		name, _, _ := strings.Cut(option.Key, ".")
		known = append(known, name)
	}
	known = append(slices.Compact(known), GameTable, keysTable)
	if !slices.Contains(known, suggest.Fold(table.Key)) {
		return table.Errorf("unknown table %s%s", textfile.Quote(table.Key), textfile.Choices(table.Key, known))
	}
	entries, err := table.Entries()
	for _, entry := range entries {
		err = cmp.Or(err, s.read(table.Key+"."+entry.Key, entry))
	}
	return err
}
