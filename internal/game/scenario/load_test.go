package scenario

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orrery/orrery/assets"
)

func TestBuiltinsLoad(t *testing.T) {
	for _, name := range assets.ScenarioNames() {
		if s, err := Load(strings.ToUpper(name)); err != nil {
			t.Error(err)
		} else if !IsBuiltin(name) || s.Name == "" {
			t.Errorf("%s: built in %v, named %q", name, IsBuiltin(name), s.Name)
		}
	}
}

func TestLoadNamesWhatIsMissing(t *testing.T) {
	if _, err := Load("sandbx"); err == nil || !strings.Contains(err.Error(), `did you mean "sandbox"?`) {
		t.Errorf("near miss: %v", err)
	}
	folder := t.TempDir()
	if _, err := Load(filepath.Join(folder, "sandbox")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
	_, err := Load(folder)
	if fault, ok := errors.AsType[*Error](err); !ok || fault.File != folder {
		t.Errorf("folder: %v", err)
	}
}
