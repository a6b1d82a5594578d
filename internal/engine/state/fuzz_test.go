package state

import (
	"bytes"
	"crypto/sha256"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
)

const sample = "../serve/testdata/state1/"

// FuzzWorld gets behind the checksum and the packing, and has a server go on from whatever is read.
func FuzzWorld(f *testing.F) {
	data, err := os.ReadFile(sample + WorldFile)
	if err != nil {
		f.Fatal(err)
	}
	plain, err := decompressor().DecodeAll(data[bytes.IndexByte(data, '\n')+1:len(data)-sha256.Size], nil)
	if err != nil {
		f.Fatal(err)
	}
	line, body, _ := bytes.Cut(plain, []byte("\n"))
	f.Add(body)
	game, stopped := opaque.Open((*opaque.Of[world.Game])(rules.Game)), func() time.Duration { return 0 }
	f.Fuzz(func(_ *testing.T, body []byte) {
		_, _, _ = parseWorld(body)
		_, _ = parseAccess(body)
		_, saved, err := decodeWorld(worldVersion, slices.Concat(line, []byte("\n"), body))
		if err != nil {
			return
		}
		s, err := server.New(server.Options{Game: game, Scenario: &world.Scenario{}, Saved: saved, Settings: settings.Default(), Clock: stopped, Stopwatch: stopped})
		if err == nil {
			s.Close("")
		}
	})
}
