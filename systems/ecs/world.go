package ecs

import "fmt"

// ID names an entity. An ID is never reused: a slot's next entity has the next generation. Zero means none.
type ID uint64

func makeID(index, generation uint32) ID { return ID(generation)<<32 | ID(index) }
func (id ID) index() uint32              { return uint32(id) }
func (id ID) generation() uint32         { return uint32(id >> 32) }

// String gives the slot and the generation, as in "12v3".
func (id ID) String() string { return fmt.Sprintf("%dv%d", id.index(), id.generation()) }

// record says where an entity's components are.
type record struct {
	table      *table // nil until the entity's creation is flushed, and after its removal
	generation uint32
	row        uint32 // in a free record: the next free slot, plus one
}

// World holds entities and their components.
type World struct {
	records paged[record]
	free    uint32 // the first free slot, plus one
	alive   int

	stores []store
	byName map[string]store
	tables []*table // the first has no components
	byKey  map[string]*table

	changes   []change
	own       []change // of the entity that CreateNow is making
	buffering bool     // values are buffered that no change refers to any more
	version   uint64   // counts the flushes that had something to do
	flushes   uint64
	removed   uint64
}

// NewWorld returns an empty world.
func NewWorld() *World {
	w := &World{byName: map[string]store{}, byKey: map[string]*table{}}
	w.tableOf(nil)
	return w
}

// Create returns the ID of an entity that exists from the next Flush. Components can be set on it at once.
func (w *World) Create() ID {
	var index uint32
	if w.free > 0 {
		index = w.free - 1
		w.free = w.records.at(index).row
	} else {
		index = w.records.len
		w.records.push(record{generation: 1})
	}
	id := makeID(index, w.records.at(index).generation)
	w.changes = append(w.changes, change{id: id, kind: create})
	return id
}

// Destroy removes the entity at the next Flush. An entity that is already gone is ignored.
func (w *World) Destroy(id ID) { w.changes = append(w.changes, change{id: id, kind: destroy}) }

// Alive reports whether the entity existed at the last Flush.
func (w *World) Alive(id ID) bool {
	r := w.record(id)
	return r != nil && r.table != nil
}

// Len returns the number of entities at the last Flush.
func (w *World) Len() int { return w.alive }

// Counts returns how often Flush has been called and how many entities it has removed, so that data kept
// beside the world can follow it.
func (w *World) Counts() (flushes, removed uint64) { return w.flushes, w.removed }

func (w *World) record(id ID) *record {
	if id.index() >= w.records.len || id.generation() == 0 {
		return nil
	}
	if r := w.records.at(id.index()); r.generation == id.generation() {
		return r
	}
	return nil
}
