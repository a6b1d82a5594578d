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
	// Replicated is written by the server, which sends its changes. A client's writes are ignored.
	Replicated
	// Predicted is Replicated, and predicted systems may write it. A client that predicts the entity
	// compares it with the server's to the bit, and goes back if they differ.
	Predicted
)

// Store reads and writes a component that the engine holds.
type Store[T any] struct{ View[T] }

// Declare adds a component to the engine, under the plugin's prefix, where other plugins can open it. T holds at most
// 64 numbers and flags, in exported fields. The values outlast a reload that changes neither T nor the sharing.
func Declare[T any](c *Context, name string, sharing Sharing) (Store[T], error) {
	if _, err := codec.New(reflect.TypeFor[T]()); err != nil {
		return Store[T]{}, fmt.Errorf("declare component %q: %w", name, err)
	}
	m := abi.Put(abi.PutString(c.begin(abi.Declare), name), sharing)
	r := c.ask(putLayout[T](abi.PutString(m, ecs.LayoutOf[T]().Shape)))
	if err := takeError(&r); err != nil {
		return Store[T]{}, err
	}
	return Open[T](c, c.plugin.Name+":"+name)
}

// Open returns one of the engine's components, the game's or another plugin's, by its full name. T has those of the
// component's numbers and flags that are wanted, under the same field names and in any order.
func Open[T any](c *Context, name string) (Store[T], error) {
	layout := ecs.LayoutOf[T]()
	if !layout.Plain() {
		return Store[T]{}, fmt.Errorf("open component %q: %T is not plain data", name, *new(T))
	}
	alias := fmt.Sprint(name, "#", c.newID())
	r := c.ask(putLayout[T](abi.PutString(abi.PutString(c.begin(abi.Open), alias), name)))
	if err := takeError(&r); err != nil {
		return Store[T]{}, err
	}
	c.reserve(1 + layout.Size)
	return Store[T]{View[T]{c, alias, layout.Size}}, nil
}

func putLayout[T any](message []byte) []byte {
	t := reflect.TypeFor[T]()
	return putValue(abi.Put(message, uint32(t.Size())), codec.Of[[]codec.Field](), codec.Fields(t))
}

func putValue[T any](message []byte, encoding codec.Typed[T], value T) []byte {
	return abi.PutString(message, encoding.Append(nil, &value))
}

// Set writes an entity's component at once. An entity that lacks it gains it when the phase ends, if a plugin
// declared it. Writing another place or angle into "orrery:pose" teleports the entity.
func (s Store[T]) Set(entity ecs.ID, value T) {
	m := abi.Put(abi.PutString(s.context.begin(abi.Set), s.name), entity)
	s.context.ask(abi.Put(abi.Put(m, uint32(s.size)), value))
}

// Remove takes a component that a plugin declared from an entity, when the phase ends.
func (s Store[T]) Remove(entity ecs.ID) {
	s.context.ask(abi.Put(abi.PutString(s.context.begin(abi.Remove), s.name), entity))
}
