package world

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/orrery/orrery/physics"
)

// The edits to a blob are a predicted component of an entity of their own, its patch. So they are sent, rewound,
// recorded and saved as any other state is, while the blob itself stays as it was generated, and is never stored.

// maxValues is how many blobs' values are kept for rules to read. Any other is generated or unpacked again.
const maxValues = 64

// PatchData is what a patch is built from.
type PatchData struct {
	Cell Cell
	Bare bool // nothing is generated there, so the blob is the patch's alone
}

// Patching is how a layer's blobs are edited.
type Patching struct {
	Kind      *Kind
	Component *Component
	// Apply returns a pointer to a blob with its edits. Generated is not valid for a bare cell.
	Apply func(cell Cell, generated, edits reflect.Value) reflect.Value
}

// patches is an index of edited blobs.
type patches struct {
	// A client may have two patches for a moment: the one that it predicted, and another player's. The last counts.
	patchesOf map[BlobKey][]*patch
	patchKeys map[*Entity]BlobKey
	values    map[BlobKey]*blobValues
	repainted map[BlobKey]bool // a client's blobs that have changed since their pictures were baked
}

type patch struct {
	entity  *Entity
	bare    bool
	applied []byte // the edits, as they last were
}

// blobValues is pointers to a blob. Generated is not valid if there is none, and edited until it is needed.
type blobValues struct{ generated, edited reflect.Value }

func newPatches() patches {
	return patches{map[BlobKey][]*patch{}, map[*Entity]BlobKey{}, map[BlobKey]*blobValues{}, map[BlobKey]bool{}}
}

func (g *Ground) patchOf(key BlobKey) *patch {
	if list := g.patchesOf[key]; len(list) > 0 {
		return list[len(list)-1]
	}
	return nil
}

// Patch returns the entity that holds a blob's edits, or nil.
func (g *Ground) Patch(key BlobKey) *Entity {
	if p := g.patchOf(key); p != nil {
		return p.entity
	}
	return nil
}

// Generated reports whether a cell has a blob apart from its edits. A client knows only of those that have arrived.
func (g *Ground) Generated(key BlobKey) bool { return g.valuesOf(key).generated.IsValid() }

// ReadBlob returns a pointer to a blob with its edits, which is not to be changed. It is not valid if there is none.
func (g *Ground) ReadBlob(key BlobKey) reflect.Value {
	values, p := g.valuesOf(key), g.patchOf(key)
	if p == nil || !p.bare && !values.generated.IsValid() {
		return values.generated
	}
	if patching := g.world.Game.Layers[key.Layer].Patching; !values.edited.IsValid() {
		values.edited = patching.Apply(key.Cell, values.generated, patching.Component.Value(p.entity))
	}
	return values.edited
}

func (g *Ground) valuesOf(key BlobKey) *blobValues {
	if known := g.values[key]; known != nil {
		return known
	}
	generated, err := g.generate(key)
	if err != nil { // it has been reported, as the blob was loaded
		generated = reflect.Value{}
	}
	if len(g.values) >= maxValues {
		clear(g.values)
	}
	g.values[key] = &blobValues{generated: generated}
	return g.values[key]
}

func (g *Ground) generate(key BlobKey) (reflect.Value, error) {
	layer := g.world.Game.Layers[key.Layer]
	if blob := g.blobs[key]; blob != nil && blob.packed != nil {
		plain, err := UnpackBlob(nil, blob.packed)
		if err != nil {
			return reflect.Value{}, err
		}
		return layer.Decode(plain)
	}
	middle := layer.Middle(key.Cell)
	for _, source := range g.world.Sources {
		if source.Layer == layer && source.Frame == key.Frame && slices.Contains(source.AppendCells(nil, middle, middle), key.Cell) {
			value := source.Make(key.Cell)
			return value, Prepare(value)
		}
	}
	return reflect.Value{}, nil
}

// ForgetBlobs drops what has been read of blobs, as when their sources change.
func (g *Ground) ForgetBlobs() { clear(g.values) }

// Repatch makes a blob follow its patch, after the edits have been changed or loaded.
func (g *Ground) Repatch(layer *Layer, e *Entity) error {
	w := g.world
	data, _ := reflect.TypeAssert[*PatchData](e.Data)
	if data == nil || e.In() == nil {
		return nil
	}
	key, known := g.patchKeys[e]
	if !known {
		key = BlobKey{layer.Index, w.FrameID(e.In()), data.Cell}
		g.patchKeys[e] = key
		g.patchesOf[key] = append(g.patchesOf[key], &patch{entity: e, bare: data.Bare})
	}
	p, edits := g.patchOf(key), layer.Patching.Component.Codec.Append(nil, layer.Patching.Component.Value(e))
	if p.entity != e || known && bytes.Equal(edits, p.applied) {
		return nil
	}
	p.applied = edits
	return g.refitBlob(key)
}

// unpatch comes as an entity goes. If it was a patch, its blob is without those edits again.
func (g *Ground) unpatch(e *Entity) {
	key, known := g.patchKeys[e]
	if !known {
		return
	}
	delete(g.patchKeys, e)
	g.patchesOf[key] = slices.DeleteFunc(g.patchesOf[key], func(p *patch) bool { return p.entity == e })
	if p := g.patchOf(key); p != nil {
		p.applied = nil
	} else {
		delete(g.patchesOf, key)
	}
	if blob := g.blobs[key]; blob != nil && blob.Bare && g.patchOf(key) == nil {
		delete(g.values, key)
		g.removeBlob(key)
		if blob.Picture != nil {
			blob.Picture.Remove()
		}
		return
	}
	_ = g.refitBlob(key) // it had these shapes before
}

// refitBlob gives a blob that is in the world the colliders of its present value. What touched a changed one wakes.
func (g *Ground) refitBlob(key BlobKey) error {
	w := g.world
	if values := g.values[key]; values != nil {
		values.edited = reflect.Value{}
	}
	frame := w.Frame(key.Frame)
	layer := w.Game.Layers[key.Layer]
	blob := g.blobs[key]
	if p := g.patchOf(key); blob == nil && p != nil && p.bare {
		blob = &Blob{Bare: true, Shown: true}
		g.blobs[key] = blob
	}
	if blob == nil || frame == nil || frame.Gone() {
		return nil
	}
	if w.Client {
		g.repainted[key] = true
	}
	value := g.ReadBlob(key)
	if layer.Shapes == nil || !value.IsValid() {
		return nil
	}
	defer w.as(engine)()
	var err error
	if shapes := layer.Shapes(key.Cell, value); blob.Body != nil {
		err = blob.Body.SetStructure(physics.Structure{Shapes: shapes})
	} else {
		blob.Body, err = g.spawnBlob(key, shapes)
	}
	if err != nil {
		return fmt.Errorf("%s at %v: %w", layer, key.Cell, err)
	}
	return nil
}

// EachRepainted visits, in order, a client's blobs whose pictures are out of date. Each stays so until visit returns true.
func (g *Ground) EachRepainted(visit func(key BlobKey, blob *Blob) (taken bool)) {
	if len(g.repainted) == 0 {
		return
	}
	for _, key := range slices.SortedFunc(maps.Keys(g.repainted), BlobKey.Compare) {
		if blob := g.blobs[key]; blob == nil || visit(key, blob) {
			delete(g.repainted, key)
		}
	}
}
