package textfile

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/orrery/orrery/internal/suggest"
)

// Parse reads TOML and returns its top table. The name is for error messages.
func Parse(name string, data []byte) (*Value, error) {
	text, err := plainText(name, data)
	if err != nil {
		return nil, err
	}
	root, err := parse(name, text)
	if err != nil && strings.Contains(err.Error(), "decimal number is too large") {
		return parse(name, widenIntegers(text))
	}
	return root, err
}

// widenIntegers turns whole numbers past 64 bits into floats: a distance may well be typed so.
func widenIntegers(text []byte) []byte {
	long := regexp.MustCompile(`([=\[,]|\s)[+-]?\d[\d_]{18,}[.eE]?`)
	return long.ReplaceAllFunc(text, func(match []byte) []byte {
		_, err := strconv.ParseInt(string(match[1:]), 0, 64)
		if err == nil || bytes.ContainsAny(match, ".eE") {
			return match
		}
		return slices.Concat(match, []byte(".0"))
	})
}

func parse(name string, text []byte) (*Value, error) {
	// The parser takes in a whole list before any of it can be counted.
	if bytes.Count(text, []byte(",")) > maxValues {
		return nil, tooManyValues(name, 0)
	}
	l, top := locate(name, text)
	if l.overflow != nil {
		return nil, l.overflow
	}
	var table map[string]any
	if err := toml.Unmarshal(text, &table); err != nil {
		return nil, l.syntaxError(err)
	}
	return l.build("", table, top), nil
}

// build joins what the decoder read with where it stands.
func (l *locator) build(key string, decoded any, at *place) *Value {
	v := &Value{Key: key, Line: l.line(at.offset), Raw: string(at.typed), file: l.name, headed: at.headed}
	v.Text = v.Raw
	switch decoded := decoded.(type) {
	case map[string]any:
		v.Kind = Table
		inFileOrder := func(a, b string) int { return cmp.Compare(at.keys[a].offset, at.keys[b].offset) }
		for _, key := range slices.SortedFunc(maps.Keys(decoded), inFileOrder) {
			v.add(l.build(key, decoded[key], at.keys[key]))
		}
	case []any:
		v.Kind = List
		for i, item := range decoded {
			v.Items = append(v.Items, l.build(key, item, at.items[i]))
		}
	case string:
		v.Kind, v.Text = String, norm.NFC.String(decoded)
	case int64:
		v.Kind = Number
		v.number = float64(decoded)
		v.integer = &decoded
	case float64:
		v.Kind, v.number = Number, decoded
	case bool:
		v.Kind, v.Text = Bool, strconv.FormatBool(decoded)
	default:
		v.Kind = Date
	}
	return v
}

// add gives a table an entry. TOML holds [[Ship]] and [[ship]] apart, and here they are joined.
func (v *Value) add(entry *Value) {
	first := v.Get(entry.Key)
	switch {
	case first == nil:
		if v.byKey == nil {
			v.byKey = map[string]*Value{}
		}
		v.byKey[suggest.Fold(entry.Key)] = entry
		v.Items = append(v.Items, entry)
	case first.Kind == List && entry.Kind == List && first.headed && entry.headed:
		first.Items = append(first.Items, entry.Items...)
		slices.SortStableFunc(first.Items, func(a, b *Value) int { return cmp.Compare(a.Line, b.Line) })
	case first.Kind == Table && entry.Kind == Table && (!first.headed || !entry.headed):
		for _, inner := range entry.Items {
			first.add(inner)
		}
	default:
		v.Items = append(v.Items, entry) // which Entries refuses
	}
}
