package sim

import (
	"iter"
	"reflect"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
)

// Component is a type of state that entities can have. One declaration makes it stored, sent,
// rewound, compared, recorded, shown in the inspector and open to plugins.
type Component[T any] opaque.Of[world.Component]

func (c *Component[T]) open() *world.Component { return opaque.Open((*opaque.Of[world.Component])(c)) }

// NewComponent declares a component. It is the server's alone, unless Once, Interpolated or Predicted is called.
func NewComponent[T any](g *Game, name string) *Component[T] {
	return (*Component[T])(opaque.Hide(world.DeclareComponent[T](g.open(), name)))
}

// Once has the component sent with its entity's spawn, and never again. It can be set only in the tick
// of that spawn: a later change is undone, and named in the log.
func (c *Component[T]) Once() *Component[T] { return c.share(world.Once) }

// Interpolated has clients sent its changes. Floats are blended between snapshots.
func (c *Component[T]) Interpolated() *Component[T] { return c.share(world.Interpolated) }

// Predicted is Interpolated, and lets predicted rules change it, on any entity that the client holds.
// The client compares it with the server's to the bit, and goes back if they differ.
func (c *Component[T]) Predicted() *Component[T] { return c.share(world.Predicted) }

func (c *Component[T]) share(sharing world.Sharing) *Component[T] {
	c.open().Sharing = sharing
	return c
}

// SeenBy has the component sent only to the players for whom sees is true. For the others the entity does not have it,
// and it is not in their recordings. The server asks before each snapshot, so the answer may change.
// A component that was the server's alone becomes Interpolated.
func (c *Component[T]) SeenBy(sees func(viewer *Player, e *Entity) bool) *Component[T] {
	c.open().Restrict(audience(sees))
	return c
}

func audience(sees func(viewer *Player, e *Entity) bool) world.Audience {
	if sees == nil {
		return nil
	}
	return func(viewer *world.Player, e *world.Entity) bool { return sees(hidePlayer(viewer), hide(e)) }
}

// Was lists the component's former names, so that saves and recordings from before a renaming still have it.
func (c *Component[T]) Was(names ...string) *Component[T] {
	c.open().Formerly = names
	return c
}

// Builds is OnLoad, and says that the shapes, the mass and the bounds of the component's holders follow from it.
// Those are then not sent, which saves bytes, and a rule changes them only within [Entity.Derive].
func (c *Component[T]) Builds(build func(e *Entity, value *T)) *Component[T] {
	c.open().Builds = true
	return c.OnLoad(build)
}

// OnLoad sets what runs after the engine has written the component, as when a client goes back.
// It is for what must follow from the value, such as an index of it.
func (c *Component[T]) OnLoad(load func(e *Entity, value *T)) *Component[T] {
	c.open().OnLoad = func(e *world.Entity) { load(hide(e), c.Get(hide(e))) }
	return c
}

// Get returns an entity's component, to read or change until the phase ends. It is nil if there is none, and for nil.
func (c *Component[T]) Get(e *Entity) *T {
	if e == nil {
		return nil
	}
	value := world.Values[T](e.open().World, c.open()).Get(e.open().Handle)
	if value != nil {
		c.open().Lend(e.open())
	}
	return value
}

// Set gives an entity the component. If it had none, it has it from the end of the phase,
// or at once while it is being built.
func (c *Component[T]) Set(e *Entity, value T) {
	switch old := c.Get(e); {
	case old == nil && c.open().MayAdd(e.open()):
		world.Values[T](e.open().World, c.open()).Set(e.open().Handle, value)
	case old != nil && !e.open().Kept():
		*old = value
	}
}

// Remove takes the component from an entity at the end of the phase.
func (c *Component[T]) Remove(e *Entity) {
	if c.open().Value(e.open()).IsValid() && !c.open().MayAdd(e.open()) {
		return
	}
	world.Values[T](e.open().World, c.open()).Remove(e.open().Handle)
	e.open().World.Touch(e.open())
}

// Drawn returns an entity's component as of the time at which the entity is drawn, and whether it then had one.
func (c *Component[T]) Drawn(e *Entity) (value T, has bool) {
	has = e != nil && c.open().ReadDrawn(e.open(), reflect.ValueOf(&value))
	return value, has
}

// Each yields the entities with the component that the rules move on this side, in the order of their ids.
func (c *Component[T]) Each(w *World) iter.Seq2[*Entity, *T] { return c.holders(w, true) }

// All is Each, and on a client also yields those that it only draws.
func (c *Component[T]) All(w *World) iter.Seq2[*Entity, *T] { return c.holders(w, false) }

func (c *Component[T]) holders(w *World, simulated bool) iter.Seq2[*Entity, *T] {
	return func(yield func(*Entity, *T) bool) {
		for e := range c.open().Holders(w.open(), simulated) {
			if !yield(hide(e), c.Get(hide(e))) {
				return
			}
		}
	}
}
