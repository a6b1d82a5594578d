package pluginhost

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
	"github.com/orrery/orrery/systems/plugin/abi"
)

const (
	maxFields   = 64   // of a declared component
	maxSize     = 4096 // bytes of a plugin's type for a component
	maxBindings = 256
)

// Column is one component's values in the game. Equal Columns are the same component.
type Column interface {
	Fields() []codec.Field
	// Memory returns an entity's value, to read until the next call, or nil.
	Memory(entity ecs.ID) []byte
	// Write has edit change an entity's value, in the places that Fields lists.
	Write(entity ecs.ID, edit func(memory []byte)) error
	Remove(entity ecs.ID) error
}

// binding is a component as a plugin's own type lays it out.
type binding struct {
	name   string
	size   int
	fields []codec.Field
	column Column
	theirs []codec.Field // the column's, for each of fields; nil if it lacks any
}

var fieldLists = codec.Of[[]codec.Field]()

func takeLayout(r *abi.Reader) (size int, fields []codec.Field, err error) {
	size = int(min(abi.Take[uint32](r), maxSize+1))
	fields, err = takeValue(r, fieldLists)
	if err != nil || size > maxSize || slices.ContainsFunc(fields, func(f codec.Field) bool { return !f.Fits(size) }) {
		return 0, nil, fmt.Errorf("a component's type takes at most %d bytes, in a few hundred fields", maxSize)
	}
	return size, fields, nil
}

func (in *instance) declare(r *abi.Reader) error {
	name, sharing, shape := r.Text(), abi.Take[plugin.Sharing](r), r.Text()
	size, fields, err := takeLayout(r)
	switch {
	case err != nil:
		return err
	case shape == "" || len(fields) > maxFields || size > 8*maxFields || len(shape) > maxSize:
		return fmt.Errorf("component %.40q must be at most %d numbers and flags, with no string, slice or pointer", name, maxFields)
	case sharing > plugin.Predicted:
		return fmt.Errorf("there is no sharing %d", sharing)
	}
	return in.hold("component", name, func(name string) (func(), error) {
		return in.host.options.Game.Declare(name, ecs.Layout{Size: size, Shape: shape}, fields, sharing)
	})
}

func (in *instance) open(r *abi.Reader) (err error) {
	alias, b := r.Text(), &binding{name: r.Text()}
	b.size, b.fields, err = takeLayout(r)
	switch {
	case err != nil:
		return err
	case len(in.bindings) == maxBindings || len(alias) > maxSize:
		return fmt.Errorf("a plugin opens at most %d components", maxBindings)
	}
	err = b.match(in.host.options.Game.Column(b.name))
	if err == nil {
		in.bindings[alias] = b
	}
	return err
}

func (b *binding) match(column Column) error {
	b.column, b.theirs = column, nil
	if column == nil {
		return fmt.Errorf("there is no component %q", b.name)
	}
	all, theirs := column.Fields(), []codec.Field{}
	for _, field := range b.fields {
		i := slices.IndexFunc(all, func(f codec.Field) bool { return f.Path == field.Path })
		switch {
		case i < 0:
			return fmt.Errorf("component %q has no field %q: it has %s", b.name, field.Path, listFields(all))
		case all[i].Type() != field.Type():
			return fmt.Errorf("the field %q of component %q is of type %s, not %s", field.Path, b.name, all[i].Type(), field.Type())
		}
		theirs = append(theirs, all[i])
	}
	b.theirs = theirs
	return nil
}

func listFields(fields []codec.Field) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i], _, _ = strings.Cut(field.Path, "[")
	}
	return strings.Join(slices.Compact(names), ", ")
}

// bound returns what an alias stands for, or nil. Another plugin's component may have gone or changed since it was opened.
func (in *instance) bound(alias string) *binding {
	b := in.bindings[alias]
	if b == nil {
		return nil
	}
	if column := in.host.options.Game.Column(b.name); column != b.column {
		if err := b.match(column); err != nil {
			in.warn(b.name, err.Error())
		}
	}
	return b
}

// appendValue appends an entity's value in the plugin's layout, and reports whether there is one.
func (b *binding) appendValue(dst []byte, entity ecs.ID) (_ []byte, has bool) {
	if b.theirs == nil {
		return dst, false
	}
	memory := b.column.Memory(entity)
	if memory == nil {
		return dst, false
	}
	start := len(dst)
	dst = append(dst, make([]byte, b.size)...)
	for i, field := range b.fields {
		copy(field.Of(dst[start:]), b.theirs[i].Of(memory))
	}
	return dst, true
}

func (in *instance) writable(alias string) (*binding, error) {
	if b := in.bound(alias); b != nil && b.theirs != nil {
		return b, nil
	}
	name, _, _ := strings.Cut(alias, "#")
	return nil, fmt.Errorf("there is no component %q", name)
}

func (in *instance) set(alias string, entity ecs.ID, value []byte) error {
	b, err := in.writable(alias)
	if err != nil {
		return err
	}
	if len(value) != b.size {
		return fmt.Errorf("a value of %s takes %d bytes, not %d", b.name, b.size, len(value))
	}
	if i := slices.IndexFunc(b.fields, func(f codec.Field) bool { return !sound(f, f.Of(value)) }); i >= 0 {
		return fmt.Errorf("the field %q of %s is infinite or NaN", b.fields[i].Path, b.name)
	}
	return b.column.Write(entity, func(memory []byte) {
		for i, field := range b.fields {
			copy(b.theirs[i].Of(memory), field.Of(value))
		}
	})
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

func (in *instance) remove(alias string, entity ecs.ID) error {
	b, err := in.writable(alias)
	if err != nil {
		return err
	}
	return b.column.Remove(entity)
}
