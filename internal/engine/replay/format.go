package replay

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/textfile"
)

// Error is a fault in a recording or a bundle.
type Error = textfile.Error

// A recording is the magic, the version as one byte, and blocks.
const (
	magic = "orrery recording\n"
	// Version is that of the format that this release writes. It reads every earlier one too.
	Version = 3
)

// Limits, in bytes unless said.
const (
	maxFile     = 8 << 30
	maxBlock    = 256 << 20 // packed or unpacked
	maxInfo     = 1 << 20
	maxFrames   = 8 << 20  // drawn frames: 38 hours at 60 a second
	maxBatch    = 4096     // drawn frames in a block
	maxMeasures = 32 << 20 // of one block, unpacked
	maxLength   = 1000 * time.Hour
)

type blockKind byte

const (
	layoutBlock     blockKind = 'L' // packed JSON; since format 2
	infoBlock       blockKind = 'I' // JSON; a later one replaces it
	startBlock      blockKind = 'S' // a keyframe that stands alone
	keyframeBlock   blockKind = 'K' // one whose inventory is the changes since the last
	framesBlock     blockKind = 'F'
	checkpointBlock blockKind = 'W' // a server's whole world; since format 3
	endBlock        blockKind = 'E' // the recorder was closed
)

// A block starts with its kind, its payload's size and checksum, and a checksum
// of those. So a damaged size cannot pass for a file that was cut short.
const blockHeader = 13

func newBlock(kind blockKind, payload []byte) []byte {
	block := append(make([]byte, 0, blockHeader+len(payload)), byte(kind))
	block = binary.LittleEndian.AppendUint32(block, uint32(len(payload)))
	block = binary.LittleEndian.AppendUint32(block, crc32.ChecksumIEEE(payload))
	return append(binary.LittleEndian.AppendUint32(block, crc32.ChecksumIEEE(block)), payload...)
}

func preamble() []byte { return append([]byte(magic), Version) }

// Info says what made a recording.
type Info struct {
	Build     string    `json:"build"`
	Platform  string    `json:"platform"`
	Protocol  int       `json:"protocol"`
	Game      string    `json:"game"`
	Rules     uint32    `json:"rules,omitempty"` // the sum of the game's signature
	Engine    string    `json:"engine"`
	Started   time.Time `json:"started"`
	Arguments []string  `json:"arguments,omitempty"`
	// Player and Scenario are empty if the server never answered.
	Player   string `json:"player,omitempty"`
	Scenario string `json:"scenario,omitempty"`
	// Server says that it is a server's, of the whole world.
	Server  bool     `json:"server,omitempty"`
	Stays   []Stay   `json:"stays,omitempty"`
	Plugins []Plugin `json:"plugins,omitempty"`
}

// Stay is the start of one world in a recording. Two with the same Run count the same ticks.
type Stay struct {
	At  float64 `json:"at"`            // in seconds of the recording's time
	Run string  `json:"run,omitempty"` // empty unless the server was recording
}

// Plugin is one that ran during a recording.
type Plugin struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Side    string `json:"side"`
	Hash    string `json:"hash"`
}

func (i Info) block() []byte {
	data, _ := json.Marshal(i) // it holds nothing that JSON cannot
	return newBlock(infoBlock, data)
}

// packer packs the two parts of a block: a frames block's measures and journal,
// or a keyframe's head and inventory. Either can be unpacked without the other.
type packer struct {
	encoder *zstd.Encoder
	decoder *zstd.Decoder
}

func newPacker() packer {
	// Neither call fails with these options.
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest),
		zstd.WithWindowSize(1<<20), zstd.WithEncoderCRC(false), zstd.WithLowerEncoderMem(true))
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxBlock), zstd.WithDecodeAllCapLimit(true))
	return packer{encoder, decoder}
}

func (p packer) pack(kind blockKind, parts ...[]byte) []byte {
	var payload []byte
	for _, part := range parts {
		room := make([]byte, 0, len(part)/2) // growing from nothing would leave five times the result as garbage
		payload = packedParts.Append(payload, &packedPart{uint64(len(part)), p.encoder.EncodeAll(part, room)})
	}
	return newBlock(kind, payload)
}

type packedPart struct {
	Size uint64 // unpacked
	Data []byte
}

var packedParts = codec.Of[packedPart]()

// unpack returns part 0 or 1 of a payload, if it is of at most some size.
func (p packer) unpack(payload []byte, part int, most uint64) (data []byte, err error) {
	var packed packedPart
	for range part + 1 {
		payload, err = packedParts.Take(payload, &packed)
		if err != nil {
			return nil, err
		}
	}
	size := packed.Size
	if size > most {
		return nil, fmt.Errorf("it unpacks to %d bytes, and the limit is %d", size, most)
	}
	data, err = p.decoder.DecodeAll(packed.Data, make([]byte, 0, size))
	if err == nil && uint64(len(data)) != size {
		err = errors.New("it unpacks to another size than it says")
	}
	return data, err
}
