package replay

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/journal"
)

func sample(t testing.TB, extension string) []byte {
	t.Helper()
	data, err := os.ReadFile(fmt.Sprintf("testdata/format%d-tour%s", Version, extension))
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
	start := slices.Concat(preamble(), layoutOf(nil).block(p), p.pack(startBlock, nil, nil))
	huge := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32([]byte{'F'}, 1<<31), 0)
	huge = binary.LittleEndian.AppendUint32(huge, crc32.ChecksumIEEE(huge))
	frameAt := func(at time.Duration) []byte {
		return p.pack(framesBlock, measuresCodec.Append(nil, &journal.Measures{At: at}), nil)
	}
	for want, data := range map[string][]byte{
		"is empty":                   nil,
		"neither a recording":        []byte("<!doctype html>"),
		"format version 9":           append([]byte(magic), 9),
		"before its first drawn":     good[:40],
		"follows its end":            append(slices.Clip(good), 0),
		"over the limit":             slices.Concat(start, huge),
		"start with a keyframe":      slices.Concat(preamble(), frameAt(0)),
		"it has no layout":           slices.Concat(preamble(), p.pack(startBlock, nil, nil)),
		"no kind of block":           slices.Concat(start, newBlock('?', nil)),
		"runs backwards":             slices.Concat(start, frameAt(5), frameAt(4)),
		codec.ErrMalformed.Error():   slices.Concat(start, frameAt(2*maxLength)),
		"unpacks to 67108864 bytes":  slices.Concat(start, p.pack(framesBlock, make([]byte, 2*maxMeasures), nil)),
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

func TestABundleOpensHoweverItIsZippedAgain(t *testing.T) {
	data := sample(t, ".zip")
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{"bug/", "bug/bug (1)/", `bug\`, "./"} {
		files := []string{"__MACOSX/bug/._bug.json", "\x00\x05", folder + ".DS_Store", "\x00"}
		for _, file := range archive.File {
			content, _ := fs.ReadFile(archive, file.Name)
			files = append(files, folder+file.Name, string(content))
		}
		if r := read(t, zipped(t, files...)); r.Bundle.Note != sampleNote || len(r.Bundle.Screenshot) == 0 {
			t.Errorf("in %s the note is %q", folder, r.Bundle.Note)
		}
	}
	unzipped := t.TempDir()
	if err := os.CopyFS(unzipped, archive); err != nil {
		t.Fatal(err)
	}
	if r, err := Open(unzipped); err != nil || r.Bundle.Note != sampleNote {
		t.Errorf("the folder gives %v", err)
	}
}

// exercise reads, plays and verifies a file. Playing may give an *Error, and nothing may panic.
func exercise(t *testing.T, data []byte) {
	r, err := Read("fuzz", bytes.NewReader(data), int64(len(data)))
	var p *Player
	if err == nil {
		_, _ = Verify(t.Context(), r, game, nil)
		p, err = NewPlayer(r, PlayOptions{Game: game, Start: len(r.Frames)})
	}
	if err == nil {
		p.Close()
	} else if !errors.As(err, new(*Error)) {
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
	p, start := newPacker(), map[bool][]byte{true: append([]byte(magic), 1)}
	start[false] = slices.Concat(preamble(), layoutOf(game.Layout()).block(p), Info{Game: game.Name}.block())
	first, err := os.ReadFile("testdata/format1-tour.zip")
	if err != nil {
		f.Fatal(err)
	}
	for _, r := range []*Recording{read(f, first), read(f, sample(f, ".zip"))} {
		part := func(b block, part int) []byte {
			data, _ := r.part(b, part)
			return data
		}
		f.Add(r.Version == 1, part(r.keyframes[0], 0), part(r.keyframes[0], 1), part(r.batches[0], 0), part(r.batches[0], 1))
	}
	f.Fuzz(func(t *testing.T, old bool, head, inventory, measures, frames []byte) {
		exercise(t, slices.Concat(start[old], p.pack(startBlock, head, inventory), p.pack(framesBlock, measures, frames)))
	})
}
