package plugin

import (
	"fmt"
	"iter"
	"reflect"
	"unsafe"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// View reads one of the components that the engine holds. What it gives is a copy: a write to it is ignored, with one warning.
type View[T any] struct {
	context *Context
	name    string
	size    int // bytes in a chunk
	// A value that is not plain data comes encoded, one at a time.
	encoding *codec.Codec
}

// Read returns a view of the named engine component. T must be plain data with the component's layout.
func Read[T any](c *Context, name string) (View[T], error) {
	layout := ecs.LayoutOf[T]()
	if !layout.Plain() {
		return View[T]{}, fmt.Errorf("read component %q: %T is not plain data", name, *new(T))
	}
	r := c.ask(abi.PutString(abi.PutString(c.begin(abi.Bind), name), layout.Shape))
	if err := takeError(&r); err != nil {
		return View[T]{}, err
	}
	c.reserve(1 + layout.Size)
	return View[T]{context: c, name: name, size: layout.Size}, nil
}

// Get returns one entity's component, and whether it has it. To read many, chunks are much cheaper.
func (v View[T]) Get(entity ecs.ID) (value T, ok bool) {
	request := abi.Put(abi.PutString(v.context.begin(abi.Get), v.name), entity)
	if v.encoding != nil {
		return v.decode(v.context.askAll(request))
	}
	r := v.context.ask(request)
	ok = r.Bool()
	return abi.Take[T](&r), ok
}

func (v View[T]) decode(r abi.Reader) (value T, ok bool) {
	ok = r.Bool() && v.encoding.Read(r.Bytes(), reflect.ValueOf(&value)) == nil
	return value, ok
}

// values takes those of a chunk's entities from the front of its memory.
func (v View[T]) values(memory *[]byte, entities []ecs.ID) []T {
	if v.encoding == nil {
		return column[T](memory, len(entities))
	}
	values := make([]T, len(entities))
	for i, entity := range entities {
		values[i], _ = v.Get(entity)
	}
	return values
}

// Chunks yields every entity that has the component. A chunk is good until the next one.
func (v View[T]) Chunks() iter.Seq[ecs.Chunk1[T]] {
	return func(yield func(ecs.Chunk1[T]) bool) {
		v.context.scan(abi.OpenScan, []string{v.name}, v.size, func(n int, memory []byte) bool {
			entities := column[ecs.ID](&memory, n)
			return yield(ecs.Chunk1[T]{IDs: entities, A: v.values(&memory, entities)})
		})
	}
}

// Each yields the entities with the component that the rules move on this side: all of them on the server, and
// on a client those that it predicts. Their order is the same on every side, as a predicted system needs.
func (v View[T]) Each() iter.Seq2[ecs.ID, T] {
	return func(yield func(ecs.ID, T) bool) {
		v.context.scan(abi.OpenEach, []string{v.name}, v.size, func(n int, memory []byte) bool {
			entities := column[ecs.ID](&memory, n)
			values := v.values(&memory, entities)
			for i, entity := range entities {
				if !yield(entity, values[i]) {
					return false
				}
			}
			return true
		})
	}
}

// Join yields every entity that has both components. A chunk is good until the next one.
func Join[A, B any](a View[A], b View[B]) iter.Seq[ecs.Chunk2[A, B]] {
	return func(yield func(ecs.Chunk2[A, B]) bool) {
		a.context.scan(abi.OpenScan, []string{a.name, b.name}, a.size+b.size, func(n int, memory []byte) bool {
			entities := column[ecs.ID](&memory, n)
			return yield(ecs.Chunk2[A, B]{IDs: entities, A: a.values(&memory, entities), B: b.values(&memory, entities)})
		})
	}
}

func (c *Context) scan(open abi.Op, names []string, rowSize int, visit func(n int, memory []byte) bool) {
	id := c.newID()
	m := abi.Put(abi.Put(c.begin(open), id), uint8(len(names)))
	for _, name := range names {
		m = abi.PutString(m, name)
	}
	c.ask(m)

	// The word past the end keeps a pointer to an empty last column inside the buffer.
	buffer := c.borrow(8 + ecs.ChunkSize*(8+rowSize) + 8)
	for {
		c.out = abi.Put(c.begin(abi.NextChunk), id)
		r := abi.NewReader(buffer[:c.host(c.out, buffer)])
		if n := abi.Take[uint64](&r); n == 0 || !visit(int(n), buffer[8:]) {
			break
		}
	}
	c.out = abi.Put(c.begin(abi.CloseScan), id)
	c.host(c.out, buffer)
	c.spare = append(c.spare, buffer)
}

// borrow returns memory aligned for any plain type. Nested queries each have their own.
func (c *Context) borrow(size int) []byte {
	if last := len(c.spare) - 1; last >= 0 {
		buffer := c.spare[last]
		c.spare = c.spare[:last]
		if len(buffer) >= size {
			return buffer
		}
	}
	return bytesOf(make([]uint64, (size+7)/8))
}

// column takes n values from the front of memory.
func column[T any](memory *[]byte, n int) []T {
	values := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(*memory))), n)
	*memory = (*memory)[(len(bytesOf(values))+7)&^7:]
	return values
}

func bytesOf[T any](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}
