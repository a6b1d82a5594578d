package replay

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/disk"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/replay/format1"
	"github.com/orrery/orrery/textfile"
)

// Recording is an open recording, or the one in a bundle. Its journal stays in the file until it is played.
type Recording struct {
	Name    string
	Info    Info
	Version int                // of its format
	Frames  []journal.Measures // never empty
	// CutShort says that the file ends before its recorder did, as when a client is killed.
	CutShort bool
	Bundle   *Bundle // nil for a bare recording

	source      io.ReaderAt
	closer      io.Closer
	packer      packer
	layout      *layout // nil in format 1
	batches     []block
	keyframes   []block
	checkpoints []block
}

// ErrForeign matches the error for a file of another sort altogether.
var ErrForeign = errors.New("this is neither a recording nor a bug bundle")

// block is where a payload is, and the index of the first frame in or after it.
type block struct {
	kind   blockKind
	offset int64
	size   uint32
	sum    uint32
	frame  int
}

// Open reads a recording or a bundle, and checks all its checksums. Call Close when done.
func Open(path string) (*Recording, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return openFolder(path)
	}
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a file")
	}
	var file *os.File
	if err == nil {
		file, err = os.Open(path)
	}
	if err != nil {
		return nil, textfile.Errorf(path, 0, "%v", disk.Cause(err))
	}
	r, err := Read(path, file, info.Size())
	if err != nil {
		file.Close()
		return nil, err
	}
	r.closer = file
	return r, nil
}

// openFolder opens a bundle that has been unzipped.
func openFolder(path string) (*Recording, error) {
	bundle, err := readBundle(os.DirFS(path), "folder")
	return inBundle(path, bundle, err)
}

// Read is Open for what is not a file.
func Read(name string, source io.ReaderAt, size int64) (*Recording, error) {
	var start [2]byte
	_, _ = source.ReadAt(start[:], 0) // scan says what is wrong with less
	if string(start[:]) == "PK" {
		bundle, err := readZip(source, size)
		return inBundle(name, bundle, err)
	}
	return readBare(name, source, size)
}

func inBundle(name string, bundle *Bundle, err error) (*Recording, error) {
	if err != nil {
		return nil, &Error{File: name, Cause: err}
	}
	r, err := readBare(name, bytes.NewReader(bundle.Recording), int64(len(bundle.Recording)))
	if err == nil {
		r.Bundle = bundle
	}
	return r, err
}

func readBare(name string, source io.ReaderAt, size int64) (*Recording, error) {
	r := &Recording{Name: name, source: source, packer: newPacker()}
	if err := r.scan(size); err != nil {
		return nil, &Error{File: name, Cause: err}
	}
	return r, nil
}

// Close lets go of the file.
func (r *Recording) Close() {
	if r.closer != nil {
		r.closer.Close()
	}
}

func (r *Recording) scan(size int64) error {
	start := make([]byte, len(magic)+1)
	switch n, _ := r.source.ReadAt(start, 0); {
	case size == 0:
		return errors.New("the file is empty")
	case n < len(start) || string(start[:len(magic)]) != magic:
		return ErrForeign
	case start[len(magic)] == 0 || start[len(magic)] > Version:
		return fmt.Errorf("the recording has format version %d, and this build reads up to version %d", start[len(magic)], Version)
	case size > maxFile:
		return fmt.Errorf("the recording is %d bytes long, and the limit is %d GiB", size, maxFile>>30)
	}
	r.Version, r.CutShort = int(start[len(magic)]), true
	if r.Version == 1 {
		r.Info.Game = format1.Game
	}
	for offset := int64(len(start)); r.CutShort && offset+blockHeader <= size; {
		b, err := r.readHeader(offset)
		if err == nil && b.offset+int64(b.size) > size {
			break
		}
		if err == nil {
			err = r.index(b)
		}
		if err != nil {
			return fmt.Errorf("the recording is damaged at byte %d: %w", offset, err)
		}
		offset = b.offset + int64(b.size)
		if !r.CutShort && offset < size {
			return fmt.Errorf("the recording is damaged at byte %d: something follows its end", offset)
		}
	}
	if len(r.Frames) == 0 {
		return errors.New("the recording ends before its first drawn frame")
	}
	return nil
}

func (r *Recording) readHeader(offset int64) (block, error) {
	var header [blockHeader]byte
	if n, err := r.source.ReadAt(header[:], offset); n < blockHeader {
		return block{}, disk.Cause(err)
	}
	word := func(at int) uint32 { return binary.LittleEndian.Uint32(header[at:]) }
	switch {
	case word(9) != crc32.ChecksumIEEE(header[:9]):
		return block{}, errors.New("a block's header fails its checksum")
	case word(1) > maxBlock || blockKind(header[0]) == infoBlock && word(1) > maxInfo:
		return block{}, fmt.Errorf("a block of %d bytes is over the limit", word(1))
	}
	return block{blockKind(header[0]), offset + blockHeader, word(1), word(5), len(r.Frames)}, nil
}

func (r *Recording) payload(b block) ([]byte, error) {
	data := make([]byte, b.size)
	if n, err := r.source.ReadAt(data, b.offset); n < len(data) {
		return nil, disk.Cause(err)
	}
	if crc32.ChecksumIEEE(data) != b.sum {
		return nil, errors.New("a block fails its checksum")
	}
	return data, nil
}

func (r *Recording) index(b block) error {
	payload, err := r.payload(b)
	switch {
	case err != nil:
		return err
	case b.kind == infoBlock:
		return json.Unmarshal(payload, &r.Info)
	case b.kind == layoutBlock && r.Version > 1 && r.layout == nil:
		return r.setLayout(payload)
	case b.kind == endBlock:
		r.CutShort = false
	case b.kind != startBlock && len(r.keyframes) == 0:
		return errors.New("it does not start with a keyframe")
	case r.Version > 1 && r.layout == nil:
		return errors.New("it has no layout")
	case len(r.keyframes)+len(r.checkpoints) > maxFrames:
		return fmt.Errorf("it has over %d keyframes", maxFrames)
	case b.kind == startBlock || b.kind == keyframeBlock:
		r.keyframes = append(r.keyframes, b)
	case b.kind == checkpointBlock && r.Version > 2:
		r.checkpoints = append(r.checkpoints, b)
	case b.kind == framesBlock:
		r.batches = append(r.batches, b)
		return r.addFrames(payload)
	default:
		return fmt.Errorf("there is no kind of block %q", b.kind)
	}
	return nil
}

func (r *Recording) setLayout(payload []byte) error {
	data, err := r.packer.unpack(payload, 0, maxMeasures)
	if err == nil {
		r.layout, err = readLayout(data)
	}
	return err
}

func (r *Recording) addFrames(payload []byte) error {
	data, err := r.packer.unpack(payload, 0, maxMeasures)
	if err != nil {
		return err
	}
	var frames []journal.Measures
	if r.Version == 1 {
		frames, err = format1.ReadMeasures(data)
	} else {
		frames, err = takeAll(r.layout.measures, data)
	}
	if err != nil || len(frames) == 0 || len(frames) > maxBatch {
		return codec.ErrMalformed
	}
	for _, f := range frames {
		switch {
		case f.At < 0 || f.At > maxLength:
			return codec.ErrMalformed
		case len(r.Frames) > 0 && f.At < r.End():
			return errors.New("its time runs backwards")
		case len(r.Frames) == maxFrames:
			return fmt.Errorf("it has over %d drawn frames", maxFrames)
		}
		r.Frames = append(r.Frames, f)
	}
	return nil
}

func (r *Recording) part(b block, part int) ([]byte, error) {
	payload, err := r.payload(b)
	if err != nil {
		return nil, err
	}
	return r.packer.unpack(payload, part, maxBlock)
}

// Start returns the time of the first frame. A bundle's times are those of the whole session.
func (r *Recording) Start() time.Duration { return r.Frames[0].At }

// End returns the time of the last frame.
func (r *Recording) End() time.Duration { return r.Frames[len(r.Frames)-1].At }

// FrameAt returns the index of the frame that is showing at a time: the last that is not later, or else the first.
func (r *Recording) FrameAt(at time.Duration) int {
	after, _ := slices.BinarySearchFunc(r.Frames, at, func(f journal.Measures, at time.Duration) int { return cmp.Or(cmp.Compare(f.At, at), -1) })
	return max(after-1, 0)
}

// lastAt returns the index of the last block that starts at or before a frame.
func lastAt(blocks []block, frame int) int {
	after, _ := slices.BinarySearchFunc(blocks, frame, func(b block, frame int) int { return cmp.Or(cmp.Compare(b.frame, frame), -1) })
	return after - 1
}
