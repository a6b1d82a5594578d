package world

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems/ecs"
)

// Copy is a server's world as it was between two ticks. Taking it is quick, and it shares
// only what never changes, so another goroutine can encode it while the world goes on.
type Copy struct {
	game     *Game
	saved    Saved // without its entities
	entities []copiedEntity
	columns  []copiedColumn
}

type copiedEntity struct {
	of                    *Entity // for its id, kind and data
	state                 frames.State
	in, driver, nextSpawn ID
	asleep                bool
	joints                []physics.JointDef
}

// copiedColumn is one component of all its holders.
type copiedColumn struct {
	holders []*Entity
	encode  func(index int) []byte
}

// Copy copies the world.
func (w *World) Copy() *Copy {
	c := &Copy{game: w.Game, saved: Saved{Tick: w.Step.Tick, LastID: w.lastID}, entities: make([]copiedEntity, 0, w.Len())}
	var (
		frame   *frames.Frame
		frameID ID
	)
	for batch := range ecs.Query1(w.entities) {
		for _, e := range batch.A {
			in := e.In()
			if in == nil {
				continue
			}
			if in != frame {
				frame, frameID = in, w.FrameID(in)
			}
			c.entities = append(c.entities, copiedEntity{e, e.State(), frameID, e.Driver, e.NextSpawn, e.Body != nil && e.Body.Asleep(), e.Joints})
		}
	}
	for i, component := range w.Game.Components {
		c.columns = append(c.columns, w.columns[i].copy(w, component))
	}
	for i, global := range w.Game.Globals {
		c.saved.Globals = append(c.saved.Globals, SavedValue{slices.Index(w.Game.Declared, global), global.Codec.Append(nil, w.Globals[i])})
	}
	for _, frame := range w.Frames.AppendFrames(nil) {
		if origin := frame.Origin(); origin != (frames.Local{}) {
			c.saved.Origins = append(c.saved.Origins, SavedOrigin{w.FrameID(frame), origin})
		}
	}
	for _, e := range w.doomed {
		c.saved.Doomed = append(c.saved.Doomed, e.ID)
	}
	return c
}

func (t typed[T]) copy(w *World, c *Component) (column copiedColumn) {
	var values []T
	for batch := range ecs.Query2(t.Component, w.entities) {
		values, column.holders = append(values, batch.A...), append(column.holders, batch.B...)
	}
	encode := func(i int) []byte { return c.Codec.Append(nil, reflect.ValueOf(&values[i])) }
	if _, flat := c.Codec.Leaves(); flat {
		return copiedColumn{column.holders, encode}
	}
	// These point at memory that the rules go on writing.
	encoded := make([][]byte, len(values))
	for i := range values {
		encoded[i] = encode(i)
	}
	return copiedColumn{column.holders, func(i int) []byte { return encoded[i] }}
}

// Encode returns the copy as it is stored.
func (c *Copy) Encode() Saved {
	saved := c.saved
	place := map[*Declaration]int{}
	for i, d := range c.game.Declared {
		schema, _ := json.Marshal(&d.Codec.Schema) // nothing in it can fail
		saved.Layouts, place[d] = append(saved.Layouts, Layout{d.Sort, d.Name, string(schema)}), i
	}
	slices.SortFunc(c.entities, func(a, b copiedEntity) int { return ByID(a.of, b.of) })
	saved.Entities = make([]SavedEntity, len(c.entities))
	for i, e := range c.entities {
		kind := &e.of.Kind.Declaration
		saved.Entities[i] = SavedEntity{
			ID: e.of.ID, In: e.in, Kind: SavedValue{place[kind], kind.Codec.Append(nil, e.of.Data)},
			State: e.state, Asleep: e.asleep, Driver: e.driver, NextSpawn: e.nextSpawn, Joints: e.joints,
		}
	}
	for i, column := range c.columns {
		layout := place[&c.game.Components[i].Declaration]
		for row, holder := range column.holders {
			if e := saved.find(holder.ID); e != nil {
				e.Components = append(e.Components, SavedValue{layout, column.encode(row)})
			}
		}
	}
	return saved
}

func (s *Saved) find(id ID) *SavedEntity {
	at, found := slices.BinarySearchFunc(s.Entities, id, func(e SavedEntity, id ID) int { return cmp.Compare(e.ID, id) })
	if !found {
		return nil
	}
	return &s.Entities[at]
}
