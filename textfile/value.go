package textfile

import (
	"math"

	"github.com/orrery/orrery/internal/suggest"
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
	Raw   string   // a scalar as typed, with any quotes
	Items []*Value // of a table or a list, in the file's order

	file    string
	byKey   map[string]*Value
	number  float64
	integer *int64 // if it was typed as one: a float64 cannot hold them all
	headed  bool   // a [header] or [[header]] has declared it
}

// Number returns a number's value, and zero for any other kind.
func (v *Value) Number() float64 { return v.number }

// Get returns a table's entry, or nil. A nil Value has no entries.
func (v *Value) Get(key string) *Value {
	if v == nil {
		return nil
	}
	return v.byKey[suggest.Fold(key)]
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

// Entries returns a table's items, unless two of them are spellings of one key.
func (v *Value) Entries() ([]*Value, error) {
	if err := v.want(Table); err != nil {
		return nil, err
	}
	for _, entry := range v.Items {
		switch first := v.Get(entry.Key); {
		case first == entry:
		case entry.headed:
			return nil, entry.Errorf("the table %s is repeated; it was first given on line %d; %s", Quote(entry.Key), first.Line, doubleBrackets)
		default:
			return nil, entry.Errorf("the key %s is repeated; it was first given on line %d", Quote(entry.Key), first.Line)
		}
	}
	return v.Items, nil
}

// Errorf returns an *Error at the value's line.
func (v *Value) Errorf(format string, args ...any) error {
	return Errorf(v.file, v.Line, format, args...)
}

func (v *Value) want(kind Kind) error {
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

// maxMagnitude bounds every decoded number, so that sums of them still fit a float32.
const maxMagnitude = 1e30

func (v *Value) finite() (float64, error) {
	if err := v.want(Number); err != nil {
		return 0, err
	}
	number := v.number
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, v.Errorf("%s must be a finite number, not %.40s", v.Key, v.Text)
	}
	if math.Abs(number) > maxMagnitude {
		return 0, v.Errorf("%s is %g, past the limit of ±%g", v.Key, number, maxMagnitude)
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
	if v.integer != nil {
		return *v.integer, nil
	}
	if number != math.Trunc(number) {
		return 0, v.Errorf("%s must be a whole number, not %g", v.Key, number)
	}
	if math.Abs(number) > 1<<53 {
		return 0, v.Errorf("%s is too large: %g", v.Key, number)
	}
	return int64(number), nil
}
