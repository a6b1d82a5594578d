package pluginhost

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// view carries values between a column's type and a plugin's own.
type view interface {
	// match prepares for a column's type, or says why the plugin's does not fit it.
	match(name string, theirs *codec.Codec) error
	append(dst []byte, pointer reflect.Value) []byte
	write(pointer reflect.Value, value []byte) error
}

func bytesAt(pointer reflect.Value) []byte {
	return unsafe.Slice((*byte)(pointer.UnsafePointer()), pointer.Type().Elem().Size())
}

// wholeView is that of plugin.Read: a type with the same layout.
type wholeView struct{ shape string }

func (v *wholeView) match(name string, theirs *codec.Codec) error {
	layout := ecs.LayoutOfType(theirs.Type)
	layout.Shape = withWidths(layout.Shape)
	return checkShape(name, layout, withWidths(v.shape))
}

var bareInt = regexp.MustCompile(`\bu?int\b`)

// withWidths writes int as int64, as the engine's type for a plugin's component has it.
func withWidths(shape string) string { return bareInt.ReplaceAllString(shape, "${0}64") }

func checkShape(name string, layout ecs.Layout, shape string) error {
	switch {
	case !layout.Plain():
		return fmt.Errorf("component %q holds pointers, so Read cannot copy it: use Open", name)
	case layout.Shape != shape:
		return fmt.Errorf("component %q is laid out as %s, not %s", name, layout.Shape, shape)
	}
	return nil
}

func (*wholeView) append(dst []byte, pointer reflect.Value) []byte {
	return append(dst, bytesAt(pointer)...)
}

func (*wholeView) write(reflect.Value, []byte) error { return errors.New("it is open only to read") }

// fieldView is a plain type with some of the column's numbers and flags, which are copied one by one.
type fieldView struct {
	size           int
	fields, theirs []codec.Field
}

func (v *fieldView) match(name string, theirs *codec.Codec) (err error) {
	v.theirs, err = matchFields(name, v.fields, codec.Outline(theirs.Type))
	inPlace := codec.Fields(theirs.Type)
	if slices.ContainsFunc(v.theirs, func(f codec.Field) bool { return !slices.Contains(inPlace, f) }) {
		return fmt.Errorf("a plain type cannot hold what is in the slices and maps of %q", name)
	}
	return err
}

// matchFields finds each wanted field among all, by its path.
func matchFields(name string, wanted, all []codec.Field) (found []codec.Field, err error) {
	for _, field := range wanted {
		i := slices.IndexFunc(all, func(f codec.Field) bool { return f.Path == field.Path })
		switch {
		case i < 0:
			return nil, fmt.Errorf("%q has no field %q: it has %s", name, field.Path, listFields(all))
		case all[i].Type() != field.Type():
			return nil, fmt.Errorf("the field %q of %q is of type %s, not %s", field.Path, name, all[i].Type(), field.Type())
		}
		found = append(found, all[i])
	}
	return found, nil
}

func listFields(fields []codec.Field) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i], _, _ = strings.Cut(field.Path, "[")
	}
	return strings.Join(slices.Compact(names), ", ")
}

func (v *fieldView) append(dst []byte, pointer reflect.Value) []byte {
	start, memory := len(dst), bytesAt(pointer)
	dst = append(dst, make([]byte, v.size)...)
	for i, field := range v.fields {
		copy(field.Of(dst[start:]), v.theirs[i].Of(memory))
	}
	return dst
}

func (v *fieldView) write(pointer reflect.Value, value []byte) error {
	if len(value) != v.size {
		return fmt.Errorf("a value takes %d bytes, not %d", v.size, len(value))
	}
	memory := bytesAt(pointer)
	for i, field := range v.fields {
		if !sound(field, field.Of(value)) {
			return fmt.Errorf("the field %q is infinite or NaN", field.Path)
		}
		copy(v.theirs[i].Of(memory), field.Of(value))
	}
	return nil
}

func sound(field codec.Field, value []byte) bool {
	switch {
	case field.Form == codec.Bool:
		return value[0] <= 1
	case field.Form != codec.Float:
		return true
	case field.Size == 4:
		return finite(float64(math.Float32frombits(binary.LittleEndian.Uint32(value))))
	}
	return finite(math.Float64frombits(binary.LittleEndian.Uint64(value)))
}

// encodedView is any other type with some of the column's fields. Its values travel in the engine's encoding.
type encodedView struct {
	outline []codec.Field
	own     *codec.Codec // of a type that stands for the plugin's

	theirs         *codec.Codec
	toOwn, fromOwn *codec.Codec
	wouldLose      string // a field that a write would zero, since the plugin's elements lack it
}

func (v *encodedView) match(name string, theirs *codec.Codec) error {
	all := codec.Outline(theirs.Type)
	found, err := matchFields(name, v.outline, all)
	if err != nil {
		return err
	}
	v.theirs, v.wouldLose = theirs, ""
	for _, field := range all {
		if slices.ContainsFunc(found, field.Within) && !slices.Contains(found, field) {
			v.wouldLose = field.Path
		}
	}
	v.toOwn, err = v.own.From(theirs.Schema)
	if err != nil {
		return err
	}
	v.fromOwn, err = theirs.Finite().From(v.own.Schema)
	return err
}

func (v *encodedView) append(dst []byte, pointer reflect.Value) []byte {
	own := reflect.New(v.own.Type)
	_ = v.toOwn.Read(v.theirs.Append(nil, pointer), own) // each field has the same type on both sides
	return abi.PutString(dst, v.own.Append(nil, own))
}

func (v *encodedView) write(pointer reflect.Value, value []byte) error {
	switch {
	case len(value) > maxValue:
		return fmt.Errorf("a value takes at most %d KiB", maxValue>>10)
	case v.wouldLose != "":
		return fmt.Errorf("the write would lose the field %q: add it to the type", v.wouldLose)
	}
	return v.fromOwn.Read(value, pointer)
}
