// Package codec turns Go values into bytes, or into a snapshot's words, and back.
// It serves the wire, recordings and saved worlds.
//
// A value is a run of numbers, in the order of its fields. As bytes each is a varint.
// As words each has one of its own, so a field that does not change costs a snapshot one bit.
// A map's entries go in the order of their keys, so equal maps give equal bytes.
package codec

import (
	"errors"
	"fmt"
	"reflect"
)

// ErrMalformed is data that ends early, goes on too long, or holds a value out of range.
var ErrMalformed = errors.New("a value is cut short or out of range")

// Codec writes and reads the values of one type. Any goroutine may use it.
type Codec struct {
	Schema Schema
	Type   reflect.Type

	root     node
	unplaced []string
	rules    rules
}

// rules say what a reader takes.
type rules struct {
	finite  bool // NaN and infinities do not fit
	lenient bool // what does not fit is passed over
}

// New returns the codec of a type, or says which part of it cannot be sent.
func New(t reflect.Type) (*Codec, error) {
	schema, err := describe(t, t.String(), nil)
	if err != nil {
		return nil, err
	}
	return (&Codec{Type: t}).From(schema)
}

// From returns a codec that only reads, and takes what was written in another layout.
//
// Fields are matched by name, or by a former name in a tag such as `was:"Coins,Money"`. New fields are left alone.
// Numbers and flags convert to each other, as do arrays and slices, and a value and a pointer to it.
// A value that does not fit its new type is refused with a *MisfitError.
// What has no place at all is passed over, and is listed by Unplaced.
func (c *Codec) From(schema Schema) (*Codec, error) {
	_, err := schema.check()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Type, err)
	}
	var b binder
	root := b.bind(&schema, c.Type, "")
	return &Codec{Schema: schema, Type: c.Type, root: root, unplaced: b.unplaced, rules: c.rules}, nil
}

// Unplaced lists the parts of the layout given to From that the type has no place for, as in "Bag[].Weight".
// An empty path is the whole value.
func (c *Codec) Unplaced() []string { return c.unplaced }

// Finite returns a codec that refuses to read NaN and infinities.
func (c Codec) Finite() *Codec {
	c.rules.finite = true
	return &c
}

// Lenient returns a codec that passes over a value that does not fit, and leaves its place as it was.
// It is for what is only shown, such as a recording by an earlier build.
func (c Codec) Lenient() *Codec {
	c.rules.lenient = true
	return &c
}

// Append appends the bytes of the value that pointer points at.
func (c *Codec) Append(dst []byte, pointer reflect.Value) []byte {
	s := stream{bytes: dst}
	s.write(&c.root, pointer.Elem())
	return s.bytes
}

// AppendWords is Append, as words.
func (c *Codec) AppendWords(dst []uint64, pointer reflect.Value) []uint64 {
	s := stream{words: dst, inWords: true}
	s.write(&c.root, pointer.Elem())
	return s.words
}

// Take reads one value from the front of data, and returns the rest. The value shares no memory with data.
func (c *Codec) Take(data []byte, pointer reflect.Value) (rest []byte, err error) {
	s := stream{bytes: data, rules: c.rules}
	s.read(&c.root, pointer.Elem())
	if s.bad {
		return nil, s.err()
	}
	return s.bytes, nil
}

// Read reads data that holds exactly one value.
func (c *Codec) Read(data []byte, pointer reflect.Value) error {
	rest, err := c.Take(data, pointer)
	if len(rest) > 0 {
		return ErrMalformed
	}
	return err
}

// ReadWords undoes AppendWords.
func (c *Codec) ReadWords(words []uint64, pointer reflect.Value) error {
	s := stream{words: words, inWords: true, rules: c.rules}
	s.read(&c.root, pointer.Elem())
	if s.bad {
		return s.err()
	}
	if len(s.words) > 0 {
		return ErrMalformed
	}
	return nil
}

// Leaves returns the type of each of a value's words, and false if their number depends on the value.
func (c *Codec) Leaves() (leaves []reflect.Type, fixed bool) {
	return appendLeaves(nil, &c.root, c.Type)
}

func appendLeaves(dst []reflect.Type, n *node, t reflect.Type) (_ []reflect.Type, fixed bool) {
	fixed = true
	switch n.form {
	case Bytes, List, Option, Map:
		return nil, false
	case Array:
		for i := 0; i < n.length && fixed; i++ {
			dst, fixed = appendLeaves(dst, &n.inner[0], t.Elem())
		}
	case Struct:
		for i := 0; i < len(n.inner) && fixed; i++ {
			dst, fixed = appendLeaves(dst, &n.inner[i], t.Field(n.inner[i].field).Type)
		}
	default:
		dst = append(dst, t)
	}
	return dst, fixed
}

// Typed is the Codec of a type that is known when compiling.
type Typed[T any] struct{ *Codec }

// Of returns the codec of one of the engine's own types, which reads only finite numbers.
func Of[T any]() Typed[T] {
	c, err := New(reflect.TypeFor[T]())
	if err != nil {
		panic("codec: " + err.Error())
	}
	return Typed[T]{c.Finite()}
}

// Append appends a value's bytes.
func (t Typed[T]) Append(dst []byte, value *T) []byte {
	return t.Codec.Append(dst, reflect.ValueOf(value))
}

// Take reads one value from the front of data, and returns the rest.
func (t Typed[T]) Take(data []byte, value *T) ([]byte, error) {
	return t.Codec.Take(data, reflect.ValueOf(value))
}

// Read reads data that holds exactly one value.
func (t Typed[T]) Read(data []byte, value *T) error {
	return t.Codec.Read(data, reflect.ValueOf(value))
}
