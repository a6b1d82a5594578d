package ecs

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// Layout describes a type's memory. Two plain types with equal layouts can exchange values as bytes.
type Layout struct {
	Size  int    // bytes
	Shape string // the kinds and offsets of its numbers, as in "{0:float64 8:[2]uint32}"; empty unless plain
}

// Plain reports whether the type is made only of numbers, booleans, arrays and structs.
func (l Layout) Plain() bool { return l.Shape != "" }

// LayoutOf returns the layout of T.
func LayoutOf[T any]() Layout { return LayoutOfType(reflect.TypeFor[T]()) }

// LayoutOfType is LayoutOf, for a type that is not known when compiling.
func LayoutOfType(t reflect.Type) Layout {
	return Layout{Size: int(t.Size()), Shape: shape(t)}
}

func shape(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind >= reflect.Bool && kind <= reflect.Complex128:
		return kind.String()
	case kind == reflect.Array:
		if element := shape(t.Elem()); element != "" {
			return fmt.Sprintf("[%d]%s", t.Len(), element)
		}
	case kind == reflect.Struct:
		var fields []string
		for field := range t.Fields() {
			s := shape(field.Type)
			if s == "" {
				return ""
			}
			fields = append(fields, fmt.Sprintf("%d:%s", field.Offset, s))
		}
		return "{" + strings.Join(fields, " ") + "}"
	}
	return ""
}

// Layout returns the layout of the named component, and whether it exists.
func (w *World) Layout(name string) (Layout, bool) {
	if s := w.byName[name]; s != nil {
		return s.describe(), true
	}
	return Layout{}, false
}

// Bytes returns the memory of one entity's plain component, or nil if there is none.
func (w *World) Bytes(name string, id ID) []byte {
	s, r := w.byName[name], w.record(id)
	if s == nil || r == nil || !s.describe().Plain() || !s.in(r.table) {
		return nil
	}
	size := s.describe().Size
	return s.chunkBytes(r.table, int(r.row/ChunkSize))[int(r.row%ChunkSize)*size:][:size]
}

// Scan yields every entity that has all the named components, a chunk at a time, with the memory of each
// component's slice. It panics unless every name is that of a plain component.
func (w *World) Scan(names ...string) iter.Seq2[[]ID, [][]byte] {
	stores := make([]store, len(names))
	for i, name := range names {
		stores[i] = w.byName[name]
		if stores[i] == nil || !stores[i].describe().Plain() {
			panic(fmt.Sprintf("ecs: %q is not a plain component", name))
		}
	}
	return func(yield func([]ID, [][]byte) bool) {
		version := w.version
		columns := make([][]byte, len(stores))
		for _, t := range w.tables {
			if slices.ContainsFunc(stores, func(s store) bool { return !s.in(t) }) {
				continue
			}
			for chunk := range t.ids.chunkCount() {
				for i, s := range stores {
					columns[i] = s.chunkBytes(t, chunk)
				}
				if !yield(t.ids.chunk(chunk), columns) {
					return
				}
				w.checkUnflushed(version)
			}
		}
	}
}

func (c *Component[T]) describe() Layout { return c.layout }
func (c *Component[T]) in(t *table) bool { return c.column(t) != nil }

func (c *Component[T]) chunkBytes(t *table, chunk int) []byte {
	values := c.column(t).chunk(chunk)
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*c.layout.Size)
}
