package plugin

import (
	"slices"

	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin/abi"
)

type savedComponent struct {
	shape       string
	ids, values []byte
}

// save returns the handover: the plugin's own state, then each plain component.
func (c *Context) save() []byte {
	var state []byte
	if c.plugin.Save != nil {
		state = c.plugin.Save()
	}
	handover := abi.PutString(nil, state)
	for _, component := range c.components {
		handover = component.appendSaved(handover)
	}
	return handover
}

func (c *Context) inherit(handover []byte) {
	r := abi.NewReader(slices.Clone(handover))
	if state := r.Bytes(); len(state) > 0 {
		c.inherited = state
	}
	c.handedOver = map[string]savedComponent{}
	for r.Len() > 0 {
		name := r.Text()
		c.handedOver[name] = savedComponent{shape: r.Text(), ids: r.Bytes(), values: r.Bytes()}
	}
}

func (c *Component[T]) appendSaved(handover []byte) []byte {
	layout := ecs.LayoutOf[T]()
	if !layout.Plain() {
		return handover
	}
	c.flush(false)
	handover = abi.PutString(abi.PutString(handover, c.label), layout.Shape)
	return abi.PutString(abi.PutString(handover, bytesOf(c.ids)), bytesOf(c.values))
}

func (c *Component[T]) restore() {
	saved, ok := c.context.handedOver[c.label]
	if !ok {
		return
	}
	delete(c.context.handedOver, c.label)
	if saved.shape != ecs.LayoutOf[T]().Shape {
		c.context.Logf("component %q has a new layout, so it starts empty", c.label)
		return
	}
	n := len(saved.ids) / 8
	c.ids, c.values = make([]ecs.ID, n), make([]T, n)
	copy(bytesOf(c.ids), saved.ids)
	copy(bytesOf(c.values), saved.values)
	for row, entity := range c.ids {
		c.rows[entity] = row
	}
}

// restore gives an entity that is back in the world a value that it had when it was lifted out.
func (c *Context) restore(name, shape string, entity ecs.ID, value []byte) {
	for _, own := range c.components {
		component, isComponent := own.(interface {
			setBytes(string, ecs.ID, []byte) bool
		})
		if isComponent && own.name() == name && component.setBytes(shape, entity, value) {
			return
		}
	}
	c.Logf("component %q has gone or has a new layout, so an entity is back without it", name)
}

func (c *Component[T]) setBytes(shape string, entity ecs.ID, value []byte) (fits bool) {
	if shape != ecs.LayoutOf[T]().Shape {
		return false
	}
	r := abi.NewReader(value)
	c.Set(entity, abi.Take[T](&r))
	return true
}
