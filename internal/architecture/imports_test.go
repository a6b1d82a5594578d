package architecture

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	module = "github.com/orrery/orrery/"
	ebiten = "github.com/hajimehoshi/ebiten"
)

// arrows gives, for each layer, what it may import beside its own subpackages.
// It may also import whatever those may, and the leaves. Games may import exported packages alone.
func arrows() graph {
	return graph{
		"cmd":              {"internal/game"},
		"examples":         {"play", "hull", "tiled"},
		"tiled":            {},
		"internal/game":    {"play", "hull"},
		"hull":             {"sim"},
		"play":             {"host", "internal/tools"},
		"host":             {"sim"},
		"sim":              {"internal/engine"},
		"internal/tools":   {"internal/engine", "render", "sound"},
		"internal/engine":  {"prediction", "net/replica", "net/arrival", "systems", "textfile"},
		"internal":         {},
		"render":           {"anchor", "assets", ebiten},
		"anchor":           {"frames"},
		"prediction":       {"frames"},
		"net/replica":      {"frames", "net/transport"},
		"frames":           {"physics"},
		"net/transport":    {},
		"net/arrival":      {},
		"assets":           {},
		"physics":          {},
		"sound":            {},
		"systems":          {},
		"textfile":         {},
		"fmath":            {},
		"internal/suggest": {},
		"internal/table":   {},
		"internal/version": {},
		"internal/discs":   {"sim"},

		"internal/engine/codec": {}, // plugins write their messages with it too
	}
}

func isLeaf(layer string) bool {
	return layer == "fmath" || layer == "internal/suggest" || layer == "internal/table" || layer == "internal/version" || layer == "internal/engine/codec"
}

func isGame(layer string) bool {
	return layer == "examples" || layer == "hull" || layer == "internal/game"
}

// graph maps a package or a layer to what it imports.
type graph map[string][]string

// route returns a chain of imports from one name to another, or nil.
func (g graph) route(from, to string) []string {
	seen := map[string]bool{}
	for queue := [][]string{{from}}; len(queue) > 0; queue = queue[1:] {
		chain := queue[0]
		last := chain[len(chain)-1]
		if last == to {
			return chain
		}
		for _, next := range g[last] {
			if !seen[next] {
				seen[next] = true
				queue = append(queue, append(slices.Clone(chain), next))
			}
		}
	}
	return nil
}

func layerOf(pkg string) string {
	for layers := arrows(); pkg != "."; pkg = path.Dir(pkg) {
		if _, found := layers[pkg]; found || pkg == ebiten {
			return pkg
		}
	}
	return ""
}

// readImports parses the source itself, so that files of every platform and build tag count.
func readImports(t *testing.T, source fs.FS) graph {
	t.Helper()
	imports := graph{}
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil {
			return err
		}
		found := imports[path.Dir(name)]
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if ours, ok := strings.CutPrefix(imported, module); ok {
				found = append(found, ours)
			} else if strings.HasPrefix(imported, ebiten) {
				found = append(found, ebiten)
			}
		}
		slices.Sort(found)
		imports[path.Dir(name)] = slices.Compact(found)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}

func violations(imports graph) []string {
	var found []string
	for _, pkg := range slices.Sorted(maps.Keys(imports)) {
		from := layerOf(pkg)
		if from == "" {
			found = append(found, pkg+" is in no layer")
			continue
		}
		for _, imported := range imports[pkg] {
			to := layerOf(imported)
			hidden := isGame(from) && to != from && strings.HasPrefix(to, "internal")
			if hidden || !isLeaf(to) && arrows().route(from, to) == nil {
				found = append(found, fmt.Sprintf("%s must not import %s", pkg, imported))
			}
		}
	}
	for _, server := range []string{"cmd/server", "host"} {
		if chain := imports.route(server, ebiten); chain != nil {
			found = append(found, "the server links Ebitengine: "+strings.Join(chain, " -> "))
		}
	}
	return found
}

func TestImportsFollowTheArrows(t *testing.T) {
	imports := readImports(t, os.DirFS("../.."))
	if imports.route("frames", "physics") == nil {
		t.Fatal("found no import of physics by frames; has the module moved?")
	}
	for _, violation := range violations(imports) {
		t.Error(violation)
	}
}

func TestViolationsAreFound(t *testing.T) {
	source := fstest.MapFS{}
	for name, imported := range map[string]string{
		"anchor/a.go":          module + "physics",
		"physics/a.go":         module + "fmath",
		"physics/a_test.go":    module + "render",
		"physics/a_windows.go": module + "frames",
		"examples/a.go":        module + "internal/engine/world",
		"internal/game/b.go":   module + "internal/tools/ui",
		"internal/engine/a.go": module + "internal/tools/ui",
		"play/a.go":            module + "internal/game",
		"net/a.go":             "fmt",
		"net/replica/a.go":     module + "internal/game",
		"prediction/a.go":      ebiten + "/v2",
		"cmd/server/a.go":      module + "internal/game",
		"internal/game/a.go":   ebiten + "/v2/vector",
	} {
		source[name] = &fstest.MapFile{Data: fmt.Appendf(nil, "package p\nimport %q", imported)}
	}
	want := []string{
		"examples must not import internal/engine/world",
		"internal/engine must not import internal/tools/ui",
		"internal/game must not import internal/tools/ui",
		"net is in no layer",
		"net/replica must not import internal/game",
		"physics must not import frames",
		"play must not import internal/game",
		"prediction must not import " + ebiten,
		"the server links Ebitengine: cmd/server -> internal/game -> " + ebiten,
	}
	if got := violations(readImports(t, source)); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
