package replay

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/replay/coder"
	"github.com/orrery/orrery/textfile"
)

// Error is a fault in a recording or a bundle.
type Error = textfile.Error

// A recording is the magic, the version as one byte, and blocks.
const (
	magic = "orrery recording\n"
	// Version is that of the format that this release writes. It reads every earlier one too.
	Version = 1
)

// Limits, in bytes unless said.
const (
	maxFile     = 8 << 30
	maxBlock    = 256 << 20 // packed or unpacked
	maxInfo     = 1 << 20
	maxFrames   = 8 << 20 // drawn frames: 38 hours at 60 a second
	maxBatch    = 4096    // drawn frames in a block
	maxMeasures = 4 << 20 // of one block, unpacked
	maxLength   = 1000 * time.Hour
)

type blockKind byte

const (
	infoBlock     blockKind = 'I' // JSON; a later one replaces it
	startBlock    blockKind = 'S' // a keyframe that stands alone
	keyframeBlock blockKind = 'K' // one whose inventory is the changes since the last
	framesBlock   blockKind = 'F'
	endBlock      blockKind = 'E' // the recorder was closed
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
	Protocol  int       `json:"protocol"` // of the messages, and the rules behind them
	Engine    string    `json:"engine"`
	Started   time.Time `json:"started"`
	Arguments []string  `json:"arguments,omitempty"`
	// Player and Scenario are empty if the server never answered.
	Player   string `json:"player,omitempty"`
	Scenario string `json:"scenario,omitempty"`
}

func (i Info) block() []byte {
	data, _ := json.Marshal(i) // it holds nothing that JSON cannot
	return newBlock(infoBlock, data)
}

// Frame is one drawn frame's place in time, and how it went.
type Frame struct {
	At time.Duration // game time since the recorder started
	client.Measures
}

// code stores the time and the tick as steps from the frame before, which pack well.
func (f *Frame) code(c *coder.Coder, before *Frame) {
	step, ticks := f.At-before.At, int64(f.Tick-before.Tick)
	coder.Int(c, &step)
	coder.Int(c, &ticks)
	f.At, f.Tick = before.At+step, before.Tick+uint64(ticks)
	c.Require(step >= 0 && f.At >= 0 && f.At <= maxLength)
	coder.Int(c, &f.Interval, &f.Cost, &f.Admit, &f.RoundTrip, &f.Jitter, &f.Silence, &f.ServerTick)
	coder.Int(c, &f.Backlog, &f.Slip, &f.Shake)
	coder.Uint(c, &f.Snapshots, &f.Lost, &f.Corrections, &f.LateInputs, &f.Resyncs, &f.Crossings, &f.Failures)
	c.Bool(&f.Loading)
	c.Require(min(f.Interval, f.Cost, f.Admit, f.RoundTrip, f.Jitter, f.Silence, f.ServerTick) >= 0 && min(f.Backlog, f.Slip, f.Shake) >= 0)
}

func codeFrames(c *coder.Coder, frames *[]Frame) {
	var before Frame
	coder.List(c, frames, maxBatch, func(f *Frame) {
		f.code(c, &before)
		before = *f
	})
}

// packer packs the two parts of a block: a frames block's measures and scripts,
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
	w := coder.Writer(nil)
	for _, part := range parts {
		size, packed := uint64(len(part)), p.encoder.EncodeAll(part, nil)
		coder.Uint(w, &size)
		w.Bytes(&packed)
	}
	return newBlock(kind, w.Data)
}

// unpack returns part 0 or 1 of a payload, if it is of at most some size.
func (p packer) unpack(payload []byte, part int, most uint64) ([]byte, error) {
	var (
		size   uint64
		packed []byte
	)
	r := coder.Reader(payload)
	for range part + 1 {
		coder.Uint(r, &size)
		r.Bytes(&packed)
	}
	if r.Err() != nil {
		return nil, r.Err()
	} else if size > most {
		return nil, fmt.Errorf("it unpacks to %d bytes, and the limit is %d", size, most)
	}
	data, err := p.decoder.DecodeAll(packed, make([]byte, 0, size))
	if err == nil && uint64(len(data)) != size {
		err = errors.New("it unpacks to another size than it says")
	}
	return data, err
}
