package terrain

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/klauspost/compress/zstd"
)

// An encoded chunk is a version byte, the key as two little-endian int64s, a zstd
// frame, and the CRC-32 of all that. The frame holds three planes of one byte a
// sample: the low and high bytes of each density's difference from its
// prediction, zigzagged, and the materials.
const (
	formatVersion = 1
	headerSize    = 1 + 2*8

	// MaxInflated is the size in bytes past which Decode stops inflating.
	MaxInflated = 3 * samples
	// MaxEncoded is the most bytes that an encoded chunk takes.
	MaxEncoded = 16 << 10

	zstdWindow = 16 << 10
)

// Codec turns chunks into bytes and back. Keep one: it holds zstd's tables.
type Codec struct {
	encoder *zstd.Encoder
	decoder *zstd.Decoder
}

// NewCodec returns a Codec. It starts no goroutine, and needs no closing.
func NewCodec() *Codec {
	encoder, encoderErr := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(2), zstd.WithEncoderLevel(zstd.SpeedFastest),
		zstd.WithWindowSize(zstdWindow), zstd.WithEncoderCRC(false), zstd.WithLowerEncoderMem(true))
	decoder, decoderErr := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(zstdWindow), zstd.WithDecodeAllCapLimit(true))
	if err := errors.Join(encoderErr, decoderErr); err != nil {
		panic("terrain: zstd refused its fixed options: " + err.Error())
	}
	return &Codec{encoder, decoder}
}

// Encode appends a chunk, with its key, to data.
func (z *Codec) Encode(data []byte, c *Chunk) []byte {
	planes := make([]byte, MaxInflated)
	for i, density := range c.density {
		miss := density - c.predict(i)
		zigzag := uint16(miss<<1 ^ miss>>15)
		planes[i], planes[samples+i], planes[2*samples+i] = byte(zigzag), byte(zigzag>>8), byte(c.material[i])
	}
	start := len(data)
	data = append(data, formatVersion)
	data = binary.LittleEndian.AppendUint64(data, uint64(c.Key.X))
	data = binary.LittleEndian.AppendUint64(data, uint64(c.Key.Y))
	data = z.encoder.EncodeAll(planes, data)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data[start:]))
}

// Decode returns the chunk that data holds, or says what is wrong with it.
func (z *Codec) Decode(data []byte) (*Chunk, error) {
	end := len(data) - crc32.Size
	switch {
	case end < headerSize || len(data) > MaxEncoded:
		return nil, fmt.Errorf("a chunk is %d bytes long, and should be from %d to %d", len(data), headerSize+crc32.Size, MaxEncoded)
	case crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return nil, errors.New("a chunk is corrupt: its checksum does not match")
	case data[0] != formatVersion:
		return nil, fmt.Errorf("a chunk has format version %d, and this build reads version %d", data[0], formatVersion)
	}
	c := &Chunk{Key: Key{int64(binary.LittleEndian.Uint64(data[1:])), int64(binary.LittleEndian.Uint64(data[9:]))}}
	planes, err := z.decoder.DecodeAll(data[headerSize:end], make([]byte, 0, MaxInflated))
	switch {
	case errors.Is(err, zstd.ErrDecoderSizeExceeded), errors.Is(err, zstd.ErrWindowSizeExceeded):
		return nil, fmt.Errorf("chunk %v inflates past the limit of %d bytes", c.Key, MaxInflated)
	case err != nil:
		return nil, fmt.Errorf("chunk %v is corrupt: %w", c.Key, err)
	case len(planes) != MaxInflated:
		return nil, fmt.Errorf("chunk %v inflates to %d bytes, and should to %d", c.Key, len(planes), MaxInflated)
	}
	for i := range c.density {
		zigzag := uint16(planes[i]) | uint16(planes[samples+i])<<8
		density, material := c.predict(i)+(int16(zigzag>>1)^-int16(zigzag&1)), Material(planes[2*samples+i])
		if density < -maxAltitude*densityPerMetre || density > MaxDepth*densityPerMetre ||
			material >= MaterialCount || (material == Air) != (density <= 0) {
			return nil, fmt.Errorf("chunk %v has an impossible voxel: density %d of material %d", c.Key, density, material)
		}
		c.density[i], c.material[i] = density, material
	}
	return c, nil
}

// predict continues the plane through the three samples before this one.
func (c *Chunk) predict(i int) int16 {
	switch {
	case i > side:
		return c.density[i-1] + c.density[i-side] - c.density[i-side-1]
	case i > 0:
		return c.density[i-1]
	}
	return 0
}
