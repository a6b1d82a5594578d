package world

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/physics"
)

// Saved is a world as it is stored. Fields are matched by name on reading, here and in a game's types, so do not rename one.
type Saved struct {
	Tick     uint64
	LastID   ID
	Layouts  []Layout
	Entities []SavedEntity // in the order of ids
	Globals  []SavedValue
	Origins  []SavedOrigin
	Doomed   []ID
}

// Layout is one of the game's declarations as it then was.
type Layout struct {
	Sort   Sort
	Name   string
	Schema string // JSON
}

// SavedValue is the bytes of a value, and the index of their Layout.
type SavedValue struct {
	Layout int
	Data   []byte
}

// SavedEntity is one entity of a saved world.
type SavedEntity struct {
	ID, In            ID
	Kind              SavedValue
	State             frames.State
	Asleep            bool
	Driver, NextSpawn ID
	Components        []SavedValue
	Joints            []physics.JointDef
}

// SavedOrigin is a frame's floating origin.
type SavedOrigin struct {
	Frame  ID
	Origin frames.Local
}

// resumer reads a saved world into one whose game may have changed since.
type resumer struct {
	*World
	saved   *Saved
	now     []*Declaration // for each layout; nil if the game no longer has it
	readers []*codec.Codec
	begun   map[ID]bool
}

// Resume fills a server's empty world from a saved one. A component or global that the game no longer has is left out.
func (w *World) Resume(saved *Saved) error {
	r := resumer{World: w, saved: saved, begun: map[ID]bool{}}
	if err := r.bindLayouts(); err != nil {
		return err
	}
	w.ECS.Flush()
	w.lastID = saved.LastID
	w.Seek(saved.Tick)
	r.setOrigin(0)
	for _, global := range saved.Globals {
		if d := r.declaration(global, SortGlobal); d != nil {
			if err := r.read(global, w.Globals[d.Index]); err != nil {
				return err
			}
		}
	}
	for i := range saved.Entities {
		if err := r.spawn(&saved.Entities[i]); err != nil {
			return err
		}
	}
	w.ECS.Flush()
	for e := range w.All() {
		e.seatJoints()
	}
	for _, c := range w.Game.Components {
		for e := range c.Holders(w, false) {
			if c.OnLoad != nil {
				c.OnLoad(e)
			}
		}
	}
	for _, id := range saved.Doomed {
		if e := w.Entity(id); e != nil {
			w.Doom(e)
		}
	}
	return nil
}

func (r *resumer) bindLayouts() error {
	for _, layout := range r.saved.Layouts {
		d := r.Game.Find(layout.Sort, layout.Name)
		r.now, r.readers = append(r.now, d), append(r.readers, nil)
		if d == nil {
			continue
		}
		var schema codec.Schema
		err := json.Unmarshal([]byte(layout.Schema), &schema)
		if err == nil {
			r.readers[len(r.readers)-1], err = d.Codec.From(schema)
		}
		if err != nil {
			return fmt.Errorf("the layout of the %s: %w", d, err)
		}
	}
	return nil
}

// declaration returns what a value is one of, or nil if the game has no such thing.
func (r *resumer) declaration(v SavedValue, sort Sort) *Declaration {
	if v.Layout < 0 || v.Layout >= len(r.now) || r.saved.Layouts[v.Layout].Sort != sort {
		return nil
	}
	return r.now[v.Layout]
}

func (r *resumer) read(v SavedValue, pointer reflect.Value) error {
	err := r.readers[v.Layout].Read(v.Data, pointer)
	if d := r.now[v.Layout]; err == nil && d.Sort != SortComponent {
		err = Prepare(pointer)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.now[v.Layout], err)
	}
	return nil
}

// spawn adds an entity after the frames around it.
func (r *resumer) spawn(saved *SavedEntity) error {
	if r.begun[saved.ID] {
		return nil
	}
	r.begun[saved.ID] = true
	if owner := r.saved.find(saved.In); owner != nil {
		if err := r.spawn(owner); err != nil {
			return err
		}
	}
	kind, in := r.declaration(saved.Kind, SortKind), r.Frame(saved.In)
	switch layout := saved.Kind.Layout; {
	case kind == nil && layout >= 0 && layout < len(r.saved.Layouts):
		return fmt.Errorf("it holds a %q, and the game no longer has that kind", r.saved.Layouts[layout].Name)
	case kind == nil || in == nil || saved.NextSpawn != 0 && saved.NextSpawn.Block() < 0:
		return fmt.Errorf("entity %d has no kind or no frame", saved.ID)
	}
	data := reflect.New(kind.Codec.Type)
	if err := r.read(saved.Kind, data); err != nil {
		return err
	}
	e, err := r.Spawn(saved.ID, r.Game.Kinds[kind.Index], data, Birth{In: in, State: saved.State, Asleep: saved.Asleep})
	if err != nil {
		return err
	}
	e.Driver, e.NextSpawn, e.Joints = saved.Driver, saved.NextSpawn, saved.Joints
	if e.NextSpawn != 0 {
		e.ResetInput(make([]uint64, r.Game.Input.Len()))
	}
	if e.Frame != nil {
		r.setOrigin(e.ID)
	}
	r.Side.Spawned(e, nil)
	return r.fill(e, saved.Components)
}

func (r *resumer) setOrigin(frame ID) {
	if i := slices.IndexFunc(r.saved.Origins, func(o SavedOrigin) bool { return o.Frame == frame }); i >= 0 {
		r.Frame(frame).SetOrigin(r.saved.Origins[i].Origin)
	}
}

// fill sets an entity's components. One that is new to the game, or a new field of one, stays as the entity was built.
func (r *resumer) fill(e *Entity, values []SavedValue) error {
	for layout := range r.now {
		d := r.declaration(SavedValue{Layout: layout}, SortComponent)
		if d == nil {
			continue
		}
		column := r.columns[d.Index]
		value, at := column.pointer(e.Handle), slices.IndexFunc(values, func(v SavedValue) bool { return v.Layout == layout })
		had := value.IsValid()
		if at < 0 {
			if had {
				column.Remove(e.Handle)
			}
			continue
		}
		if !had {
			value = reflect.New(d.Codec.Type)
		}
		if err := r.read(values[at], value); err != nil {
			return err
		}
		if !had {
			column.add(e.Handle, value)
		}
	}
	return nil
}
