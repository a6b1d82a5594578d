package sim

import (
	"reflect"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
)

// Read returns a cell's blob with its edits, which is not to be changed. It is nil if the cell has none,
// and on a client until it has arrived. The server makes a blob that it does not have at hand.
func (b *Blobs[V]) Read(w *World, frame *frames.Frame, cell Cell) *V {
	if value := w.open().Ground.ReadBlob(b.key(w, frame, cell)); value.IsValid() {
		return typed[V](value)
	}
	return nil
}

func (b *Blobs[V]) key(w *World, frame *frames.Frame, cell Cell) world.BlobKey {
	return world.BlobKey{Layer: b.open().Index, Frame: w.open().FrameID(frame), Cell: cell}
}

// Edits lets rules change blobs. E is all that has been done to one, such as a list of strokes. That is sent, predicted,
// recorded and saved, and the blob is not. So a cell that nobody has touched costs nothing, and an edit that appends
// to a list travels as a few bytes.
type Edits[V, E any] struct {
	blobs *Blobs[V]
	kind  *Kind[world.PatchData]
	edits *Component[E]
}

// NewEdits makes a type of blob editable. Apply returns a blob with some edits made. It must leave both as they are, and
// give the same on every side. Generated is nil for a cell that has no blob, which edits can thus fill.
func NewEdits[V, E any](g *Game, blobs *Blobs[V], apply func(cell Cell, generated *V, edits *E) V) *Edits[V, E] {
	layer, name := blobs.open(), blobs.open().Name+"_edits"
	if apply == nil {
		g.open().Refuse("the edits of %s need a function that applies them", layer)
	}
	x := &Edits[V, E]{blobs: blobs}
	x.edits = NewComponent[E](g, name).Predicted().OnLoad(func(e *Entity, _ *E) {
		_ = e.open().World.Ground.Repatch(layer, e.open()) // the rule that made these edits was told
	})
	x.kind = NewKind(g, name, func(e *Entity, _ *world.PatchData) Parts {
		var none E
		x.edits.Set(e, none)
		return Parts{}
	})
	layer.Patching = world.Patching{
		Kind: x.kind.open(), Component: x.edits.open(),
		Apply: func(cell world.Cell, generated, edits reflect.Value) reflect.Value {
			var before *V
			if generated.IsValid() {
				before = typed[V](generated)
			}
			return reflect.ValueOf(new(apply(cell, before, typed[E](edits))))
		},
	}
	return x
}

// Of returns a cell's edits, which are not to be changed, or nil if nobody has touched it.
func (x *Edits[V, E]) Of(w *World, frame *frames.Frame, cell Cell) *E {
	return x.edits.Get(hide(w.open().Ground.Patch(x.blobs.key(w, frame, cell))))
}

// Edit changes a cell's edits: from a predicted rule on behalf of a player's entity, or on the server with nil for that.
// The colliders follow at once, and wake what rested on those that changed. A client bakes the picture again under the
// arrival budget, and shows the old one until then. To leave no seam, make a stroke in every cell that it touches.
func (x *Edits[V, E]) Edit(w *World, by *Entity, frame *frames.Frame, cell Cell, change func(edits *E)) error {
	key := x.blobs.key(w, frame, cell)
	patch := hide(w.open().Ground.Patch(key))
	if patch == nil {
		data := world.PatchData{Cell: cell, Bare: !w.open().Ground.Generated(key)}
		at := Place{In: frame}
		at.Position = frames.Local(x.blobs.open().Middle(cell))
		var err error
		if by != nil {
			patch, err = x.kind.SpawnBy(by, data, at)
		} else {
			patch, err = x.kind.Spawn(w, data, at)
		}
		if err != nil {
			return err
		}
	}
	change(x.edits.Get(patch))
	return w.open().Ground.Repatch(x.blobs.open(), patch.open())
}
