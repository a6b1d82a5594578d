package pluginhost

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
	"github.com/orrery/orrery/systems/plugin/abi"
)

const (
	maxSize     = 4096     // bytes of a plugin's plain type for a component
	maxValue    = 64 << 10 // bytes of a value that is written encoded
	maxBindings = 256
)

var errLargeType = fmt.Errorf("a component's type takes at most %d bytes, in a few hundred fields: use a slice for more", maxSize)

// Column is one component's values in the game, or a global, which any entity has. Equal Columns are the same.
type Column interface {
	Codec() *codec.Codec
	// Value returns a pointer to an entity's value, to read until the next call, or the zero Value.
	Value(entity ecs.ID) reflect.Value
	// Write has edit change a copy of an entity's value, which then takes its place.
	Write(entity ecs.ID, edit func(pointer reflect.Value) error) error
	Remove(entity ecs.ID) error
}

// binding ties a plugin's own type to a column.
type binding struct {
	name   string
	global bool
	view   view
	column Column
	fits   bool // the view fits the column
}

var fieldLists = codec.Of[[]codec.Field]()

func (in *instance) declare(r *abi.Reader) error {
	name := r.Text()
	sharing := abi.Take[plugin.Sharing](r)
	r.Text() // the shape and the size follow from the outline
	abi.Take[uint32](r)
	outline, err := takeValue(r, fieldLists)
	switch {
	case err != nil:
		return errLargeType
	case sharing > plugin.Predicted:
		return fmt.Errorf("there is no sharing %d", sharing)
	}
	return in.hold("component", name, func(name string) (func(), error) {
		return in.host.options.Game.Declare(name, outline, sharing)
	})
}

func (in *instance) open(r *abi.Reader) error {
	alias, name := r.Text(), r.Text()
	size := int(min(abi.Take[uint32](r), maxSize+1))
	fields, err := takeValue(r, fieldLists)
	if err != nil || size > maxSize || slices.ContainsFunc(fields, func(f codec.Field) bool { return !f.Fits(size) }) {
		return errLargeType
	}
	return in.addBinding(alias, &binding{name: name, view: &fieldView{size: size, fields: fields}})
}

func (in *instance) openEncoded(r *abi.Reader) error {
	alias, name := r.Text(), r.Text()
	global := r.Bool()
	outline, err := takeValue(r, fieldLists)
	if err != nil {
		return errLargeType
	}
	own, err := codec.FromOutline(outline)
	if err != nil {
		return fmt.Errorf("open %q: %w", name, err)
	}
	return in.addBinding(alias, &binding{name: name, global: global, view: &encodedView{outline: outline, own: own}})
}

func (in *instance) addBinding(alias string, b *binding) error {
	if len(in.bindings) == maxBindings || len(alias) > maxSize {
		return fmt.Errorf("a plugin opens at most %d components and globals", maxBindings)
	}
	err := b.match(b.find(in.host.options.Game))
	if err == nil {
		in.bindings[alias] = b
	}
	return err
}

func (b *binding) find(game Game) Column {
	if b.global {
		return game.Global(b.name)
	}
	return game.Column(b.name)
}

func (b *binding) match(column Column) (err error) {
	switch {
	case column != nil:
		err = b.view.match(b.name, column.Codec())
	case b.global:
		err = fmt.Errorf("there is no global %q", b.name)
	default:
		err = fmt.Errorf("there is no component %q", b.name)
	}
	b.column, b.fits = column, err == nil
	return err
}

// bound returns what an alias stands for, or nil. Another plugin's component may have gone or changed since it was opened.
func (in *instance) bound(alias string) *binding {
	b := in.bindings[alias]
	if b == nil {
		return nil
	}
	if column := b.find(in.host.options.Game); column != b.column {
		if err := b.match(column); err != nil {
			in.warn(b.name, err.Error())
		}
	}
	return b
}

func (b *binding) encoded() bool {
	_, is := b.view.(*encodedView)
	return is
}

func (b *binding) value(entity ecs.ID) reflect.Value {
	if !b.fits {
		return reflect.Value{}
	}
	return b.column.Value(entity)
}

// appendValue appends an entity's value as the plugin takes it, and reports whether there is one.
func (b *binding) appendValue(dst []byte, entity ecs.ID) (_ []byte, has bool) {
	value := b.value(entity)
	if !value.IsValid() {
		return dst, false
	}
	return b.view.append(dst, value), true
}

func nameOf(alias string) string {
	name, _, _ := strings.Cut(alias, "#")
	return name
}

var errNoComponent = errors.New("there is no such component")

func (in *instance) set(alias string, entity ecs.ID, value []byte) error {
	b := in.bound(alias)
	if b == nil || !b.fits {
		return errNoComponent
	}
	return b.column.Write(entity, func(pointer reflect.Value) error { return b.view.write(pointer, value) })
}

func (in *instance) remove(alias string, entity ecs.ID) error {
	b := in.bound(alias)
	if b == nil || !b.fits {
		return errNoComponent
	}
	return b.column.Remove(entity)
}
