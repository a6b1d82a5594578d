package plugin

import (
	"fmt"
	"reflect"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Sharing says how a declared component reaches clients.
type Sharing uint8

// The ways of sharing.
const (
	// Private is not sent: each side has values of its own.
	Private Sharing = iota
	// Replicated is written by the server, which sends its changes. A client's writes are refused.
	Replicated
	// Predicted is Replicated, and predicted systems may write it, on any entity. A client
	// compares it with the server's to the bit, and goes back if they differ.
	Predicted
)

// Store reads and writes a component that the engine holds.
type Store[T any] struct{ View[T] }

// Declare adds a component to the engine, under the plugin's prefix. It is sent, rewound and saved as the game's own are,
// and other plugins can open it. T holds flags, numbers and strings, and arrays, slices, maps, pointers and structs
// of those, in exported fields. The values outlast a reload and a restart. If T has changed, its fields are matched by name.
func Declare[T any](c *Context, name string, sharing Sharing) (Store[T], error) {
	t := reflect.TypeFor[T]()
	if _, err := codec.New(t); err != nil {
		return Store[T]{}, fmt.Errorf("declare component %q: %w", name, err)
	}
	m := abi.Put(abi.PutString(c.begin(abi.Declare), name), sharing)
	m = abi.Put(abi.PutString(m, ecs.LayoutOf[T]().Shape), uint32(t.Size()))
	r := c.ask(putFields(m, codec.Outline(t)))
	if err := takeError(&r); err != nil {
		return Store[T]{}, err
	}
	return Open[T](c, c.plugin.Name+":"+name)
}

// Open returns one of the engine's components, the game's or another plugin's, by its full name. T has those of the
// component's fields that are wanted, under the same names and in any order.
func Open[T any](c *Context, name string) (Store[T], error) {
	layout := ecs.LayoutOf[T]()
	if !layout.Plain() {
		return openEncoded[T](c, name, false)
	}
	alias := fmt.Sprint(name, "#", c.newID())
	m := abi.PutString(abi.PutString(c.begin(abi.Open), alias), name)
	r := c.ask(putFields(abi.Put(m, uint32(layout.Size)), codec.Fields(reflect.TypeFor[T]())))
	if err := takeError(&r); err != nil {
		return Store[T]{}, err
	}
	c.reserve(1 + layout.Size)
	return Store[T]{View[T]{context: c, name: alias, size: layout.Size}}, nil
}

func openEncoded[T any](c *Context, name string, global bool) (Store[T], error) {
	encoding, err := codec.New(reflect.TypeFor[T]())
	if err != nil {
		return Store[T]{}, fmt.Errorf("open %q: %w", name, err)
	}
	alias := fmt.Sprint(name, "#", c.newID())
	m := abi.PutString(abi.PutString(c.begin(abi.OpenEncoded), alias), name)
	r := c.ask(putFields(abi.Put(m, global), codec.Outline(encoding.Type)))
	if err := takeError(&r); err != nil {
		return Store[T]{}, err
	}
	return Store[T]{View[T]{context: c, name: alias, encoding: encoding}}, nil
}

func putFields(message []byte, fields []codec.Field) []byte {
	return putValue(message, codec.Of[[]codec.Field](), fields)
}

func putValue[T any](message []byte, encoding codec.Typed[T], value T) []byte {
	return abi.PutString(message, encoding.Append(nil, &value))
}

// Set writes an entity's component at once. An entity that lacks it gains it when the phase ends, if a plugin
// declared it. Writing another place or angle into "orrery:pose" teleports the entity.
func (s Store[T]) Set(entity ecs.ID, value T) {
	m := abi.Put(abi.PutString(s.context.begin(abi.Set), s.name), entity)
	if s.encoding != nil {
		s.context.ask(putValue(m, codec.Typed[T]{Codec: s.encoding}, value))
		return
	}
	s.context.ask(abi.Put(abi.Put(m, uint32(s.size)), value))
}

// Remove takes a component that a plugin declared from an entity, when the phase ends.
func (s Store[T]) Remove(entity ecs.ID) {
	s.context.ask(abi.Put(abi.PutString(s.context.begin(abi.Remove), s.name), entity))
}

// Global reads and writes one of the game's globals.
type Global[T any] struct{ store Store[T] }

// OpenGlobal returns one of the game's globals by its full name, such as "orrery:progress". T is as for [Open].
func OpenGlobal[T any](c *Context, name string) (Global[T], error) {
	store, err := openEncoded[T](c, name, true)
	return Global[T]{store}, err
}

// Get returns a copy of the value.
func (g Global[T]) Get() T {
	value, _ := g.store.Get(0)
	return value
}

// Set changes the fields that T has. Only a server does, and it sends the value to its clients.
func (g Global[T]) Set(value T) { g.store.Set(0, value) }
