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
		if in := s.current; in != nil {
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
