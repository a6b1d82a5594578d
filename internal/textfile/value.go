package textfile

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Kind is the sort of thing that a Value holds, in words fit for an error message.
type Kind string

// The kinds of Value.
const (
	Table  Kind = "a table"
	List   Kind = "a list"
	String Kind = "text in quotes"
	Number Kind = "a number"
	Bool   Kind = "true or false"
	Date   Kind = "a date"
)

// Value is one table, list or scalar of a file.
type Value struct {
	Kind  Kind
	Key   string   // as typed; the items of a list have the list's
	Line  int      // where it starts
	Text  string   // a string's content in composed form, or any other scalar as typed
	Raw   string   // a string as typed, with its quotes
	Items []*Value // of a table or a list, in the file's order

	file   string
	byKey  map[string]*Value
	headed bool // a [header] or [[header]] has declared it
}

// Fold reduces a key to what tells it from others, so that pool_size, PoolSize and POOL-SIZE are one.
func Fold(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

// Get returns a table's entry, or nil. A nil Value has no entries.
func (v *Value) Get(key string) *Value {
	if v == nil {
		return nil
	}
	return v.byKey[Fold(key)]
}

// At returns a table's entry or, so that an error always has a line, the table itself.
func (v *Value) At(key string) *Value {
	if entry := v.Get(key); entry != nil {
		return entry
	}
	return v
}

// Each returns the items of a list. A lone value counts as a list of one, and nil as an empty one.
func (v *Value) Each() []*Value {
	switch {
	case v == nil:
		return nil
	case v.Kind == List:
		return v.Items
	}
	return []*Value{v}
}

// Errorf returns an *Error at the value's line.
func (v *Value) Errorf(format string, args ...any) error {
	return Errorf(v.file, v.Line, format, args...)
}

// Want returns an error unless the value is of that kind.
func (v *Value) Want(kind Kind) error {
	if v.Kind != kind {
		return v.Errorf("%s must be %s, not %s", v.Key, kind, v.Kind)
	}
	return nil
}

// CheckVersion refuses a file whose version key is not from 1 to newest. Call
// it first: the unknown keys of a newer file are not what is wrong with it.
func (v *Value) CheckVersion(newest int) error {
	entry := v.Get("version")
	if entry == nil {
		return nil
	}
	version, err := entry.whole()
	switch {
	case err != nil:
		return err
	case version < 1:
		return entry.Errorf("version must be 1 or more, not %d", version)
	case version > int64(newest):
		return entry.Errorf("the file is version %d, and this build reads up to version %d; use a newer build", version, newest)
	}
	return nil
}

func (v *Value) digits() (text string, base int) {
	text = strings.ReplaceAll(v.Text, "_", "")
	if len(text) > 2 && text[0] == '0' && strings.ContainsRune("xob", rune(text[1])) {
		return text, 0
	}
	return text, 10
}

func (v *Value) finite() (float64, error) {
	if err := v.Want(Number); err != nil {
		return 0, err
	}
	text, base := v.digits()
	number, err := strconv.ParseFloat(text, 64)
	if base == 0 {
		var whole int64
		whole, err = strconv.ParseInt(text, base, 64)
		number = float64(whole)
	}
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, v.Errorf("%s must be a finite number, not %.40s", v.Key, v.Text)
	}
	if math.Abs(number) > MaxMagnitude {
		return 0, v.Errorf("%s is %g, past the limit of ±%g", v.Key, number, MaxMagnitude)
	}
	if number == 0 {
		return 0, nil // -0 and 0 are the same to a designer
	}
	return number, nil
}

func (v *Value) whole() (int64, error) {
	number, err := v.finite()
	if err != nil {
		return 0, err
	}
	text, base := v.digits()
	if whole, err := strconv.ParseInt(text, base, 64); err == nil {
		return whole, nil
	}
	if number != math.Trunc(number) {
		return 0, v.Errorf("%s must be a whole number, not %g", v.Key, number)
	}
	if math.Abs(number) > 1<<53 {
		return 0, v.Errorf("%s is too large: %g", v.Key, number)
	}
	return int64(number), nil
}
