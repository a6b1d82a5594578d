package wire

import (
	"encoding/binary"

	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/terrain"
)

// Chunk is a message of the ground stream: a chunk to load or, with no data, to unload.
type Chunk struct {
	Key  game.GroundKey
	Data []byte // as a terrain.Codec encodes it
}

// Append appends the message.
func (c Chunk) Append(dst []byte) []byte {
	dst = binary.AppendVarint(binary.AppendVarint(appendNumbers(dst, uint64(c.Key.Frame)), c.Key.X), c.Key.Y)
	return append(dst, c.Data...)
}

// ReadChunk undoes Append. The chunk's Data is part of data.
func ReadChunk(data []byte) (Chunk, error) {
	r := reader{data: data}
	key := game.GroundKey{Frame: game.ID(r.uint32()), Key: terrain.Key{X: r.signed(), Y: r.signed()}}
	return Chunk{key, r.data}, r.err()
}
