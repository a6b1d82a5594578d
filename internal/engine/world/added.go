package world

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems/ecs"
)

// A component can be added to a running world, as plugins' are. It is a section like any other. Its number follows from
// its declaration, so two sides agree on it without a word, and a side that lacks the component passes over it.

// maxAdded bounds the sections that each record is searched for.
const maxAdded = 128

// Addition declares a component for a running world. It is stored by field name.
type Addition struct {
	Name    string // in full, as in "Blaster:life"
	Sharing Sharing
	Outline []codec.Field
}

func (a Addition) number() int {
	text := fmt.Appendln(nil, a.Name, a.Sharing)
	for _, field := range a.Outline {
		text = fmt.Appendln(text, field.Path, field.Type())
	}
	key := 1 + int(crc32.ChecksumIEEE(text)%maxSectionKey)
	return key<<16 | addedSections
}

// AddComponent adds a component, or returns the one that has the same declaration.
func (w *World) AddComponent(a Addition) (*Component, error) {
	encoding, err := codec.FromOutline(a.Outline)
	if err != nil {
		return nil, fmt.Errorf("the component %q: %w", a.Name, err)
	}
	number := a.number()
	if at := slices.IndexFunc(w.added, func(c *Component) bool { return c.Number == number }); at >= 0 {
		other := w.added[at]
		if other.Name != a.Name || other.Sharing != a.Sharing || other.Codec.Type != encoding.Type {
			return nil, fmt.Errorf("the component %q has the checksum of %q: give it another name", a.Name, other.Name)
		}
		return other, nil
	}
	if len(w.added) == maxAdded {
		return nil, fmt.Errorf("all plugins together have at most %d components", maxAdded)
	}
	c := &Component{game: w.Game}
	c.Section = Section{Number: number, Sharing: a.Sharing, store: componentStore{c}}
	c.Declaration = Declaration{Sort: SortComponent, Name: a.Name, Codec: encoding}
	c.own = &boxedColumn{ecs: w.ECS, values: map[ecs.ID]reflect.Value{}, pending: map[ecs.ID]reflect.Value{}}
	w.added = append(w.added, c)
	w.listSections()
	c.catchUp(w)
	return c, nil
}

// catchUp gives a client's entities what the server has been sending all along.
func (c *Component) catchUp(w *World) {
	for e := range w.byID.Values {
		if e.Replica == nil || c.Sharing == Private {
			continue
		}
		value := reflect.New(c.Codec.Type)
		words, sent := findSection(e.Replica.Latest.Sections, c.Number)
		if sent && c.Codec.ReadWords(words, value) == nil {
			c.own.values[e.Handle] = value
		}
	}
}

// RemoveComponent undoes AddComponent, and takes the component from every entity.
func (w *World) RemoveComponent(c *Component) {
	for e := range c.Holders(w, false) {
		w.Touch(e)
	}
	w.added = slices.DeleteFunc(w.added, func(other *Component) bool { return other == c })
	w.listSections()
}

// listSections puts the added ones in an order that is the same on every side.
func (w *World) listSections() {
	w.sections = slices.Clone(w.Game.Sections)
	for _, c := range w.added {
		w.sections = append(w.sections, &c.Section)
	}
	slices.SortFunc(w.sections[len(w.Game.Sections):], func(a, b *Section) int { return cmp.Compare(a.Number, b.Number) })
}

// Added returns the components that have been added, the oldest first. The slice is not to be changed.
func (w *World) Added() []*Component { return w.added }

// FindAdded returns the newest added component with a name, or nil. While a plugin reloads there may be two.
func (w *World) FindAdded(name string) *Component {
	for _, c := range slices.Backward(w.added) {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// IsAdded reports whether the component was added to a running world, and is not one of its game's.
func (c *Component) IsAdded() bool { return c.own != nil }

// Put gives an entity a value of an added component: at once, or when the phase ends if it has none.
// The zero Value takes the component away then.
func (c *Component) Put(e *Entity, pointer reflect.Value) {
	c.own.put(e.Handle, pointer)
}

// TakeOver gives an added component the values of an earlier version of it, field by field.
// The result names what it has no place for.
func (c *Component) TakeOver(w *World, earlier *Component) (unplaced []string, err error) {
	reader, err := c.Codec.From(earlier.Codec.Schema)
	if err != nil {
		return nil, err
	}
	earlier.own.settle()
	if len(earlier.own.values) == 0 {
		return nil, nil
	}
	if slices.Contains(reader.Unplaced(), "") {
		return describeUnplaced(c.String(), reader), nil
	}
	for e := range w.byID.Values {
		old := earlier.Value(e)
		if !old.IsValid() {
			continue
		}
		value := reflect.New(c.Codec.Type)
		if err := reader.Read(earlier.Codec.Append(nil, old), value); err != nil {
			return nil, fmt.Errorf("the %s of %s: %w", c, e, err)
		}
		c.own.values[e.Handle] = value
		w.Touch(e)
	}
	return describeUnplaced(c.String(), reader), nil
}

func describeUnplaced(declaration string, reader *codec.Codec) (unplaced []string) {
	for _, field := range reader.Unplaced() {
		if field == "" {
			unplaced = append(unplaced, "the "+declaration)
		} else {
			unplaced = append(unplaced, "the field "+field+" of the "+declaration)
		}
	}
	return unplaced
}

// additions lists what a save needs to read the sections of the added components.
func (w *World) additions() (list []Addition) {
	for _, c := range w.added {
		list = append(list, Addition{c.Name, c.Sharing, codec.Outline(c.Codec.Type)})
	}
	return list
}

// adopt finds a place for each added component that the saved records hold. One that no plugin has
// declared here is added all the same, so that its values wait for the plugin, and are saved again.
func (r *resumer) adopt() error {
	for _, stored := range r.saved.Additions {
		number := stored.number()
		holds := func(record Record) bool {
			_, found := findSection(record.Sections, number)
			return found
		}
		if !slices.ContainsFunc(r.saved.Records, holds) {
			continue
		}
		c, reader, err := r.placeFor(stored)
		if err != nil {
			return err
		}
		for _, what := range describeUnplaced(c.String(), reader) {
			r.unplaced[what] = true
		}
		r.translator.sections[&c.Section] = Match{Name: c.Name, Now: &c.Declaration, Reader: reader, number: number}
	}
	return nil
}

func (w *World) placeFor(stored Addition) (c *Component, reader *codec.Codec, err error) {
	was, err := codec.FromOutline(stored.Outline)
	if err != nil {
		return nil, nil, fmt.Errorf("the component %q: %w", stored.Name, err)
	}
	c = w.FindAdded(stored.Name)
	if c == nil {
		c, err = w.AddComponent(stored)
	}
	if err != nil {
		return nil, nil, err
	}
	reader, err = c.Codec.From(was.Schema)
	return c, reader, err
}

// boxedColumn keeps an added component's values beside the entity store, which takes only types
// that are known when compiling. As there, entities gain and lose it at the store's next flush.
type boxedColumn struct {
	ecs     *ecs.World
	values  map[ecs.ID]reflect.Value
	pending map[ecs.ID]reflect.Value // the zero Value is a removal
	flushes uint64                   // the store's count when those were asked for
}

func (b *boxedColumn) settle() {
	flushes, _ := b.ecs.Counts()
	if flushes == b.flushes {
		return
	}
	b.flushes = flushes
	for id, value := range b.pending {
		if value.IsValid() {
			b.values[id] = value
		} else {
			delete(b.values, id)
		}
	}
	clear(b.pending)
}

func (b *boxedColumn) pointer(id ecs.ID) reflect.Value {
	b.settle()
	return b.values[id]
}

func (b *boxedColumn) put(id ecs.ID, pointer reflect.Value) {
	if b.pointer(id).IsValid() && pointer.IsValid() {
		b.values[id] = pointer
		delete(b.pending, id)
	} else {
		b.pending[id] = pointer
	}
}

func (b *boxedColumn) add(id ecs.ID, pointer reflect.Value) { b.put(id, pointer) }
func (b *boxedColumn) Remove(id ecs.ID)                     { b.put(id, reflect.Value{}) }

// forget drops the value of an entity that has gone.
func (b *boxedColumn) forget(id ecs.ID) {
	delete(b.values, id)
	delete(b.pending, id)
}

func (b *boxedColumn) appendHolders(dst []*Entity, w *World) []*Entity {
	b.settle()
	for id := range b.values {
		dst = append(dst, w.ByHandle(id))
	}
	return dst
}
