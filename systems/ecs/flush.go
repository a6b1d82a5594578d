package ecs

type changeKind uint8

const (
	create changeKind = iota
	destroy
	set
	unset
)

type change struct {
	id        ID
	value     uint32 // index among the component's buffered values
	component uint16
	kind      changeKind
}

// Flush applies the buffered changes in the order in which they were asked for.
func (w *World) Flush() {
	w.flushes++
	if len(w.changes) > 0 || w.buffering {
		w.flush()
	}
}

// CreateNow creates an entity that exists at once, with the components that fill sets on it. No other
// entity moves, so pointers stay good and a running query goes on, though it may come to the new entity.
func (w *World) CreateNow(fill func(ID)) ID {
	start := len(w.changes)
	id := w.Create()
	flushes := w.flushes
	fill(id)
	if w.flushes != flushes {
		panic("ecs: Flush called in the middle of CreateNow")
	}
	own, others := w.own[:0], w.changes[:start]
	for _, c := range w.changes[start:] {
		if c.id == id {
			own = append(own, c)
		} else {
			others = append(others, c)
		}
	}
	w.own, w.changes, w.buffering = own, others, true
	w.apply(id, own)
	return id
}

func (w *World) flush() {
	for rest := w.changes; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].id == rest[0].id {
			n++
		}
		w.apply(rest[0].id, rest[:n])
		rest = rest[n:]
	}
	w.changes, w.buffering = w.changes[:0], false
	for _, s := range w.stores {
		s.dropBuffered()
	}
	w.version++
}

// apply makes a run of changes to one entity, moving it between tables at most once.
func (w *World) apply(id ID, changes []change) {
	r := w.record(id)
	if r == nil {
		return
	}
	to := r.table
	for _, c := range changes {
		switch {
		case c.kind == create:
			to = w.tables[0]
			w.alive++
		case to == nil: // an ID that was never handed out
		case c.kind == destroy:
			w.release(id, r)
			return
		case to.has(c.component) != (c.kind == set):
			to = w.neighbour(to, c.component)
		}
	}
	if to == nil {
		return
	}
	if to != r.table {
		w.move(id, r, to)
	}
	for _, c := range changes {
		if c.kind == set && to.has(c.component) {
			w.stores[c.component].write(to, r.row, c.value)
		}
	}
}

func (w *World) move(id ID, r *record, to *table) {
	row := to.ids.len
	to.ids.push(id)
	for _, c := range to.components {
		w.stores[c].pushFrom(to, r.table, r.row)
	}
	w.vacate(r)
	r.table, r.row = to, row
}

// vacate fills the entity's row with the last one of its table.
func (w *World) vacate(r *record) {
	t := r.table
	if t == nil {
		return
	}
	w.records.at(t.ids.at(t.ids.len - 1).index()).row = r.row
	t.ids.swapRemove(r.row)
	for _, c := range t.components {
		w.stores[c].swapRemove(t, r.row)
	}
}

func (w *World) release(id ID, r *record) {
	w.vacate(r)
	w.alive--
	w.removed++
	*r = record{generation: r.generation + 1}
	if r.generation != 0 { // a slot that has used up its generations is retired
		r.row, w.free = w.free, id.index()+1
	}
}
