package world

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems/ecs"
)

// Component is a section that a game or a plugin has declared.
type Component struct {
	Section
	OnLoad func(*Entity) // after the engine has written it
	Builds bool          // its holders' shapes, mass and bounds follow from it, and are not in their records

	game     *Game
	fixed    bool  // it may be set only as its entity is spawned
	floats   []int // the words to blend between snapshots
	register func(w *World, name string) column
	own      *boxedColumn // nil unless it was added to a running world
}

// DeclareComponent adds a component to a game.
func DeclareComponent[T any](g *Game, name string) *Component {
	c := &Component{game: g, register: func(w *World, name string) column { return typed[T]{ecs.Register[T](w.ECS, name)} }}
	g.Declare(&c.Declaration, SortComponent, name, reflect.TypeFor[T]())
	c.Number, c.store = c.Index+1, componentStore{c}
	leaves, _ := c.Codec.Leaves()
	for i, leaf := range leaves {
		if leaf.Kind() == reflect.Float32 || leaf.Kind() == reflect.Float64 {
			c.floats = append(c.floats, i)
		}
	}
	g.Components = append(g.Components, c)
	return c
}

// seal settles what follows from the way that the component was declared.
func (c *Component) seal() {
	c.fixed = c.Sharing == Once
	if c.secret != 0 { // its audience may change, so it must be able to come and go
		c.Sharing = max(c.Sharing, Interpolated)
	}
	if !c.Builds {
		return
	}
	c.game.builders = append(c.game.builders, c)
	if c.secret != 0 || c.Sharing == Private {
		c.game.Refuse("%s builds its entity, so every client must be sent it", c)
	}
}

// Fixed reports whether the component may be set only as its entity is spawned.
func (c *Component) Fixed() bool { return c.fixed }

// Kept reports whether an entity is being rebuilt, and so keeps the value that it has.
func (e *Entity) Kept() bool { return e.World.rebuilding == e }

type componentStore struct{ *Component }

func (c componentStore) append(dst []uint64, e *Entity) ([]uint64, bool) {
	value := c.Value(e)
	if !value.IsValid() {
		return dst, false
	}
	return c.Codec.AppendWords(dst, value), true
}

func (c componentStore) load(e *Entity, words []uint64, reader *codec.Codec) error {
	if value := c.Value(e); value.IsValid() {
		return reader.ReadWords(words, value)
	}
	value := reflect.New(c.Codec.Type)
	if err := reader.ReadWords(words, value); err != nil {
		return err
	}
	c.column(e.World).add(e.Handle, value)
	e.World.columnsChanged = true
	return nil
}

func (c componentStore) clear(e *Entity) error {
	if c.Value(e).IsValid() {
		c.column(e.World).Remove(e.Handle)
		e.World.columnsChanged = true
	}
	return nil
}

// runOnLoad makes all follow that does from an entity's components of a span.
func (e *Entity) runOnLoad(span Span) {
	defer e.World.as(loader)()
	for _, c := range e.World.Game.Components {
		if c.OnLoad != nil && span.holds(c.Sharing) && c.Value(e).IsValid() {
			c.OnLoad(e)
		}
	}
}

// column is a component's values in one world, without their type.
type column interface {
	pointer(ecs.ID) reflect.Value // not valid if the entity lacks it
	add(ecs.ID, reflect.Value)
	Remove(ecs.ID)
	appendHolders(dst []*Entity, w *World) []*Entity
}

func (c *Component) column(w *World) column {
	if c.own != nil {
		return c.own
	}
	return w.columns[c.Index]
}

type typed[T any] struct{ *ecs.Component[T] }

func (t typed[T]) pointer(id ecs.ID) reflect.Value {
	if value := t.Get(id); value != nil {
		return reflect.ValueOf(value)
	}
	return reflect.Value{}
}

func (t typed[T]) add(id ecs.ID, pointer reflect.Value) {
	value, _ := reflect.TypeAssert[*T](pointer)
	t.Set(id, *value)
}

func (t typed[T]) appendHolders(dst []*Entity, w *World) []*Entity {
	for batch := range ecs.Query2(t.Component, w.entities) {
		dst = append(dst, batch.B...)
	}
	return dst
}

// Values returns a component's storage in a world.
func Values[T any](w *World, c *Component) *ecs.Component[T] {
	return w.columns[c.Index].(typed[T]).Component
}

// Value returns a pointer to an entity's component, or the zero Value.
func (c *Component) Value(e *Entity) reflect.Value { return c.column(e.World).pointer(e.Handle) }

// Holders yields the entities that have the component: all, or those that the rules move on this side.
func (c *Component) Holders(w *World, simulated bool) iter.Seq[*Entity] {
	return w.visit(c.column(w), simulated)
}

// Entities yields all that are in the picture, or those that the rules move on this side, in the order of ids.
// Unlike All it moves no origin, so it is for reading.
func (w *World) Entities(simulated bool) iter.Seq[*Entity] {
	var list []*Entity
	if simulated && w.Client {
		list = slices.Clone(w.Predicted)
	} else {
		list = slices.AppendSeq(make([]*Entity, 0, w.Len()), w.byID.Values)
	}
	list = slices.DeleteFunc(list, func(e *Entity) bool { return e.In() == nil || !simulated && !e.Visible() })
	slices.SortFunc(list, ByID)
	return slices.Values(list)
}

// Owners is Entities, for those that have a frame of their own.
func (w *World) Owners(simulated bool) iter.Seq[*Entity] {
	owners := slices.SortedFunc(maps.Values(w.owners), ByID)
	return slices.Values(slices.DeleteFunc(owners, func(e *Entity) bool { return e.In() == nil || simulated && !e.Simulated }))
}

// ByHandle returns the entity that the entity store knows by an id, or nil.
func (w *World) ByHandle(handle ecs.ID) *Entity {
	if e := w.entities.Get(handle); e != nil {
		return *e
	}
	return nil
}

// visit yields in the order of ids, which is the same on every side.
func (w *World) visit(of column, simulated bool) iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		start := len(w.visiting)
		if simulated && w.Client {
			for _, e := range w.Predicted {
				if of.pointer(e.Handle).IsValid() {
					w.visiting = append(w.visiting, e)
				}
			}
		} else {
			w.visiting = of.appendHolders(w.visiting, w)
		}
		list := w.visiting[start:]
		defer func() {
			clear(w.visiting[start:])
			w.visiting = w.visiting[:start]
		}()
		slices.SortFunc(list, ByID)
		for _, e := range list {
			if e.In() != nil && (simulated || e.Visible()) && !e.focused(yield) {
				return
			}
		}
	}
}

// focused yields an entity with its frame's origin near it, so that a rule is as exact a light-year out as here.
// A client's origin follows its player anyway.
func (e *Entity) focused(yield func(*Entity) bool) bool {
	if e.Body != nil && !e.World.Client {
		defer e.Body.Focus()()
	}
	outer := e.World.visited
	e.World.visited = e
	more := yield(e)
	e.World.visited = outer
	return more
}

// ByID orders entities by their ids.
func ByID(a, b *Entity) int { return cmp.Compare(a.ID, b.ID) }

// ReadDrawn fills in the component as it is drawn, and reports whether the entity then had it.
func (c *Component) ReadDrawn(e *Entity, pointer reflect.Value) bool {
	r := e.Replica
	if r == nil || c.Sharing < Interpolated || c.Sharing == Predicted && (r.Source == FromPrediction || r.Written) {
		live := c.Value(e)
		if live.IsValid() {
			pointer.Elem().Set(live.Elem())
		}
		return live.IsValid()
	}
	words, found := findSection(r.Words[0].Words, c.Number)
	if !found {
		return false
	}
	if r.Share > 0 && len(c.floats) > 0 {
		next, _ := findSection(r.Words[1].Words, c.Number)
		words = c.blend(words, next, r.Share)
	}
	return c.Codec.ReadWords(words, pointer) == nil
}

func (c *Component) blend(from, to []uint64, share float64) []uint64 {
	if len(from) != len(to) {
		return from
	}
	from = slices.Clone(from)
	for _, i := range c.floats {
		if i < len(from) && from[i] != to[i] {
			a, b := math.Float64frombits(from[i]), math.Float64frombits(to[i])
			from[i] = math.Float64bits(a + (b-a)*share)
		}
	}
	return from
}

// ActsForOther reports whether a client's rule is at work on what another player steers or has spawned.
// What it sends then is that player's to send, from their own client.
func (w *World) ActsForOther() bool {
	e, own := w.visited, w.Scene.Self.Entity()
	if e == nil || own == nil || w.rule == 0 {
		return false
	}
	if steerer := e.Steerer(); steerer != 0 {
		return steerer != own.ID
	}
	return e.ID.Block() >= 0 && e.ID.Block() != own.NextSpawn.Block()
}
