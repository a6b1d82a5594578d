package ecs

import (
	"fmt"
	"math"
	"strings"
)

// store is a component without its type.
type store interface {
	addColumn(t *table)
	pushFrom(to, from *table, row uint32)
	swapRemove(t *table, row uint32)
	write(t *table, row, buffered uint32)
	dropBuffered()
	describe() Layout
	in(t *table) bool
	chunkBytes(t *table, chunk int) []byte
}

// Component is one kind of data that the entities of a world can have.
type Component[T any] struct {
	world    *World
	name     string
	index    uint16
	layout   Layout
	tables   []*table
	columns  []*paged[T] // by table index; nil where the table lacks the component
	buffered []T
}

// Register declares a component under a name like "orrery:pose". It panics if the name has no namespace or
// is taken.
func Register[T any](w *World, name string) *Component[T] {
	switch namespace, rest, _ := strings.Cut(name, ":"); {
	case namespace == "" || rest == "":
		panic(fmt.Sprintf("ecs: component name %q is not of the form namespace:name", name))
	case w.byName[name] != nil:
		panic(fmt.Sprintf("ecs: component %q is registered twice", name))
	case len(w.stores) > math.MaxUint16:
		panic(fmt.Sprintf("ecs: component %q is past the limit of %d", name, math.MaxUint16+1))
	}
	c := &Component[T]{world: w, name: name, index: uint16(len(w.stores)), layout: LayoutOf[T]()}
	w.stores = append(w.stores, c)
	w.byName[name] = c
	return c
}

// Name returns the name that the component was registered under.
func (c *Component[T]) Name() string { return c.name }

// Get returns the entity's component, or nil if it has none or is gone. The pointer is good until the next Flush.
func (c *Component[T]) Get(id ID) *T {
	if r := c.world.record(id); r != nil {
		if column := c.column(r.table); column != nil {
			return column.at(r.row)
		}
	}
	return nil
}

// Set adds the component to the entity, or overwrites it, at the next Flush. An entity that is gone is ignored.
func (c *Component[T]) Set(id ID, value T) {
	c.world.changes = append(c.world.changes, change{id: id, kind: set, component: c.index, value: uint32(len(c.buffered))})
	c.buffered = append(c.buffered, value)
}

// Remove takes the component from the entity, if it has it, at the next Flush.
func (c *Component[T]) Remove(id ID) {
	c.world.changes = append(c.world.changes, change{id: id, kind: unset, component: c.index})
}

// Len returns the number of entities that have the component.
func (c *Component[T]) Len() int {
	n := 0
	for _, t := range c.tables {
		n += int(t.ids.len)
	}
	return n
}

func (c *Component[T]) column(t *table) *paged[T] {
	if t == nil || t.index >= len(c.columns) {
		return nil
	}
	return c.columns[t.index]
}

func (c *Component[T]) addColumn(t *table) {
	c.tables = append(c.tables, t)
	c.columns = append(c.columns, make([]*paged[T], t.index+1-len(c.columns))...)
	c.columns[t.index] = new(paged[T])
}

func (c *Component[T]) pushFrom(to, from *table, row uint32) {
	var value T
	if column := c.column(from); column != nil {
		value = *column.at(row)
	}
	c.column(to).push(value)
}

func (c *Component[T]) swapRemove(t *table, row uint32) { c.column(t).swapRemove(row) }

func (c *Component[T]) write(t *table, row, buffered uint32) {
	*c.column(t).at(row) = c.buffered[buffered]
}

func (c *Component[T]) dropBuffered() {
	clear(c.buffered)
	c.buffered = c.buffered[:0]
}
