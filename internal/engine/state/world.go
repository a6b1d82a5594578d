package state

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/server"
)

// A saved world is the magic, the version and a line feed; then one zstd frame, of a line of JSON and
// a server.Saved in the layout that this gives; then the SHA-256 of all before it.
const (
	magic     = "orrery world "
	mostBytes = 1 << 30 // inflated
)

var saves = codec.Of[server.Saved]()

// Neither call fails with these options.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(256<<10))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(mostBytes))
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
}

type heading struct {
	Origin
	Layout codec.Schema `json:"layout"`
}

// Fits says why a saved world cannot go on in a server that would otherwise start from now.
func (o Origin) Fits(now Origin) error {
	switch {
	case o.Game != now.Game:
		return fmt.Errorf("it is from the game %q, and this is %q", o.Game, now.Game)
	case o.Scenario != now.Scenario:
		return fmt.Errorf("it is from the scenario %q, and this is %q", o.Scenario, now.Scenario)
	case o.Sum != now.Sum:
		return fmt.Errorf("it is from the scenario %q, which has changed since", o.Scenario)
	case o.Rate != now.Rate:
		return fmt.Errorf("it ran with tick.rate=%d, and this server has %d", o.Rate, now.Rate)
	}
	return nil
}

// WriteWorld stores a world.
func (f *Folder) WriteWorld(origin Origin, saved *server.Saved) error {
	plain, _ := json.Marshal(heading{origin, saves.Schema}) // nothing in it can fail
	data := compressor().EncodeAll(saves.Append(append(plain, '\n'), saved), fmt.Appendf(nil, "%s%d\n", magic, Version))
	sum := sha256.Sum256(data)
	return Replace(filepath.Join(f.Path, WorldFile), append(data, sum[:]...))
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
	case version > Version:
		return Origin{}, nil, newer(version)
	case len(rest) < sha256.Size || sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]):
		return Origin{}, nil, errors.New("it is damaged or cut short: its checksum does not match")
	}
	plain, err := decompressor().DecodeAll(rest[:len(rest)-sha256.Size], nil)
	if err != nil {
		return Origin{}, nil, fmt.Errorf("it is damaged: %w", err)
	}
	return decodeWorld(plain)
}

func decodeWorld(plain []byte) (Origin, *server.Saved, error) {
	var (
		h      heading
		reader *codec.Codec
		saved  server.Saved
	)
	line, body, _ := bytes.Cut(plain, []byte("\n"))
	err := json.Unmarshal(line, &h)
	if err == nil {
		reader, err = saves.From(h.Layout)
	}
	if err == nil {
		err = codec.Typed[server.Saved]{Codec: reader}.Read(body, &saved)
	}
	if err != nil {
		return Origin{}, nil, fmt.Errorf("it is damaged: %w", err)
	}
	return h.Origin, &saved, nil
}
