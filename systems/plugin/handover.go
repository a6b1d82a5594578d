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
