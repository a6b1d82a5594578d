package scenario

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

const samplePath = "testdata/version1.toml"

func TestVersion1Sample(t *testing.T) {
	one := Scatter{Count: 1}
	want := &Scenario{
		Version: 1, Name: "sample", Seed: 1<<53 + 1,
		Interest:  Interest{Radius: 500, Ground: 200},
		Camera:    &Camera{Frame: "Dinghy 2", Zoom: 64},
		Frames:    []Frame{{Name: "system", Motion: Motion{Position: mgl64.Vec2{5.7e15, 7.6e15}}}},
		Markers:   []Marker{{Name: "点", Frame: "Земля", Motion: Motion{Velocity: mgl64.Vec2{1, 0.5}}}},
		Stars:     []Star{{Radius: 100}},
		Planets:   []Planet{{Name: "Земля", Parent: "system", Radius: 1000, Reach: 250}},
		Asteroids: []Asteroid{{Radius: 4, Scatter: Scatter{5000, mgl64.Vec2{2000, 2000}}}},
		Ships: []Ship{{
			Name: "Dinghy", Parent: "Земля", Tiles: "/#\\\nDSo\n#E#", Gravity: 9, Scatter: Scatter{2, mgl64.Vec2{20, 0}},
		}},
		Props:  []Prop{{Kind: Crate, Size: 0.8, Scatter: Scatter{200_000, mgl64.Vec2{1000, 1000}}}},
		Spawns: []Spawn{{Frame: "Dinghy"}},
		Route:  []Step{{Do: Wait, Seconds: 2}},
	}
	if got, err := Load(samplePath); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Load = %+v, %v", got, err)
	}
	got, err := Parse("worlds/bare.toml", []byte("[[prop]]\n[[planet]]\nname = 'p'\nradius = 40"))
	if err != nil || got.Name != "bare" || got.Props[0].Scatter != one || got.Planets[0].Gravity != 9 {
		t.Errorf("defaults: %+v, %v", got, err)
	}
}

// chain returns frames nested that deep, innermost first, three lines each.
func chain(depth int) string {
	var text strings.Builder
	for i := depth; i > 1; i-- {
		fmt.Fprintf(&text, "[[frame]]\nname = 'f%d'\nparent = 'f%d'\n", i, i-1)
	}
	return text.String() + "[[frame]]\nname = 'f1'\n"
}

func TestDeepestNestingLoads(t *testing.T) {
	if s, err := Parse("deep", []byte(chain(32))); err != nil || len(s.Frames) != 32 {
		t.Error(err)
	}
}

func TestFaultsNameLineAndCause(t *testing.T) {
	const ship = "[[ship]]\nname = 's'\n"
	for _, c := range []struct {
		text  string
		line  int
		cause string
	}{
		{"# nothing", 1, "empty"},
		{"novel = 1\nversion = 2", 2, "version 2"},
		{"[[frame]]\nname = 'a'\npostion = [1, 2]", 3, `did you mean "position"?`},
		{"[[frames]]", 1, `did you mean "frame"?`},
		{"\n[[frame]]", 2, `needs the key "name"`},
		{"[[frame]]\nname = ' '", 2, "empty"},
		{"[[frame]]\nname = \"a\\nb\"", 2, "control character"},
		{"[[frame]]\nname = '" + strings.Repeat("é", 101) + "'", 2, "100 characters"},
		{"[[frame]]\nname = 'planet'\n[[frame]]\nname = 'b'\nparent = 'plnet'", 5, `did you mean "planet"?`},
		{"[[marker]]\nname = 'm'\nframe = 'root'", 3, "leave the key out"},
		{"[[frame]]\nname = 'a'\nparent = 'a'", 3, "cycle: a -> a"},
		{"[[frame]]\nname='c'\nparent='s'\n[[frame]]\nname='a'\nparent='s'\n" + ship + "parent='a'\ntiles='#'", 9, "cycle: s -> a -> s"},
		{chain(33), 3, "limit of 32"},
		{ship + "tiles = '#'\n[[frame]]\nname = 's'", 5, "first used on line 2"},
		{"[[frame]]\nname = 's 2'\n" + ship + "tiles = '#'\ncount = 2\nspread = [9, 0]", 4, `"s 2" is repeated`},
		{"[[marker]]\nname = 'é'\n[[marker]]\nname = 'e\u0301'", 4, "repeated"},
		{"[camera]\nzoom = 0", 2, "zoom must be more than 0"},
		{"[camera]\nspin = nan", 2, "finite"},
		{"[interest]\nradius = 0", 2, "radius must be from"},
		{"[[planet]]\nname = 'p'", 1, `"radius"`},
		{"[[planet]]\nname = 'p'\nradius = 100\nrelief = 9\nreach = 5", 5, "below the hills"},
		{"[[prop]]\nkind = 'crat'", 2, `did you mean "crate"?`},
		{"[[prop]]\ncount = 0", 2, "1 or more"},
		{"[[prop]]\ncount = 2", 2, "needs spread"},
		{"[[prop]]\ncount = 10\nspread = [2.4, 2.4]", 3, "room for 9 things"},
		{"[[prop]]\n[[prop]]\ncount = 9223372036854775807", 3, "limit of 2000000 props"},
		{ship + "tiles = '#'\ncount = 1e12", 4, "limit of 20000"},
		{"[[route]]\ndo = 'dance'", 2, "expected one of walk, jump"},
		{"[[route]]\ndo = 'wait'", 1, `"seconds"`},
		{ship + "tiles = '''\n\n  ###\n  #é#\n'''", 6, "unknown tile 'é' in column 2"},
		{ship + "tiles = '''###\n#\t#'''", 4, `unknown tile '\t'`},
		{ship + "tiles = \"###\\n#x#\"", 3, "unknown tile 'x'"},
		{ship + "tiles = \"\"\"\n/#\\\n###\n\"\"\"", 3, "joins it to the next"},
		{ship + "tiles = '''\n#S#\n#S#'''", 5, "one seat"},
		{ship + "tiles = '''\nDDDDDDDD#\nDDDDDDDDD'''", 5, "at most 8 doors"},
		{ship + "tiles = '...'", 3, "no solid tile"},
		{ship + "tiles = ''", 3, "no solid tile"},
		{ship + "tiles = '" + strings.Repeat("#", 257) + "'", 3, "256 by 256"},
	} {
		_, err := Parse("w.toml", []byte(c.text))
		if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("w.toml:%d: ", c.line)) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.60q: %v; want line %d and %q", c.text, err, c.line, c.cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	sample, err := os.ReadFile(samplePath)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Add([]byte(chain(3)))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse("fuzz", data)
		if err != nil {
			if _, ok := errors.AsType[*Error](err); !ok {
				t.Errorf("untyped error %v", err)
			}
			return
		}
		if text, err := s.JSON(); err != nil || !json.Valid(text) {
			t.Errorf("no JSON: %v", err)
		}
		for _, ship := range s.Ships {
			if again := ship.Grid().String(); again != ship.Tiles {
				t.Errorf("tiles %q lay out as %q", ship.Tiles, again)
			}
		}
	})
}

// BenchmarkParse reads a file of many single things, the slowest kind for its size.
func BenchmarkParse(b *testing.B) {
	var text []byte
	for i := range 50_000 {
		text = fmt.Appendf(text, "[[marker]]\nname = 'marker %d'\nposition = [%d.5, 182697.509]\n", i, i)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := Parse("many", text); err != nil {
			b.Fatal(err)
		}
	}
}
