package world

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"math"
	"reflect"
	"sync"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/klauspost/compress/zstd"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

// MaxBlobBytes is the most that one blob takes before it is compressed.
const MaxBlobBytes = 2 << 20

// Cell names the square of a layer whose lower left corner is at (X, Y) times its size.
type Cell struct{ X, Y int64 }

// Layer is a type of blob: data that belongs to a square of a frame, and is streamed by place.
type Layer struct {
	Declaration
	Size   float64 // of a cell, m
	Shapes func(cell Cell, value reflect.Value) []physics.Shape

	Patching Patching // zero unless its blobs can be edited
}

// Corner returns a cell's lower left corner.
func (l *Layer) Corner(c Cell) mgl64.Vec2 {
	return mgl64.Vec2{float64(float64(c.X) * l.Size), float64(float64(c.Y) * l.Size)}
}

// Middle returns a cell's middle.
func (l *Layer) Middle(c Cell) mgl64.Vec2 {
	return fmath.Add(l.Corner(c), mgl64.Vec2{l.Size / 2, l.Size / 2})
}

// CellAt returns the cell that holds a point.
func (l *Layer) CellAt(point mgl64.Vec2) Cell {
	const limit = 1 << 55 // converting a float beyond an int64 differs between processors
	index := func(x float64) int64 { return int64(fmath.Clamp(math.Floor(x/l.Size), -limit, limit)) }
	return Cell{index(point[0]), index(point[1])}
}

// Source makes the blobs of one layer in one frame. Its functions may run on any goroutine.
type Source struct {
	Layer *Layer
	Frame ID
	Reach float64 // the radius about the frame's origin that holds them all, m
	// AppendCells appends the cells that have a blob, and that a box touches.
	AppendCells func(dst []Cell, low, high mgl64.Vec2) []Cell
	Make        func(Cell) reflect.Value
}

// Key names one of the source's blobs.
func (s *Source) Key(cell Cell) BlobKey { return BlobKey{s.Layer.Index, s.Frame, cell} }

// BlobKey names one blob.
type BlobKey struct {
	Layer int
	Frame ID
	Cell
}

// Compare orders keys.
func (k BlobKey) Compare(other BlobKey) int {
	return cmp.Or(cmp.Compare(k.Layer, other.Layer), cmp.Compare(k.Frame, other.Frame), cmp.Compare(k.Y, other.Y), cmp.Compare(k.X, other.X))
}

// bodyKey is a hash, so that both sides name a blob's body alike whenever they load it.
func (k BlobKey) bodyKey() physics.Key {
	hash := uint64(k.Frame)
	for _, part := range [...]int64{int64(k.Layer), k.X, k.Y} {
		hash = (hash ^ uint64(part)) * 0x9e3779b97f4a7c15
		hash ^= hash >> 29
	}
	return physics.Key(hash>>2 | 1<<62) // above every entity's
}

// Blob is one that is in the world.
type Blob struct {
	Body *frames.Body // nil if it has never had colliders
	Bare bool         // it is made of edits alone, and so stays for as long as they do

	// A client's.
	Picture Picture
	Shown   bool
	Baking  bool   // a picture of it as it has been edited
	packed  []byte // as it was generated
}

// Ground is the part of a world that holds its blobs, and the edits to them.
type Ground struct {
	world *World

	blobs map[BlobKey]*Blob
	patches
}

// Blob returns a blob that is in the world, or nil.
func (g *Ground) Blob(key BlobKey) *Blob { return g.blobs[key] }

// Blobs returns all the blobs that are in the world. The map is not to be changed.
func (g *Ground) Blobs() map[BlobKey]*Blob { return g.blobs }

// AddBlob puts a blob in the world, with the colliders that it was generated with, and then makes any edits to it.
// A client gives the blob as it was sent.
func (g *Ground) AddBlob(key BlobKey, shapes []physics.Shape, packed []byte) (blob *Blob, err error) {
	if g.world.Frame(key.Frame) == nil {
		return nil, fmt.Errorf("frame %d is not there", key.Frame)
	}
	defer g.world.as(engine)()
	g.removeBlob(key)
	blob = &Blob{packed: packed}
	blob.Body, err = g.spawnBlob(key, shapes)
	if err != nil {
		return nil, err
	}
	g.blobs[key] = blob
	if g.patchOf(key) != nil {
		err = g.refitBlob(key)
	}
	return blob, err
}

func (g *Ground) spawnBlob(key BlobKey, shapes []physics.Shape) (*frames.Body, error) {
	if len(shapes) == 0 {
		return nil, nil
	}
	def := physics.BodyDef{Key: key.bodyKey(), Kind: physics.Static, Shapes: shapes}
	def.Position = g.world.Game.Layers[key.Layer].Corner(key.Cell)
	return g.world.Frame(key.Frame).Spawn(def)
}

// RemoveBlob takes a generated blob out, if it is there.
func (g *Ground) RemoveBlob(key BlobKey) {
	if blob := g.blobs[key]; blob != nil && !blob.Bare {
		g.removeBlob(key)
	}
}

func (g *Ground) removeBlob(key BlobKey) {
	w := g.world
	defer w.as(engine)()
	if blob := g.blobs[key]; blob != nil && blob.Body != nil {
		blob.Body.Despawn()
	}
	delete(g.blobs, key)
	if w.Client { // which knows a value only while it has the blob
		delete(g.values, key)
	}
}

// BlobsNear yields the cells of a layer, in a frame, that an entity's body could touch within two ticks.
func (g *Ground) BlobsNear(layer *Layer, in *frames.Frame, e *Entity) iter.Seq[BlobKey] {
	const (
		margin   = 2  // m
		farthest = 16 // cells; what goes farther than this in two ticks may miss them
	)
	return func(yield func(BlobKey) bool) {
		frame := g.world.FrameID(in)
		state := frames.Convert(e.Body.State(), e.In(), in)
		reach := e.Reach + margin
		here := mgl64.Vec2(state.Point())
		ahead := fmath.Add(here, fmath.Limit(fmath.Scale(state.Velocity, 2*g.world.Step.Delta), farthest*layer.Size))
		first := layer.CellAt(mgl64.Vec2{min(here[0], ahead[0]) - reach, min(here[1], ahead[1]) - reach})
		last := layer.CellAt(mgl64.Vec2{max(here[0], ahead[0]) + reach, max(here[1], ahead[1]) + reach})
		for y := first.Y; y <= last.Y; y++ {
			for x := first.X; x <= last.X; x++ {
				if !yield(BlobKey{layer.Index, frame, Cell{x, y}}) {
					return
				}
			}
		}
	}
}

// Neither call fails with these options. Both results are safe for concurrent use.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(2), zstd.WithEncoderLevel(zstd.SpeedFastest),
			zstd.WithWindowSize(64<<10), zstd.WithEncoderCRC(false), zstd.WithLowerEncoderMem(true), zstd.WithZeroFrames(true))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxBlobBytes))
		return decoder
	})
)

// PackBlob compresses a blob's bytes, and adds a checksum.
func PackBlob(plain []byte) []byte {
	data := compressor().EncodeAll(plain, make([]byte, 0, len(plain)/4)) // with no room it takes as much as plain
	return binary.LittleEndian.AppendUint32(data[:len(data):len(data)], crc32.ChecksumIEEE(data))
}

// UnpackBlob undoes PackBlob, in the memory of room if that is enough.
func UnpackBlob(room, data []byte) ([]byte, error) {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errors.New("it is corrupt: its checksum does not match")
	}
	plain, err := decompressor().DecodeAll(data[:end], room[:0])
	if err != nil {
		return nil, fmt.Errorf("it is corrupt, or inflates past %d bytes: %w", MaxBlobBytes, err)
	}
	return plain, nil
}
