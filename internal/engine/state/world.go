package state

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/disk"
	"github.com/orrery/orrery/internal/engine/server"
)

// A saved world is the magic, the version and a line feed; then one zstd frame, of a line of JSON and
// a server.Saved in the layout that this gives; then the SHA-256 of all before it.
const (
	magic        = "orrery world "
	worldVersion = 2
	maxBytes     = 1 << 30 // inflated
)

var saves = codec.Of[server.Saved]()

// Neither call fails with these options.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(256<<10))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxBytes))
		return decoder
	})
)

// Origin says what a saved world grew from.
type Origin struct {
	Game     string `json:"game"`
	Scenario string `json:"scenario"`
	Sum      string `json:"sum"` // of the scenario's content
	Rate     int    `json:"rate"`
	// Asked is what --scenario said, and Source what the host has changed to since, or the same.
	Asked  string `json:"asked"`
	Source string `json:"source"`
	// Text is the scenario's file as it was then, so that no edit to it takes the ground from under the world.
	Text  []byte `json:"text,omitempty"`
	Given Given  `json:"given,omitzero"`
}

// Given is checksums of what a scenario put in a new world, by which an edit to it is told from what play has changed.
type Given struct {
	IDs     string            `json:"ids"`    // of each entity's id, kind and name
	Things  string            `json:"things"` // of their data and places
	Globals map[string]string `json:"globals"`
}

type heading struct {
	Origin
	Layout codec.Schema `json:"layout"`
}

// errOtherOrigin is a save that is sound, but is not for this server. Nor would an earlier one be.
var errOtherOrigin = errors.New("it is from")

// Fits says why a saved world cannot go on in a server that would otherwise start from now.
func (o Origin) Fits(now Origin) error {
	switch {
	case o.Game != now.Game:
		return fmt.Errorf("%w the game %q, and this is %q", errOtherOrigin, o.Game, now.Game)
	case o.Scenario != now.Scenario && o.Source != now.Source:
		return fmt.Errorf("%w the scenario %q, and this is %q: to go on, give --scenario as it was then, %q", errOtherOrigin, o.Scenario, now.Scenario, o.Asked)
	case o.Rate != now.Rate:
		return fmt.Errorf("%w a server with another tick rate: go on with --set tick.rate=%d, in place of %d", errOtherOrigin, o.Rate, now.Rate)
	}
	return nil
}

// WriteWorld stores a world, unless ReadWorld would refuse it. The one that was stored becomes an earlier one.
func (f *Folder) WriteWorld(origin Origin, saved *server.Saved) error {
	plain := encodeWorld(origin, saved)
	if len(plain) > maxBytes {
		return fmt.Errorf("it takes %d MiB, and a saved world may take %d", len(plain)>>20, maxBytes>>20)
	}
	_, _, err := decodeWorld(worldVersion, plain)
	if err != nil {
		return fmt.Errorf("it would not open again: %w", cmp.Or(errors.Unwrap(err), err))
	}
	data := compressor().EncodeAll(plain, fmt.Appendf(nil, "%s%d\n", magic, worldVersion))
	sum := sha256.Sum256(data)
	draft, err := disk.NewDraft(f.file(WorldFile), append(data, sum[:]...))
	if err != nil {
		return err
	}
	f.retire()
	err = draft.Commit()
	f.thin(time.Now())
	return err
}

func encodeWorld(origin Origin, saved *server.Saved) []byte {
	line, _ := json.Marshal(heading{origin, saves.Schema}) // nothing in it can fail
	return saves.Append(append(line, '\n'), saved)
}

// ReadWorld returns the stored world, or nil if there is none.
func (f *Folder) ReadWorld() (Origin, *server.Saved, error) {
	data, found, err := f.read(WorldFile)
	if !found {
		return Origin{}, nil, err
	}
	origin, saved, err := parseWorld(data)
	if err != nil {
		return Origin{}, nil, f.Refuse(WorldFile, err)
	}
	return origin, saved, nil
}

func parseWorld(data []byte) (Origin, *server.Saved, error) {
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	number, ours := bytes.CutPrefix(first, []byte(magic))
	version, err := strconv.Atoi(string(number))
	switch end := len(data) - sha256.Size; {
	case !ours || err != nil || version < 1:
		return Origin{}, nil, errors.New("it is damaged, or is not a saved world")
	case version > worldVersion:
		return Origin{}, nil, newer(version, worldVersion)
	case len(rest) < sha256.Size || sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]):
		return Origin{}, nil, errors.New("it is damaged or cut short: its checksum does not match")
	}
	plain, err := decompressor().DecodeAll(rest[:len(rest)-sha256.Size], nil)
	if err != nil {
		return Origin{}, nil, fmt.Errorf("it is damaged: %w", err)
	}
	return decodeWorld(version, plain)
}

func decodeWorld(version int, plain []byte) (Origin, *server.Saved, error) {
	var (
		h     heading
		saved *server.Saved
	)
	read := readBody
	if version == 1 {
		read = readVersion1
	}
	line, body, _ := bytes.Cut(plain, []byte("\n"))
	err := json.Unmarshal(line, &h)
	if err == nil {
		saved, err = read(h.Layout, body)
	}
	if err != nil {
		return Origin{}, nil, fmt.Errorf("it is damaged: %w", err)
	}
	return h.Origin, saved, nil
}

func readBody(layout codec.Schema, body []byte) (*server.Saved, error) {
	reader, err := saves.From(layout)
	if err != nil {
		return nil, err
	}
	saved := &server.Saved{}
	return saved, codec.Typed[server.Saved]{Codec: reader}.Read(body, saved)
}
