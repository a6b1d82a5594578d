package world

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/bits"
	"slices"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

const (
	mostPluginComponents = 64
	// mostMixes bounds the different sets of those that entities have had, since each set takes storage of its own.
	mostMixes = 1024
)

// PluginComponent is a component that a plugin has declared.
type PluginComponent struct {
	Name    string
	Sharing Sharing

	world   *World
	fields  []codec.Field
	size    int
	key     uint64 // stands for all of the above, the same on every side
	bit     uint64 // in Entity.mix
	values  *ecs.Raw
	holders int
}

// PluginComponents returns those that plugins have declared here. The slice is not to be changed.
func (w *World) PluginComponents() []*PluginComponent { return w.declared }

func (c *commands) Declare(name string, layout ecs.Layout, fields []codec.Field, sharing plugin.Sharing) (release func(), err error) {
	w := c.world
	d := &PluginComponent{
		Name: name, Sharing: [...]Sharing{Private, Interpolated, Predicted}[sharing], world: w, fields: fields, size: layout.Size,
		key: uint64(crc32.ChecksumIEEE(fmt.Appendln(nil, name, layout, fields, sharing))),
	}
	at, found := slices.BinarySearchFunc(w.declared, d, func(a, b *PluginComponent) int { return cmp.Compare(a.key, b.key) })
	switch {
	case found && w.declared[at].Name == name && w.declared[at].size == d.size:
		d = w.declared[at]
	case found:
		return nil, fmt.Errorf("component %q has the checksum of %q: give it another name", name, w.declared[at].Name)
	case len(w.declared) == mostPluginComponents:
		return nil, fmt.Errorf("all plugins together have at most %d components", mostPluginComponents)
	default:
		if err := w.addPluginComponent(d, layout, at); err != nil {
			return nil, err
		}
	}
	d.holders++
	return d.release, nil
}

func (w *World) addPluginComponent(d *PluginComponent, layout ecs.Layout, at int) (err error) {
	d.values, err = ecs.RegisterRaw(w.ECS, d.Name, layout)
	if err != nil {
		return err
	}
	var taken uint64
	for _, other := range w.declared {
		taken |= other.bit
	}
	d.bit = 1 << bits.TrailingZeros64(^taken)
	w.declared, w.declaredLast = slices.Insert(w.declared, at, d), append(w.declaredLast, d)
	if w.Client && d.Sharing != Private { // the server has been sending it all along
		for e := range w.byID.all {
			if e.Replica == nil { // it is being added, and is loaded next
				continue
			}
			if words, sent := d.find(e.Replica.Latest.Sections); sent {
				d.load(e, words)
			}
		}
	}
	return nil
}

func (d *PluginComponent) release() {
	d.holders--
	if d.holders > 0 {
		return
	}
	w, is := d.world, func(other *PluginComponent) bool { return other == d }
	for e := range w.byID.all {
		d.remove(e)
	}
	d.values.Unregister()
	w.declared, w.declaredLast = slices.DeleteFunc(w.declared, is), slices.DeleteFunc(w.declaredLast, is)
}

// Fields lists the component's numbers and flags.
func (d *PluginComponent) Fields() []codec.Field { return d.fields }

// Memory returns an entity's value, or nil.
func (d *PluginComponent) Memory(entity ecs.ID) []byte { return d.values.Get(entity) }

// Write changes an entity's value, or adds one, unless it is the server's to write.
func (d *PluginComponent) Write(entity ecs.ID, edit func([]byte)) error {
	e, err := d.writer(entity)
	if e == nil {
		return err
	}
	old := d.values.Get(entity)
	value := d.blank()
	copy(value, old)
	edit(value)
	switch {
	case old != nil && e.mix&d.bit != 0 && bytes.Equal(old, value):
		return nil
	case !d.put(e, value):
		return fmt.Errorf("entities have had over %d different sets of plugins' components", mostMixes)
	case d.Sharing != Private:
		d.world.Touch(e)
	}
	return nil
}

// blank returns a zero value, which is good until the next call.
func (d *PluginComponent) blank() []byte {
	d.world.edited = append(d.world.edited[:0], make([]byte, d.size)...)
	return d.world.edited
}

// Remove takes the component from an entity, unless that is the server's to do.
func (d *PluginComponent) Remove(entity ecs.ID) error {
	e, err := d.writer(entity)
	if e != nil {
		d.remove(e)
	}
	return err
}

// writer returns the entity, if this side may write its value.
func (d *PluginComponent) writer(entity ecs.ID) (*Entity, error) {
	e, err := d.world.plugins.commands.writable(entity)
	if err != nil || d.world.Client && (d.Sharing == Interpolated || d.Sharing == Predicted && !e.Simulated) {
		return nil, err
	}
	return e, nil
}

func (d *PluginComponent) put(e *Entity, value []byte) bool {
	if old := d.values.Get(e.Handle); old != nil && e.mix&d.bit != 0 {
		copy(old, value)
		return true
	}
	if !e.remix(e.mix | d.bit) {
		return false
	}
	d.values.Set(e.Handle, value)
	return true
}

func (d *PluginComponent) remove(e *Entity) {
	if e.mix&d.bit != 0 && (e.remix(e.mix&^d.bit) || d.holders == 0) {
		e.mix &^= d.bit
		d.values.Remove(e.Handle)
		d.world.Touch(e)
	}
}

func (e *Entity) remix(mix uint64) bool {
	if mixes := e.World.mixes; mixes[mix] || len(mixes) < mostMixes {
		mixes[mix], e.mix = true, mix
	}
	return e.mix == mix
}

// appendPluginShared is AppendShared for the plugins' components.
func (e *Entity) appendPluginShared(dst []uint64, least Sharing) []uint64 {
	for _, d := range e.World.declared {
		if e.mix&d.bit == 0 || d.Sharing < least {
			continue
		}
		memory := d.values.Get(e.Handle)
		if memory == nil {
			continue
		}
		dst = append(dst, Heading(PluginSection, 1+len(d.fields)), d.key)
		for _, field := range d.fields {
			var word [8]byte
			copy(word[:], field.Of(memory))
			dst = append(dst, binary.LittleEndian.Uint64(word[:]))
		}
	}
	return dst
}

// find returns the component's words in a shared state.
func (d *PluginComponent) find(state []uint64) ([]uint64, bool) {
	for section, words := range Sections(state) {
		if section == PluginSection && len(words) == 1+len(d.fields) && words[0] == d.key {
			return words[1:], true
		}
	}
	return nil, false
}

func (d *PluginComponent) load(e *Entity, words []uint64) {
	value := d.blank()
	for i, field := range d.fields {
		var word [8]byte
		binary.LittleEndian.PutUint64(word[:], words[i])
		copy(field.Of(value), word[:])
	}
	d.put(e, value)
}

// loadPluginShared is Load for the plugins' components. It reports whether the entity gains or loses one.
func (e *Entity) loadPluginShared(state []uint64, least, most Sharing) (reshaped bool) {
	for _, d := range e.World.declared {
		if d.Sharing < least || d.Sharing > most {
			continue
		}
		words, found := d.find(state)
		reshaped = reshaped || found != (d.values.Get(e.Handle) != nil)
		if found {
			d.load(e, words)
		} else {
			d.remove(e)
		}
	}
	return reshaped
}

// AppendPluginPredicted follows Game.AppendPredicted, with the sections of the plugins that this client runs.
func (w *World) AppendPluginPredicted(dst, state []uint64) []uint64 {
	for _, d := range w.declared {
		if words, found := d.find(state); found && d.Sharing == Predicted {
			dst = append(append(dst, Heading(PluginSection, 1+len(words)), d.key), words...)
		}
	}
	return dst
}

// AppendWithoutPlugins appends a predicted record as it would be on a client that runs no plugin.
func (g *Game) AppendWithoutPlugins(dst, record []uint64) []uint64 {
	return Rewrite(dst, record, func(dst, sections []uint64) []uint64 { return g.AppendSpan(dst, sections, Rewound) })
}
