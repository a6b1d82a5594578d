package codec

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// An outline lets one program build a type that stands for another's, as the engine does for a plugin.
// Unlike a Schema, it gives the width of each number.

// What a path adds for the inside of a slice, a pointer or a map.
const (
	elemStep = "[]"
	keyStep  = "[key]"
)

// longestPath bounds how deep an outline nests.
const longestPath = 200

var errOutline = errors.New("its outline is not that of any type")

// Outline is Fields, and also lists strings, slices, pointers and maps, each before what it holds, as in "Bag[].Weight".
// The type must be one that New takes.
func Outline(t reflect.Type) []Field { return appendFields(nil, t, "", 0, true) }

// Within reports whether a field is inside the slice, the pointer or the map that another is.
func (f Field) Within(outer Field) bool {
	return strings.HasPrefix(f.Path, outer.Path+elemStep) || strings.HasPrefix(f.Path, outer.Path+keyStep)
}

// FromOutline returns the codec of a type with an outline. It reads and writes what the outlined type does.
func FromOutline(outline []Field) (*Codec, error) {
	if slices.ContainsFunc(outline, func(f Field) bool { return len(f.Path) > longestPath }) {
		return nil, fmt.Errorf("the path to one of its fields is over %d bytes long", longestPath)
	}
	t, err := typeOf(outline)
	if err != nil {
		return nil, err
	}
	same := func(a, b Field) bool { return a.Path == b.Path && a.Type() == b.Type() }
	if !slices.EqualFunc(Outline(t), outline, same) {
		return nil, errOutline
	}
	return New(t)
}

// part is the fields whose paths begin with one step, without that step.
type part struct {
	step   string
	fields []Field
}

func split(fields []Field) (parts []part) {
	for _, field := range fields {
		end := len(field.Path)
		if at := strings.IndexAny(field.Path[min(end, 1):], ".["); at >= 0 {
			end = 1 + at
		}
		step := field.Path[:end]
		field.Path = strings.TrimPrefix(field.Path[end:], ".")
		if len(parts) == 0 || parts[len(parts)-1].step != step {
			parts = append(parts, part{step: step})
		}
		last := &parts[len(parts)-1]
		last.fields = append(last.fields, field)
	}
	return parts
}

func typeOf(fields []Field) (reflect.Type, error) {
	if len(fields) > 0 && fields[0].Path == "" {
		return typeOfForm(fields[0], split(fields[1:]))
	}
	parts := split(fields)
	var members []reflect.StructField
	for _, p := range parts {
		if p.step == "" {
			return nil, errOutline
		}
		t, err := typeOf(p.fields)
		if err != nil {
			return nil, err
		}
		members = append(members, reflect.StructField{Name: p.step, Type: t})
	}
	if len(parts) > 0 && parts[0].step == "[0]" {
		if slices.ContainsFunc(members, func(m reflect.StructField) bool { return m.Type != members[0].Type }) {
			return nil, errOutline
		}
		return reflect.ArrayOf(len(members), members[0].Type), nil
	}
	for i, member := range members {
		repeated := slices.ContainsFunc(members[:i], func(m reflect.StructField) bool { return m.Name == member.Name })
		if repeated || !isExported(member.Name) {
			return nil, errOutline
		}
	}
	return reflect.StructOf(members), nil
}

func isExported(name string) bool {
	for i, r := range name {
		if i == 0 && !unicode.IsUpper(r) || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return false
		}
	}
	return true
}

// typeOfForm returns the type of a field that is no struct and no array.
func typeOfForm(field Field, inside []part) (reflect.Type, error) {
	key, elem := reflect.TypeFor[struct{}](), reflect.TypeFor[struct{}]()
	for _, p := range inside {
		t, err := typeOf(p.fields)
		if err != nil {
			return nil, err
		}
		if p.step == keyStep {
			key = t
		} else {
			elem = t
		}
	}
	switch {
	case field.Form == Bytes:
		return reflect.TypeFor[string](), nil
	case field.Form == List:
		return reflect.SliceOf(elem), nil
	case field.Form == Option:
		return reflect.PointerTo(elem), nil
	case field.Form == Map && canBeKey(key):
		return reflect.MapOf(key, elem), nil
	}
	for _, number := range []reflect.Type{
		reflect.TypeFor[bool](), reflect.TypeFor[float32](), reflect.TypeFor[float64](),
		reflect.TypeFor[int8](), reflect.TypeFor[int16](), reflect.TypeFor[int32](), reflect.TypeFor[int64](),
		reflect.TypeFor[uint8](), reflect.TypeFor[uint16](), reflect.TypeFor[uint32](), reflect.TypeFor[uint64](),
	} {
		if number.Name() == field.Type() {
			return number, nil
		}
	}
	return nil, errOutline
}
