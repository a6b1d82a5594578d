package ecs

import (
	"fmt"
	"slices"
)

// ChunkSize is the most entities that a chunk holds.
const ChunkSize = 512

// paged is a list that grows without copying its values.
type paged[T any] struct {
	chunks []*[ChunkSize]T
	len    uint32
}

func (p *paged[T]) at(i uint32) *T { return &p.chunks[i/ChunkSize][i%ChunkSize] }

func (p *paged[T]) push(value T) {
	if int(p.len/ChunkSize) == len(p.chunks) {
		p.chunks = append(p.chunks, new([ChunkSize]T))
	}
	*p.at(p.len) = value
	p.len++
}

func (p *paged[T]) swapRemove(i uint32) {
	var zero T
	p.len--
	*p.at(i) = *p.at(p.len)
	*p.at(p.len) = zero
	// One spare chunk stays, so that a count that wobbles about a border allocates nothing.
	if last := len(p.chunks) - 1; last > p.chunkCount() {
		p.chunks[last] = nil
		p.chunks = p.chunks[:last]
	}
}

func (p *paged[T]) chunkCount() int { return int((p.len + ChunkSize - 1) / ChunkSize) }

func (p *paged[T]) chunk(i int) []T {
	n := min(int(p.len)-i*ChunkSize, ChunkSize)
	return p.chunks[i][:n:n]
}

// table lists the entities that have exactly one set of components. The components hold the columns.
type table struct {
	index      int
	components []uint16 // sorted
	ids        paged[ID]
	neighbours map[uint16]*table // the table with that component added, or taken away
}

func (t *table) has(component uint16) bool { return slices.Contains(t.components, component) }

func (w *World) neighbour(t *table, component uint16) *table {
	n := t.neighbours[component]
	if n == nil {
		components := slices.Clone(t.components)
		if i, found := slices.BinarySearch(components, component); found {
			components = slices.Delete(components, i, i+1)
		} else {
			components = slices.Insert(components, i, component)
		}
		n = w.tableOf(components)
		t.neighbours[component] = n
	}
	return n
}

func (w *World) tableOf(components []uint16) *table {
	key := fmt.Sprint(components)
	t := w.byKey[key]
	if t == nil {
		t = &table{index: len(w.tables), components: components, neighbours: map[uint16]*table{}}
		w.tables = append(w.tables, t)
		w.byKey[key] = t
		for _, c := range components {
			w.stores[c].addColumn(t)
		}
	}
	return t
}
