package replay

import (
	"cmp"
	"reflect"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
)

// translator puts a journal in the terms of a game whose declarations have since changed.
type translator struct {
	*world.Translator
	game *world.Game
	err  error // the first value that could not be read
}

func newTranslator(declared []world.Declared, game *world.Game) (*translator, error) {
	inner, err := world.NewTranslator(declared, game, true)
	return &translator{Translator: inner, game: game}, err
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
		f.Drawn[i].Sections = t.sections(f.Drawn[i].Sections)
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
	case e.Served != nil && e.Served.Message != nil:
		return t.value(world.SortMessage, &e.Served.Message.Index, &e.Served.Message.Data)
	case e.Fired != nil:
		return t.value(world.SortEffect, &e.Fired.Index, &e.Fired.Data)
	case e.Add != nil:
		return t.spawn(&e.Add.Record)
	case e.Guessed != nil:
		return t.spawn(e.Guessed)
	case e.Confirm != nil:
		e.Confirm.Sections = t.sections(e.Confirm.Sections)
	case e.AddBlob != nil:
		return t.blob(e.AddBlob)
	case e.DropBlob != nil:
		m, found := t.Find(world.SortBlobs, e.DropBlob.Layer)
		if found {
			e.DropBlob.Layer = m.Now.Index
		}
		return found
	}
	for i := range e.Updates {
		e.Updates[i].Sections = t.sections(e.Updates[i].Sections)
	}
	return true
}

func (t *translator) value(sort world.Sort, index *int, data *[]byte) (keep bool) {
	keep, err := t.Value(sort, index, data)
	t.err = cmp.Or(t.err, err)
	return keep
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

func (t *translator) spawn(s *world.Record) (keep bool) {
	s.Sections = t.sections(s.Sections)
	return t.value(world.SortKind, &s.Kind, &s.Data)
}

func (t *translator) blob(b *wire.Blob) (keep bool) {
	plain, err := world.UnpackBlob(nil, b.Data)
	keep = err == nil && t.value(world.SortBlobs, &b.Key.Layer, &plain)
	b.Data = world.PackBlob(plain)
	return keep
}

func (t *translator) sections(stored []uint64) []uint64 {
	run, err := t.Sections(stored)
	t.err = cmp.Or(t.err, err)
	return run
}
