package state

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

// These are the types of a version 1 save, which had an entity's fields where a record has sections.
type (
	saved1 struct {
		World world1
		Seats []server.Seat
	}
	world1 struct {
		Tick     uint64
		LastID   world.ID
		Layouts  []world.Layout
		Entities []entity1
		Globals  []value1
		Origins  []world.SavedOrigin
		Doomed   []world.ID
	}
	// value1 is the bytes of a value, and the index of their layout among all.
	value1 struct {
		Layout int
		Data   []byte
	}
	entity1 struct {
		ID, In            world.ID
		Kind              value1
		State             frames.State
		Asleep            bool
		Driver, NextSpawn world.ID
		Components        []value1
		Joints            []physics.JointDef
	}
)

// readVersion1 reads the body of a version 1 save, which has some layout.
func readVersion1(layout codec.Schema, body []byte) (*server.Saved, error) {
	reader, err := codec.Of[saved1]().From(layout)
	if err != nil {
		return nil, err
	}
	var old saved1
	if err := reader.Read(body, reflect.ValueOf(&old)); err != nil {
		return nil, err
	}
	saved := &server.Saved{Seats: old.Seats}
	saved.World, err = old.World.upgrade()
	return saved, err
}

func (w *world1) upgrade() (world.Saved, error) {
	saved := world.Saved{Tick: w.Tick, LastID: w.LastID, Layouts: w.Layouts, Origins: w.Origins, Despawning: w.Doomed}
	slices.SortFunc(saved.Origins, func(a, b world.SavedOrigin) int { return cmp.Compare(a.Frame, b.Frame) })
	schemas := make([]codec.Schema, len(w.Layouts))
	for i, layout := range w.Layouts {
		if err := json.Unmarshal([]byte(layout.Schema), &schemas[i]); err != nil {
			return saved, err
		}
	}
	for _, global := range w.Globals {
		saved.Globals = append(saved.Globals, world.SavedGlobal{Index: w.index(global, world.SortGlobal), Data: global.Data})
	}
	for _, e := range w.Entities {
		record := world.Record{Kind: w.index(e.Kind, world.SortKind), Data: e.Kind.Data}
		record.Update = world.Update{ID: e.ID, In: e.In, State: e.State, Sections: world.FirstSections(e.Driver, e.NextSpawn, e.Joints, e.Asleep)}
		for _, component := range e.Components {
			index := w.index(component, world.SortComponent)
			if index < 0 {
				return saved, codec.ErrMalformed
			}
			words, err := schemas[component.Layout].Words(component.Data)
			if err != nil {
				return saved, err
			}
			record.Sections = world.AppendSection(record.Sections, index+1, words)
		}
		saved.Records = append(saved.Records, record)
	}
	return saved, nil
}

// index returns the place of a value's layout among those of a sort, or -1 if it is none of them.
func (w *world1) index(v value1, sort world.Sort) (index int) {
	if v.Layout < 0 || v.Layout >= len(w.Layouts) || w.Layouts[v.Layout].Sort != sort {
		return -1
	}
	for _, earlier := range w.Layouts[:v.Layout] {
		if earlier.Sort == sort {
			index++
		}
	}
	return index
}
