package textfile

import (
	"reflect"
	"strings"

	"github.com/orrery/orrery/internal/suggest"
)

// MaxMagnitude bounds every decoded number, so that sums of them still fit a float32.
const MaxMagnitude = 1e30

// Decode fills the struct that target points to from a table, by its toml tags.
// It refuses unknown keys, values of the wrong kind and numbers that are not finite.
func Decode[T any](table *Value, target *T) error {
	return table.decode(reflect.ValueOf(target).Elem())
}

// Keys returns the keys of a struct type, those of embedded structs included.
func Keys(structure reflect.Type) []string {
	var keys []string
	for _, field := range reflect.VisibleFields(structure) {
		if key := field.Tag.Get("toml"); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func (v *Value) decode(target reflect.Value) error {
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return v.decode(target.Elem())
	case reflect.Struct:
		return v.decodeTable(target)
	case reflect.Slice:
		count := len(v.Each())
		target.Set(reflect.MakeSlice(target.Type(), count, count))
		return v.decodeItems(target)
	case reflect.Array:
		if v.Kind != List || len(v.Items) != target.Len() {
			return v.Errorf("%s must be %d numbers in square brackets, such as [1.5, 0]", v.Key, target.Len())
		}
		return v.decodeItems(target)
	case reflect.String:
		target.SetString(v.Text)
		return v.Want(String)
	case reflect.Bool:
		target.SetBool(v.Text == "true")
		return v.Want(Bool)
	case reflect.Float64:
		number, err := v.finite()
		target.SetFloat(number)
		return err
	case reflect.Int, reflect.Int64:
		whole, err := v.whole()
		if target.OverflowInt(whole) {
			return v.Errorf("%s is too large: %d", v.Key, whole)
		}
		target.SetInt(whole)
		return err
	default:
		panic("textfile: cannot decode into a " + target.Type().String())
	}
}

func (v *Value) decodeItems(target reflect.Value) error {
	for i, item := range v.Each() {
		if err := item.decode(target.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (v *Value) decodeTable(target reflect.Value) error {
	if v.Kind == List && v.headed {
		return v.Errorf("there is only one %s table: write [%s] with single brackets", v.Key, v.Key)
	}
	if err := v.Want(Table); err != nil {
		return err
	}
	fields := map[*Value][]int{}
	for _, field := range reflect.VisibleFields(target.Type()) {
		if key := field.Tag.Get("toml"); key != "" {
			fields[v.Get(key)] = field.Index
		}
	}
	for _, entry := range v.Items {
		index, known := fields[entry]
		if !known {
			return v.unknown(entry, Keys(target.Type()))
		}
		if err := entry.decode(target.FieldByIndex(index)); err != nil {
			return err
		}
	}
	return nil
}

func (v *Value) unknown(entry *Value, keys []string) error {
	place := ""
	if v.Key != "" {
		place = " in " + strings.ToLower(v.Key)
	}
	return entry.Errorf("unknown key %s%s%s", Quote(entry.Key), place, Choices(entry.Key, keys))
}

// Choices ends the message about an unknown word: with the nearest known one, or else with them all.
func Choices(word string, known []string) string {
	if hint := suggest.Hint(word, known); hint != "" {
		return hint
	}
	return "; expected one of " + strings.Join(known, ", ")
}
