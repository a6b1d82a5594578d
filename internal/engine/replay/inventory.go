package replay

import (
	"cmp"
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
)

// inventory boils a run of events down to the few that lead to the same world. So a keyframe
// is made on any goroutine, and never has the client walk its entities.
type inventory struct {
	game    *world.Game
	partial bool // it stands for changes to another, and so remembers what was taken out

	notices  journal.Event // with the latest of each field that stands until it is replaced
	globals  map[int]*wire.Value
	entities map[world.ID]*holding
	blobs    map[world.BlobKey]*wire.Blob // nil for one that was dropped
}

// holding is what has become of an entity.
type holding struct {
	add                    *journal.Add // nil if that was before a partial inventory began
	latest                 world.Update // its ID is zero if there has been none since
	shown, hidden, dropped bool
}

func newInventory(game *world.Game, partial bool) *inventory {
	return &inventory{
		game: game, partial: partial, globals: map[int]*wire.Value{}, entities: map[world.ID]*holding{}, blobs: map[world.BlobKey]*wire.Blob{},
	}
}

func (v *inventory) apply(events []journal.Event) {
	for i := range events {
		e, n := &events[i], &v.notices
		n.Welcome, n.Players, n.Altered = cmp.Or(n.Welcome, e.Welcome), cmp.Or(e.Players, n.Players), cmp.Or(e.Altered, n.Altered)
		n.Control, n.Watch, n.Ended = cmp.Or(e.Control, n.Control), cmp.Or(e.Watch, n.Watch), cmp.Or(e.Ended, n.Ended)
		n.Settings, n.Switches = cmp.Or(e.Settings, n.Settings), cmp.Or(e.Switches, n.Switches)
		switch {
		case e.Global != nil:
			v.globals[e.Global.Index] = e.Global
		case e.AddBlob != nil:
			v.blobs[e.AddBlob.Key] = e.AddBlob
		case e.DropBlob != nil && v.partial:
			v.blobs[*e.DropBlob] = nil
		case e.DropBlob != nil:
			delete(v.blobs, *e.DropBlob)
		default:
			v.applyToEntities(e)
		}
	}
}

func (v *inventory) applyToEntities(e *journal.Event) {
	switch {
	case e.Add != nil:
		v.entities[e.Add.ID] = &holding{add: e.Add}
	case e.Guessed != nil:
		v.entities[e.Guessed.ID] = &holding{add: &journal.Add{Record: *e.Guessed}}
	case e.Show != nil:
		v.find(*e.Show).shown = true
	case e.Hide != nil:
		v.find(*e.Hide).hidden = true
	case e.Drop != nil && (v.find(*e.Drop).hidden || v.find(*e.Drop).add == nil):
		v.drop(*e.Drop)
	case e.Unguessed != nil:
		v.drop(*e.Unguessed)
	case e.Confirm != nil:
		v.update(e.Confirm)
	}
	for i := range e.Updates {
		v.update(&e.Updates[i])
	}
}

// find returns a holding that leads nowhere for an entity that is known not to be there.
func (v *inventory) find(id world.ID) *holding {
	h := v.entities[id]
	if h == nil {
		h = &holding{}
		if v.partial {
			v.entities[id] = h
		}
	}
	return h
}

func (v *inventory) drop(id world.ID) {
	if v.partial {
		v.entities[id] = &holding{hidden: true, dropped: true}
	} else {
		delete(v.entities, id)
	}
}

func (v *inventory) update(u *world.Update) {
	if h := v.find(u.ID); !h.hidden && u.Tick > h.latest.Tick && (h.add == nil || u.Tick > h.add.Tick) {
		h.latest = *u
	}
}

// events returns those that make the same changes, with each frame before what is in it.
func (v *inventory) events() (list []journal.Event) {
	n := &v.notices
	list = make([]journal.Event, 0, len(v.entities)+len(v.blobs)+len(v.globals)+32) // growing would leave five times as much behind
	if n.Settings != nil {
		list = append(list, journal.Event{Settings: n.Settings})
	}
	list = append(list, journal.Event{Welcome: n.Welcome}, journal.Event{Players: n.Players}, journal.Event{Altered: n.Altered},
		journal.Event{Control: n.Control}, journal.Event{Watch: n.Watch}, journal.Event{Switches: n.Switches}, journal.Event{Ended: n.Ended})
	for _, index := range slices.Sorted(maps.Keys(v.globals)) {
		list = append(list, journal.Event{Global: v.globals[index]})
	}
	var (
		ids     = slices.Sorted(maps.Keys(v.entities))
		listed  = map[world.ID]bool{} // false while its frames are being listed
		updates []world.Update
		ends    []journal.Event
	)
	for _, id := range ids {
		list = v.appendAdd(list, id, listed)
		h := v.entities[id]
		if h.add == nil && h.latest.ID != 0 {
			updates = append(updates, h.latest)
		}
		if h.add == nil && h.shown {
			ends = append(ends, journal.Event{Show: &id})
		}
		if h.hidden {
			ends = append(ends, journal.Event{Hide: &id})
		}
		if h.dropped {
			ends = append(ends, journal.Event{Drop: &id})
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(v.blobs), world.BlobKey.Compare) {
		if blob := v.blobs[key]; blob == nil {
			list = append(list, journal.Event{DropBlob: &key})
		} else if v.partial || key.Frame == 0 || listed[key.Frame] {
			list = append(list, journal.Event{AddBlob: blob})
		}
	}
	return append(append(list, journal.Event{Updates: updates}), ends...)
}

func (v *inventory) appendAdd(list []journal.Event, id world.ID, listed map[world.ID]bool) []journal.Event {
	h := v.entities[id]
	if _, begun := listed[id]; begun || h == nil || h.add == nil {
		return list
	}
	add := *h.add
	if h.latest.ID != 0 {
		v.game.Apply(&add.Record, h.latest)
	}
	add.Hidden, listed[id] = add.Hidden && !h.shown, false
	list = v.appendAdd(list, add.In, listed)
	if !v.partial && !listed[add.In] {
		add.In = 0 // its frame has gone, and its next update says where it stepped out to
	}
	listed[id] = true
	return append(list, journal.Event{Add: &add})
}
