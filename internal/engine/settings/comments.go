package settings

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/orrery/orrery/textfile"
)

// literals gives the value of each setting and each bound action, as TOML, by its key.
func (s Settings) literals() map[string]string {
	all := map[string]string{}
	for _, f := range s.fields() {
		all[f.Key] = f.literal()
	}
	for action := range s.Keys {
		all[keysTable+"."+action] = s.bindingLiteral(action)
	}
	for name, typed := range s.Tunables {
		all[GameTable+"."+name] = quote(typed.Text)
	}
	return all
}

// editInto changes only the values in a file's text that differ from s, so that its comments and its layout stay.
// It fails for a text whose form it cannot follow, such as a list on several lines.
func (s Settings) editInto(text []byte) (edited []byte, ok bool) {
	was, err := Parse("", text)
	if err != nil {
		return nil, false
	}
	old, wanted := was.literals(), s.literals()
	either := maps.Clone(old)
	maps.Copy(either, wanted)
	for _, key := range slices.Sorted(maps.Keys(either)) {
		if old[key] != wanted[key] {
			text = setLiteral(text, key, wanted[key])
		}
	}
	now, err := Parse("", text)
	return text, err == nil && maps.Equal(now.literals(), wanted)
}

// setLiteral gives a key a value in a file's text, or with no value makes a comment of its line.
func setLiteral(text []byte, key, literal string) []byte {
	root, err := textfile.Parse("", text)
	if err != nil {
		return text
	}
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	lines := strings.Split(string(text), newline)
	tableName, name, _ := strings.Cut(key, ".")
	table := root.Get(tableName)
	entry := table.Get(name)
	switch {
	case table == nil:
		lines = append(lines, "["+tableName+"]", name+" = "+literal, "")
	case table.Line > len(lines) || entry != nil && entry.Line > len(lines): // its lines end in some other way
	case entry == nil && strings.HasPrefix(strings.TrimLeft(lines[table.Line-1], "\ufeff \t"), "["):
		lines = slices.Insert(lines, table.Line, name+" = "+literal)
	case entry == nil:
		lines = slices.Insert(lines, table.Line, key+" = "+literal)
	case literal == "":
		lines[entry.Line-1] = "# " + lines[entry.Line-1]
	default:
		lines[entry.Line-1] = replaceValue(lines[entry.Line-1], entry, literal)
	}
	return []byte(strings.Join(lines, newline))
}

func replaceValue(line string, entry *textfile.Value, literal string) string {
	_, afterKey, _ := strings.Cut(line, entry.Key)
	_, value, _ := strings.Cut(afterKey, "=")
	value = strings.TrimLeft(value, " \t")
	rest := strings.TrimPrefix(value, entry.Raw)
	if entry.Kind == textfile.List {
		_, rest, _ = strings.Cut(value, "]")
	}
	return strings.TrimSuffix(line, value) + literal + rest
}
