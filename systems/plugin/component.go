package plugin

import (
	"fmt"
	"iter"
	"slices"

	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Component is data that a plugin keeps on the game's entities. It lives in the plugin, where no engine
// query sees it, and goes when its entity does.
type Component[T any] struct {
	context *Context
	label   string
	ids     []ecs.ID
	values  []T
	rows    map[ecs.ID]int
	changes []change[T]
}

type change[T any] struct {
	entity ecs.ID
	value  T
	remove bool
}

// ownComponent is a Component or a Timer, without its type.
type ownComponent interface {
	name() string
	flush(entitiesRemoved bool)
	appendSaved(handover []byte) []byte
}

// Define declares a component, and panics if the plugin has one of that name. If T is plain data, its values
// pass to a successor that defines the same name with the same layout, after a reload or a server's restart.
func Define[T any](c *Context, name string) *Component[T] {
	if slices.ContainsFunc(c.components, func(o ownComponent) bool { return o.name() == name }) {
		panic(fmt.Sprintf("plugin: component %q is defined twice", name))
	}
	component := &Component[T]{context: c, label: name, rows: map[ecs.ID]int{}}
	component.restore()
	c.components = append(c.components, component)
	return component
}

// Get returns the entity's component, or nil. The pointer is good until the phase ends.
func (c *Component[T]) Get(entity ecs.ID) *T {
	if row, ok := c.rows[entity]; ok {
		return &c.values[row]
	}
	return nil
}

// Set adds the component to the entity, or overwrites it, when the phase ends.
func (c *Component[T]) Set(entity ecs.ID, value T) {
	c.changes = append(c.changes, change[T]{entity: entity, value: value})
}

// Remove takes the component from the entity when the phase ends.
func (c *Component[T]) Remove(entity ecs.ID) {
	c.changes = append(c.changes, change[T]{entity: entity, remove: true})
}

// Len returns the number of entities that have the component.
func (c *Component[T]) Len() int { return len(c.ids) }

// Chunks yields every entity that has the component. Writes to a chunk's values are immediate.
func (c *Component[T]) Chunks() iter.Seq[ecs.Chunk1[T]] {
	return func(yield func(ecs.Chunk1[T]) bool) {
		for from := 0; from < len(c.ids); from += ecs.ChunkSize {
			to := min(from+ecs.ChunkSize, len(c.ids))
			if !yield(ecs.Chunk1[T]{IDs: c.ids[from:to:to], A: c.values[from:to:to]}) {
				return
			}
		}
	}
}

func (c *Component[T]) name() string { return c.label }

// follow does for the plugin's components what the host's flushes did since the plugin last ran.
func (c *Context) follow(clock abi.Clock) {
	if clock != c.clock {
		for _, component := range c.components {
			component.flush(clock.Removed != c.clock.Removed)
		}
		c.clock = clock
	}
}

func (c *Component[T]) flush(entitiesRemoved bool) {
	added := false
	for _, change := range c.changes {
		switch row, has := c.rows[change.entity]; {
		case has && change.remove:
			c.drop(row)
		case has:
			c.values[row] = change.value
		case !change.remove:
			c.rows[change.entity] = len(c.ids)
			c.ids = append(c.ids, change.entity)
			c.values = append(c.values, change.value)
			added = true
		}
	}
	clear(c.changes)
	c.changes = c.changes[:0]
	if (added || entitiesRemoved) && len(c.ids) > 0 {
		c.dropDead()
	}
}

func (c *Component[T]) dropDead() {
	c.context.reserve(len(c.ids))
	c.context.ask(append(c.context.begin(abi.Alive), bytesOf(c.ids)...))
	for row, alive := range slices.Backward(c.context.reply[:len(c.ids)]) {
		if alive == 0 {
			c.drop(row)
		}
	}
}

func (c *Component[T]) drop(row int) {
	last := len(c.ids) - 1
	c.rows[c.ids[last]] = row
	delete(c.rows, c.ids[row])
	c.ids[row], c.values[row] = c.ids[last], c.values[last]
	c.ids, c.values = c.ids[:last], slices.Delete(c.values, last, last+1)
}
