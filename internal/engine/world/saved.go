package world

import (
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/physics"
)

// Saved is entities as they are stored: a whole world, or one that has been lifted out with all that rides in it.
// Fields are matched by name on reading, here and in a game's types.
type Saved struct {
	Layouts     []Layout
	Additions   []Addition
	Records     []Record     // in the order of ids
	Attachments []Attachment // of what has been lifted out
	Origins     []SavedOrigin

	// These are a whole world's.
	Tick       uint64
	LastID     ID
	Globals    []SavedGlobal
	Blobs      []BlobKey // those whose colliders were loaded
	Despawning []ID      `was:"Doomed"`
}

// Layout is a Declared that can be stored as bytes, which a schema cannot, since it holds its own type.
type Layout struct {
	Sort   Sort
	Name   string
	Schema string // JSON
}

// SavedGlobal is the bytes of a global, and its index among the layouts of globals.
type SavedGlobal struct {
	Index int
	Data  []byte
}

// SavedOrigin is a frame's floating origin.
type SavedOrigin struct {
	Frame  ID
	Origin frames.Local
}

// Saves is the part of a world that copies its entities out as records, and sets such records down.
type Saves struct{ world *World }

// Copy copies a server's world between two ticks. It leaves what never changes to finish, which any goroutine may call.
func (sv *Saves) Copy() (finish func() *Saved) {
	w := sv.world
	saved := &Saved{Tick: w.Step.Tick, LastID: w.lastID, Blobs: slices.Collect(maps.Keys(w.Ground.blobs))}
	for i, global := range w.Game.Globals {
		saved.Globals = append(saved.Globals, SavedGlobal{i, global.Codec.Append(nil, w.Globals[i])})
	}
	for _, e := range w.despawning {
		saved.Despawning = append(saved.Despawning, e.ID)
	}
	saved.Origins = []SavedOrigin{{0, w.Frames.Root().Origin()}}
	return sv.copyRecords(saved, w.byID.Values)
}

// CopyOf returns the records of some entities. Once they have been despawned, SetDown puts them back, in this world or another.
func (sv *Saves) CopyOf(entities []*Entity) *Saved {
	saved := &Saved{}
	if attach := sv.world.Attach; attach != nil {
		saved.Attachments = attach(entities)
	}
	return sv.copyRecords(saved, slices.Values(entities))()
}

func (w *World) despawnAll(entities []*Entity) {
	// The deepest go first, so that none is moved out of a frame that is going.
	slices.SortStableFunc(entities, func(a, b *Entity) int { return b.In().Depth() - a.In().Depth() })
	for _, e := range entities {
		if !e.gone {
			w.Side.Despawn(e)
		}
	}
}

func (sv *Saves) copyRecords(saved *Saved, entities iter.Seq[*Entity]) (finish func() *Saved) {
	w := sv.world
	var (
		data  []reflect.Value
		words []uint64
	)
	for e := range entities {
		if e.In() == nil {
			continue
		}
		const block, room = 1 << 16, 1 << 8 // words; one block serves many entities
		if cap(words)-len(words) < room {
			words = make([]uint64, 0, block)
		}
		start := len(words)
		words = e.AppendSections(words, Everything)
		update := Update{ID: e.ID, In: w.FrameID(e.In()), State: e.State(), Teleports: e.Teleports, Sections: slices.Clip(words[start:])}
		saved.Records = append(saved.Records, Record{Update: update, Kind: e.Kind.Index})
		data = append(data, e.Data)
		if e.Frame != nil {
			saved.Origins = append(saved.Origins, SavedOrigin{e.ID, e.Frame.Origin()})
		}
	}
	saved.Additions = w.additions()
	g := w.Game
	return sync.OnceValue(func() *Saved {
		for _, d := range g.Layout() {
			schema, _ := json.Marshal(&d.Schema) // nothing in it can fail
			saved.Layouts = append(saved.Layouts, Layout{d.Sort, d.Name, string(schema)})
		}
		for i := range saved.Records {
			r := &saved.Records[i]
			r.Data = g.Kinds[r.Kind].Codec.Append(nil, data[i])
		}
		slices.SortFunc(saved.Records, func(a, b Record) int { return cmp.Compare(a.ID, b.ID) })
		slices.SortFunc(saved.Origins, func(a, b SavedOrigin) int { return cmp.Compare(a.Frame, b.Frame) })
		slices.SortFunc(saved.Blobs, BlobKey.Compare)
		return saved
	})
}

// Find returns the record with an id, or nil.
func (s *Saved) Find(id ID) *Record {
	at, found := slices.BinarySearchFunc(s.Records, id, func(r Record, id ID) int { return cmp.Compare(r.ID, id) })
	if !found {
		return nil
	}
	return &s.Records[at]
}

// memory is the section of what a body carries from step to step, beside its pose and velocity.
type memory struct {
	Origin frames.Local // of the scene that Body is in terms of
	Body   physics.Memory
	Barred ID
}

var memories = codec.Of[memory]()

// recollection is a memory that waits until all that it names is in the world.
type recollection struct {
	entity *Entity
	memory memory
}

type memoryStore struct{}

func (memoryStore) append(dst []uint64, e *Entity) ([]uint64, bool) {
	if e.Body == nil || e.Script != nil {
		return dst, false
	}
	defer e.Body.Focus()()
	m := &e.World.memory
	m.Origin, m.Barred = e.In().Origin(), e.Barred
	e.remember(&m.Body)
	return memories.AppendWords(dst, reflect.ValueOf(m)), true
}

func (memoryStore) load(e *Entity, words []uint64, reader *codec.Codec) error {
	r := recollection{entity: e}
	if err := reader.ReadWords(words, reflect.ValueOf(&r.memory)); err != nil {
		return err
	}
	if e.Body != nil && e.Script == nil {
		e.World.recollections = append(e.World.recollections, r)
	}
	return nil
}

func (memoryStore) clear(*Entity) error { return nil }

// fits reports whether the memory is of where the body is now. It is not once the record has been moved, or the origin has.
func (r *recollection) fits() bool {
	e := r.entity
	const tolerance = 1e-6 // m
	return e.In().Origin() == r.memory.Origin && fmath.Len(fmath.Sub(e.Body.SimState().Position, r.memory.Body.Position)) < tolerance
}

// place gives a body that no step moves the bits that it had.
func (r *recollection) place() error {
	body := r.entity.Body
	defer body.Focus()()
	if body.Kind() == physics.Dynamic || !r.fits() || body.SimState() == r.memory.Body.State {
		return nil
	}
	return body.SetSimState(r.memory.Body.State)
}

// recall gives a dynamic body its memory. It comes last, since all else wakes what it touches.
func (r *recollection) recall() error {
	e, m := r.entity, r.memory.Body
	e.Barred = r.memory.Barred
	if e.Body.Kind() != physics.Dynamic {
		return nil
	}
	defer e.Body.Focus()()
	if !r.fits() {
		m.State, m.Impulses = e.Body.SimState(), nil
	}
	m.Body = e.Body.Key()
	return e.In().Recall([]physics.Memory{m})
}

// FirstSections returns the engine's sections for an entity of a version 1 save, which had these as fields.
func FirstSections(driver, nextSpawn ID, joints []physics.JointDef, asleep bool) (run []uint64) {
	if driver != 0 || nextSpawn != 0 {
		run = AppendSection(run, controlSection, []uint64{uint64(driver), uint64(nextSpawn)})
	}
	if len(joints) > 0 {
		run = AppendSection(run, jointSection, jointLists.AppendWords(nil, reflect.ValueOf(&joints)))
	}
	if asleep {
		// No floating origin is at half a metre, so only the sleep is taken from it.
		sleep := memory{Origin: frames.Local{0.5, 0.5}, Body: physics.Memory{Asleep: true}}
		run = AppendSection(run, memorySection, memories.AppendWords(nil, reflect.ValueOf(&sleep)))
	}
	return run
}
