package pluginhost

import (
	"maps"
	"slices"

	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Kept is what lives inside a plugin, as a saved world holds it. It is stored by field name.
type Kept struct {
	Name       string
	State      []byte // of its Save hook
	Components []KeptComponent
	Timers     []KeptTimer
}

// KeptComponent is one that a plugin has defined for itself. With no entities, it is a value that is on none.
type KeptComponent struct {
	Name, Shape string
	Entities    []plugin.SharedID
	Values      []byte
}

// Keep returns what a save is to hold: of each running plugin as it is now, and of any other as it was last kept.
// Call it between ticks.
func (h *Host) Keep() (all []Kept) {
	for _, s := range h.slots {
		if in := s.current; in != nil && !in.busy {
			in.keepState()
		}
	}
	for _, name := range h.KeptNames() {
		all = append(all, h.kept[name])
	}
	return all
}

// KeptNames lists the plugins of which anything is kept, in order.
func (h *Host) KeptNames() []string { return slices.Sorted(maps.Keys(h.kept)) }

// Inherit takes what a saved world holds, for the plugins that are then loaded.
func (h *Host) Inherit(all []Kept) {
	for _, kept := range all {
		h.kept[kept.Name] = kept
	}
}

func (in *instance) keepState() {
	handover, err := in.call(in.begin(abi.Save))
	if err != nil { // call has reported it
		return
	}
	r := abi.NewReader(slices.Clone(handover))
	kept := Kept{Name: in.name, State: r.Bytes(), Timers: in.keepTimers()}
	for r.Len() > 0 {
		component := KeptComponent{Name: r.Text(), Shape: r.Text()}
		for handles := abi.NewReader(r.Bytes()); handles.Len() > 0; {
			component.Entities = append(component.Entities, in.host.options.Game.Inspect(abi.Take[ecs.ID](&handles)).ID)
		}
		component.Values = r.Bytes()
		if len(component.Entities)+len(component.Values) > 0 {
			kept.Components = append(kept.Components, component)
		}
	}
	delete(in.host.kept, in.name)
	if len(kept.State)+len(kept.Components)+len(kept.Timers) > 0 {
		in.host.kept[in.name] = kept
	}
	in.drain()
}

// inherit returns what was kept of the plugin, as the handover of a predecessor in this run.
func (in *instance) inherit() (handover []byte) {
	kept, found := in.host.kept[in.name]
	if !found {
		return nil
	}
	in.waitingTimers = slices.Clone(kept.Timers)
	handover = abi.PutString(nil, kept.State)
	for _, component := range kept.Components {
		handles, values := component.present(in.host.options.Game)
		handover = abi.PutString(abi.PutString(handover, component.Name), component.Shape)
		handover = abi.PutString(abi.PutString(handover, memoryOf(handles)), values)
	}
	return handover
}

// present returns the entities that are still in the world, and their values.
func (c *KeptComponent) present(game Game) (handles []ecs.ID, values []byte) {
	if len(c.Entities) == 0 {
		return nil, c.Values
	}
	size := len(c.Values) / len(c.Entities)
	for i, id := range c.Entities {
		if handle := game.Find(id); handle != 0 {
			handles = append(handles, handle)
			values = append(values, c.Values[i*size:][:size]...)
		}
	}
	return handles, values
}

// Value is one entity's, of a component that a plugin has defined for itself.
type Value struct {
	Plugin, Component, Shape string
	Entity                   plugin.SharedID
	Value                    []byte
}

// ValuesOf returns those of some entities that are about to be lifted out of the world.
func (h *Host) ValuesOf(entities []plugin.SharedID) (all []Value) {
	for _, kept := range h.Keep() {
		for _, c := range kept.Components {
			for i, id := range c.Entities {
				if slices.Contains(entities, id) {
					size := len(c.Values) / len(c.Entities)
					all = append(all, Value{kept.Name, c.Name, c.Shape, id, slices.Clone(c.Values[i*size:][:size])})
				}
			}
		}
	}
	return all
}

// Restore gives a value back to its plugin, once the entity is in the world again. For one that is not running, it is kept.
func (h *Host) Restore(v Value) {
	s := h.find(v.Plugin)
	switch {
	case s == nil:
		h.keepValue(v)
	case !s.current.restores:
		s.current.warn("restore", "an entity is back without the components that the plugin defined: build the plugin again")
	default:
		in := s.current
		message := abi.PutString(abi.PutString(in.begin(abi.Restore), v.Component), v.Shape)
		in.deliver(abi.PutString(abi.Put(message, h.options.Game.Find(v.Entity)), v.Value))
	}
}

// keepValue changes no slice in place, since a save that is being written may share it.
func (h *Host) keepValue(v Value) {
	kept := h.kept[v.Plugin]
	kept.Name, kept.Components = v.Plugin, slices.Clone(kept.Components)
	at := slices.IndexFunc(kept.Components, func(c KeptComponent) bool { return c.Name == v.Component && c.Shape == v.Shape })
	if at < 0 {
		at = len(kept.Components)
		kept.Components = append(kept.Components, KeptComponent{Name: v.Component, Shape: v.Shape})
	}
	if c := &kept.Components[at]; !slices.Contains(c.Entities, v.Entity) {
		c.Entities = append(slices.Clip(c.Entities), v.Entity)
		c.Values = slices.Concat(c.Values, v.Value)
	}
	h.kept[v.Plugin] = kept
}
