package plugins

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/systems/plugin"
)

// maxStored bounds the values of all plugins' components on one side, which lie outside the workers' own limits.
const maxStored = 32 << 20 // words

// ownerOf returns the plugin's part of a full name.
func ownerOf(name string) string {
	owner, _, _ := strings.Cut(name, ":")
	return owner
}

func (c *commands) Declare(name string, outline []codec.Field, sharing plugin.Sharing) (release func(), err error) {
	w := c.world
	earlier := w.FindAdded(name)
	if earlier == nil && c.Column(name) != nil {
		return nil, fmt.Errorf("the game has a component %q already", name)
	}
	sharings := [...]world.Sharing{plugin.Private: world.Private, plugin.Replicated: world.Interpolated, plugin.Predicted: world.Predicted}
	component, err := w.AddComponent(world.Addition{Name: name, Sharing: sharings[sharing], Outline: outline})
	if err != nil {
		return nil, err
	}
	// A client is sent the values of what is shared.
	if earlier != nil && earlier != component && (!w.Client || component.Sharing == world.Private) {
		if err := c.takeOver(component, earlier); err != nil {
			w.RemoveComponent(component)
			return nil, err
		}
	}
	c.holders[component]++
	return func() { c.release(component) }, nil
}

func (c *commands) takeOver(component, earlier *world.Component) error {
	unplaced, err := component.TakeOver(c.world, earlier)
	if err != nil {
		return err
	}
	for _, what := range unplaced {
		c.log.Warn("a plugin no longer has a place for " + what)
	}
	c.unplaced = append(c.unplaced, unplaced...)
	if c.holders[earlier] == 0 {
		c.world.RemoveComponent(earlier)
	}
	return nil
}

// release lets go of a component. A server keeps its values for when the plugin is back, unless another version has them.
func (c *commands) release(component *world.Component) {
	w := c.world
	c.holders[component]--
	if c.holders[component] > 0 {
		return
	}
	delete(c.holders, component)
	isOtherVersion := func(other *world.Component) bool { return other != component && other.Name == component.Name }
	if w.Client || slices.ContainsFunc(w.Added(), isOtherVersion) || isEmpty(w, component) {
		w.RemoveComponent(component)
	}
}

func isEmpty(w *world.World, component *world.Component) bool {
	for range component.Holders(w, false) {
		return false
	}
	return true
}

// makeRoom counts a value that is about to be stored. What is overwritten counts too, until that would pass the limit.
func (c *commands) makeRoom(component *world.Component, value reflect.Value) error {
	if !value.IsValid() {
		return nil
	}
	if c.stored > maxStored && !c.recounted {
		c.stored, c.recounted = 0, true
		for _, added := range c.world.Added() {
			for e := range added.Holders(c.world, false) {
				c.stored += c.sizeOf(added, added.Value(e))
			}
		}
	}
	if c.stored > maxStored {
		return fmt.Errorf("plugins' components hold at most %d million numbers", maxStored>>20)
	}
	c.stored += c.sizeOf(component, value)
	return nil
}

func (c *commands) sizeOf(component *world.Component, value reflect.Value) (words int) {
	c.compared[0] = component.Codec.AppendWords(c.compared[0][:0], value)
	return len(c.compared[0])
}

// Unplaced names what the saved world held of the loaded plugins, and they have no place for.
func (p *Plugins) Unplaced() []string { return p.commands.unplaced }

const missingCause = "the server was started without it, and keeps what the saved world holds of it"

// findMissing lists the plugins of which a resumed world holds something, and that were not loaded.
func (p *Plugins) findMissing() {
	w := p.world
	names := p.Host.KeptNames()
	for _, component := range w.Added() {
		names = append(names, ownerOf(component.Name))
	}
	for e := range w.Game.ForPlugins.Kind.Entities(w, true) {
		names = append(names, ownerOf(e.PluginKind().Name))
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !slices.ContainsFunc(p.Host.AppendOffers(nil), func(o pluginhost.Offer) bool { return o.Name == name }) {
			status := pluginhost.Status{Name: name, Side: plugin.Server.String(), State: pluginhost.Missing, Cause: missingCause}
			p.missing = append(p.missing, status)
			p.commands.log.Warn("plugin " + status.String())
		}
	}
}

// Unload releases a plugin, and takes all that is its own out of the world and of later saves.
// It reports whether there was such a plugin, running or not.
func (p *Plugins) Unload(name string) bool {
	w := p.world
	named := func(s pluginhost.Status) bool { return s.Name == name && s.State != pluginhost.Unloaded }
	known := slices.ContainsFunc(p.AppendStatus(nil), named)
	running := p.Host.Unload(name)
	for _, component := range slices.Clone(w.Added()) {
		if ownerOf(component.Name) == name {
			w.RemoveComponent(component)
		}
	}
	if slices.ContainsFunc(p.missing, named) {
		p.missing = slices.DeleteFunc(p.missing, named)
		p.despawnKindsOf(name)
	}
	return known || running
}

func (p *Plugins) despawnKindsOf(owner string) {
	w := p.world
	for e := range w.Game.ForPlugins.Kind.Entities(w, true) {
		if ownerOf(e.PluginKind().Name) == owner {
			_ = w.Command(world.Command{Entity: e.ID, Despawn: true}) // it fails only for an entity that has gone
		}
	}
}

func (p *Plugins) attach(entities []*world.Entity) (all []world.Attachment) {
	var ids []plugin.SharedID
	for _, e := range entities {
		ids = append(ids, plugin.SharedID(e.ID))
	}
	for _, value := range p.Host.ValuesOf(ids) {
		all = append(all, world.Attachment(value))
	}
	return all
}

func (p *Plugins) reattach(all []world.Attachment) {
	for _, attachment := range all {
		p.Host.Restore(pluginhost.Value(attachment))
	}
}
