package format1

import (
	"cmp"
	"math"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
)

// sample is the server's word on an entity.
type sample struct {
	tick      uint64
	in        world.ID
	state     frames.State
	extra     [2]uint64
	teleports uint8
}

func coarseSample(tick uint64, words []uint64) (sample, error) {
	c, err := replica.ReadCoarse(words)
	return sample{tick, world.ID(c.Frame), c.State, c.Extra, c.Teleports}, err
}

func exactSample(tick uint64, words []uint64) (sample, error) {
	e, err := replica.ReadExact(0, words)
	if err != nil {
		return sample{}, err
	}
	// The game's own two words follow the frame and the flags.
	return sample{tick, world.ID(e.Frame), e.Local(), [2]uint64(words[2:]), e.Teleports}, nil
}

// entity is one that the server has sent.
type entity struct {
	id       world.ID
	kind     uint8
	data     []byte
	station  *script // nil unless it is one
	latest   sample
	admitted bool

	portrait
}

func (e *entity) update() world.Update {
	s := &e.latest
	return world.Update{ID: e.id, Tick: s.tick, In: s.in, State: s.state, Teleports: s.teleports, Sections: shared(e.kind, s.extra)}
}

func (r *Reader) readSpawns(c *cursor) {
	for len(c.data) > 0 {
		id, kind := world.ID(take(c, numbers)), take(c, numbers)
		r.remove(key{Entity: id})
		if kind >= kindGone {
			continue
		}
		item := take(c, spawnItems)
		words := make([]uint64, len(item.Words))
		for i, word := range item.Words {
			words[i] = uint64(word)
		}
		if s, err := coarseSample(item.Tick, words); err == nil && c.err == nil {
			prop := [...]string{"", "crate", "ball", "rock"}[item.Prop%4]
			r.offer(id, definition{uint8(kind), prop, item.Name, math.Float64frombits(item.Size), item.Inertial, item.Detail}, s)
		}
	}
}

func (r *Reader) offer(id world.ID, def definition, s sample) {
	if data, station, err := def.data(); err == nil && id != 0 {
		r.entities[id] = &entity{id: id, kind: def.Kind, data: data, station: station, latest: s}
	}
}

func (r *Reader) offerStored(item change) {
	switch {
	case len(item.Body) == 0:
	case item.Key.Chunk != nil:
		r.chunks[item.Key.blob()] = item.Body
	default:
		body, stored := cursor{data: item.Body}, cursor{data: item.State}
		r.offer(item.Key.Entity, take(&body, definitions), take(&stored, states).sample())
		r.fail(cmp.Or(body.err, stored.err))
	}
}

func (r *Reader) remove(k key) {
	if k.Chunk != nil {
		if _, waits := r.chunks[k.blob()]; !waits {
			r.emit(journal.Event{DropBlob: new(k.blob())})
		}
		delete(r.chunks, k.blob())
		return
	}
	if e := r.entities[k.Entity]; e != nil && e.admitted {
		r.emit(journal.Event{Hide: &e.id})
		r.emit(journal.Event{Drop: &e.id})
	}
	delete(r.entities, k.Entity)
}

func (r *Reader) admitKey(k key) {
	if k.Chunk != nil {
		r.admitChunk(k.blob())
	} else {
		r.admit(k.Entity)
	}
}

// admit brings an entity in, with the frames around it, and reports whether it is in the world.
func (r *Reader) admit(id world.ID) bool {
	e := r.entities[id]
	if e == nil || e.admitted {
		return id == 0 || e != nil
	}
	delete(r.entities, id) // or two that are said to be in each other would never end
	e.admitted = r.admit(e.latest.in)
	r.entities[id] = e
	if e.admitted {
		r.gauges.Arrivals.Admitted++
		r.emit(journal.Event{Add: &journal.Add{Record: world.Record{Update: e.update(), Kind: int(e.kind), Data: e.data}}})
	}
	return e.admitted
}

func (r *Reader) admitChunk(at world.BlobKey) {
	data, waits := r.chunks[at]
	if !waits || !r.admit(at.Frame) {
		return
	}
	delete(r.chunks, at)
	if blob := blobOf(at.Cell, data); blob != nil {
		r.gauges.Arrivals.Admitted++
		r.emit(journal.Event{AddBlob: &wire.Blob{Key: at, Data: blob}})
	}
}

// admitGround lets in the chunks that a predicted body may touch, for which there is no event.
func (r *Reader) admitGround(s sample) {
	const reach = 16 // m
	point := s.state.Point()
	for _, x := range [...]float64{point[0] - reach, point[0] + reach} {
		for _, y := range [...]float64{point[1] - reach, point[1] + reach} {
			r.admitChunk(world.BlobKey{Frame: s.in, Cell: (&world.Layer{Size: chunkSize}).CellAt([2]float64{x, y})})
		}
	}
}

func (r *Reader) readSnapshot(tick uint64, data []byte) {
	records, err := r.snapshots.read(data)
	if err != nil {
		return
	}
	r.heard, r.predicted = tick, nil
	var updates []world.Update
	for _, record := range records {
		read := coarseSample
		if record.Exact {
			read = exactSample
		}
		s, err := read(tick, record.Words)
		e := r.entities[world.ID(record.ID)]
		if e == nil || err != nil {
			continue
		}
		if record.Exact && r.admit(s.in) {
			r.predict(e, s)
		} else if e.drawnAhead {
			e.remember(s)
		}
		if tick > e.latest.tick && (!e.admitted || r.admit(s.in)) {
			e.latest = s
			if e.admitted {
				updates = append(updates, e.update())
			}
		}
		if record.Exact && r.admit(e.id) {
			r.admitGround(s)
		}
	}
	r.emit(journal.Event{Updates: updates})
}

func (r *Reader) predict(e *entity, s sample) {
	if !e.drawnAhead {
		e.drawnAhead, e.samples = true, []sample{e.latest}
	}
	e.remember(s)
	r.predicted = append(r.predicted, e)
}
