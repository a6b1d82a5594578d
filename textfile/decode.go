package textfile

import (
	"reflect"
	"strings"
)

// Decode fills the struct that target points to from a table, by its toml tags.
// It refuses unknown keys, values of the wrong kind and numbers that are not finite.
// Fields may be strings, bools, numbers, and structs, pointers, slices and arrays of
// these; it panics at any other. A field whose key is left out keeps its value.
func Decode[T any](table *Value, target *T) error {
	return table.decode(reflect.ValueOf(target).Elem())
}

// keysOf returns the keys of a struct type, those of embedded structs included.
func keysOf(structure reflect.Type) []string {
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
		return v.want(String)
	case reflect.Bool:
		target.SetBool(v.Text == "true")
		return v.want(Bool)
	case reflect.Float32, reflect.Float64:
		number, err := v.finite()
		target.SetFloat(number)
		return err
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		whole, err := v.whole()
		if target.OverflowInt(whole) {
			return v.Errorf("%s is too large: %d", v.Key, whole)
		}
		target.SetInt(whole)
		return err
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		whole, err := v.whole()
		if whole < 0 || target.OverflowUint(uint64(whole)) {
			return v.Errorf("%s must be from 0 to %d, not %d", v.Key, ^uint64(0)>>(64-target.Type().Bits()), whole)
		}
		target.SetUint(uint64(whole))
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
	entries, err := v.Entries()
	if err != nil {
		return err
	}
	fields := map[*Value][]int{}
	for _, field := range reflect.VisibleFields(target.Type()) {
		if key := field.Tag.Get("toml"); key != "" {
			fields[v.Get(key)] = field.Index
		}
	}
	for _, entry := range entries {
		index, known := fields[entry]
		if !known {
			return v.unknown(entry, keysOf(target.Type()))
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
