package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/pelletier/go-toml/v2"
)

type sample struct {
	Name     string  `toml:"name"`
	PoolSize int     `toml:"pool_size"`
	Lens     *lens   `toml:"lens"`
	Things   []thing `toml:"thing"`
}

type lens struct {
	Zoom float64 `toml:"zoom"`
	On   bool    `toml:"on"`
}

type thing struct {
	At [2]float64 `toml:"at"`
}

const clean = `name = "Zoë 星 🚀"
pool_size = 1000
[lens]
zoom = 64.0
on = true
[[thing]]
at = [1.5, 0.0]
`

func read(text string) (sample, error) {
	var s sample
	root, err := Parse("f", []byte(text))
	if err == nil {
		err = Decode(root, &s)
	}
	return s, err
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := sample{Name: "Zoë 星 🚀", PoolSize: 1000, Lens: &lens{64, true}, Things: []thing{{[2]float64{1.5, 0}}}}
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"clean":                clean,
		"byte-order mark":      "\ufeff" + clean,
		"CRLF":                 swap("\n", "\r\n"),
		"CR":                   swap("\n", "\r"),
		"Notepad's UTF-16":     inUTF16("\ufeff"+swap("\n", "\r\n"), binary.LittleEndian),
		"big-endian UTF-16":    inUTF16("\ufeff"+clean, binary.BigEndian),
		"two marks":            "\ufeff\ufeff" + clean,
		"spellings of a table": swap("[lens]\nzoom", "Lens.zoom", "on =", "lens.on ="),
		"no-break spaces":      swap(" ", "\u00a0"),
		"decomposed accent":    swap("ë", "e\u0308"),
		"letter case":          swap("pool_size", "PoolSize", "lens", "LENS", "thing", "Thing"),
		"whole numbers":        swap("64.0", "64", "0.0", "0"),
		"other numbers":        swap("1000", "1e3", "64.0", "0x40", "1.5", "+1_5e-1"),
		"single brackets":      swap("[[thing]]", "[thing]"),
		"inline tables":        "name='Zoë 星 🚀'\npool-size=1_000\nlens.zoom=64\nlens.on=true\nthing=[{at=[1.5,0]}]",
	} {
		if got, err := read(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestFaultsNameLineAndCause(t *testing.T) {
	for _, c := range []struct {
		text  string
		line  int
		cause string
	}{
		{"[lens]\n\nzom = 1", 3, `unknown key "zom" in lens; did you mean "zoom"?`},
		{"\r\ncolour = 1", 2, "expected one of name, pool_size, lens, thing"},
		{"name = 'a'\nNAME = 'b'", 2, "first given on line 1"},
		{"name = 'a'\n[name.b]", 2, "repeated"},
		{"[thing]\n[thing]", 2, "[[double brackets]]"},
		{"[[lens]]", 1, "single brackets"},
		{"[[thing]]\nat = [\n1,\nnan]", 4, "finite"},
		{"[[thing]]\nat = [1, 2, 3]", 2, "2 numbers"},
		{"thing = [\n{at = [1, 2]},\n{ta = 1}]", 3, `"ta"`},
		{"lens.zoom = 1e999", 1, "finite"},
		{"lens.zoom = 1e31", 1, "past the limit"},
		{"lens.zoom = '1'", 1, "must be a number, not text"},
		{"pool_size = 1.5", 1, "whole number"},
		{"pool_size = 99999999999999999999", 1, "too large"},
		{"name = 2020-01-01", 1, "not a date"},
		{"\n\nname = 'caf\xe9'", 3, "save the file as UTF-8"},
		{inUTF16(clean, binary.LittleEndian), 1, "byte-order mark"},
		{"\nname = 'a'\nname = 'b'", 3, "first given on line 2"},
		{"[Thing]\n[thing]", 2, "[[double brackets]]"},
		{"lens = {zoom = 1}\nlens.on = true", 2, "repeated"},
		{"\npool_size = 007", 2, "zero in front"},
		{"\npool_size = 1__0", 2, "cannot read"},
		{"\nname = 2020-13-01", 2, "impossible date"},
		{"\nname = “a”\n\n", 2, "straight quotes"},
		{"\nname = tour\n\n", 2, "needs quotes"},
		{"\nname = \"C:\\games\"\n\n", 2, "single quotes"},
		{"\nname: 'a'\n\n", 2, "key = value"},
		{"\nlens.zoom = 1,5\n\n", 2, "decimal point"},
		{"\nlens.zoom = .5\n\n", 2, "digit on each side"},
		{"\nlens.zoom = NaN\n\n", 2, "finite"},
		{"\nlens.zoom = 5 m\n\n", 2, "unit"},
		{"\nlens.on = True\n\n", 2, "lower case"},
		{"\n\nname =", 3, "cannot read"},
		{"\n\n[lens", 3, "cannot read"},
		{"```toml\n", 1, "Markdown"},
		{"a = " + strings.Repeat("[", 200) + strings.Repeat("]", 200), 1, "nest deeper"},
		{"a = " + strings.Repeat("[", 1e6), 1, "nested"},
		{strings.Repeat("a.", 1e5) + "a = 1", 1, "nest deeper"},
		{"a = [" + strings.Repeat("1,", maxValues) + "]", 1, "limit of 1000000 values"},
		{"a = [" + strings.Repeat("1,", 2*maxValues) + "]", 0, "limit of 1000000 values"},
		{strings.Repeat("#", maxSize+1), 0, "limit of 8 MiB"},
	} {
		_, err := read(c.text)
		fault, ok := errors.AsType[*Error](err)
		if !ok || fault.File != "f" || fault.Line != c.line || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.40q: %v; want line %d and %q", c.text, err, c.line, c.cause)
		}
	}
}

func TestSpellingsOfAListKeepTheFileOrder(t *testing.T) {
	got, err := read("[[thing]]\nat=[1,0]\n[[Thing]]\nat=[2,0]\n[[thing]]\nat=[3,0]")
	if want := []thing{{[2]float64{1}}, {[2]float64{2}}, {[2]float64{3}}}; err != nil || !reflect.DeepEqual(got.Things, want) {
		t.Errorf("%v, %v", got.Things, err)
	}
}

func TestWholeNumbersPast64BitsAreDistances(t *testing.T) {
	got, err := read("pool_size = 9223372036854775807\nthing.at = [10000000000000000000,-20_000_000_000_000_000_000]")
	if err != nil || got.PoolSize != 1<<63-1 || got.Things[0].At != [2]float64{1e19, -2e19} {
		t.Errorf("%+v, %v", got, err)
	}
}

// FuzzDecode compares with the TOML library's own decoder wherever both accept the text.
func FuzzDecode(f *testing.F) {
	f.Add([]byte(clean))
	f.Add([]byte("thing = [{at = [0x1f, -1e-3]}]\nlens = {zoom = 1_0}\nname = \"\\u00e9\""))
	f.Add([]byte(inUTF16("\ufeff"+clean, binary.LittleEndian)))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := read(string(data))
		if err != nil {
			fault, ok := errors.AsType[*Error](err)
			if !ok || fault.Line > 1+bytes.Count(data, []byte("\n"))+bytes.Count(data, []byte("\r")) {
				t.Errorf("badly placed error %v", err)
			}
			return
		}
		var want sample
		if toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&want) != nil {
			return
		}
		got.Name = want.Name // text is tidied on purpose
		if len(got.Things)+len(want.Things) == 0 {
			got.Things = want.Things
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, and the library %+v", got, want)
		}
	})
}
