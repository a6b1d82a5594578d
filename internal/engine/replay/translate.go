package replay

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
)

// translator puts a journal in the terms of a game whose declarations have since changed. Declarations and
// fields are matched by name: those that have gone are left out, and new fields are zero.
type translator struct {
	game    *world.Game
	matches map[world.Sort][]match // by the index in the journal
	err     error                  // the first value that could not be read
}

type match struct {
	now    *world.Declaration // nil if the game no longer has it
	stored *codec.Codec
}

func newTranslator(declared []journal.Declared, game *world.Game) (*translator, error) {
	t := &translator{game: game, matches: map[world.Sort][]match{}}
	for _, d := range declared {
		m := match{now: game.Find(d.Sort, d.Name)}
		if m.now != nil {
			var err error
			m.stored, err = m.now.Codec.Lenient().From(d.Schema)
			if err != nil {
				return nil, err
			}
		}
		t.matches[d.Sort] = append(t.matches[d.Sort], m)
	}
	return t, nil
}

func (t *translator) find(sort world.Sort, index int) (m match, found bool) {
	if list := t.matches[sort]; index >= 0 && index < len(list) {
		m = list[index]
	}
	return m, m.now != nil
}

// frame changes a frame in place. What only the rules need stays as it was.
func (t *translator) frame(f *journal.Frame) error {
	kept := f.Events[:0]
	for _, event := range f.Events {
		if t.event(&event) {
			kept = append(kept, event)
		}
	}
	f.Events = kept
	for i := range f.Drawn {
		f.Drawn[i].Shared = t.shared(f.Drawn[i].Shared)
	}
	return t.err
}

func (t *translator) event(e *journal.Event) (keep bool) {
	switch {
	case e.Welcome != nil:
		t.welcome(e.Welcome)
	case e.Global != nil:
		return t.value(world.SortGlobal, &e.Global.Index, &e.Global.Data)
	case e.Message != nil:
		return t.value(world.SortMessage, &e.Message.Index, &e.Message.Data)
	case e.Fired != nil:
		return t.value(world.SortEffect, &e.Fired.Index, &e.Fired.Data)
	case e.Add != nil:
		return t.spawn(&e.Add.Spawn)
	case e.Guessed != nil:
		return t.spawn(e.Guessed)
	case e.Confirm != nil:
		e.Confirm.Shared = t.shared(e.Confirm.Shared)
	case e.AddBlob != nil:
		return t.blob(e.AddBlob)
	case e.DropBlob != nil:
		m, found := t.find(world.SortBlobs, e.DropBlob.Layer)
		if found {
			e.DropBlob.Layer = m.now.Index
		}
		return found
	}
	for i := range e.Updates {
		e.Updates[i].Shared = t.shared(e.Updates[i].Shared)
	}
	return true
}

func (t *translator) value(sort world.Sort, index *int, data *[]byte) (keep bool) {
	m, found := t.find(sort, *index)
	if found {
		value := reflect.New(m.stored.Type)
		t.err = cmp.Or(t.err, m.stored.Read(*data, value))
		*index, *data = m.now.Index, m.now.Codec.Append(nil, value)
	}
	return found
}

func (t *translator) welcome(w *wire.Welcome) {
	stored := w.Globals
	w.Globals = nil
	for _, global := range t.game.Globals {
		w.Globals = append(w.Globals, global.Codec.Append(nil, reflect.New(global.Codec.Type)))
	}
	for index, data := range stored {
		if t.value(world.SortGlobal, &index, &data) {
			w.Globals[index] = data
		}
	}
}

func (t *translator) spawn(s *world.Spawn) (keep bool) {
	s.Shared = t.shared(s.Shared)
	return t.value(world.SortKind, &s.Kind, &s.Data)
}

func (t *translator) blob(b *wire.Blob) (keep bool) {
	plain, err := world.UnpackBlob(nil, b.Data)
	keep = err == nil && t.value(world.SortBlobs, &b.Key.Layer, &plain)
	b.Data = world.PackBlob(plain)
	return keep
}

func (t *translator) shared(stored []uint64) (state []uint64) {
	for section, words := range world.Sections(stored) {
		m, found := t.find(world.SortComponent, section-1)
		switch {
		case section == 0:
			words = t.control(words)
		case section == world.JointSection:
		case found:
			value := reflect.New(m.stored.Type)
			t.err = cmp.Or(t.err, m.stored.ReadWords(words, value))
			section, words = m.now.Index+1, m.now.Codec.AppendWords(nil, value)
		default:
			continue
		}
		state = slices.Concat(state, []uint64{world.Heading(section, len(words))}, words)
	}
	return state
}

// control keeps the driver and the next spawn's id, and the input too unless its type has changed.
func (t *translator) control(words []uint64) []uint64 {
	if m, found := t.find(world.SortInput, 0); found && reflect.DeepEqual(m.stored.Schema, m.now.Codec.Schema) {
		return words
	}
	return words[:min(len(words), 2)]
}
