package ecs

import (
	"fmt"
	"math"
	"slices"
)

// Raw is a plain component whose type is known only by its layout, such as one that a plugin declares.
// Read it with [World.Scan] like any other, or with [Raw.Get].
type Raw struct {
	world    *World
	name     string
	index    uint16
	layout   Layout
	columns  map[*table][]byte
	buffered []byte
	gone     bool
}

// RegisterRaw declares a component while the world is in use. It takes the name from an earlier Raw,
// for as long as it is registered itself.
func RegisterRaw(w *World, name string, layout Layout) (*Raw, error) {
	switch _, raw := w.byName[name].(*Raw); {
	case w.byName[name] != nil && !raw:
		return nil, fmt.Errorf("there is a component %q already", name)
	case !layout.Plain() || layout.Size < 0:
		return nil, fmt.Errorf("component %q is not plain data", name)
	case len(w.stores) > math.MaxUint16:
		return nil, fmt.Errorf("component %q is past the limit of %d", name, math.MaxUint16+1)
	}
	r := &Raw{world: w, name: name, index: uint16(len(w.stores)), layout: layout, columns: map[*table][]byte{}}
	w.stores, w.byName[name] = append(w.stores, r), r
	return r, nil
}

// Unregister frees the name, and takes the component from every entity at the next Flush.
func (r *Raw) Unregister() {
	w := r.world
	for _, id := range r.AppendIDs(nil) {
		r.Remove(id)
	}
	r.gone = true
	delete(w.byName, r.name)
	for _, s := range w.stores {
		if other, raw := s.(*Raw); raw && other.name == r.name && !other.gone {
			w.byName[r.name] = other
		}
	}
}

// Get returns the memory of an entity's component, or nil. It is good until the next Flush or CreateNow.
func (r *Raw) Get(id ID) []byte {
	if record := r.world.record(id); record != nil && r.in(record.table) {
		return r.at(record.table, record.row)
	}
	return nil
}

// Set is [Component.Set]. It panics unless the value has the layout's size.
func (r *Raw) Set(id ID, value []byte) {
	if len(value) != r.layout.Size {
		panic(fmt.Sprintf("ecs: component %q takes %d bytes, not %d", r.name, r.layout.Size, len(value)))
	}
	r.world.changes = append(r.world.changes, change{id: id, kind: set, component: r.index, value: uint32(len(r.buffered))})
	r.buffered = append(r.buffered, value...)
}

// Remove is [Component.Remove].
func (r *Raw) Remove(id ID) {
	r.world.changes = append(r.world.changes, change{id: id, kind: unset, component: r.index})
}

// AppendIDs appends the entities that have the component.
func (r *Raw) AppendIDs(dst []ID) []ID {
	for _, t := range r.world.tables {
		for i := 0; r.in(t) && i < t.ids.chunkCount(); i++ {
			dst = append(dst, t.ids.chunk(i)...)
		}
	}
	return dst
}

func (r *Raw) at(t *table, row uint32) []byte {
	return slices.Clip(r.columns[t][int(row)*r.layout.Size:][:r.layout.Size])
}

func (r *Raw) addColumn(t *table) { r.columns[t] = []byte{} }
func (r *Raw) dropBuffered()      { r.buffered = r.buffered[:0] }
func (r *Raw) describe() Layout   { return r.layout }
func (r *Raw) in(t *table) bool   { return r.columns[t] != nil }

func (r *Raw) pushFrom(to, from *table, row uint32) {
	if r.in(from) {
		r.columns[to] = append(r.columns[to], r.at(from, row)...)
	} else {
		r.columns[to] = append(r.columns[to], make([]byte, r.layout.Size)...)
	}
}

func (r *Raw) swapRemove(t *table, row uint32) {
	last := len(r.columns[t]) - r.layout.Size
	copy(r.at(t, row), r.columns[t][last:])
	r.columns[t] = r.columns[t][:last]
}

func (r *Raw) write(t *table, row, buffered uint32) { copy(r.at(t, row), r.buffered[buffered:]) }

func (r *Raw) chunkBytes(t *table, chunk int) []byte {
	return r.columns[t][chunk*ChunkSize*r.layout.Size:][:len(t.ids.chunk(chunk))*r.layout.Size]
}
