package settings

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

const samplePath = "testdata/version1.toml"

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

func TestVersion1SampleLoadsAndSavesUnchanged(t *testing.T) {
	want := Default()
	want.Frames.PoolSize = 16
	want.Anchor = Anchor{Threshold: math.Inf(1), Step: 64.5}
	want.Arrival.Budget = 1500 * time.Microsecond
	want.Player.Name = "Zoë 星"
	want.Window.UIScale = 1.25
	want.Keys = map[string][]string{"jump": {"Space", "W"}, "use": {}}
	got, err := Load(samplePath)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("Load = %+v, %v", got, err)
	}
	path := filepath.Join(t.TempDir(), "new", "settings.toml")
	if err := got.Save(path); err != nil {
		t.Fatal(err)
	}
	if saved := readFile(t, path); !bytes.Equal(saved, readFile(t, samplePath)) {
		t.Errorf("saved:\n%s", saved)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestAssignmentsOverrideTheFile(t *testing.T) {
	s, err := Resolve(samplePath, []string{"frames.pool_size=1", "frames.pool_size=2"})
	if err != nil || s.Frames.PoolSize != 2 || s.Anchor.Step != 64.5 {
		t.Errorf("Resolve = %+v, %v", s, err)
	}
	if _, err := Resolve("testdata/absent.toml", nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
}

func TestFaultsInFilesHaveLines(t *testing.T) {
	for text, want := range map[string]string{
		"version = 2\nnovel = 1":       "s.toml:1: the file is version 2",
		"\n[ancor]":                    `s.toml:2: unknown table "ancor"; did you mean "anchor"?`,
		"[anchor]\n\nstpe = 1":         `s.toml:3: unknown setting "anchor.stpe"; did you mean "anchor.step"?`,
		"[anchor]\nstep = nan":         `s.toml:2: anchor.step cannot be "nan"`,
		"[anchor]\nstep = [1]":         `s.toml:2: "anchor.step" takes one value`,
		"[anchor]\nstep = 1\nSTEP = 2": `s.toml:3: the key "STEP" is repeated`,
		"[arrival]\nbudget = 2ms":      "put the value in quotes",
		"[keys]\njump = [\n'A',\n1]":   "s.toml:4: jump must be text in quotes",
	} {
		if _, err := Parse("s.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v; want %q", text, err, want)
		}
	}
}

func TestUpdateKeepsEarlierChanges(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.toml")
	if err := errors.Join(Update(path, "tick.rate=30"), Update(path, "window.fullscreen=on")); err != nil {
		t.Fatal(err)
	}
	s, err := Load(path)
	if got := s.Changes(Default()); err != nil || !slices.Equal(got, []string{"tick.rate=30 Hz", "window.fullscreen=on"}) {
		t.Errorf("changes %q, %v", got, err)
	}
}

func TestSaveSpoilsNothing(t *testing.T) {
	invalid := Default()
	invalid.Tick.Rate = 0
	for before, s := range map[string]Settings{"version = 2\n": Default(), "tick.rate = 30\n": invalid} {
		path := filepath.Join(t.TempDir(), "settings.toml")
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := s.Save(path); err == nil || string(readFile(t, path)) != before {
			t.Errorf("Save over %q: %v, leaving %q", before, err, readFile(t, path))
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(readFile(f, samplePath))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse("fuzz", data)
		if err != nil {
			if _, ok := errors.AsType[*Error](err); !ok {
				t.Errorf("untyped error %v", err)
			}
		} else if again, err := Parse("saved", s.TOML()); err != nil || !reflect.DeepEqual(again, s) {
			t.Errorf("%q does not read back: %v", s.TOML(), err)
		}
	})
}
