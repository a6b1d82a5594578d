package terrain

import (
	"bytes"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// Shrunk is a chunk in about an eighth of the memory, for keeping thousands.
type Shrunk struct {
	key  Key
	data []byte
}

// Neither call fails with these options. Both results are safe for concurrent use.
var (
	shrinker = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(2), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(16<<10))
		return encoder
	})
	expander = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil)
		return decoder
	})
)

type shrinkRoom struct{ plain, shrunk [3 * samples]byte }

var shrinkRooms = sync.Pool{New: func() any { return new(shrinkRoom) }}

// Shrink returns a small copy of a chunk.
func Shrink(c *Chunk) Shrunk {
	room := shrinkRooms.Get().(*shrinkRoom)
	defer shrinkRooms.Put(room)
	packed := packedIn(c.Key, room.plain[:])
	packed.fill(c)
	return Shrunk{c.Key, bytes.Clone(shrinker().EncodeAll(room.plain[:], room.shrunk[:0]))}
}

// Chunk undoes Shrink.
func (s Shrunk) Chunk() *Chunk {
	room := shrinkRooms.Get().(*shrinkRoom)
	defer shrinkRooms.Put(room)
	plain, err := expander().DecodeAll(s.data, room.plain[:0])
	if err != nil {
		panic(err) // only Shrink writes the bytes
	}
	packed := packedIn(s.key, plain)
	if err := packed.Prepare(); err != nil {
		panic(err)
	}
	return packed.Chunk
}
