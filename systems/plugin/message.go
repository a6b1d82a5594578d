package plugin

import (
	"fmt"
	"reflect"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Message is a type of message between the plugin on the server and the same plugin on clients. It arrives once and in
// order, and is dropped if the other side does not run the plugin at that moment. So let a client ask for what it needs.
type Message[T any] struct {
	context  *Context
	name     string
	encoding codec.Typed[T]
}

// NewMessage declares a message, and what this side does on getting one; handle may be nil. On a client, from is zero.
// T holds booleans, numbers, strings, and arrays, slices, pointers and structs of those, in exported fields.
// A client can send any value of the type, so a server should check what it gets.
func NewMessage[T any](c *Context, name string, handle func(from Player, value T)) (Message[T], error) {
	encoding, err := codec.New(reflect.TypeFor[T]())
	if err != nil {
		return Message[T]{}, fmt.Errorf("declare message %q: %w", name, err)
	}
	m := Message[T]{c, name, codec.Typed[T]{Codec: encoding.Finite()}}
	if handle == nil {
		return m, nil
	}
	id := c.remember(func(r *abi.Reader) {
		from := Player{Name: r.Text(), Pawn: abi.Take[ecs.ID](r)}
		var value T
		if m.encoding.Read(r.Bytes(), &value) == nil { // during a reload, the other side may have another version
			handle(from, value)
		}
	})
	c.ask(abi.PutString(abi.Put(c.begin(abi.Listen), id), name))
	return m, nil
}

// Send sends a message from a client to the server, or from the server to every player. A replayed tick sends nothing.
func (m Message[T]) Send(value T) error { return m.SendTo("", value) }

// SendTo sends a message from the server to the player with a name.
func (m Message[T]) SendTo(player string, value T) error {
	r := m.context.ask(putValue(abi.PutString(abi.PutString(m.context.begin(abi.Send), m.name), player), m.encoding, value))
	return takeError(&r)
}
