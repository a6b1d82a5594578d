package replay

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/replay/coder"
)

func sample(t testing.TB, extension string) []byte {
	t.Helper()
	paths, _ := filepath.Glob("testdata/format*" + extension)
	data, err := os.ReadFile(paths[len(paths)-1])
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func refusal(data []byte) error {
	_, err := Read("bad", bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.As(err, new(*Error)) {
		panic(err)
	}
	return err
}

func TestAFileCutAnywhereVerifiesAsFarAsItGoes(t *testing.T) {
	data := sample(t, ".orec")
	whole, last := read(t, data), 0
	for i, b := range whole.batches {
		if i < 3 || i%5 != 0 {
			continue
		}
		for _, size := range []int64{b.offset - blockHeader, b.offset - 1, b.offset + int64(b.size) - 1} {
			r := read(t, data[:size])
			if last = mustVerify(t, r); !r.CutShort || len(r.Frames) != b.frame {
				t.Errorf("cut at %d: %d frames, want %d; cut short: %v", size, len(r.Frames), b.frame, r.CutShort)
			}
		}
	}
	if last < 400 {
		t.Errorf("the longest cut has %d ticks", last)
	}
}

func TestEveryChangedByteIsNoticed(t *testing.T) {
	data := sample(t, ".orec")
	for at := 0; at < len(data); at += 1 + at/100 {
		data[at] ^= 0x10
		if refusal(data) == nil {
			t.Fatalf("a change at byte %d passed", at)
		}
		data[at] ^= 0x10
	}
}

func zipped(t *testing.T, files ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for pair := range slices.Chunk(files, 2) {
		w, _ := archive.Create(pair[0])
		if _, err := io.WriteString(w, pair[1]); err != nil {
			t.Fatal(err)
		}
	}
	archive.Close()
	return out.Bytes()
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	good, bundle, p := sample(t, ".orec"), sample(t, ".zip"), newPacker()
	start := slices.Concat(preamble(), p.pack(startBlock, nil, nil))
	huge := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32([]byte{'F'}, 1<<31), 0)
	huge = binary.LittleEndian.AppendUint32(huge, crc32.ChecksumIEEE(huge))
	frameAt := func(f Frame) []byte {
		w := coder.Writer(nil)
		codeFrames(w, &[]Frame{f})
		return p.pack(framesBlock, w.Data, nil)
	}
	for want, data := range map[string][]byte{
		"is empty":                   nil,
		"neither a recording":        []byte("<!doctype html>"),
		"format version 9":           append([]byte(magic), 9),
		"before its first drawn":     good[:40],
		"follows its end":            append(slices.Clip(good), 0),
		"over the limit":             slices.Concat(start, huge),
		"start with a keyframe":      slices.Concat(preamble(), frameAt(Frame{})),
		"no kind of block":           slices.Concat(start, newBlock('?', nil)),
		"runs backwards":             slices.Concat(start, frameAt(Frame{At: 5}), frameAt(Frame{At: 4})),
		"out of range":               slices.Concat(start, frameAt(Frame{At: 2 * maxLength})),
		"unpacks to 8388608 bytes":   slices.Concat(start, p.pack(framesBlock, make([]byte, 2*maxMeasures), nil)),
		"damaged or cut short":       bundle[:len(bundle)/2],
		"it has no bug.json":         zipped(t, "a.txt", "a"),
		"it has no recording":        zipped(t, "bug.json", `{"version":1}`),
		"bundle has version 2":       zipped(t, "bug.json", `{"version":2,"note":[]}`),
		"bug.json is damaged: inval": zipped(t, "bug.json", "nonsense"),
		"the limit is 4 MiB":         zipped(t, "bug.json", strings.Repeat(" ", maxText+1)),
		"checksum":                   slices.Concat(bundle[:len(bundle)/2], []byte{^bundle[len(bundle)/2]}, bundle[len(bundle)/2+1:]),
	} {
		if err := refusal(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if _, err := Read("big", bytes.NewReader(good), maxFile+1); err == nil || !strings.Contains(err.Error(), "limit is 8 GiB") {
		t.Errorf("a huge file gives %v", err)
	}
}

// exercise reads and plays a file. Only an *Error or a mismatch may come of it.
func exercise(t *testing.T, data []byte) {
	r, err := Read("fuzz", bytes.NewReader(data), int64(len(data)))
	if err == nil {
		_, err = Verify(t.Context(), r, nil)
	}
	if err != nil && !errors.As(err, new(*Error)) && !errors.As(err, new(*Mismatch)) {
		t.Fatal(err)
	}
}

func FuzzRead(f *testing.F) {
	data := sample(f, ".orec")
	f.Add(data[:read(f, data).batches[1].offset])
	bundle, _ := Bundle{Recording: data[:400]}.Encode()
	f.Add(bundle)
	f.Fuzz(exercise)
}

// FuzzBlocks gets behind the checksums and the packing.
func FuzzBlocks(f *testing.F) {
	r := read(f, sample(f, ".zip"))
	part := func(b block, part int) []byte {
		data, _ := r.part(b, part)
		return data
	}
	f.Add(part(r.keyframes[0], 0), part(r.keyframes[0], 1), part(r.batches[0], 0), part(r.batches[0], 1))
	f.Fuzz(func(t *testing.T, head, inventory, measures, scripts []byte) {
		exercise(t, slices.Concat(preamble(), r.packer.pack(startBlock, head, inventory), r.packer.pack(framesBlock, measures, scripts)))
	})
}
