package scenario

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func keysOf(structure reflect.Type) (keys []string) {
	for _, field := range reflect.VisibleFields(structure) {
		if key := field.Tag.Get("toml"); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

const manualPath = "../../../docs/scenarios.md"

func TestManualExampleLoads(t *testing.T) {
	_, example, _ := strings.Cut(readText(t, manualPath), "```toml\n")
	example, _, _ = strings.Cut(example, "```")
	if s, err := Parse("example", []byte(example)); err != nil || len(s.Ships) == 0 || len(s.Route) == 0 {
		t.Errorf("Parse = %+v, %v", s, err)
	}
}

func TestManualNamesEveryKey(t *testing.T) {
	manual := readText(t, manualPath)
	want := func(text, word string) {
		t.Helper()
		if !strings.Contains(text, "`"+word+"`") {
			t.Errorf("docs/scenarios.md leaves out %q, in %.20q", word, text)
		}
	}
	shared := slices.Concat(keysOf(reflect.TypeFor[Motion]()), keysOf(reflect.TypeFor[Scatter]()), keysOf(reflect.TypeFor[Path]()))
	for field := range reflect.TypeFor[Scenario]().Fields() {
		key, kind := field.Tag.Get("toml"), field.Type
		if key == "" {
			continue
		}
		if kind.Kind() == reflect.Slice || kind.Kind() == reflect.Pointer {
			kind = kind.Elem()
		}
		if kind.Kind() != reflect.Struct {
			want(manual, key)
			continue
		}
		section := regexp.MustCompile("(?s)\n## `\\[+" + key + "\\]+`.*?\n## ").FindString(manual)
		for _, inner := range keysOf(kind) {
			if slices.Contains(shared, inner) && section != "" {
				want(manual, inner)
			} else {
				want(section, inner)
			}
		}
	}
	for _, action := range Actions() {
		want(manual, string(action))
	}
	for _, tile := range knownTiles[1:] {
		want(manual, string(tile))
	}
}

func TestEveryDeclaredConstantIsAccepted(t *testing.T) {
	source := readText(t, "scenario.go")
	for kind, accepted := range map[string]int{"Action": len(Actions()), "PropKind": len(propKinds()), "Tile": len(knownTiles)} {
		if declared := len(regexp.MustCompile(`(?m)^\t\w+ +`+kind+` = `).FindAllString(source, -1)); declared != accepted {
			t.Errorf("%d constants of type %s are declared, and the loader accepts %d", declared, kind, accepted)
		}
	}
}
