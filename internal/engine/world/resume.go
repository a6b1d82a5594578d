package world

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

// resumer reads saved records into a world whose game may have changed since.
type resumer struct {
	*World
	saved      *Saved
	translator *Translator
	begun      map[ID]bool
	leftOut    map[ID]bool // for their kinds
	added      []*Entity
	unplaced   map[string]bool
	seen       map[*Match]bool
}

func (sv *Saves) newResumer(saved *Saved) (*resumer, error) {
	layout := make([]Declared, len(saved.Layouts))
	for i, stored := range saved.Layouts {
		layout[i] = Declared{Sort: stored.Sort, Name: stored.Name}
		if err := json.Unmarshal([]byte(stored.Schema), &layout[i].Schema); err != nil {
			return nil, fmt.Errorf("the layout of the %s %q: %w", stored.Sort, stored.Name, err)
		}
	}
	translator, err := NewTranslator(layout, sv.world.Game, false)
	r := &resumer{World: sv.world, saved: saved, translator: translator, begun: map[ID]bool{}, leftOut: map[ID]bool{}, unplaced: map[string]bool{}, seen: map[*Match]bool{}}
	if err != nil {
		return nil, err
	}
	return r, r.adopt()
}

// Resume fills a server's empty world from a saved one, which then goes on with the same bits as if it had never stopped.
// Support loads a blob's colliders. The result names what the save holds and the game has no place for.
func (sv *Saves) Resume(saved *Saved, support func(BlobKey)) (unplaced []string, err error) {
	w := sv.world
	r, err := sv.newResumer(saved)
	if err != nil {
		return nil, err
	}
	w.ECS.Flush()
	w.lastID = saved.LastID
	w.Seek(saved.Tick)
	r.setOrigin(0)
	if err := r.loadGlobals(); err != nil {
		return nil, err
	}
	if err := r.spawnAll(); err != nil {
		return nil, err
	}
	for _, key := range saved.Blobs {
		if m, found := r.translator.Find(SortBlobs, key.Layer); found {
			key.Layer = m.Now.Index
			support(key)
		}
	}
	w.Seek(saved.Tick)
	if err := r.recallAll(); err != nil {
		return nil, err
	}
	w.Frames.Seek(w.Time(saved.Tick))
	for _, id := range saved.Despawning {
		if e := w.Entity(id); e != nil {
			w.DespawnLater(e)
		}
	}
	return slices.Sorted(maps.Keys(r.unplaced)), nil
}

// SetDown undoes Lift. To set the entity down elsewhere, change its record's In and State first.
// The result is as that of Resume. After an error the world is as it was.
func (sv *Saves) SetDown(saved *Saved) (unplaced []string, err error) {
	w := sv.world
	r, err := sv.newResumer(saved)
	if err != nil {
		return nil, err
	}
	err = r.spawnAll()
	// It left every sensor when it was lifted, and so enters afresh.
	for i := range w.recollections {
		w.recollections[i].memory.Body.Overlaps = nil
	}
	if err == nil {
		err = r.recallAll()
	}
	if err != nil {
		w.recollections = nil
		for _, e := range slices.Backward(r.added) {
			w.Side.Despawn(e)
		}
		return nil, err
	}
	if w.Reattach != nil {
		w.Reattach(saved.Attachments)
	}
	return slices.Sorted(maps.Keys(r.unplaced)), nil
}

// noteUnplaced names what the game has no place for, of a declaration that the save has a value of.
func (r *resumer) noteUnplaced(sort Sort, index int) {
	list := r.translator.matches[sort]
	if index < 0 || index >= len(list) || r.seen[&list[index]] {
		return
	}
	m := &list[index]
	r.seen[m] = true
	whole := fmt.Sprintf("the %s %q", sort, m.Name)
	if sort == SortComponent && r.Game.FindView(m.Name) != nil { // it follows from another now
		return
	}
	if m.Now == nil {
		r.unplaced[whole] = true
		return
	}
	for _, field := range m.Reader.Unplaced() {
		if field == "" {
			r.unplaced[whole] = true
		} else {
			r.unplaced["the field "+field+" of "+whole] = true
		}
	}
}

// read fills in a kind's data or a global, and prepares it.
func (r *resumer) read(m Match, data []byte, pointer reflect.Value) error {
	err := m.Reader.Read(data, pointer)
	if err == nil {
		err = Prepare(pointer)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", m.Now, err)
	}
	return nil
}

func (r *resumer) loadGlobals() error {
	for _, global := range r.saved.Globals {
		r.noteUnplaced(SortGlobal, global.Index)
		m, found := r.translator.Find(SortGlobal, global.Index)
		if !found {
			continue
		}
		if err := r.read(m, global.Data, r.Globals[m.Now.Index]); err != nil {
			return err
		}
	}
	return r.loadRoot()
}

// spawnAll builds every entity before it loads any, since what follows from a component may name another entity.
func (r *resumer) spawnAll() error {
	for i := range r.saved.Records {
		if err := r.spawn(&r.saved.Records[i]); err != nil {
			return err
		}
	}
	r.ECS.Flush()
	for _, e := range r.added {
		if err := r.fill(e); err != nil {
			return fmt.Errorf("%s: %w", e, err)
		}
	}
	for _, e := range r.added {
		e.Joints = slices.DeleteFunc(e.Joints, func(def physics.JointDef) bool { return r.Of(def.A) == nil })
		e.seatJoints()
		r.Side.Spawned(e, nil)
	}
	r.Guard.Settle()
	return nil
}

// spawn adds an entity after the frames around it.
func (r *resumer) spawn(record *Record) error {
	if r.begun[record.ID] {
		return nil
	}
	r.begun[record.ID] = true
	if owner := r.saved.Find(record.In); owner != nil {
		if err := r.spawn(owner); err != nil {
			return err
		}
	}
	r.noteUnplaced(SortKind, record.Kind)
	kind, found := r.translator.Find(SortKind, record.Kind)
	in, state := r.placeOf(record)
	switch {
	case !found && kind.Name != "": // the game no longer has the kind, which has been noted
		r.leftOut[record.ID] = in != nil
		return nil
	case !found || in == nil:
		return fmt.Errorf("entity %d has no kind or no frame", record.ID)
	}
	data := reflect.New(kind.Now.Codec.Type)
	if err := r.read(kind, record.Data, data); err != nil {
		return err
	}
	e, err := r.Spawn(record.ID, r.Game.Kinds[kind.Now.Index], data, Birth{In: in, State: state})
	if err != nil {
		return err
	}
	e.Teleports = record.Teleports
	r.added = append(r.added, e)
	if e.Frame != nil {
		r.setOrigin(e.ID)
	}
	return nil
}

// placeOf returns where a record is. What rode in an entity that has been left out is in the frame around that.
func (r *resumer) placeOf(record *Record) (*frames.Frame, frames.State) {
	in, state := record.In, record.State
	for r.leftOut[in] {
		owner := r.saved.Find(in)
		outer := owner.State
		arm := fmath.Rotate(mgl64.Vec2(state.Point()), outer.Angle)
		carried := fmath.AddScaled(outer.Velocity, fmath.Perp(arm), outer.Spin)
		state = frames.State{Pose: outer.Compose(state.Pose), Velocity: fmath.Add(carried, fmath.Rotate(state.Velocity, outer.Angle)), Spin: outer.Spin + state.Spin}
		in = owner.In
	}
	return r.Frame(in), state
}

func (r *resumer) setOrigin(frame ID) {
	origins := r.saved.Origins
	if at, found := slices.BinarySearchFunc(origins, frame, func(o SavedOrigin, id ID) int { return cmp.Compare(o.Frame, id) }); found {
		defer r.as(engine)()
		r.Frame(frame).SetOrigin(origins[at].Origin)
	}
}

func (r *resumer) fill(e *Entity) error {
	sections := r.saved.Find(e.ID).Sections
	for number := range Sections(sections) {
		r.noteUnplaced(SortComponent, number-1)
	}
	if err := r.translator.load(e, sections); err != nil {
		return err
	}
	if e.NextSpawn == 0 {
		return nil
	}
	if e.NextSpawn.Block() < 0 {
		return errors.New("the id of its next spawn is out of range")
	}
	e.ResetInput(make([]uint64, r.Game.Input.Len())) // nobody is at the keys
	return nil
}

func (r *resumer) recallAll() error {
	defer r.as(engine)()
	waiting := r.recollections
	r.recollections = nil
	for _, step := range [...]func(*recollection) error{(*recollection).place, (*recollection).recall} {
		for i := range waiting {
			if err := step(&waiting[i]); err != nil {
				return fmt.Errorf("%s: %w", waiting[i].entity, err)
			}
		}
	}
	return nil
}
