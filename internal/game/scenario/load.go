package scenario

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/orrery/orrery/assets"
	"github.com/orrery/orrery/textfile"
)

// Error is a fault in an input file, with its line. Every error of Load and Parse is an *Error.
type Error = textfile.Error

// IsBuiltin reports whether Load takes the name for a built-in scenario rather than a file.
func IsBuiltin(name string) bool {
	_, found := assets.Scenario(strings.ToLower(name))
	return found
}

// Load reads the built-in scenario of that name or, if there is none, the file.
func Load(nameOrFile string) (*Scenario, error) {
	name := strings.ToLower(nameOrFile)
	if data, found := assets.Scenario(name); found {
		return Parse(name+".toml", data)
	}
	s, err := loadFile(nameOrFile)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(nameOrFile, `/\.`) {
		return nil, textfile.Errorf(nameOrFile, 0, "no such file or built-in scenario%s",
			textfile.Choices(nameOrFile, assets.ScenarioNames()))
	}
	return s, err
}

func loadFile(path string) (*Scenario, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse checks a scenario's text and fills in its defaults. The name is the
// file's, for errors and pictures. Things keep the file's order, so a child may precede its parent.
func Parse(name string, data []byte) (*Scenario, error) {
	root, err := textfile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	if len(root.Items) == 0 {
		return nil, root.Errorf("the scenario is empty")
	}
	if err := root.CheckVersion(Version); err != nil {
		return nil, err
	}
	s := &Scenario{Version: 1, Interest: Interest{Radius: 300, Ground: 200}}
	if err := textfile.Decode(root, s); err != nil {
		return nil, err
	}
	if err := check(s, root, filepath.Dir(name)); err != nil {
		return nil, err
	}
	if s.Name == "" {
		s.Name = strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	}
	return s, nil
}

// JSON returns the scenario as indented JSON that ends in a newline. Files
// that mean the same give the same bytes.
func (s *Scenario) JSON() ([]byte, error) {
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return nil, err
	}
	return append(data, '\n'), nil
}
