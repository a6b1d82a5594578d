package sim

import (
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

// Cell names the square of a frame whose lower left corner is at (X, Y) times the blobs' size.
type Cell = struct{ X, Y int64 }

// Blobs is a type of data that belongs to squares of a frame, such as ground. The server makes a blob when
// something comes near it, and clients load it under the arrival budget. One takes at most 2 MiB.
type Blobs[V any] opaque.Of[world.Layer]

func (b *Blobs[V]) open() *world.Layer { return opaque.Open((*opaque.Of[world.Layer])(b)) }

// NewBlobs declares blobs for squares of a size in metres. Shapes, if not nil, gives one's colliders
// about its corner. It runs on any goroutine, and must give the same on every side.
func NewBlobs[V any](g *Game, name string, size float64, shapes func(cell Cell, value *V) []physics.Shape) *Blobs[V] {
	layer := &world.Layer{Size: size}
	g.open().Declare(&layer.Declaration, world.SortBlobs, name, reflect.TypeFor[V]())
	if !(size >= 4 && size <= 1e6) {
		g.open().Refuse("%s needs a size from 4 m to 1,000 km", layer)
	}
	if shapes != nil {
		layer.Shapes = func(cell world.Cell, value reflect.Value) []physics.Shape { return shapes(cell, typed[V](value)) }
	}
	g.open().Layers = append(g.open().Layers, layer)
	return (*Blobs[V])(opaque.Hide(layer))
}

// Stream gives a frame its blobs, on the server, all within reach metres of its origin. Cells lists those that have
// a blob and that a box touches, and generate makes one. Both run on any goroutine, and must always give the same.
func (b *Blobs[V]) Stream(w *World, frame *frames.Frame, reach float64, cells func(low, high mgl64.Vec2) []Cell, generate func(Cell) V) {
	source := world.Source{
		Layer: b.open(), Frame: w.open().FrameID(frame), Reach: reach,
		AppendCells: func(dst []world.Cell, low, high mgl64.Vec2) []world.Cell {
			for _, cell := range cells(low, high) {
				dst = append(dst, cell)
			}
			return dst
		},
		Make: func(cell world.Cell) reflect.Value { return reflect.ValueOf(new(generate(cell))) },
	}
	w.open().Sources = append(slices.DeleteFunc(w.open().Sources, func(old world.Source) bool {
		return old.Layer == source.Layer && old.Frame == source.Frame
	}), source)
	w.open().Ground.ForgetBlobs()
}

// Loaded reports whether a cell's blob is in the world.
func (b *Blobs[V]) Loaded(w *World, frame *frames.Frame, cell Cell) bool {
	return w.open().Ground.Blob(b.key(w, frame, cell)) != nil
}
